package gp

import (
	"cmp"
	"context"
)

// A Likelihood is [Model.LogLikelihood] as a function of the values that a
// [Config] leaves out, for an optimiser or a sampler of your own.
//
// It serves one goroutine at a time.
type Likelihood struct{ o objective }

// NewLikelihood returns the likelihood of data, of which it keeps its own copy.
//
// Its form is the one that [MaxLikelihood] would fit, and every row counts,
// copied or not. Starts and ranges in cfg mark values as left out, and do no more.
func NewLikelihood(data Data, cfg Config) (*Likelihood, error) {
	if err := checkArguments(&data, &cfg); err != nil {
		return nil, err
	}
	cfg.Estimate = MaxLikelihood
	m, l := &Model{state: state{config: cfg}}, new(Likelihood)
	if err := m.setUp(&l.o.posterior, &data); err != nil {
		return nil, err
	}
	return l, nil
}

func (l *Likelihood) ready() bool { return l != nil && l.o.kernel != nil }

// Names returns the names of the values, in the order that Eval takes them:
// those of the kernel as in its text, then noise_var, then yerr_scale.
//
// The name se.length[2] is that of the length for input 2, and se#2.variance
// that of the variance of the second se. Both count from 1, as the text does.
func (l *Likelihood) Names() []string {
	if !l.ready() {
		return nil
	}
	return l.o.names()
}

// Eval returns the log likelihood at values, which are in the units of the data.
// On one worker, only its first call allocates.
//
// Unless grad is nil, it sets it to the derivatives: by the logarithm of a
// positive value, by an angle in radians, by the inverse hyperbolic tangent of a
// correlation, and by any other value itself.
func (l *Likelihood) Eval(ctx context.Context, grad, values []float64) (float64, error) {
	if !l.ready() {
		return 0, errorf("the likelihood is not set up: use the one that NewLikelihood returns")
	}
	if err := cmp.Or(checkContext(ctx), l.o.checkValues(values), checkOptional("grad", grad, len(values), "name")); err != nil {
		return 0, err
	}
	logLikelihood, err := l.o.Eval(heeded(ctx), grad, values)
	if err != nil {
		return 0, err
	}
	return logLikelihood + l.o.logJacobian, nil
}
