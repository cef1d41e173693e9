package linalg_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/krige/krige/linalg"
)

// factorOf returns L for a factorisation of order n.
func factorOf(t *testing.T, c *linalg.Cholesky, n int) linalg.Matrix {
	t.Helper()
	l := random(rand.New(rand.NewPCG(0, 0)), n, n)
	must(t, c.L(l))
	checkGaps(t, l)
	return l
}

// checkFactor checks that L is lower triangular, and that LLᵀ is within so many
// roundings of a, relative to the diagonal of scale. A solve then shows that the
// reciprocals of the pivots, which L leaves out, agree with it.
func checkFactor(t *testing.T, c *linalg.Cholesky, a, scale linalg.Matrix, roundings int) {
	t.Helper()
	n := a.Rows
	l := factorOf(t, c, n)
	for i := range n {
		row := l.Row(i)
		if !(row[i] > 0) || slices.ContainsFunc(row[i+1:], func(v float64) bool { return v != 0 }) {
			t.Fatalf("n=%d: row %d of L ends in %v", n, i, row[i:])
		}
		for j := range i + 1 {
			residual := a.Row(i)[j]
			for k, v := range l.Row(j)[:j+1] {
				residual -= row[k] * v
			}
			if bound := float64(roundings) * eps * math.Sqrt(scale.Row(i)[i]*scale.Row(j)[j]); !(math.Abs(residual) <= bound) {
				t.Fatalf("n=%d: residual %g at (%d, %d), want at most %g", n, residual, i, j, bound)
			}
		}
	}
	b := random(rand.New(rand.NewPCG(0, 0)), n, 1)
	x := clone(b)
	must(t, c.SolveL(x))
	for i := range n {
		residual, size := b.Row(i)[0], 0.0
		for k, v := range l.Row(i) {
			residual, size = residual-v*x.Row(k)[0], size+math.Abs(v*x.Row(k)[0])
		}
		if !(math.Abs(residual) <= float64(2*n+8)*eps*size) { // Higham, theorem 8.5
			t.Fatalf("n=%d: SolveL leaves the residual %g in row %d", n, residual, i)
		}
	}
}

// A value meets at most n rotations in an update, each with 6 roundings. A
// downdate adds a solve, and is stable relative to the matrix before it
// (Stewart, 1979). The factorisation and the check count 2n+4.
func TestUpdateAndDowndate(t *testing.T) {
	rng := rand.New(rand.NewPCG(15, 16))
	var c linalg.Cholesky
	for _, n := range orders()[:74] {
		a, x := definite(rng, n), random(rng, n, 1).Col(0)
		sum, before := clone(a), slices.Clone(x)
		for i := range n {
			for j := range i + 1 {
				sum.Row(i)[j] += x[i] * x[j]
			}
		}
		must(t, c.Factorize(a))
		must(t, c.Update(x))
		checkFactor(t, &c, sum, sum, 8*n+8)
		must(t, c.Factorize(sum))
		must(t, c.Downdate(x))
		checkFactor(t, &c, a, sum, 10*n+8)
		if !sameBits(x, before) {
			t.Fatalf("n=%d: the vector changed", n)
		}
	}
}

func TestAppendFromNothing(t *testing.T) {
	a := definite(rand.New(rand.NewPCG(17, 18)), 42)
	var c linalg.Cholesky
	must(t, c.Factorize(a))
	must(t, c.Factorize(linalg.Matrix{})) // which leaves old values in the storage
	for n := 1; n <= a.Rows; n++ {
		leading := a
		leading.Rows, leading.Cols = n, n
		must(t, c.Append(leading.Row(n-1)))
		checkFactor(t, &c, leading, leading, 2*n+4)
	}
}

func TestFailedChangeKeepsTheFactor(t *testing.T) {
	const n = 21
	a := definite(rand.New(rand.NewPCG(19, 20)), n)
	var c linalg.Cholesky
	must(t, c.Factorize(a))
	want := factorOf(t, &c, n)
	spike := func(length, at int, v float64) []float64 {
		x := make([]float64, length)
		x[at] = v
		return x
	}
	for _, failure := range []struct {
		err   error
		want  string
		pivot bool
	}{
		{c.Downdate(spike(n, 13, 100)), "row 13 ", true},
		{c.Downdate(spike(n, 13, math.MaxFloat64)), "row 13 ", true},
		{c.Append(spike(n+1, n, 0)), "row 21 ", true},
		{c.Append(spike(n+1, n, -1)), "row 21 ", true},
		{c.Append(append(spike(n, 2, 100), 1)), "row 21 ", true},
		{c.Update(spike(n, 4, 1e200)), "overflows", false},
		{c.Update(spike(n, 4, math.NaN())), "row 4, column 0 is NaN", false},
		{c.Downdate(spike(n, 4, math.Inf(1))), "row 4, column 0 is +Inf", false},
		{c.Update(nil), "length 0, but the factorisation needs 21", false},
		{c.Downdate(spike(n+1, 0, 0)), "length 22", false},
		{c.Append(spike(n, 0, 1)), "needs 22", false},
	} {
		var pivot *linalg.PivotError
		if err := failure.err; err == nil || !strings.Contains(err.Error(), failure.want) || errors.As(err, &pivot) != failure.pivot {
			t.Errorf("got %v, want %q", err, failure.want)
		}
	}
	if !sameBits(factorOf(t, &c, n).Data, want.Data) {
		t.Error("the factor changed")
	}
}
