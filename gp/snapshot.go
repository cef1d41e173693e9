package gp

import (
	"context"
	"maps"
	"slices"

	"github.com/krige/krige/gp/internal/noise"
	"github.com/krige/krige/kernels"
	"github.com/krige/krige/kernels/eval"
	"github.com/krige/krige/linalg"
)

// A Snapshot is all that defines a model, from which [Restore] makes it again
// without learning. Package modelfile writes one to a file.
type Snapshot struct {
	Data Data
	// Config is what Fit was given, with the levels of its inputs counted. A kernel
	// or mean that was left out is filled in from the most probable form.
	Config                     Config
	KernelLeftOut, MeanLeftOut bool
	// Meridian is nil unless the model took two inputs for a place on the Earth.
	// It keeps all longitudes within half a turn of this one.
	Meridian *float64

	// These are what the model's methods of the same names return. Restore reads
	// them only if there are no Members. The model then has one member, of the form
	// that the Config gives, and its error bars count as they are.
	Kernel           kernels.Kernel
	NoiseVar, Jitter float64

	Members []Member // the most probable first, and those of one form together
	Reserve *Member  // the best form without a logarithm, where that was chosen

	Intervals    []Interval    // of the first member's values, or nil
	ValueDraws   linalg.Matrix // of the same
	Alternatives []Alternative

	Warnings     []string      // those of learning
	WarningKinds []WarningKind // of each, or nil
	LearnedRows  int           // how many rows the model held when it learned
}

// A Member is one of the processes that a model averages, as a [Snapshot] holds it.
type Member struct {
	Form
	Weight   float64
	Values   []float64 // in the order of [Likelihood.Names]
	Jitter   float64
	Outliers []Outlier   // by ascending row
	Spans    []NoiseSpan // under VaryingNoise
}

// An Outlier is a row, counted from 0, with a further noise Variance of its own.
type Outlier = noise.Outlier

// A NoiseSpan is the range, from Lo to Hi, of one Input along which noise varies.
type NoiseSpan = noise.Span

// Snapshot returns a copy of what defines the model.
func (m *Model) Snapshot() Snapshot {
	if !m.fitted() {
		return Snapshot{}
	}
	s := Snapshot{
		Data: m.Data(), Config: m.config, Kernel: m.Kernel(), NoiseVar: m.NoiseVar(), Jitter: m.Jitter(),
		Members: m.describeMembers(), Reserve: m.reserve.clone(), LearnedRows: m.learnedRows,
		Intervals: slices.Clone(m.intervals), ValueDraws: m.ValueDraws(), Alternatives: m.Alternatives(),
	}
	s.Config.Inputs, s.Config.Priors = slices.Clone(m.config.Inputs), maps.Clone(m.config.Priors)
	s.Config.Kernel, s.Config.Mean, s.Config.white = m.Form().Kernel, m.Mean(), nil
	s.KernelLeftOut, s.MeanLeftOut = m.config.Kernel == nil, m.config.Mean == nil
	if m.place != nil {
		meridian := m.place.meridian
		s.Meridian = &meridian
	}
	for _, w := range m.warnings {
		s.Warnings, s.WarningKinds = append(s.Warnings, w.Text), append(s.WarningKinds, w.Kind)
	}
	return s
}

func (m *Model) describeMembers() []Member {
	members := make([]Member, len(m.members))
	for i := range members {
		members[i] = m.members[i].describe()
	}
	return members
}

func (m *member) describe() Member {
	return *(&Member{*m.form, m.weight, m.values, m.jitter.variance, m.outliers, m.spans}).clone()
}

func (m *Member) clone() *Member {
	if m == nil {
		return nil
	}
	return &Member{m.Form, m.Weight, slices.Clone(m.Values), m.Jitter, slices.Clone(m.Outliers), slices.Clone(m.Spans)}
}

// Restore returns the model that s was taken from. For each member it costs as
// much as a fit with every value given.
func Restore(ctx context.Context, s Snapshot) (*Model, error) {
	if err := checkContext(ctx); err != nil {
		return nil, err
	}
	if err := checkArguments(&s.Data, &s.Config); err != nil {
		return nil, err
	}
	if len(s.Members) == 0 {
		if err := s.describeOnlyMember(); err != nil {
			return nil, err
		}
	}
	if s.KernelLeftOut {
		s.Config.Kernel = nil
	}
	if s.MeanLeftOut {
		s.Config.Mean = nil
	}
	if err := s.check(); err != nil {
		return nil, err
	}
	m := &Model{state: state{config: s.Config, data: s.Data.clone()}}
	if s.Meridian != nil {
		// The rows that settled the place may have gone since, and others come.
		if m.place = namedPlace(&s.Config); m.place == nil || !finite(*s.Meridian) || m.place.check(s.Data.X) != nil {
			return nil, configError("the snapshot has a meridian, but its inputs are no place on the Earth")
		}
		m.place.meridian = *s.Meridian
	}
	m.findings = findings{
		intervals: slices.Clone(s.Intervals), alternatives: slices.Clone(s.Alternatives),
		reserve: s.Reserve.clone(), learnedRows: s.LearnedRows,
	}
	for i := range s.ValueDraws.Rows {
		m.draws = shaped(append(m.draws.Data, s.ValueDraws.Row(i)...), i+1, s.ValueDraws.Cols)
	}
	for i, text := range s.Warnings {
		if m.warnings = append(m.warnings, Warning{Text: text}); s.WarningKinds != nil {
			m.warnings[i].Kind = s.WarningKinds[i]
		}
	}
	if err := m.assemble(heeded(ctx), s.Members, 0); err != nil {
		return nil, err
	}
	return m, nil
}

// Approximate returns a model with the values of m that uses Vecchia's
// approximation, as Config.Neighbours would have made it. Its [Model.Sample] draws
// by sequential simulation, in memory linear in the points.
func (m *Model) Approximate(ctx context.Context, neighbours int) (*Model, error) {
	if !m.fitted() {
		return nil, errNoModel
	}
	if neighbours < 1 {
		return nil, configError("the number of neighbours is %d, but must be at least 1", neighbours)
	}
	s := m.Snapshot()
	s.Config.Neighbours = neighbours
	return Restore(ctx, s)
}

// mostMembers bounds the members of a snapshot. Learning makes far fewer.
const mostMembers = 1000

var errSnapshot = configError("the snapshot's kernel, noise, jitter or members do not suit its config")

// check refuses a snapshot whose parts do not fit together. The members' values
// are checked when their forms are compiled.
func (s *Snapshot) check() error {
	total, values := 0.0, len(s.Members[0].Values)
	for i := range s.Members {
		total += s.Members[i].Weight
		if !s.Members[i].suits(&s.Data) {
			return errSnapshot
		}
	}
	switch {
	case len(s.Members) > mostMembers, !positive(total), s.LearnedRows < 0,
		s.Reserve != nil && (!s.Reserve.suits(&s.Data) || s.Reserve.Transform == Log),
		len(s.Intervals) > 0 && len(s.Intervals) != values,
		s.ValueDraws.CheckFinite() != nil, s.ValueDraws.Rows > 0 && (s.ValueDraws.Cols != values || values == 0),
		s.WarningKinds != nil && len(s.WarningKinds) != len(s.Warnings),
		!finiteIntervals(s.Intervals),
		slices.ContainsFunc(s.Alternatives, func(a Alternative) bool { return !a.complete() || !nonNegative(a.Weight) }):
		return errSnapshot
	}
	if len(s.Intervals) == 0 {
		s.Intervals = nil
	}
	return nil
}

// complete reports whether every field of the form is filled in, and valid as
// far as can be told without data.
func (f *Form) complete() bool {
	_, err := checkedMean(f.Mean)
	return err == nil && !eval.IsNil(f.Kernel) && (f.Transform == Log || f.Transform == NoTransform)
}

// suits reports whether the member could belong to a model of d.
func (m *Member) suits(d *Data) bool {
	last := -1
	for _, o := range m.Outliers {
		if o.Row <= last || o.Row >= d.X.Rows || !nonNegative(o.Variance) {
			return false
		}
		last = o.Row
	}
	for _, s := range m.Spans {
		if s.Input < 0 || s.Input >= d.X.Cols || !finite(s.Lo) || !finite(s.Hi) || s.Lo >= s.Hi {
			return false
		}
	}
	return m.complete() && nonNegative(m.Weight) && nonNegative(m.Jitter) && len(m.Spans) <= d.X.Cols
}

// describeOnlyMember fills in Members from Kernel, NoiseVar and Jitter.
func (s *Snapshot) describeOnlyMember() error {
	if eval.IsNil(s.Kernel) {
		return errSnapshot
	}
	if s.Config.barScale(s.Data.YErr != nil) == (kernels.Param{}) {
		s.Config.YErrScale = one
	}
	form := s.Config.plainForm(s.Data.X)
	p, err := newProcess(&s.Config, &form, &s.Data, nil)
	if err != nil {
		return err
	}
	fitted, err := eval.Compile(s.Kernel, p.kernel.Columns())
	if err != nil {
		return errSnapshot
	}
	asked, found := parameters(nil, p.kernel.Root()), parameters(nil, fitted.Root())
	if len(asked) != len(found) || len(fitted.Free()) > 0 {
		return errSnapshot
	}
	var values []float64
	for i := range asked {
		if asked[i].Index >= 0 {
			values = append(values, found[i].Value)
		}
	}
	if !s.Config.noiseVar().IsFixed() {
		values = append(values, s.NoiseVar)
	}
	if p.checkValues(values) != nil || !p.noise.Uniform() {
		return errSnapshot
	}
	if p.set(values); p.kernel.Kernel().String() != s.Kernel.String() || p.scatterAt(nil) != s.NoiseVar {
		return errSnapshot
	}
	s.Members, s.LearnedRows = []Member{{Form: form, Weight: 1, Values: values, Jitter: s.Jitter}}, s.Data.X.Rows
	return nil
}

// parameters appends those of the leaves in and under a node.
func parameters(all []eval.Parameter, node *eval.Node) []eval.Parameter {
	for _, child := range node.Children {
		all = parameters(all, child)
	}
	return append(all, node.Params...)
}
