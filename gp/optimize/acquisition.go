package optimize

import (
	"cmp"
	"math"
	"slices"

	"github.com/krige/krige/gp"
	"github.com/krige/krige/linalg"
)

// The signs of the direction in which y is better.
const downward, upward = -1.0, 1.0

// A member is one process of a model, with the value on which it is to improve.
type member struct {
	*gp.Model
	logWeight float64
	logNormal bool
	sign      float64
	// best is its best mean at a point that was tried. The best observation
	// would be a lucky one, which no point is expected to match.
	best float64
	// floor is the least variance that counts, since rounding leaves none at an exact row.
	floor float64
}

// newMembers returns the members of a model, given the points that lead so far.
func newMembers(model *gp.Model, leaders [][]float64, sign float64) ([]member, error) {
	models, weights := model.Members()
	members, x, means := make([]member, len(models)), matrixOf(leaders), make([]float64, len(leaders))
	for i, one := range models {
		if err := one.Predict(means, nil, x); err != nil {
			return nil, err
		}
		lo, hi := slices.Min(means), slices.Max(means)
		resolution := 0x1p-52 * max(-lo, hi)
		members[i] = member{one, math.Log(weights[i]), one.Form().Transform == gp.Log, sign, lo, max(resolution*resolution, 1e-300)}
		if sign == upward {
			members[i].best = hi
		}
	}
	return members, nil
}

// improvement scores a prediction of the member, with its weight.
func (m *member) improvement(mean, variance float64) score {
	expect := normalImprovement
	if m.logNormal {
		expect = logNormalImprovement
	}
	s := expect(mean, max(variance, m.floor), m.best, m.sign)
	if variance < m.floor {
		s.byVariance = 0
	}
	if s.value += m.logWeight; math.IsNaN(s.value) {
		s.value = math.Inf(-1)
	}
	return s
}

// believe conditions the member on the outcome that it expects at x, which leaves
// little to gain near there. A trial that failed counts as no better than the best.
func (m *member) believe(x []float64, failed bool) error {
	y, variance, err := m.At(x...)
	if err != nil {
		return err
	}
	if better := m.sign*(y-m.best) > 0; better && failed {
		y = m.best
	} else if better {
		m.best = y
	}
	if m.logNormal { // the process expects the median of an observation
		y *= math.Exp(-(math.Log1p(variance/y/y) + m.NoiseVar()) / 2)
	}
	row := gp.Data{X: matrixOf([][]float64{x}), Y: []float64{y}}
	if bars := m.Data().YErr; len(bars) > 0 {
		row.YErr = []float64{slices.Min(bars)}
	} else if bars != nil {
		row.YErr = []float64{0}
	}
	return m.Add(row)
}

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
