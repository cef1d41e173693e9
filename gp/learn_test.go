package gp_test

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/krige/krige/gp"
	"github.com/krige/krige/kernels"
	"github.com/krige/krige/linalg"
)

func newLikelihood(t testing.TB, d gp.Data, cfg gp.Config) *gp.Likelihood {
	t.Helper()
	l, err := gp.NewLikelihood(d, cfg)
	must(t, err)
	return l
}

// checkGradient compares Eval's gradient with central differences of its value.
func checkGradient(t *testing.T, l *gp.Likelihood, values []float64, step, allowed float64) {
	t.Helper()
	grad := make([]float64, len(values))
	allocatesNothing(t, "Eval", func() {
		_, err := l.Eval(t.Context(), grad, values)
		must(t, err)
	})
	for i, name := range l.Names() {
		at := func(move float64) float64 {
			moved := slices.Clone(values)
			moved[i] *= math.Exp(move)
			value, err := l.Eval(t.Context(), nil, moved)
			must(t, err)
			return value
		}
		near(t, "the slope by "+name, grad[i], (at(step)-at(-step))/(2*step), allowed)
	}
}

func TestLikelihood(t *testing.T) {
	eachTrial(t, func(t *testing.T, tr *trial) {
		l := newLikelihood(t, tr.data, gp.Config{Kernel: kernels.Matern32{}, Mean: tr.config.Mean})
		lengths := []float64{0.9, 2, 3}[:tr.inputs]
		values := slices.Concat([]float64{0.7}, lengths, []float64{0.2})
		got, err := l.Eval(t.Context(), nil, values)
		must(t, err)
		near(t, "Eval", got, newReference(matern32(0.7, lengths...), 0.2, tr.config.Mean, tr.data).logLikelihood, tolerance)
		checkGradient(t, l, values, 1e-4, 1e-6) // the step squared, times a third derivative of about n
	})
}

// Jitter moves with the variances, and accounts for most of the slope here. It
// leaves 10⁻⁵ of rounding in the likelihood, so the step is long.
func TestGradientWithJitter(t *testing.T) {
	x := []float64{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}
	l := newLikelihood(t, series(x, x), gp.Config{Kernel: parse(t, "linear + constant"), NoiseVar: kernels.Fixed(0), Mean: gp.Zero})
	checkGradient(t, l, []float64{0.5, 10}, 0.03, 1e-3)
}

func TestLikelihoodNames(t *testing.T) {
	own := kernels.Func{Cov: func(_, _, _ []float64) float64 { return 1 }, Params: []kernels.Param{kernels.Fixed(1), {}}}
	k := kernels.Sum(parse(t, "se(variance=1, inputs=[1, 3]) + se(isotropic) * periodic(inputs=[2], length=1) + white"), own)
	got := newLikelihood(t, gp.Data{X: linalg.NewMatrix(0, 3)}, gp.Config{Kernel: k}).Names()
	want := "se.length[1] se.length[3] se#2.variance se#2.length periodic.period func.variance func.param[2] noise_var"
	if strings.Join(got, " ") != want {
		t.Errorf("got %q, want %s", got, want)
	}
}

// checkOptimum wants a learned se kernel and noise to beat their neighbours.
func checkOptimum(t *testing.T, m *gp.Model) {
	t.Helper()
	k := m.Kernel().(kernels.SquaredExp)
	values := []float64{k.Variance.Values()[0], k.Length.Values()[0], m.NoiseVar()}
	at := func(v []float64) float64 {
		return newReference(squaredExp(v[0], v[1]), v[2], m.Mean(), m.Data()).logLikelihood
	}
	near(t, "log likelihood", m.LogLikelihood(), at(values), tolerance)
	for i := range values {
		for _, factor := range []float64{0.95, 1.05} {
			moved := slices.Clone(values)
			moved[i] *= factor
			if at(moved) > m.LogLikelihood() {
				t.Errorf("%v is likelier than the learned %v", moved, values)
			}
		}
	}
}

func TestLearnAndRelearn(t *testing.T) {
	d := synthetic(rand.New(rand.NewPCG(1, 2)), 45, 1, false)
	for _, mean := range means {
		var last gp.Progress
		m := fit(t, span(d, 0, 30), gp.Config{
			Kernel: kernels.SquaredExp{}, Mean: mean, Estimate: gp.MaxLikelihood,
			Effort: gp.SingleStart, Progress: func(p gp.Progress) { last = p },
		})
		checkOptimum(t, m)
		near(t, "the last progress", last.LogLikelihood, m.LogLikelihood(), tolerance)
		must(t, m.Add(span(d, 30, 45)))
		must(t, m.Relearn(t.Context()))
		checkOptimum(t, m)
	}
}

func TestGivenValuesAreKept(t *testing.T) {
	d := synthetic(rand.New(rand.NewPCG(3, 4)), 25, 1, false)
	m := fit(t, d, gp.Config{Kernel: kernels.SquaredExp{Length: kernels.Fixed(0.75)}, NoiseVar: kernels.Range(1, 2)})
	must(t, m.Relearn(t.Context()))
	if m.Kernel().(kernels.SquaredExp).Length != kernels.Fixed(0.75) || m.NoiseVar() != 1 {
		t.Errorf("got %v with noise %v, want the length 0.75 and noise 1", m.Kernel(), m.NoiseVar())
	}
	if w := strings.Join(m.Warnings(), "\n"); strings.Count(w, "noise variance is at its lower bound") != 1 {
		t.Errorf("the warnings are %q, want one of the noise's bound", w)
	}
}

func TestCopiedRows(t *testing.T) {
	cfg := gp.Config{Effort: gp.SingleStart}
	d := synthetic(rand.New(rand.NewPCG(5, 6)), 20, 2, false)
	d.X.Row(0)[1] = 0
	once, twice := fit(t, d, cfg), span(d, 0, 20)
	twice.X.Rows, twice.X.Data, twice.Y = 30, append(twice.X.Data, twice.X.Data[:20]...), append(twice.Y, twice.Y[:10]...)
	twice.X.Row(20)[1] = math.Copysign(0, -1)
	m := fit(t, twice, cfg)
	if m.Kernel() != once.Kernel() || m.NoiseVar() != once.NoiseVar() {
		t.Errorf("with copies got %v and %v, want %v and %v", m.Kernel(), m.NoiseVar(), once.Kernel(), once.NoiseVar())
	}
	sameData(t, m.Data(), twice)

	// One repeat that differs shows that the others are readings too.
	twice.Y[29] += 0.01
	if got := fit(t, twice, cfg).NoiseVar(); got > 0.01*0.01 {
		t.Errorf("the noise variance is %v, want no more than the repeats show", got)
	}
}

func TestLearnFromPlainData(t *testing.T) {
	for name, d := range map[string]gp.Data{
		"one row":    series([]float64{2}, []float64{0.1}),
		"constant y": series([]float64{0, 1, 2, 3, 4, 5, 6}, slices.Repeat([]float64{0.1}, 7)),
		"constant x": series([]float64{5, 5, 5}, []float64{-0.9, 0.1, 1.1}),
	} {
		for _, mean := range []gp.Mean{gp.Average, gp.Median, gp.Constant} {
			m := fit(t, d, gp.Config{Mean: mean})
			got, _, err := m.At(3)
			must(t, err)
			near(t, name, got, 0.1, tolerance)
			if m.Warnings() == nil {
				t.Errorf("%s: no warning", name)
			}
		}
	}
}

// The noise has variance 0.09, which n rows show to within √(2/n) of it.
func TestLearnALongSeries(t *testing.T) {
	const n = 2000
	m := fit(t, stream(n), gp.Config{Mean: gp.Linear})
	near(t, "standard errors", (m.NoiseVar()/0.09-1)/math.Sqrt(2.0/n), 0, 5)
	if m.Solver() != "statespace" {
		t.Errorf("the solver is %s", m.Solver())
	}
}

func TestCancel(t *testing.T) {
	d := stream(40)
	ctx, cancel := context.WithCancel(t.Context())
	calls := 0
	_, whileLearning := gp.Fit(ctx, d, gp.Config{Progress: func(gp.Progress) { calls++; cancel() }})
	_, beforeFit := gp.Fit(ctx, d, given(t, "se(variance=1, length=1)", noise, nil))
	_, beforeEval := newLikelihood(t, d, gp.Config{}).Eval(ctx, nil, []float64{1, 1, 1})

	ctx, cancel = context.WithCancel(t.Context())
	own := kernels.Func{Variance: kernels.Fixed(1), Cov: func(_, _, _ []float64) float64 { cancel(); return 1 }}
	_, whileFactorising := gp.Fit(ctx, stream(500), gp.Config{Kernel: own, NoiseVar: kernels.Fixed(1)})

	m := fit(t, span(d, 0, 20), gp.Config{Effort: gp.SingleStart, Progress: func(gp.Progress) { cancel() }})
	must(t, m.Add(span(d, 20, 40)))
	before, kernel := answers(t, m, d.X), m.Kernel()
	ctx, cancel = context.WithCancel(t.Context())
	defer cancel()
	for i, err := range []error{whileLearning, beforeFit, beforeEval, whileFactorising, m.Relearn(ctx)} {
		if !errors.Is(err, context.Canceled) {
			t.Errorf("call %d: got %v, want it cancelled", i, err)
		}
	}
	allNear(t, answers(t, m, d.X), before, 0)
	if calls != 1 || m.Kernel() != kernel {
		t.Errorf("%d reports of progress, want 1; the kernel is %v, want %v", calls, m.Kernel(), kernel)
	}
}

func TestTablePastedTwice(t *testing.T) {
	d := synthetic(rand.New(rand.NewPCG(5, 6)), 30, 1, false)
	d.X.Row(1)[0] = d.X.Row(0)[0] // one true repeat
	once := span(d, 0, 30)
	twice := series(slices.Repeat(once.X.Data, 2), slices.Repeat(once.Y, 2))
	cfg := gp.Config{Kernel: kernels.Matern52{}}
	m := fit(t, twice, cfg)
	if want := fit(t, once, cfg); m.Kernel() != want.Kernel() || !strings.Contains(strings.Join(m.Warnings(), "\n"), "30 copied rows") {
		t.Errorf("got %v with the warnings %q, want %v and the number of copies", m.Kernel(), m.Warnings(), want.Kernel())
	}

	// Outcomes of yes or no repeat exactly too, but unevenly.
	var x, y []float64
	for i := range 100 {
		x, y = append(x, float64(i/10)), append(y, float64(min(1, i/10/(1+i%10))))
	}
	if w := fit(t, series(x, y), cfg).Diagnostics(); slices.ContainsFunc(w, func(w gp.Warning) bool { return w.Kind == gp.CopiedRows }) {
		t.Errorf("the warnings are %v, but no row is a copy", w)
	}
}

func TestRelearnLeavesAPoorStartBehind(t *testing.T) {
	cfg := gp.Config{Kernel: kernels.Matern52{}, Estimate: gp.MaxLikelihood}
	for seed := range uint64(6) {
		d := synthetic(rand.New(rand.NewPCG(seed, 1)), 200, 1, false)
		m := fit(t, span(d, 0, 5), cfg)
		if w := m.Diagnostics(); len(w) == 0 || w[0].Kind != gp.FewRows {
			t.Fatalf("the warnings are %v, want one of few rows", w)
		}
		must(t, m.Add(span(d, 5, 200)))
		if slices.ContainsFunc(m.Diagnostics(), func(w gp.Warning) bool { return w.Kind == gp.FewRows }) {
			t.Errorf("the warnings %v have outlived their cause", m.Diagnostics())
		}
		must(t, m.Relearn(t.Context()))
		// Descents end once they would gain under 10⁻⁶.
		if want := fit(t, d, cfg); m.LogLikelihood() < want.LogLikelihood()-1e-4 || m.Warnings() != nil {
			t.Errorf("Relearn ends at %v with %q, and a new fit at %v", m.LogLikelihood(), m.Warnings(), want.LogLikelihood())
		}
	}
}
