package gp_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/krige/krige/gp"
	"github.com/krige/krige/kernels"
)

func TestLogarithm(t *testing.T) {
	eachTrial(t, func(t *testing.T, tr *trial) {
		d := span(tr.data, 0, tr.rows)
		jacobian := 0.0
		for i, y := range d.Y {
			d.Y[i], jacobian = math.Exp(y), jacobian-y
		}
		tr.config.Transform = gp.Log
		m, want := fit(t, span(d, 0, tr.rows-3), tr.config), tr.reference(logOf(d))
		must(t, m.Add(span(d, tr.rows-3, tr.rows)))
		sameData(t, m.Data(), d)
		near(t, "log likelihood", m.LogLikelihood(), want.logLikelihood+jacobian, tolerance)
		predictions, err := m.Predictions(t.Context(), tr.query, make([]float64, tr.query.Rows))
		must(t, err)
		for i, p := range predictions {
			const z975 = 1.959963984540054
			mu, v := want.at(tr.query.Row(i))
			mean := math.Exp(mu + (v+noise)/2)
			allNear(t,
				[]float64{p.Function.Mean(), p.Function.Variance(), p.Observation.Variance(), p.Observation.Quantile(0.975)},
				[]float64{mean, mean * mean * math.Expm1(v), mean * mean * math.Expm1(v+noise), math.Exp(mu + z975*math.Sqrt(v+noise))},
				10*tolerance)
		}
	})
}

func TestLogarithmThatWasAskedForRefusesZero(t *testing.T) {
	cfg := given(t, "se(variance=1, length=1)", noise, nil)
	cfg.Transform = gp.Log
	bad := series([]float64{0, 1, 2}, []float64{1, 0, 4})
	m := fit(t, span(bad, 0, 1), cfg)
	for _, err := range []error{second(gp.Fit(t.Context(), bad, cfg)), m.Add(bad)} {
		if at := new(gp.Error); !errors.As(err, &at) || at.Row != 1 {
			t.Errorf("got %v, want an error in row 1", err)
		}
	}
	sameData(t, m.Data(), span(bad, 0, 1))
}

// growth returns a synthetic exponential whose noise is a fifth of it.
func growth(n int) gp.Data {
	rng := rand.New(rand.NewPCG(1, 2))
	x, y := make([]float64, n), make([]float64, n)
	for i := range x {
		x[i] = 10 * float64(i) / float64(n)
		y[i] = math.Exp(x[i]/2 + rng.NormFloat64()/5)
	}
	return series(x, y)
}

func TestChosenLogarithmGivesWay(t *testing.T) {
	m := fit(t, growth(40), gp.Config{})
	if m.Form().Transform != gp.Log {
		t.Fatalf("the form is %v, want a logarithm", m.Form())
	}
	m, err := gp.Restore(t.Context(), m.Snapshot())
	must(t, err)
	must(t, m.Add(series([]float64{-1}, []float64{-0.5})))
	mean, variance, err := m.At(8)
	must(t, err)
	if rows, _ := m.Dims(); rows != 41 || m.Form().Transform != gp.NoTransform {
		t.Errorf("the model has %d rows and the form %v, want 41 and no logarithm", rows, m.Form())
	}
	near(t, "standard errors", (mean-math.Exp(4))/math.Sqrt(variance), 0, 4)
}

// The reference takes noise that varies as error bars.
func TestVaryingNoise(t *testing.T) {
	d := synthetic(rand.New(rand.NewPCG(1, 2)), 30, 2, true)
	cfg := gp.Config{Kernel: parse(t, "se(variance=1, length=2)"), VaryingNoise: true, YErrScale: kernels.Start(1)}
	likelihood := newLikelihood(t, d, cfg)
	values := []float64{0.1, 0.5, -0.3, 0.2, 0.4, 0.1, -0.6, 1.5}
	if names := likelihood.Names(); len(names) != len(values) || names[1] != "noise_var.shape[1]" || names[7] != "yerr_scale" {
		t.Fatalf("the names are %q", names)
	}
	at := func(v []float64) float64 {
		barred := span(d, 0, 30)
		for i := range barred.YErr {
			exponent := 0.0
			for k, w := range v[1:7] {
				column := d.X.Col(k / 3)
				lo, hi := slices.Min(column), slices.Max(column)
				exponent += w * math.Cos(float64(k%3+1)*math.Pi*(column[i]-lo)/(hi-lo))
			}
			barred.YErr[i] = math.Sqrt(v[0]*math.Exp(exponent) + v[7]*v[7]*d.YErr[i]*d.YErr[i])
		}
		return newReference(squaredExp(1, 2), 0, gp.Constant, barred).logLikelihood
	}
	checkLikelihood(t, likelihood, values, at, 0, 7)

	for i := range d.Y {
		d.Y[i]++
	}
	cfg.Transform, cfg.Effort = gp.Log, gp.SingleStart
	checkSlopes(t, fit(t, d, cfg), points(rand.New(rand.NewPCG(3, 4)), 4, 2), 0, 1)
}

// checkLikelihood compares a likelihood and its gradient with an independent
// function. The listed values are differentiated by their logarithms.
func checkLikelihood(t *testing.T, l *gp.Likelihood, values []float64, want func([]float64) float64, positive ...int) {
	t.Helper()
	const h = 1e-4 // the differences then err by about h², and tolerance/h
	grad := make([]float64, len(values))
	got, err := l.Eval(t.Context(), grad, values)
	must(t, err)
	near(t, "log likelihood", got, want(values), tolerance)
	for i := range values {
		up, down := slices.Clone(values), slices.Clone(values)
		if up[i], down[i] = values[i]+h, values[i]-h; slices.Contains(positive, i) {
			up[i], down[i] = values[i]*math.Exp(h), values[i]*math.Exp(-h)
		}
		near(t, l.Names()[i], grad[i], (want(up)-want(down))/(2*h), tolerance/h)
	}
}

func TestObservationsIncludeAnErrorBar(t *testing.T) {
	d := gp.Data{X: series([]float64{0, 1, 2}, nil).X, Y: []float64{1, 2, 1}, YErr: []float64{0.1, 3, 0.2}}
	cfg := given(t, "se(variance=1, length=1)", noise, nil)
	cfg.YErrScale = kernels.Fixed(2)
	predictions, err := fit(t, d, cfg).Predictions(t.Context(), d.X, []float64{0.5, math.NaN(), 0})
	must(t, err)
	for i, bar := range []float64{0.5, 0.2, 0} {
		near(t, "noise", predictions[i].Observation.Variance()-predictions[i].Function.Variance(), noise+4*bar*bar, tolerance)
	}
}
