package bench

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/krige/krige/gp"
	"github.com/krige/krige/kernels"
	"github.com/krige/krige/linalg"
)

// samePath is how far two routes to one prediction may differ: rounding, times
// a condition number of up to N/NoiseVar.
const samePath = 1e-8

func near(what string, got, want, tolerance float64) error {
	if math.Abs(got-want) <= tolerance {
		return nil
	}
	return fmt.Errorf("wrong result: %s is %g, not within %.2g of %g", what, got, tolerance, want)
}

// weights returns α = C⁻¹(y − level), and that level, from the model's residuals:
// y − mean(X) = noise·α.
func weights(m *gp.Model) (alpha []float64, level float64, err error) {
	data, outliers, noise := m.Data(), m.Outliers(), m.NoiseVar()+m.Jitter()
	alpha = make([]float64, len(data.Y))
	if err := m.Predict(alpha, nil, data.X); err != nil {
		return nil, 0, err
	}
	for i, y := range data.Y {
		alpha[i] = (y - alpha[i]) / noise
		if m.Mean() == gp.Average && !slices.Contains(outliers, i) {
			level += y / float64(len(data.Y)-len(outliers))
		}
	}
	if len(outliers) > 0 { // each has a further variance of its own
		for _, o := range m.Snapshot().Members[0].Outliers {
			alpha[o.Row] /= 1 + o.Variance/noise
		}
	}
	return alpha, level, nil
}

// checkMean checks that mean is the posterior mean at x, which is
// level + k(x, X)·α. With α from the residuals, only a model that solves its
// equations passes, and the check needs no second factorisation.
func checkMean(m *gp.Model, x linalg.Matrix, mean float64) error {
	alpha, want, err := weights(m)
	if err != nil {
		return err
	}
	data := m.Data()
	k := linalg.NewMatrix(1, len(alpha))
	if err := kernels.Cov(k, m.Kernel(), x, data.X); err != nil {
		return err
	}
	gain := 1.0 // of an error in the residuals
	for i, v := range k.Data {
		want += v * alpha[i]
		gain += math.Abs(v) / (m.NoiseVar() + m.Jitter())
	}
	return near("the mean", mean, want, 1e-10*gain*max(slices.Max(data.Y), -slices.Min(data.Y)))
}

// checkModel checks that m holds n rows and is conditioned on them.
func checkModel(m *gp.Model, n int) error {
	x := m.Data().X
	if x.Rows != n {
		return fmt.Errorf("wrong result: the model holds %d rows, not %d", x.Rows, n)
	}
	last := rowOf(x, n-1)
	mean, _, err := m.At(last.Data...)
	if err != nil {
		return err
	}
	if m.Solver() == "vecchia" { // which solves no one set of equations
		return near("the mean", mean, m.Data().Y[n-1], 5*math.Sqrt(NoiseVar))
	}
	return checkMean(m, last, mean)
}

// checkPrediction checks a mean and a variance at x. At and Predict take
// different routes, and the variance must match both.
func checkPrediction(m *gp.Model, x linalg.Matrix, mean, variance float64) error {
	_, single, err := m.At(x.Data...)
	if err != nil {
		return err
	}
	const copies = 9 // more than a line, lest Predict take the route of At
	block := linalg.Matrix{Rows: copies, Cols: x.Cols, Data: slices.Repeat(x.Data, copies), Stride: x.Cols}
	variances := make([]float64, copies)
	if err := m.Predict(make([]float64, copies), variances, block); err != nil {
		return err
	}
	return errors.Join(checkMean(m, x, mean),
		near("the variance", variance, single, samePath), near("the variance", variance, variances[0], samePath))
}

// slope returns the derivative of f at 0 by central differences.
func slope(f func(shift float64) (float64, error), step float64) (float64, error) {
	above, errAbove := f(step)
	below, errBelow := f(-step)
	return (above - below) / (2 * step), errors.Join(errAbove, errBelow)
}
