package fuzz_test

import (
	"errors"
	"math"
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
