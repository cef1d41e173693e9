package packed

import (
	"context"
	"errors"
	"math"
	"slices"
	"testing"
)

// gaussian is the matrix variance·exp(−d²/2) of some points, with a ridge on its diagonal.
type gaussian struct {
	x               []float64
	variance, ridge float64
	columns         int // how many were asked for
}

func (g *gaussian) kernel(i, j int) float64 {
	d := g.x[i] - g.x[j]
	return g.variance * math.Exp(-d*d/2)
}

func (g *gaussian) Diagonal(dst []float64) {
	for i := range dst {
		dst[i] = g.variance
	}
}

func (g *gaussian) Column(dst []float64, j int) {
	g.columns++
	for i := range dst {
		if dst[i] = 7; i < len(g.x) {
			dst[i] = g.kernel(i, j)
		}
	}
}

func (g *gaussian) approximate(r *LowRank) bool {
	return r.Approximate(g, slices.Repeat([]float64{g.variance + g.ridge}, len(g.x)), new(Buffer))
}

// spanning returns n points that span so many lengths, in no order.
func spanning(n int, lengths float64) []float64 {
	x := points(n)
	for i := range x {
		x[i] *= lengths / 10
	}
	return x
}

// FuzzLowRank checks the factor of any matrix that is taken to be of low rank. The
// bound is that of TestBackwardError, and rankTolerance more.
func FuzzLowRank(f *testing.F) {
	f.Add(uint8(153), 10.0, 0.1, []byte{})
	f.Add(uint8(0), 2.0, 0.5, []byte{0, 0, 40})
	f.Add(uint8(34), 0.01, 1e-5, []byte{})
	f.Add(uint8(1), 3.0, 1e-5, []byte{1, 1, 1})
	f.Add(uint8(8), 0.0, 0.9, []byte{})
	var r LowRank // it serves one matrix after another
	var l, again Triangle
	f.Fuzz(func(t *testing.T, rows uint8, lengths, ridge float64, moved []byte) {
		n := 256 + int(rows)
		g := &gaussian{x: spanning(n, lengths), variance: 1 - ridge, ridge: ridge}
		for i, to := range moved[:min(len(moved), n)] {
			g.x[i] = float64(to) / 16
		}
		if !g.approximate(&r) {
			if len(moved) == 0 && math.Abs(lengths) <= 3 && ridge >= 1e-5 && ridge <= 0.9 {
				t.Fatal("no low rank was found")
			}
			return
		}
		if err := errors.Join(l.FactorizeLowRank(t.Context(), &r, 1e-12, 1), again.FactorizeLowRank(t.Context(), &r, 1e-12, 3)); err != nil {
			t.Fatal(err)
		}
		a := matrix{n, func(i, j int) float64 {
			if i == j {
				return 1
			}
			return g.kernel(i, j)
		}}
		checkFactor(t, &l, a, 2*n+4+rankTolerance/eps)
		if !sameFactor(&l, &again) {
			t.Error("three workers give another factor than one")
		}
	})
}

func TestLowRankGivesUpEarly(t *testing.T) {
	const n = 800
	for _, c := range []struct {
		name    string
		g       gaussian
		columns int
	}{
		{"a short length", gaussian{x: spanning(n, 300), variance: 1, ridge: 0.1}, 10},
		{"no ridge", gaussian{x: spanning(n, 1), variance: 1}, 0},
		{"too few rows", gaussian{x: spanning(100, 1), variance: 1, ridge: 0.1}, 0},
		{"an infinite variance", gaussian{x: spanning(n, 1), variance: math.Inf(1), ridge: 0.1}, 0},
		{"values that are no numbers", gaussian{x: append(spanning(n, 1), math.NaN()), variance: 1, ridge: 0.1}, 1},
	} {
		if found := c.g.approximate(new(LowRank)); found || c.g.columns > c.columns {
			t.Errorf("%s: got %v after %d columns, want false after at most %d", c.name, found, c.g.columns, c.columns)
		}
	}
}

func TestLowRankErrorsLeaveNoFactor(t *testing.T) {
	var r LowRank
	var l Triangle
	if g := (&gaussian{x: spanning(300, 0), variance: 1, ridge: 1e-3}); !g.approximate(&r) {
		t.Fatal("no low rank was found")
	}
	// The second pivot's square is about twice the ridge.
	if err := l.FactorizeLowRank(t.Context(), &r, 0.01, 1); !errors.Is(err, PivotError(1)) || l.Order() != 0 {
		t.Errorf("got %#v and order %d, want row 1 refused and order 0", err, l.Order())
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := l.FactorizeLowRank(ctx, &r, 0, 1); !errors.Is(err, context.Canceled) || l.Order() != 0 {
		t.Errorf("got %v and order %d, want it cancelled and order 0", err, l.Order())
	}
}
