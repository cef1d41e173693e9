package gp

import (
	"context"
	"slices"

	"github.com/krige/krige/gp/internal/solver"
	"github.com/krige/krige/kernels"
	"github.com/krige/krige/linalg/message"
)

// A Model is a Gaussian process conditioned on data. [Fit] makes one.
//
// Its methods may run concurrently, except for those that change it: Add,
// Remove, Relearn and Refit. The first three leave it as it was if they fail.
type Model struct {
	p        posterior
	config   Config
	noise    kernels.Param // as the config or its white term asks for it
	warnings []string      // of learning
}

// Fit learns what cfg leaves out, and conditions the process on data. Without
// rows it gives the prior, for which the kernel and the noise must be given.
//
// It changes no argument, and keeps its own copy of the data. If ctx ends, the
// error wraps ctx.Err().
//
// Where every repeated x repeats its y exactly, the copies count once in
// learning, since they would drive the noise to nothing. All rows condition the
// model.
func Fit(ctx context.Context, data Data, cfg Config) (*Model, error) {
	return fit(ctx, &data, &cfg, engine{})
}

// Refit makes m what [Fit] would return, reusing its storage, which spares the
// garbage collector in a long run of small fits. m may be the zero Model, and
// after an error it is.
func (m *Model) Refit(ctx context.Context, data Data, cfg Config) error {
	if m == nil {
		return errNoModel
	}
	spare := m.p.solver
	*m = Model{}
	next, err := fit(ctx, &data, &cfg, spare)
	if err == nil {
		*m = *next
	}
	return err
}

// fit uses the spare solver, if there is one and it is of the right kind.
func fit(ctx context.Context, data *Data, cfg *Config, spare engine) (*Model, error) {
	if err := checkContext(ctx); err != nil {
		return nil, err
	}
	m, err := newModel(data, cfg, solver.Gradient)
	if err != nil {
		return nil, err
	}
	if spare.Kind != nil && isSeries(spare) == isSeries(m.p.solver) {
		m.p.solver = spare
	}
	if m.free() > 0 {
		if err := m.learn(ctx, nil); err != nil {
			return nil, err
		}
	}
	if err := m.p.condition(ctx, 0); err != nil {
		return nil, err
	}
	return m, nil
}

// newModel returns a model that is not yet conditioned. It copies no data until
// it has checked the memory: that of job if cfg leaves values out.
func newModel(data *Data, cfg *Config, job solver.Job) (*Model, error) {
	if err := data.check(); err != nil {
		return nil, err
	}
	rows, inputs := data.X.Rows, data.X.Cols
	kernel, noise, err := cfg.compile(inputs)
	if err != nil {
		return nil, err
	}
	m := &Model{config: *cfg, noise: noise}
	m.p.kernel, m.p.solver = kernel, chooseSolver(kernel, inputs, rows)
	if noise.IsFixed() {
		m.p.noise = noise.Values()[0]
	}
	if m.free() == 0 {
		job = solver.Condition
	}
	if err := planFor(m.p.solver, kernel, data, cfg.Mean, rows).refuse(job, 0, 0, cfg.MaxBytes); err != nil {
		return nil, err
	}
	m.p.table = data.clone()
	return m, m.p.setMean(cfg.Mean)
}

// free returns the number of values that the config leaves out.
func (m *Model) free() int { return freeValues(m.p.kernel, !m.noise.IsFixed()) }

func (m *Model) fitted() bool { return m != nil && m.p.kernel != nil }

// LogLikelihood returns ln N(y; m(X), C) in the units of the data, where C is
// the kernel matrix plus noise, squared error bars and jitter. Coefficients of
// the mean stand at their estimates.
func (m *Model) LogLikelihood() float64 {
	if !m.fitted() {
		return 0
	}
	return m.p.logLikelihood()
}

// Kernel returns the kernel with every value given, and without white.
func (m *Model) Kernel() kernels.Kernel {
	if !m.fitted() {
		return nil
	}
	return m.p.kernel.Kernel()
}

// NoiseVar returns the variance of the noise. Added to that of a prediction, it
// gives the variance of a new observation.
func (m *Model) NoiseVar() float64 {
	if !m.fitted() {
		return 0
	}
	return m.p.noise
}

// Jitter returns the variance that was added to each row so that C factorises:
// the first of 0, 10⁻¹⁰, 10⁻⁹ … 10⁻⁴ times its mean diagonal with which it does.
func (m *Model) Jitter() float64 {
	if !m.fitted() {
		return 0
	}
	return m.p.jitter.variance
}

// Mean returns the mean that the model was fitted with.
func (m *Model) Mean() Mean {
	if !m.fitted() {
		return nil
	}
	return m.p.mean
}

// Data returns a copy of the rows that the model holds.
func (m *Model) Data() Data {
	if !m.fitted() {
		return Data{}
	}
	return m.p.clone().Data
}

// Dims returns the number of rows that the model holds, and of their inputs.
func (m *Model) Dims() (rows, inputs int) {
	if !m.fitted() {
		return 0, 0
	}
	return m.p.X.Rows, m.p.X.Cols
}

// Solver returns the name of the solver in use: dense or statespace.
func (m *Model) Solver() string {
	if !m.fitted() {
		return ""
	}
	return m.p.solver.Name
}

// Warnings returns reasons to doubt the fit: a learned value at its bound, no
// convergence, all noise, too few points, or jitter.
func (m *Model) Warnings() []string {
	if !m.fitted() {
		return nil
	}
	warnings := slices.Clone(m.warnings)
	if jitter := m.Jitter(); jitter > 0 {
		warnings = append(warnings, message.Format("the covariance matrix is nearly singular, so jitter of %r was added to the noise variance", jitter))
	}
	return warnings
}

// checkInputs refuses points that have not the model's number of inputs.
func (m *Model) checkInputs(inputs int) error {
	if inputs == m.p.X.Cols {
		return nil
	}
	return message.Error("gp: the model has %v input(s), but x has %v", m.p.X.Cols, inputs)
}
