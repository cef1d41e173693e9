package learn

import (
	"context"
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/krige/krige/gp/internal/solver"
	"github.com/krige/krige/kernels"
	"github.com/krige/krige/linalg"
)

// For a level plus noise, the optimum follows from the mean and the variance.
func TestMatchesClosedForm(t *testing.T) {
	const n = 30
	x, y := synthetic(n, 1, 0.5, func([]float64) float64 { return 1000 })
	var mean, noise float64
	for _, v := range y {
		mean += v / n
	}
	for _, v := range y {
		noise += (v - mean) * (v - mean) / (n - 1)
	}
	got := maximize(t, newProblem(t, "constant", x, y))
	// The flatter axis has curvature ½, so a loss within 10⁻⁶ leaves 0.002.
	checkValues(t, got.Values, []float64{mean*mean - noise/n, noise}, 0.002)
}

func TestBeatsTheValuesOfTheData(t *testing.T) {
	for _, c := range []struct {
		kernel string
		inputs int
		f      func(x []float64) float64
		fair   []float64
	}{
		{"se", 1, wave(0.9), []float64{2, 0.3}},
		{"se(length=~1e4)", 1, wave(4), []float64{2, 1.5}},
		{"sho", 1, wave(0.13), []float64{0.5, 0.13, 1e4}},
		{"se + matern52", 1, func(x []float64) float64 { return 9*wave(30)(x) + wave(1.5)(x) }, []float64{80, 10, 2, 0.9}},
		{"se * linear + constant", 1, func(x []float64) float64 { return x[0]*wave(5)(x) + 3 }, []float64{2, 2, 9}},
		{"polynomial(degree=2)", 2, func(x []float64) float64 { return x[0]*x[1] - 5 }, []float64{0.2, 5}},
		{"se", 4, wave(3), []float64{2, 1.1, 1e3, 1e3, 1e3}},
	} {
		t.Run(c.kernel, func(t *testing.T) {
			x, y := synthetic(40, c.inputs, 0.1, c.f)
			p := newProblem(t, c.kernel, x, y)
			got := maximize(t, p).Values
			if have, want := logLikelihood(t, p, got...), logLikelihood(t, p, append(c.fair, 0.01)...); have < want {
				t.Errorf("values %v give %v, but %v give %v", got, have, c.fair, want)
			}
		})
	}
}

func TestUnitsChangeNothing(t *testing.T) {
	const xUnit, yUnit = 3.7e8, 1.3e-11
	for kernel, units := range map[string][]float64{
		"matern32":    {yUnit * yUnit, xUnit},
		"periodic":    {yUnit * yUnit, 1, xUnit},
		"se + linear": {yUnit * yUnit, xUnit, yUnit * yUnit / (xUnit * xUnit)},
	} {
		x, y := synthetic(24, 1, 0.1, func(x []float64) float64 { return wave(3)(x) + x[0]/20 })
		want := maximize(t, newProblem(t, kernel, x, y)).Values
		for i := range y {
			x.Data[i] *= xUnit
			y[i] *= yUnit
		}
		for i, unit := range append(units, yUnit*yUnit) {
			want[i] *= unit
		}
		checkValues(t, maximize(t, newProblem(t, kernel, x, y)).Values, want, 1e-6)
	}
}

func TestRepeats(t *testing.T) {
	x, y := synthetic(16, 3, 0.1, wave(6))
	p := newProblem(t, "rq", x, y)
	if first, second := maximize(t, p).Values, maximize(t, p).Values; !slices.Equal(first, second) {
		t.Errorf("got %v, then %v", first, second)
	}
}

func TestEffortBuysEvaluations(t *testing.T) {
	x, y := synthetic(20, 3, 0.1, wave(6))
	p := newProblem(t, "se", x, y)
	for _, p.Effort = range []float64{0, 1, 2} {
		const flops = Budget / 20
		b := bowl{top: []float64{1, 2, 3, 4, 0.1}, curvature: 5, flops: flops, calls: new(int)}
		p.Objective = b.objective
		reported := 0
		p.Progress = func(evaluations int, _ float64) { reported = evaluations }
		maximize(t, p)
		// The last descent may overrun the budget.
		if least := int(20 * p.Effort); *b.calls < least || *b.calls > least+15 || reported != *b.calls {
			t.Errorf("effort %v: %d evaluations, %d reported", p.Effort, *b.calls, reported)
		}
	}
}

func TestFirstStart(t *testing.T) {
	x, y := synthetic(20, 1, 0.1, wave(6))
	for _, resume := range [][]float64{nil, {1e-20, 5, 6}} {
		p, want := newProblem(t, "se(variance=~2, length=~1e9)", x, y), []float64{2, 1e9, 0.4}
		p.Noise[0].Given = kernels.Start(0.4)
		if resume != nil {
			want, p.Starts, p.Resume = resume, [][]float64{resume}, true
		}
		b := bowl{top: []float64{1, 2, 3}, curvature: 5, calls: new(int)}
		b.fails = func(values []float64) bool {
			if *b.calls == 1 {
				checkValues(t, values, want, 1e-12)
			}
			return false
		}
		p.Objective = b.objective
		checkValues(t, maximize(t, p).Values, b.top, 1e-3)
	}
}

func TestFailuresAreAvoided(t *testing.T) {
	x, y := synthetic(20, 1, 0.1, wave(6))
	p := newProblem(t, "se", x, y)
	b := bowl{top: []float64{1, 0.2, 3}, curvature: 5, calls: new(int)}
	b.fails = func(values []float64) bool { return values[1] > 0.25 } // as at the usual start
	p.Objective, p.Effort = b.objective, 0
	checkValues(t, maximize(t, p).Values, b.top, 1e-3)

	b.fails = func([]float64) bool { return true }
	p.Objective = b.objective
	if _, err := Maximize(t.Context(), p); !errors.Is(err, solver.ErrSingular) {
		t.Errorf("with no sound values, got error %v", err)
	}
}

func TestCancel(t *testing.T) {
	x, y := synthetic(20, 1, 0.1, wave(6))
	p := newProblem(t, "se", x, y)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	p.Progress = func(evaluations int, _ float64) {
		if evaluations > 3 {
			t.Error("went on after being cancelled")
		} else if evaluations == 3 {
			cancel()
		}
	}
	if _, err := Maximize(ctx, p); !errors.Is(err, context.Canceled) {
		t.Errorf("got error %v", err)
	}
}

func TestDegenerateData(t *testing.T) {
	for name, c := range map[string]struct{ x, y []float64 }{
		"one row":       {[]float64{2}, []float64{0}},
		"two rows":      {[]float64{0, 1}, []float64{-1, 1}},
		"constant x":    {[]float64{0, 0, 0}, []float64{-1, 0, 1}},
		"constant y":    {[]float64{1, 2, 3}, []float64{7, 7, 7}},
		"uneven gaps":   {[]float64{0, 5e-324, 1e9}, []float64{-1, 0, 1}},
		"extreme units": {[]float64{1e-60, 2e-60, 4e-60}, []float64{-1e60, 0, 2e60}},
	} {
		for _, kernel := range []string{"matern52", "sho + linear", "periodic(period=0.1:2) * rq"} {
			p := newProblem(t, kernel, linalg.Column(c.x), c.y)
			p.Effort = 0
			got := maximize(t, p)
			if !(slices.Min(got.Values) > 0) || math.IsInf(slices.Max(got.Values), 0) || len(got.Warnings) == 0 {
				t.Errorf("%s, %s: got %+v", name, kernel, got)
			}
		}
	}
}

func TestResumeFillsInAPeriod(t *testing.T) {
	x, y := synthetic(30, 1, 0.1, wave(0.37))
	p := newProblem(t, "periodic(period=0.1:5)", x, y)
	p.Starts, p.Resume = [][]float64{{math.NaN(), 2, math.NaN(), 0.01}}, true
	checkValues(t, periodsOf(p, maximize(t, p).Values), []float64{0.37}, 0.004)
}
