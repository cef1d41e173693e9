package gp_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/krige/krige/gp"
	"github.com/krige/krige/kernels"
	"github.com/krige/krige/linalg"
)

func TestFitAgainstReference(t *testing.T) {
	eachTrial(t, func(t *testing.T, tr *trial) {
		m := fit(t, tr.data, tr.config)
		tr.check(t, m, tr.data)
		rows, inputs := m.Dims()
		if rows != tr.rows || inputs != tr.inputs || m.Solver() != tr.solver || m.Kernel().String() != tr.kernel ||
			m.NoiseVar() != noise || m.Jitter() != 0 || m.Warnings() != nil || m.Mean().String() != tr.config.Mean.String() {
			t.Errorf("got %d×%d on %s: %v, noise %v, jitter %v, mean %v, warnings %q",
				rows, inputs, m.Solver(), m.Kernel(), m.NoiseVar(), m.Jitter(), m.Mean(), m.Warnings())
		}
	})
}

func TestRefit(t *testing.T) {
	var m gp.Model
	eachTrial(t, func(t *testing.T, tr *trial) {
		for _, d := range []gp.Data{tr.data, span(tr.data, 1, tr.rows)} {
			must(t, m.Refit(t.Context(), d, tr.config))
			allNear(t, answers(t, &m, tr.query), answers(t, fit(t, d, tr.config), tr.query), 0)
		}
		// Other rows of the same count go into the same storage, unless a clone shares it.
		first, last := span(tr.data, 0, tr.rows-1), span(tr.data, 1, tr.rows)
		must(t, m.Refit(t.Context(), first, tr.config))
		allNear(t, answers(t, &m, tr.query), answers(t, fit(t, first, tr.config), tr.query), 0)
		clone := m.Clone()
		must(t, m.Refit(t.Context(), last, tr.config))
		sameData(t, clone.Data(), first)
		must(t, clone.Refit(t.Context(), first, tr.config))
		sameData(t, m.Data(), last)
	})
	refused(t, m.Refit(t.Context(), gp.Data{}, gp.Config{}), "no columns")
	refused(t, third(m.At(1)), "not fitted")
}

// Fits share a compiled kernel, which must suit the inputs of each.
func TestOneKernelOnOtherInputs(t *testing.T) {
	cfg := given(t, "se(variance=1, length=1)", 1, gp.Constant)
	x := []float64{0, 0, 1, 2}
	for _, c := range []struct {
		cols     int
		inputs   []gp.Input
		distance float64 // between the first two rows, squared, as the kernel sees them
	}{{1, nil, 0}, {2, nil, 5}, {2, []gp.Input{{}, {Kind: gp.Drift}}, 1}, {2, nil, 5}, {1, nil, 0}} {
		d := gp.Data{X: linalg.Matrix{Rows: 2, Cols: c.cols, Stride: c.cols, Data: x[:2*c.cols]}, Y: []float64{3, 3}}
		cfg.Inputs = c.inputs
		// The mean fits y exactly, which leaves the determinant of [[2 k] [k 2]].
		want := -math.Log(4-math.Exp(-c.distance))/2 - math.Log(2*math.Pi)
		allNear(t, []float64{fit(t, d, cfg).LogLikelihood()}, []float64{want}, tolerance)
	}
}

func TestFewRows(t *testing.T) {
	eachTrial(t, func(t *testing.T, tr *trial) {
		least := map[string]int{"linear": tr.inputs + 1}[tr.config.Mean.String()]
		for rows := range least {
			_, err := gp.Fit(t.Context(), span(tr.data, 0, rows), tr.config)
			refused(t, err, "mean needs at least")
		}
		for _, rows := range []int{least, least + 1, 8, 9} {
			d := span(tr.data, 0, rows)
			tr.check(t, fit(t, d, tr.config), d)
		}
	})
}

func TestModelKeepsItsOwnData(t *testing.T) {
	eachTrial(t, func(t *testing.T, tr *trial) {
		d := span(tr.data, 0, tr.rows)
		m := fit(t, d, tr.config)
		sameData(t, d, tr.data)
		for _, d := range []gp.Data{d, m.Data(), m.Snapshot().Data} {
			clear(d.X.Data)
			clear(d.Y)
			clear(d.YErr)
		}
		tr.check(t, m, tr.data)
	})
}

func TestWhiteIsTheNoise(t *testing.T) {
	d := synthetic(rand.New(rand.NewPCG(1, 2)), 12, 1, false)
	white := fit(t, d, gp.Config{Kernel: parse(t, "white(variance=0.1) + se(variance=1, length=2)")})
	plain := fit(t, d, given(t, "se(variance=1, length=2)", 0.1, nil))
	allNear(t, answers(t, white, d.X), answers(t, plain, d.X), 0)
	if white.Kernel() != plain.Kernel() {
		t.Errorf("the kernel is %v, want %v", white.Kernel(), plain.Kernel())
	}
}

// Far from all rows, the prediction is the mean.
func TestMedianOfAnyOrder(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	cfg := given(t, "matern12(variance=1, length=1)", 1, gp.Median)
	for name, value := range map[string]func(i, n int) float64{
		"random":     func(int, int) float64 { return rng.NormFloat64() },
		"few values": func(int, int) float64 { return float64(rng.IntN(3) - 1) },
		"constant":   func(int, int) float64 { return 7 },
		"falling":    func(i, _ int) float64 { return float64(-i) },
		"peak":       func(i, n int) float64 { return float64(min(i, n-i)) },
		"saw":        func(i, _ int) float64 { return float64(i % 128) },
	} {
		for _, n := range []int{1, 2, 16, 17, 18, 101, 640, 2049} {
			x, y := make([]float64, n), make([]float64, n)
			for i := range y {
				x[i], y[i] = float64(i), value(i, n)
			}
			got, _, err := fit(t, series(x, y), cfg).At(-1e6)
			must(t, err)
			slices.Sort(y)
			near(t, name, got, (y[(n-1)/2]+y[n/2])/2, 0)
		}
	}
}

func TestJitter(t *testing.T) {
	twins := series([]float64{0, 1, 1, 2}, []float64{0, 1, 3, 0})
	m := fit(t, twins, given(t, "se(variance=2, length=1)", 0, gp.Zero))
	near(t, "jitter over 1e-10", m.Jitter()/1e-10, 2, 1e-15)
	if w := m.Warnings(); len(w) != 1 || !strings.Contains(w[0], "jitter") {
		t.Errorf("the warnings are %q, want one of jitter", w)
	}
	mean, _, err := m.At(1)
	must(t, err)
	near(t, "the mean between twins", mean, 2, 1e-5) // ε over the jitter's share

	// The diagonal is x² + bar²: 1, 4, 9 and 16 + 4.
	ray := gp.Data{X: linalg.Column([]float64{1, 2, 3, 4}), Y: []float64{1, 2, 3, 4}, YErr: []float64{0, 0, 0, 2}}
	near(t, "jitter over 1e-10", fit(t, ray, given(t, "linear(variance=1)", 0, gp.Zero)).Jitter()/1e-10, 34.0/4, 1e-15)
}

// A kernel of 1 at a point and 1 + excess between two has the eigenvalue −excess.
func indefinite(excess float64) kernels.Kernel {
	return kernels.Func{Variance: kernels.Fixed(1), Cov: func(a, b, _ []float64) float64 {
		if a[0] == b[0] {
			return 1
		}
		return 1 + excess
	}}
}

func TestJitterLadder(t *testing.T) {
	d := series([]float64{0, 1}, []float64{1, 1})
	for _, want := range []float64{1e-10, 1e-9, 1e-8, 1e-7, 1e-6, 1e-5, 1e-4} {
		if got := fit(t, d, gp.Config{Kernel: indefinite(want / 2), NoiseVar: kernels.Fixed(0)}).Jitter(); got != want {
			t.Errorf("the jitter is %v, want %v", got, want)
		}
	}
	_, err := gp.Fit(t.Context(), d, gp.Config{Kernel: indefinite(2e-4), NoiseVar: kernels.Fixed(0)})
	refused(t, err, "not positive definite")
}

// Whole seconds and powers of two are exact, so only the order of sums differs.
func TestLinearMeanOnAnyAxis(t *testing.T) {
	x, y := []float64{0, 1, 2, 3, 4, 7}, []float64{1, 3, 4, 7, 9, 14}
	query := []float64{0.5, 10}
	want := answers(t, fit(t, series(x, y), given(t, "se(variance=1, length=1)", noise, gp.Linear)), linalg.Column(query))
	for _, axis := range [][2]float64{{1.7e9, 1}, {0, 0x1p600}, {0, 0x1p-600}} {
		move := func(x []float64) (moved []float64) {
			for _, v := range x {
				moved = append(moved, axis[0]+axis[1]*v)
			}
			return moved
		}
		k := kernels.SquaredExp{Variance: kernels.Fixed(1), Length: kernels.Fixed(axis[1])}
		m := fit(t, series(move(x), y), gp.Config{Kernel: k, NoiseVar: kernels.Fixed(noise), Mean: gp.Linear})
		allNear(t, answers(t, m, linalg.Column(move(query))), want, 1e-13)
	}
}

func TestCollinearInputs(t *testing.T) {
	for name, second := range map[string]func(x float64) float64{
		"constant":       func(float64) float64 { return 0.1 },
		"a multiple":     func(x float64) float64 { return 0.3*x - 7 },
		"far from zero":  func(x float64) float64 { return 1.7e9 + x/7 },
		"the same input": func(x float64) float64 { return x },
	} {
		t.Run(name, func(t *testing.T) {
			d := synthetic(rand.New(rand.NewPCG(5, 6)), 20, 2, false)
			for i := range d.Y {
				d.X.Row(i)[1] = second(d.X.Row(i)[0])
			}
			_, err := gp.Fit(t.Context(), d, given(t, "se(variance=1, length=1)", 1e-9, gp.Linear))
			refused(t, err, "input 2 of 2 is constant, or collinear")
			fit(t, d, given(t, "se(variance=1, length=1)", noise, gp.Constant))
		})
	}
}

// With white noise alone the linear mean is ordinary least squares, whose
// residuals are orthogonal to the inputs. The rows fill several blocks.
func TestLinearMeanOfManyRows(t *testing.T) {
	d := synthetic(rand.New(rand.NewPCG(7, 8)), 1500, 1, false)
	mean := make([]float64, d.X.Rows)
	must(t, fit(t, d, gp.Config{Kernel: parse(t, "white(variance=1)"), Mean: gp.Linear}).Predict(mean, nil, d.X))
	var total, moment float64
	for i, y := range d.Y {
		total, moment = total+(y-mean[i]), moment+(y-mean[i])*d.X.Row(i)[0]
	}
	allNear(t, []float64{total, moment}, []float64{0, 0}, tolerance)
}

func TestParseMean(t *testing.T) {
	for _, want := range []gp.Mean{gp.Average, gp.Median, gp.Zero, gp.Constant, gp.Linear, gp.Level(-math.Pi), gp.Level(5e-324)} {
		if got, err := gp.ParseMean(" " + strings.ToUpper(want.String())); got != want || err != nil {
			t.Errorf("got %v and %v, want %v", got, err, want)
		}
	}
	for text, words := range map[string]string{"": "use constant", "mode": `"mode"`, "nan": "finite", "-inf": "finite", "1e999": "1e999"} {
		_, err := gp.ParseMean(text)
		refused(t, err, words)
	}
}

func TestRestore(t *testing.T) {
	d := synthetic(rand.New(rand.NewPCG(9, 10)), 20, 2, false)
	m := fit(t, d, gp.Config{Kernel: parse(t, "se(isotropic) * matern32(length=3) + linear + white"), Effort: gp.SingleStart})
	restored, err := gp.Restore(t.Context(), m.Snapshot())
	must(t, err)
	allNear(t, answers(t, restored, d.X), answers(t, m, d.X), 0)
	for _, change := range []func(*gp.Snapshot){
		func(s *gp.Snapshot) { s.Kernel = nil },
		func(s *gp.Snapshot) { s.Kernel = s.Config.Kernel },
		func(s *gp.Snapshot) { s.Kernel = m.Terms()[0] },
		func(s *gp.Snapshot) { s.Config.Kernel = parse(t, "se(isotropic) * matern32(length=4) + linear") },
		func(s *gp.Snapshot) { s.Config.Kernel, s.Config.NoiseVar = s.Kernel, kernels.Fixed(7) },
		func(s *gp.Snapshot) { s.NoiseVar = -1 },
		func(s *gp.Snapshot) { s.Jitter = math.NaN() },
		func(s *gp.Snapshot) { s.Jitter = 1e9 },
	} {
		s := m.Snapshot()
		s.Members = nil
		change(&s)
		_, err := gp.Restore(t.Context(), s)
		refused(t, err, "gp: ")
	}
}
