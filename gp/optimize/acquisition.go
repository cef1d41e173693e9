package optimize

import (
	"cmp"
	"math"
	"slices"

	"github.com/krige/krige/gp"
	"github.com/krige/krige/linalg"
)

// An acquisition says how much a trial at a point is worth: the logarithm of its
// expected improvement, averaged over the members, times its chance of success.
type acquisition struct {
	members []member
	success *gp.Model // positive where a trial succeeds, or nil if none has failed
}

// chance scores a prediction of the model of success, whose noise stands for the
// trials that fail at random.
func (a acquisition) chance(mean, variance float64) score {
	noise := a.success.YErrScale()
	return chancePositive(mean, variance+noise*noise)
}

// values returns the acquisition at each point.
func (a acquisition) values(points [][]float64) ([]float64, error) {
	x, values := matrixOf(points), slices.Repeat([]float64{math.Inf(-1)}, len(points))
	mean, variance := make([]float64, len(points)), make([]float64, len(points))
	for _, m := range a.members {
		if err := m.Predict(mean, variance, x); err != nil {
			return nil, err
		}
		for i := range values {
			values[i] = logSum(values[i], m.improvement(mean[i], variance[i]).value)
		}
	}
	if a.success == nil {
		return values, nil
	}
	err := a.success.Predict(mean, variance, x)
	for i := range values {
		values[i] += a.chance(mean[i], variance[i]).value
	}
	return values, err
}

// eval returns the acquisition at x, and sets grad to its gradient.
func (a acquisition) eval(grad, x []float64) (float64, error) {
	work := make([]float64, 2*len(x))
	dMean, dVariance := work[:len(x)], work[len(x):]
	// blend sets grad to keep·grad plus share times the gradient of a model's score.
	blend := func(keep, share float64, model *gp.Model, s score) error {
		err := model.Gradient(dMean, dVariance, x...)
		for j := range grad {
			grad[j] = keep*grad[j] + share*(s.byMean*dMean[j]+s.byVariance*dVariance[j])
		}
		return err
	}
	clear(grad)
	value := math.Inf(-1)
	for _, m := range a.members {
		mean, variance, err := m.At(x...)
		if err != nil {
			return 0, err
		}
		s := m.improvement(mean, variance)
		value = logSum(value, s.value)
		if share := math.Exp(s.value - value); share > 1e-12 {
			if err := blend(1-share, share, m.Model, s); err != nil {
				return 0, err
			}
		}
	}
	if a.success == nil {
		return value, nil
	}
	mean, variance, err := a.success.At(x...)
	s := a.chance(mean, variance)
	return value + s.value, cmp.Or(err, blend(1, 1, a.success, s))
}

// matrixOf returns a matrix with a row for each of at least one point.
func matrixOf(points [][]float64) linalg.Matrix {
	return linalg.Matrix{Rows: len(points), Cols: len(points[0]), Stride: len(points[0]), Data: slices.Concat(points...)}
}
