package gp

import (
	"math"
	"slices"

	"github.com/krige/krige/gp/internal/order"
	"github.com/krige/krige/kernels"
	"github.com/krige/krige/linalg"
)

// findings are what learning found, beside the members. Clones share them, so
// they are replaced and never changed in place.
type findings struct {
	intervals    []Interval // of the most probable member's values; nil under MaxLikelihood
	draws        linalg.Matrix
	alternatives []Alternative
	warnings     []Warning
	learnedRows  int     // the rows that the model held when it learned
	reserve      *Member // the best form without a logarithm, where that was chosen
}

// A Value is one learned value of the most probable form.
type Value struct {
	Name     string    // as [Likelihood.Names] gives it
	Value    float64   // the most probable
	Interval *Interval // nil under MaxLikelihood
}

// An Interval holds a value with a probability of 95%. Its ends are the 2.5% and
// 97.5% quantiles, and always finite.
type Interval struct {
	Lower, Upper float64
	// These say that only the prior closes a side: the data set no limit there.
	OpenBelow, OpenAbove bool
}

func finiteIntervals(intervals []Interval) bool {
	return !slices.ContainsFunc(intervals, func(in Interval) bool { return !finite(in.Lower) || !finite(in.Upper) })
}

// An Alternative is another form, or another period, that the data allow.
type Alternative struct {
	Form           // its kernel has its most probable values
	Weight float64 // its probability
}

// A Coefficient is one term of the mean function: Value times an input, or, if
// Level is not negative, Value where that input has the level. For the
// intercept, Input is −1.
type Coefficient struct {
	Input, Level int
	Value        float64
}

// LogLikelihood returns ln N(y; m(X), C) in the units of the data, where C is
// the kernel matrix plus noise, squared error bars and jitter. Coefficients of
// the mean stand at their estimates. Under [Log] it is still the density of y.
func (m *Model) LogLikelihood() float64 {
	if !m.fitted() {
		return 0
	}
	return m.best().logLikelihood() + m.best().logJacobian
}

// Form returns the most probable form.
func (m *Model) Form() Form {
	if !m.fitted() {
		return Form{}
	}
	return *m.best().form
}

// Kernel returns the kernel with every value given, and without white.
func (m *Model) Kernel() kernels.Kernel {
	if !m.fitted() {
		return nil
	}
	return m.best().kernel.Kernel()
}

// Mean returns the mean of the most probable form.
func (m *Model) Mean() Mean { return m.Form().Mean }

// NoiseVar returns the variance of the noise, beside any error bar. Where that
// differs by row it is the median. [Model.Predictions] gives the whole
// uncertainty of a new observation.
func (m *Model) NoiseVar() float64 {
	if !m.fitted() {
		return 0
	}
	p := m.best()
	if p.noise.Uniform() {
		return p.common
	}
	variances := make([]float64, p.X.Rows)
	for i := range variances {
		variances[i] = p.scatterAt(p.X.Row(i))
	}
	return order.Median(variances)
}

// YErrScale returns the factor by which the model multiplies error bars.
func (m *Model) YErrScale() float64 {
	if !m.fitted() {
		return 0
	}
	return m.best().noise.BarScale(m.best().values)
}

// Jitter returns the variance that was added to each row so that C factorises:
// the first of 0, 10⁻¹⁰, 10⁻⁹ … 10⁻⁴ times its mean diagonal with which it does.
func (m *Model) Jitter() float64 {
	if !m.fitted() {
		return 0
	}
	return m.best().jitter.variance
}

// Outliers returns the rows that have a noise variance of their own. They
// ascend, and count from 0 as in [Model.Data].
func (m *Model) Outliers() []int {
	if !m.fitted() {
		return nil
	}
	return m.best().outlierRows()
}

// Values returns what was learned, in the order of [Likelihood.Names].
func (m *Model) Values() []Value {
	if !m.fitted() {
		return nil
	}
	var values []Value
	for i, name := range m.best().names() {
		v := Value{Name: name, Value: m.best().values[i]}
		if m.intervals != nil {
			interval := m.intervals[i]
			v.Interval = &interval
		}
		values = append(values, v)
	}
	return values
}

// ValueDraws returns equally weighted draws from the posterior of the learned
// values: a row for each draw, and a column for each of [Model.Values]. Under
// MaxLikelihood there are none.
func (m *Model) ValueDraws() linalg.Matrix {
	if !m.fitted() {
		return linalg.Matrix{}
	}
	draws := m.draws
	draws.Data = slices.Clone(draws.Data)
	return draws
}

// Alternatives returns the other forms and periods that the data allow, the most
// probable first.
func (m *Model) Alternatives() []Alternative {
	if !m.fitted() {
		return nil
	}
	return slices.Clone(m.alternatives)
}

// Coefficients returns the mean function of the most probable form, averaged over
// that form's members: the intercept, then any slopes and levels. It is that of
// ln y under [Log], and nil for a [MeanFunc].
func (m *Model) Coefficients() []Coefficient {
	if _, unknown := m.Mean().(MeanFunc); unknown || !m.fitted() {
		return nil
	}
	best := m.best()
	beta := make([]float64, len(best.basis))
	for p, weight := range m.membersOfBestForm() {
		for j := range beta {
			beta[j] += weight * p.beta[j]
		}
	}
	coefficients := []Coefficient{{Input: -1, Level: -1, Value: best.offset}}
	for j, f := range best.basis {
		term := f.Term()
		value := beta[j] / term.Scale
		if term.Input < 0 {
			coefficients[0].Value += value
			continue
		}
		coefficients[0].Value = math.FMA(-value, term.Origin, coefficients[0].Value)
		coefficients = append(coefficients, Coefficient{term.Input, term.Level, value})
	}
	return coefficients
}

// Data returns a copy of the rows that the model holds.
func (m *Model) Data() Data {
	if !m.fitted() {
		return Data{}
	}
	return m.data.clone()
}

// Inputs describes the columns of X, as the config did, with their levels counted.
func (m *Model) Inputs() []Input {
	if !m.fitted() {
		return nil
	}
	described := make([]Input, m.data.X.Cols)
	copy(described, m.config.Inputs)
	return described
}

// Dims returns the number of rows that the model holds, and of their inputs.
func (m *Model) Dims() (rows, inputs int) {
	if !m.fitted() {
		return 0, 0
	}
	return m.data.X.Rows, m.data.X.Cols
}

// Solver returns the name of the solver in use: dense, statespace or vecchia.
// Only the last is approximate.
func (m *Model) Solver() string {
	if !m.fitted() {
		return ""
	}
	return m.best().kind.Name
}
