package gp

import (
	"context"
	"slices"

	"github.com/krige/krige/kernels"
	"github.com/krige/krige/kernels/eval"
)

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
		if !s.Members[i].validFor(&s.Data) {
			return errSnapshot
		}
	}
	switch {
	case len(s.Members) > mostMembers, !positive(total), s.LearnedRows < 0,
		s.Reserve != nil && (!s.Reserve.validFor(&s.Data) || s.Reserve.Transform == Log),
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

// validFor reports whether the member could belong to a model of d.
func (m *Member) validFor(d *Data) bool {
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
		s.Config.YErrScale = unscaled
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

// parameters appends to all the parameters of the leaves in and under a node.
func parameters(all []eval.Parameter, node *eval.Node) []eval.Parameter {
	for _, child := range node.Children {
		all = parameters(all, child)
	}
	return append(all, node.Params...)
}
