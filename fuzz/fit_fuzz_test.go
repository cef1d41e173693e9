package fuzz_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/krige/krige/gp"
	"github.com/krige/krige/kernels"
	"github.com/krige/krige/linalg"
)

// FuzzFit fits any kernel, mean and noise to any floats. A fit may fail only
// for a reason that the input shows, and its model must be sound.
func FuzzFit(f *testing.F) {
	none := []byte{}
	for kernel := range byte(leafKinds) {
		f.Add(uint8(9), kernel, []byte{0, kernel}, none, none, none)
	}
	f.Add(uint8(150), uint8(4), []byte{1, 2, 0, 0, 0, 0, 7}, []byte{special, 8, neighbour, 0}, none, none)
	f.Add(uint8(6), uint8(1), []byte{2, 0, 3, 3, 8, 3, 3, 3, 3}, none, []byte{special, 11}, none)
	f.Add(uint8(20), uint8(32), none, []byte{whole, 1, repeated, 0, repeated, 0}, none, []byte{special, 14})
	f.Add(uint8(0), uint8(3), none, none, none, none)
	f.Fuzz(func(t *testing.T, rows, form uint8, config, xs, ys, queries []byte) {
		inputs, withBars := 1+int(form)/32%3, form >= 128
		draft := drafter{source: newSource(config), tame: true}
		cfg := gp.Config{Kernel: draft.kernel(), NoiseVar: draft.param(), Effort: gp.SingleStart}
		cfg.Mean = []gp.Mean{gp.Average, gp.Median, gp.Zero, gp.Constant, gp.Linear, gp.Level(3)}[form%6]
		n := int(rows)
		if draft.learns {
			n %= 24
		}
		x, y := newSource(xs), newSource(ys)
		data := gp.Data{X: matrixOf(n, inputs, x.float), Y: matrixOf(n, 1, y.float).Data}
		if withBars {
			data.YErr = mapped(matrixOf(n, 1, y.float), math.Abs).Data
		}
		given := slices.Concat(data.X.Data, data.Y, data.YErr)
		model, err := gp.Fit(t.Context(), data, cfg)
		if !sameBits(given, slices.Concat(data.X.Data, data.Y, data.YErr)) {
			t.Fatal("Fit changed its data")
		}
		if err != nil {
			checkMessage(t, err)
			// The first row may repeat in all others, which no linear mean can fit.
			if n > 0 && draft.tame && tame(given...) && cfg.Mean != gp.Linear && !errors.Is(err, gp.ErrConfig) {
				t.Fatalf("%v with noise %v on tame data: %v", cfg.Kernel, cfg.NoiseVar, err)
			}
			return
		}
		if !finite(given...) {
			t.Fatal("Fit took a value that is not finite")
		}
		q := newSource(queries)
		checkModel(t, model, matrixOf(3, inputs, q.float))
		checkRoundTrip(t, model)
		checkUpdates(t, model, q)
		if roomForJitter(model) { // loading rounds otherwise than an update, and may need it
			checkRoundTrip(t, model)
		}
	})
}

// roomForJitter reports whether the trace of C is finite.
func roomForJitter(m *gp.Model) bool {
	d, k, trace := m.Data(), linalg.NewMatrix(1, 1), 0.0
	for i := range d.X.Rows {
		row := pick(d, []int{i})
		if kernels.Cov(k, m.Kernel(), row.X, row.X) != nil {
			return false
		}
		bar := largest(row.YErr...)
		trace += k.Data[0] + m.NoiseVar() + bar*bar
	}
	return finite(2 * trace)
}

// tame reports whether no product of a few of the values is out of range.
func tame(values ...float64) bool {
	return !slices.ContainsFunc(values, func(v float64) bool {
		return v != 0 && !(1e-20 < math.Abs(v) && math.Abs(v) < 1e20)
	})
}

// A drafter makes the parts of a Config from a fuzzer's bytes.
type drafter struct {
	*source
	learns bool // a value is not given
	tame   bool // all values are, and none is 0
}

func (d *drafter) value() float64 {
	v := math.Abs(d.float())
	d.tame = d.tame && v != 0 && tame(v)
	return v
}

func (d *drafter) param() kernels.Param {
	form := d.byte() % 8
	d.learns = d.learns || 3 <= form && form <= 5
	switch form {
	case 3:
		return kernels.Param{}
	case 4:
		return kernels.Start(d.value())
	case 5:
		a, b := d.value(), d.value()
		return kernels.Range(min(a, b), max(a, b))
	}
	return kernels.Fixed(d.value())
}

func (d *drafter) kernel() kernels.Kernel {
	switch d.byte() % 4 {
	case 1:
		return kernels.Sum(d.leaf(), d.leaf())
	case 2:
		return kernels.Product(d.leaf(), d.leaf())
	case 3:
		return kernels.Sum(d.leaf(), kernels.Product(d.leaf(), d.leaf()))
	}
	return d.leaf()
}

const leafKinds = 11

func (d *drafter) leaf() kernels.Kernel {
	switch kind, variance := d.byte()%leafKinds, d.param(); kind {
	case 0:
		return kernels.SquaredExp{Variance: variance, Length: d.param()}
	case 1:
		return kernels.Matern12{Variance: variance, Length: d.param()}
	case 2:
		return kernels.Matern32{Variance: variance, Length: d.param()}
	case 3:
		return kernels.Matern52{Variance: variance, Length: d.param()}
	case 4:
		return kernels.RationalQuadratic{Variance: variance, Length: d.param(), Alpha: d.param()}
	case 5:
		return kernels.Spherical{Variance: variance, Length: d.param()}
	case 6:
		return kernels.Periodic{Variance: variance, Length: d.param(), Period: d.param()}
	case 7:
		return kernels.Oscillator{Variance: variance, Period: d.param(), Quality: d.param(), Inputs: kernels.On(0)}
	case 8:
		return kernels.Linear{Variance: variance}
	case 9:
		return kernels.Polynomial{Variance: variance, Offset: d.param(), Degree: 2}
	default:
		return kernels.Constant{Variance: variance}
	}
}

// checkModel asks a model everything. Each answer must be finite or an error,
// and each variance between 0 and the prior's.
func checkModel(t *testing.T, m *gp.Model, x linalg.Matrix) {
	t.Helper()
	answer := func(what string, err error, values ...[]float64) bool {
		t.Helper()
		if err != nil {
			checkMessage(t, err)
		} else if all := slices.Concat(values...); !finite(all...) {
			t.Fatalf("%s of %v with noise %v gives %v and no error", what, m.Kernel(), m.NoiseVar(), all)
		}
		return err == nil
	}
	answer("Fit", nil, []float64{m.LogLikelihood(), m.NoiseVar(), m.Jitter()})

	mean, variance, joint := make([]float64, x.Rows), make([]float64, x.Rows), linalg.NewMatrix(x.Rows, x.Rows)
	if answer("Predict", m.Predict(mean, variance, x), mean, variance) && kernels.Cov(joint, m.Kernel(), x, x) == nil {
		for i, v := range variance {
			if prior := joint.Row(i)[i]; v < 0 || v > prior*(1+1e-9)+0x1p-1022 && priorBoundsVariance(m) {
				t.Fatalf("%v with noise %v at %v: the variance is %g, and the prior's %g", m.Kernel(), m.NoiseVar(), x.Row(i), v, prior)
			}
		}
	}
	answer("Covariance", m.Covariance(joint, x), joint.Data)
	answer("Sample", m.Sample(joint, x, rand.New(rand.NewPCG(1, 2))), joint.Data)
	terms := linalg.NewMatrix(x.Rows, len(m.Terms()))
	answer("PredictTerms", m.PredictTerms(terms, x), terms.Data)

	at, atVariance, err := m.At(x.Row(0)...)
	answer("At", err, []float64{at, atVariance})
	slopes := linalg.NewMatrix(2, x.Cols)
	answer("Gradient", m.Gradient(slopes.Row(0), slopes.Row(1), x.Row(0)...), slopes.Data)

	rows, _ := m.Dims()
	means, variances := make([]float64, rows), make([]float64, rows)
	score, err := m.LeaveOneOut(means, variances)
	answer("LeaveOneOut", err, means, variances, []float64{score})
}

// priorBoundsVariance reports whether the model is one process of y with a given
// mean. Estimated coefficients and other members add to the kernel's variance.
func priorBoundsVariance(m *gp.Model) bool {
	_, estimated := m.Mean().(gp.Trend)
	return !estimated && m.Form().Transform == gp.NoTransform && len(m.Snapshot().Members) == 1
}

// checkUpdates adds a row and removes one. What fails must change nothing.
func checkUpdates(t *testing.T, m *gp.Model, s *source) {
	t.Helper()
	old := m.Data()
	row := gp.Data{X: matrixOf(1, old.X.Cols, s.float), Y: []float64{s.float()}}
	if old.YErr != nil {
		row.YErr = []float64{math.Abs(s.float())}
	}
	for _, update := range []func() error{func() error { return m.Add(row) }, func() error { return m.Remove(0) }} {
		y := m.Data().Y
		if err := update(); err != nil && !sameBits(m.Data().Y, y) {
			t.Fatalf("the rows changed despite the error %v", err)
		}
		if !finite(m.LogLikelihood()) {
			t.Fatalf("after an update %v with noise %v has the log likelihood %v on %v", m.Kernel(), m.NoiseVar(), m.LogLikelihood(), m.Data())
		}
	}
}
