package gp

import (
	"maps"
	"slices"

	"github.com/krige/krige/gp/internal/noise"
	"github.com/krige/krige/kernels"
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
