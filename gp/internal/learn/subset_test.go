package learn

import (
	"errors"
	"math"
	"slices"
	"testing"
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
