package learn

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/krige/krige/kernels/eval"
)

func TestEndsOnAllRows(t *testing.T) {
	const n = 9000
	x, y := synthetic(n, 1, 0.1, wave(3))
	top := []float64{2, 0.3, 0.01}
	for name, power := range map[string]float64{"series": 1, "dense": 3} {
		for _, refuse := range []bool{false, true} {
			p := newProblem(t, "matern32", x, y)
			onAll := 0
			p.Objective = func(rows []int) (Objective, error) {
				if rows == nil {
					return bowl{top: top, curvature: n, flops: 5 * math.Pow(n, power), calls: &onAll}, nil
				}
				if refuse {
					return nil, errors.New("these rows are collinear")
				}
				size := float64(len(rows))
				return bowl{top: []float64{2.5, 0.2, 0.011}, curvature: size, flops: 5 * math.Pow(size, power), calls: new(int)}, nil
			}
			checkValues(t, maximize(t, p).Values, top, 1e-3)
			if !refuse && onAll > 8 {
				t.Errorf("%s: %d evaluations on all rows", name, onAll)
			}
		}
	}
}

func TestSubsetShowsShortAndLongScales(t *testing.T) {
	const n, size = 20000, 400
	x, y := synthetic(n, 1, 0, wave(3))
	rows := newProblem(t, "se", x, y).Data.Subset(size)
	if !slices.IsSorted(rows) || len(slices.Compact(rows)) != size {
		t.Fatalf("got rows %v", rows)
	}
	var times []float64
	for _, i := range rows {
		times = append(times, x.Data[i])
	}
	// Most neighbours are about as close as in all rows, which are 10/n apart.
	if got := newSpread(t.Context(), times, nil); got.span < 9 || got.medianGap > 2*10.0/n {
		t.Errorf("the subset has span %v and median gap %v", got.span, got.medianGap)
	}
}

func TestSubsetOfEqualRows(t *testing.T) {
	x, y := synthetic(2000, 2, 1, wave(3))
	clear(x.Data)
	if rows := newProblem(t, "se", x, y).Data.Subset(400); len(rows) != 400 {
		t.Errorf("got %d rows", len(rows))
	}
}

func TestSubsetKeepsEveryLevelAndIgnoresDrift(t *testing.T) {
	const n, levels = 20000, 30
	x, y := synthetic(n, 4, 0, wave(3))
	for i := range y {
		x.Row(i)[3] = float64(min(i, levels-1)) // all levels but the last have one row
	}
	columns := []eval.Column{{}, {Kind: eval.Drift}, {Kind: eval.Drift}, {Kind: eval.Category, Levels: levels}}
	d := NewData(t.Context(), x, columns, y, nil, nil)
	rows := d.Subset(400)
	if got := newSpread(t.Context(), d.column(0, rows), nil); len(rows) != 400 || rows[levels-2] != levels-2 || got.medianGap > 2*10.0/n {
		t.Errorf("got the median gap %v in rows %v", got.medianGap, rows)
	}
}

func TestLargeFieldIsSeldomEvaluated(t *testing.T) {
	const n = 300_000
	x, y := synthetic(n, 2, 0.1, wave(3))
	p := newProblem(t, "matern32", x, y)
	var sizes []int
	calls := map[int]*int{}
	p.Objective = func(rows []int) (Objective, error) {
		size := cmp.Or(len(rows), n)
		sizes, calls[size] = append(sizes, size), new(int)
		off := 1 + 10/math.Sqrt(float64(size))
		return bowl{top: []float64{2 * off, 0.3 / off, 0.5 * off, 0.01}, curvature: float64(size) / 10, flops: 5e4 * float64(size), calls: calls[size]}, nil
	}
	maximize(t, p)
	if !slices.Contains(sizes, fieldRows) || *calls[n] > 4 {
		t.Errorf("got subsets of %v rows, and %d evaluations on all", sizes, *calls[n])
	}
}

// A ridge is an objective that is the higher of two others.
type ridge [2]struct {
	bowl
	height float64
}

func (r ridge) Flops() float64 { return r[0].flops }

func (r ridge) Eval(ctx context.Context, grad, values []float64) (float64, error) {
	first, _ := r[0].Eval(ctx, nil, values)
	second, _ := r[1].Eval(ctx, nil, values)
	higher := r[0]
	if second+r[1].height > first+r[0].height {
		higher = r[1]
	}
	value, err := higher.Eval(ctx, grad, values)
	return value + higher.height, err
}

func TestMoreRowsOverruleASubset(t *testing.T) {
	const n = 20000
	x, y := synthetic(n, 1, 0.1, wave(3))
	for name, c := range map[string]struct {
		kernel        string
		first, second []float64
		onSubset      float64 // the height of the second optimum
	}{
		"the runner-up wins":     {"se", []float64{0.5, 1, 0.05}, []float64{0.5, 0.01, 0.05}, -0.001},
		"an idle term has a use": {"se + constant", []float64{0.5, 1, 1e-7, 0.05}, []float64{0.5, 1, 0.5, 0.05}, math.Inf(-1)},
	} {
		p := newProblem(t, c.kernel, x, y)
		p.Objective = func(rows []int) (Objective, error) {
			size, height := float64(len(rows)), c.onSubset
			if rows == nil {
				size, height = n, 50
			}
			b := bowl{curvature: size / 100, flops: 1000 * size, calls: new(int)}
			r := ridge{{b, 0}, {b, height}}
			r[0].top, r[1].top = c.first, c.second
			return r, nil
		}
		t.Run(name, func(t *testing.T) { checkValues(t, maximize(t, p).Values, c.second, 0.01) })
	}
}

// A trough is a bowl with a curvature of its own for each value.
type trough struct {
	top, curvatures []float64
	flops           float64
}

func (b trough) Flops() float64 { return b.flops }

func (b trough) Eval(_ context.Context, grad, values []float64) (sum float64, _ error) {
	for i, v := range values {
		off := math.Log(v / b.top[i])
		if sum -= b.curvatures[i] * off * off / 2; grad != nil {
			grad[i] = -b.curvatures[i] * off
		}
	}
	return sum, nil
}

// All rows pin the short term down, and some dozens of patches the long one.
func TestLongTermOfALargeFieldReachesItsOptimum(t *testing.T) {
	const n = 100_000
	x, y := synthetic(n, 2, 0.1, wave(3))
	p := newProblem(t, "matern32(isotropic) + matern52(isotropic)", x, y)
	top := []float64{0.1, 0.03, 1, 1.5, 0.01}
	p.Objective = func(rows []int) (Objective, error) {
		return trough{top, []float64{n / 2, n, 20, 40, n / 4}, 5e4 * float64(cmp.Or(len(rows), n))}, nil
	}
	p.Starts, p.Resume = [][]float64{{0.105, 0.031, 2.5, 4, 0.0102}}, true
	// Falling short by twice the tolerance of a large field leaves the flattest value so far off.
	checkValues(t, maximize(t, p).Values, top, math.Sqrt(2*2*fieldTolerance*n/20))
}
