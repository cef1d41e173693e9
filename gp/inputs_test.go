package gp_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/krige/krige/gp"
	"github.com/krige/krige/kernels"
	"github.com/krige/krige/linalg"
)

var mixedInputs = []gp.Input{{Name: "t"}, {Name: "depth", Kind: gp.Drift}, {Name: "band", Kind: gp.Category}}

// banded returns synthetic rows of mixedInputs, with so many levels.
func banded(rows, levels int) gp.Data {
	d := synthetic(rand.New(rand.NewPCG(1, 2)), rows, 3, false)
	for i := range rows {
		x := d.X.Row(i)
		x[2] = float64(i % levels)
		d.Y[i] += 3*x[1] + 5*x[2]
	}
	return d
}

// With two levels, a contrast is a slope. So the reference's linear mean is the
// same model, if its kernel ignores all inputs but the first.
func TestDriftAndCategoryInTheMean(t *testing.T) {
	onFirst := func(a, b []float64) float64 { return matern32(1, 0.8)(a[:1], b[:1]) }
	for _, rows := range []int{20, 150} {
		d, cfg := banded(rows, 2), given(t, "matern32(variance=1, length=0.8)", noise, gp.Linear)
		cfg.Inputs = mixedInputs
		m, want := fit(t, span(d, 0, 9), cfg), newReference(onFirst, noise, gp.Linear, d)
		must(t, m.Add(span(d, 9, rows)))
		near(t, "log likelihood", m.LogLikelihood(), want.logLikelihood, tolerance)
		x := span(d, 0, 4).X
		mean, variance := predict(t, m, x)
		terms := linalg.NewMatrix(4, 1)
		must(t, m.PredictTerms(terms, x))
		for i := range mean {
			wantMean, wantVariance := want.at(x.Row(i))
			allNear(t, []float64{mean[i], variance[i]}, []float64{wantMean, wantVariance}, tolerance)
			c := m.Coefficients()
			near(t, "terms and mean function", terms.Data[i]+c[0].Value+c[1].Value*x.Row(i)[0]+c[2].Value*x.Row(i)[1]+c[3].Value*x.Row(i)[2], mean[i], tolerance)
		}
		checkSlopes(t, m, linalg.Matrix{Rows: 1, Cols: 3, Stride: 3, Data: []float64{0.123, 1, 1}}, 0, 1)

		cfg.NoiseVar = kernels.Param{}
		checkLikelihood(t, newLikelihood(t, span(d, 0, 20), cfg), []float64{0.1, 0.4}, func(v []float64) float64 {
			barred := span(d, 0, 20)
			for i := range 20 {
				barred.YErr = append(barred.YErr, math.Sqrt(v[i%2]))
			}
			return newReference(onFirst, 0, gp.Linear, barred).logLikelihood
		}, 0, 1)
	}
}

func TestLevelsComeAndGo(t *testing.T) {
	d := banded(30, 3)
	m := fit(t, pick(d, func(i int) bool { return i%3 < 2 }), gp.Config{Inputs: mixedInputs, Effort: gp.SingleStart})
	refused(t, third(m.At(0, 0, 2)), "input 3 (band) has the level 2")
	refused(t, third(m.At(0, 0, 0.5)), "level 0.5")
	must(t, m.Add(pick(d, func(i int) bool { return i%3 == 2 })))
	mean, variance, err := m.At(d.X.Row(2)...)
	must(t, err)
	near(t, "standard errors", (mean-d.Y[2])/math.Sqrt(variance+0.09), 0, 4)

	must(t, m.Remove(20, 21, 22, 23, 24, 25, 26, 27, 28, 29))
	refused(t, third(m.At(0, 0, 2)), "holds no row")
	must(t, m.Add(span(d, 2, 3)))
	must(t, third(m.At(0, 0, 2)))
}

func TestBadInputs(t *testing.T) {
	for words, cfg := range map[string]gp.Config{
		"describes 1 column":   {Inputs: mixedInputs[:1]},
		"constant or linear":   {Inputs: mixedInputs, Mean: gp.Average},
		"unknown kind":         {Inputs: []gp.Input{{Kind: 9}, {}, {}}},
		"unknown transform":    {Transform: "sqrt"},
		"but there are none":   {YErrScale: kernels.Fixed(2)},
		"give the kernel too":  {Priors: map[string]gp.LogNormal{"se.length": {Median: 1, Sigma: 1}}},
		"the learned values a": {Kernel: kernels.SquaredExp{}, Priors: map[string]gp.LogNormal{"length": {Median: 1, Sigma: 1}}},
	} {
		_, err := gp.Fit(t.Context(), banded(9, 2), cfg)
		if refused(t, err, words); !errors.Is(err, gp.ErrConfig) {
			t.Errorf("%v must wrap ErrConfig", err)
		}
	}
	_, err := gp.Fit(t.Context(), series([]float64{0, 1}, []float64{1, math.NaN()}), gp.Config{})
	if !errors.Is(err, gp.ErrNotFinite) {
		t.Errorf("%v must wrap ErrNotFinite", err)
	}
	_, err = gp.Fit(t.Context(), gp.Data{X: linalg.Column(nil)}, gp.Config{Kernel: (*kernels.SquaredExp)(nil)})
	refused(t, err, "nil")
}

// The region is small and lies across the date line, so a plane may be chosen.
func TestEverySpellingOfALongitude(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	d := gp.Data{X: linalg.NewMatrix(30, 2)}
	for i := range 30 {
		east, north := 10*rng.Float64()-5, 10*rng.Float64()
		d.X.Row(i)[0], d.X.Row(i)[1] = north, math.Remainder(180+east, 360)
		d.Y = append(d.Y, math.Sin(east)+north/20+rng.NormFloat64()/50)
	}
	m := fit(t, d, gp.Config{Inputs: []gp.Input{{Name: "Lat"}, {Name: "longitude"}}})
	mean, variance := predict(t, m, linalg.Matrix{Rows: 3, Cols: 2, Stride: 2, Data: []float64{5, 180.5, 5, -179.5, 5, 540.5}})
	allNear(t, mean, []float64{mean[0], mean[0], mean[0]}, 0)
	near(t, "standard errors", (mean[0]-math.Sin(0.5)-0.25)/math.Sqrt(variance[0]), 0, 4)
	refused(t, third(m.At(120, 5)), "latitude")
}
