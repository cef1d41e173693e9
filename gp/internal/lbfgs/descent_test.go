package lbfgs

import (
	"errors"
	"math"
	"slices"
	"testing"
)

func rosenbrock(grad, x []float64) (value float64, err error) {
	clear(grad)
	for i := range len(x) - 1 {
		a, b := x[i+1]-x[i]*x[i], 1-x[i]
		value += 100*a*a + b*b
		grad[i] -= 400*a*x[i] + 2*b
		grad[i+1] += 200 * a
	}
	return value, nil
}

// bowl has its minimum at xᵢ = 1, with curvatures from scale to 10⁴·scale.
func bowl(scale float64) Func {
	return func(grad, x []float64) (value float64, err error) {
		for i := range x {
			grad[i] = scale * math.Pow(1e4, float64(i)/float64(len(x)-1)) * (x[i] - 1)
			value += grad[i] * (x[i] - 1) / 2
		}
		return value, nil
	}
}

// watched returns f in a cube, counting its calls and checking their points.
func watched(t *testing.T, f Func, n int, lo, hi float64, calls *int) *Problem {
	return &Problem{
		Func: func(grad, x []float64) (float64, error) {
			*calls++
			if !(slices.Min(x) >= lo && slices.Max(x) <= hi) {
				t.Fatalf("evaluated outside the box, at %v", x)
			}
			return f(grad, x)
		},
		Lo: slices.Repeat([]float64{lo}, n),
		Hi: slices.Repeat([]float64{hi}, n),
	}
}

func finish(t *testing.T, d *Descent) {
	t.Helper()
	const tolerance = 1e-12
	for step := 0; !d.Done(tolerance); step++ {
		before := d.Value()
		if err := d.Step(tolerance); err != nil || d.Value() > before || step > 500 {
			t.Fatalf("step %d went from %v to %v, with error %v", step, before, d.Value(), err)
		}
	}
}

func TestFindsMinimum(t *testing.T) {
	// Outside a strip round the valley, this fails in each way that a Func may.
	fragile := func(grad, x []float64) (float64, error) {
		value, _ := rosenbrock(grad, x)
		switch {
		case x[1] > 1.2:
			return math.NaN(), nil
		case x[0] > 1.05:
			return math.Inf(-1), nil
		case x[1] < -0.3:
			grad[0] = math.NaN()
		}
		return value, nil
	}
	// A wall on one side and a ramp on the other, as the log of a variance has.
	skewed := func(grad, x []float64) (float64, error) {
		grad[0] = 1 - math.Exp(-x[0])
		return x[0] + math.Exp(-x[0]), nil
	}
	ones := slices.Repeat([]float64{1}, 20)
	for _, c := range []struct {
		name        string
		f           Func
		lo, hi      float64
		start, want []float64
		calls       int
	}{
		{"valley", rosenbrock, -5, 5, []float64{-1.2, 1}, ones[:2], 70},
		{"long valley", rosenbrock, -5, 5, make([]float64, 10), ones[:10], 120},
		{"valley cut by a bound", rosenbrock, -5, 0.5, []float64{-1.2, 1}, []float64{0.5, 0.25}, 60},
		{"failing", fragile, -5, 5, []float64{-1, 1}, ones[:2], 90},
		{"badly scaled", bowl(1), -9, 9, make([]float64, 20), ones, 80},
		{"corner", bowl(1), 2, 9, []float64{5, 50, 7}, []float64{2, 2, 2}, 15},
		{"no room", bowl(1), 3, 3, []float64{0, 9}, []float64{3, 3}, 1},
		{"ramp", skewed, -50, 50, []float64{30}, []float64{0}, 30},
		{"wall", skewed, -50, 50, []float64{-10}, []float64{0}, 30},
	} {
		t.Run(c.name, func(t *testing.T) {
			calls := 0
			d, err := Start(watched(t, c.f, len(c.start), c.lo, c.hi, &calls), c.start)
			if err != nil {
				t.Fatal(err)
			}
			finish(t, d)
			for i, want := range c.want {
				// A value within 10⁻¹² and a curvature over 0.1 leave under 10⁻⁵.
				if math.Abs(d.X()[i]-want) > 1e-5 {
					t.Fatalf("ended at %v, want %v", d.X(), c.want)
				}
			}
			if calls > c.calls {
				t.Errorf("took %d evaluations, want at most %d", calls, c.calls)
			}
		})
	}
}

func TestBranchKeepsCurvature(t *testing.T) {
	var cold, warm int
	first, _ := Start(watched(t, bowl(1), 5, -9, 9, &cold), make([]float64, 5))
	finish(t, first)
	second, _ := first.Branch(watched(t, bowl(100), 5, -9, 9, &warm), make([]float64, 5), 100)
	finish(t, second)
	if second.Value() > 1e-10 || warm >= cold {
		t.Errorf("reached %v in %d evaluations; from scratch takes %d", second.Value(), warm, cold)
	}
}

func TestWidthsScaleSteps(t *testing.T) {
	calls := 0
	p := watched(t, bowl(1), 3, -9, 9, &calls)
	p.Widths = func(widths, _ []float64) { widths[1], widths[2] = 0.1, 0.01 }
	d, _ := Start(p, []float64{0, 0.95, 0.997})
	finish(t, d)
	// The widths make the bowl round, so the first step lands on its lowest point.
	if d.Value() > 1e-20 || calls > 3 {
		t.Errorf("reached %v in %d evaluations", d.Value(), calls)
	}
}

func TestFailedStart(t *testing.T) {
	nowhere := func(_, _ []float64) (float64, error) { return math.NaN(), nil }
	d, err := Start(watched(t, nowhere, 1, -1, 1, new(int)), []float64{0})
	if err != nil || !d.Done(0) || !math.IsInf(d.Value(), 1) {
		t.Errorf("got value %v, done %v, error %v", d.Value(), d.Done(0), err)
	}
}

func TestErrorEndsDescent(t *testing.T) {
	stop, calls := errors.New("stop"), 0
	once := func(grad, x []float64) (float64, error) {
		if calls > 1 {
			return 0, stop
		}
		return rosenbrock(grad, x)
	}
	d, _ := Start(watched(t, once, 2, -5, 5, &calls), []float64{0, 0})
	if err := d.Step(0); !errors.Is(err, stop) || calls != 2 || d.Value() != 1 {
		t.Errorf("got error %v and value %v after %d calls", err, d.Value(), calls)
	}
}
