package bayes

import (
	"math"
	"slices"
	"testing"
)

const z975 = 1.959963984540054

// ridge is a likelihood that is normal in z₀ + z₁, with the given sd.
func ridge(sd float64) func(z []float64) float64 {
	return func(z []float64) float64 { return -square((z[0]+z[1]-1)/sd) / 2 }
}

func TestLaplaceIsExactForNormals(t *testing.T) {
	for _, sd := range []float64{1, 0.01} {
		q := fit(t, newProblem(t, axes{normalAxis(0, 1), normalAxis(0, 1)}, ridge(sd), []float64{0, 0}), false)
		total := 2 + sd*sd // the variance of z₀ + z₁ and the error
		near(t, "log evidence", q.LogEvidence(), math.Log(sd/math.Sqrt(total))-0.5/total, 1e-3)
		for _, v := range q.Intervals() {
			half := z975 * math.Sqrt(1-1/total)
			near(t, "lower", v.Lower, 1/total-half, 2e-3)
			near(t, "upper", v.Upper, 1/total+half, 2e-3)
		}
	}
}

func TestEvidenceOfAwkwardModes(t *testing.T) {
	for _, c := range []struct {
		name      string
		axes      axes
		f         func(z []float64) float64
		starts    [][]float64
		tolerance float64
	}{
		// The spread of the prior comes from 64 draws, which is good to 6%.
		{"flat", axes{{lo: 0, hi: 5}}, func([]float64) float64 { return 0 }, [][]float64{{2.5}}, 0.3},
		{"flat angle", axes{{lo: 0, hi: 180, cyclic: true}}, func([]float64) float64 { return 0 }, [][]float64{{3}}, 0.2},
		// A half-normal has √(π/2) of the exponential's mass.
		{"held by a bound", axes{{lo: 0, hi: 5}}, func(z []float64) float64 { return -8 * z[0] }, [][]float64{{1}}, 0.23},
		{"half cut off", axes{{lo: 0, hi: 5}}, func(z []float64) float64 { return -8 * square(z[0]) }, [][]float64{{1}}, 1e-3},
		{"two modes, one found twice", axes{{lo: -9, hi: 9}}, func(z []float64) float64 {
			return math.Log(math.Exp(-square(z[0]-3)) + 0.5*math.Exp(-4*square(z[0]+3)))
		}, [][]float64{{2}, {4}, {-2.5}}, 1e-3},
	} {
		q := fit(t, newProblem(t, c.axes, c.f, c.starts...), false)
		near(t, c.name, q.LogEvidence(), newGrid(c.axes, c.f, 5000).logEvidence, c.tolerance)
	}
}

func TestNoValues(t *testing.T) {
	q := fit(t, newProblem(t, nil, func([]float64) float64 { return -3 }), true)
	if q.LogEvidence() != -3 || len(q.Intervals()) != 0 || q.Draws(2) != nil || q.Rivals() != nil {
		t.Errorf("evidence %v, intervals %v, rivals %v", q.LogEvidence(), q.Intervals(), q.Rivals())
	}
}

func TestTooManyValues(t *testing.T) {
	v, o := slices.Repeat(axes{normalAxis(0, 1)}, MaxValues+1), function{func([]float64) float64 { return -3 }, 1, new(float64)}
	p := newProblem(t, v, o.f, make([]float64, len(v)))
	p.Objective = func([]int) (Objective, error) { return o, nil }
	if q := fit(t, p, true); *o.spent > 1 || !(q.LogEvidence() < -3) || q.Intervals() != nil || q.Draws(16) != nil {
		t.Errorf("spent %v; evidence %v, intervals %v", *o.spent, q.LogEvidence(), q.Intervals())
	}
}

// Each row adds the same information, so a subset's curvature scales exactly.
func TestManyRowsKeepToTheBudget(t *testing.T) {
	const rows = 100_000
	for _, power := range []float64{1, 3} {
		spent := 0.0
		objective := func(n float64) function {
			return function{func(z []float64) float64 { return -n * (square(z[0]) + square(z[1])) / 2 }, math.Pow(n, power), &spent}
		}
		p := newProblem(t, axes{normalAxis(0, 1), normalAxis(0, 1)}, objective(rows).f, []float64{0, 0})
		p.Rows, p.Budget = rows, 1.5*objective(rows).flops
		p.Subset = func(size int) []int { return make([]int, size) }
		p.Objective = func(subset []int) (Objective, error) {
			if subset == nil {
				return objective(rows), nil
			}
			return objective(float64(len(subset))), nil
		}
		q := fit(t, p, true)
		if spent > p.Budget || q.Sampled() {
			t.Errorf("power %v: spent %.3g of %.3g; sampled: %v", power, spent, p.Budget, q.Sampled())
		}
		near(t, "upper", q.Intervals()[0].Upper*math.Sqrt(rows+1), z975, 1e-3)
	}
}

func TestOpenSides(t *testing.T) {
	// The data settle value 0, put a floor under 1, say nothing of 2, and press 3 to its bound.
	f := func(z []float64) float64 { return -50*square(z[0]) - math.Exp(-4*(z[1]+0.5)) + 5*z[3] }
	p := newProblem(t, axes{normalAxis(0, 1), normalAxis(0, 1), normalAxis(0, 1), {lo: -9, hi: 1}}, f, make([]float64, 4))
	want := [][2]bool{{false, false}, {false, true}, {true, true}, {false, true}}
	for i, v := range fit(t, p, true).Intervals() {
		if [2]bool{v.OpenBelow, v.OpenAbove} != want[i] {
			t.Errorf("value %d has %+v, want open %v", i, v, want[i])
		}
	}
	for i, v := range fit(t, p, false).Intervals() {
		if i != 1 && [2]bool{v.OpenBelow, v.OpenAbove} != want[i] { // a normal has no skew
			t.Errorf("unsampled, value %d has %+v, want open %v", i, v, want[i])
		}
	}
}

func TestAngleStaysAboutItsMode(t *testing.T) {
	f := func(z []float64) float64 { return -square(math.Remainder(z[0]-178, 180)/5) / 2 }
	p := newProblem(t, axes{{lo: 0, hi: 180, cyclic: true}}, f, []float64{177})
	for _, refine := range []bool{false, true} {
		q := fit(t, p, refine)
		// From 256 points a 2.5% quantile has a standard error of 0.17 sd.
		near(t, "lower", q.Intervals()[0].Lower, 178-5*z975, 2.5)
		near(t, "upper", q.Intervals()[0].Upper, 178+5*z975, 2.5)
		near(t, "log evidence", q.LogEvidence(), math.Log(5*math.Sqrt(2*math.Pi)/180), 0.1)
		for _, draw := range q.Draws(16) {
			if draw[0] < 0 || draw[0] > 180 || f(draw) < -5 {
				t.Errorf("drew %v", draw)
			}
		}
	}
}

func TestRivalPeriods(t *testing.T) {
	const sd = 0.02
	v := axes{{lo: 0, hi: 10000, period: true}, normalAxis(0, 1)}
	peaks := func(floor float64) func(z []float64) float64 {
		return func(z []float64) float64 {
			return math.Log(floor + 3*math.Exp(-square((z[0]-100)/sd)/2) + math.Exp(-square((z[0]-200)/sd)/2))
		}
	}
	starts := [][]float64{{100, 0}, {200, 0}}
	for _, refine := range []bool{false, true} {
		q := fit(t, newProblem(t, v, peaks(1e-30), starts...), refine)
		near(t, "lower", q.Intervals()[0].Lower, 100-z975*sd, 0.6*sd)
		near(t, "upper", q.Intervals()[0].Upper, 100+z975*sd, 0.6*sd)
		rivals := q.Rivals()
		if len(rivals) != 1 {
			t.Fatalf("rivals %v", rivals)
		}
		near(t, "rival", rivals[0].Values[0], 200, sd)
		near(t, "its weight", rivals[0].Weight, 0.25, 0.05)
		share := 0.0
		for _, draw := range q.Draws(16) {
			share += math.Round(draw[0]/100-1) / 16
		}
		near(t, "its share of the draws", share, 0.25, 1.0/16)
	}

	// Now 98% of the mass lies between the peaks.
	q := fit(t, newProblem(t, v, peaks(1e-3), starts...), true)
	if open := q.Intervals()[0]; open.Lower > 1500 || open.Upper < 8500 {
		t.Errorf("an open period has %+v", open)
	}
}
