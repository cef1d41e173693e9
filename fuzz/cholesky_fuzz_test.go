package fuzz_test

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/krige/krige/linalg"
)

// FuzzCholesky takes a Gram matrix of any rank, shifts and scales it, and
// overwrites some of its elements. Factorize must name a pivot or give a factor
// whose solutions have a small backward error, or are refused as overflowing.
func FuzzCholesky(f *testing.F) {
	f.Add(uint8(9), uint8(9), uint8(1), 1.0, []byte{}, []byte{}, []byte{})
	f.Add(uint8(50), uint8(3), uint8(9), 1e-13, []byte{power, 60, power, 200}, []byte{}, []byte{special, 2})
	f.Add(uint8(100), uint8(7), uint8(25), 0.0, []byte{}, []byte{}, []byte{})
	f.Add(uint8(27), uint8(0), uint8(2), 1e-310, []byte{}, []byte{26, 3, special, 18}, []byte{special, 14})
	f.Fuzz(func(t *testing.T, order, rank, columns uint8, shift float64, scales, changes, sides []byte) {
		n := int(order) % 112
		a := gram(n, int(rank)%12, shift, newSource(scales))
		for s := newSource(changes); len(s.bytes) > 0 && n > 0; {
			i, j := s.byte()%n, s.byte()%n
			a.Row(max(i, j))[min(i, j)] = s.float()
		}
		var c linalg.Cholesky
		if err := c.Factorize(a); err != nil {
			var pivot *linalg.PivotError
			if !errors.As(err, &pivot) || pivot.Row < 0 || pivot.Row >= n {
				t.Fatalf("order %d: %v", n, err)
			}
			if dominant(a, pivot.Row+1) {
				t.Fatalf("a dominant matrix: %v", err)
			}
			a.Rows, a.Cols = pivot.Row, pivot.Row
			must(t, c.Factorize(a)) // the rows before the first bad one are good
		}
		if !finite(c.LogDet()) {
			t.Fatalf("LogDet is %v", c.LogDet())
		}
		b := matrixOf(a.Rows, int(columns)%34, newSource(sides).float)
		x := clone(b)
		switch err := c.Solve(x); {
		case !finite(b.Data...):
			if err == nil {
				t.Fatal("b is not finite, but there is no error")
			}
		case err != nil:
			if !strings.Contains(err.Error(), "overflows") {
				t.Fatalf("the largest value of b is %v, and the error %v", largest(b.Data...), err)
			}
		case !finite(x.Data...):
			t.Fatal("the solution is not finite, but there is no error")
		case b.Cols > 0:
			checkBackwardError(t, a, x, b, 0)
			checkBackwardError(t, a, x, b, b.Cols-1)
		}
	})
}

// gram returns the lower triangle of D(GGᵀ + shift·I)D, with NaN above it.
func gram(n, rank int, shift float64, s *source) linalg.Matrix {
	d, g := matrixOf(n, 1, s.float).Data, matrixOf(n, rank, s.rng.NormFloat64)
	a := matrixOf(n, n, math.NaN)
	for i := range n {
		for j := range i + 1 {
			sum := 0.0
			if i == j {
				sum = shift
			}
			for k, v := range g.Row(i) {
				sum += v * g.Row(j)[k]
			}
			a.Row(i)[j] = d[i] * sum * d[j]
		}
	}
	return a
}

// diagonalRoots returns √aᵢᵢ for the first n rows.
func diagonalRoots(a linalg.Matrix, n int) []float64 {
	roots := make([]float64, n)
	for i := range roots {
		roots[i] = math.Sqrt(a.Row(i)[i])
	}
	return roots
}

// dominant reports whether the first n rows, scaled to a unit diagonal, are so
// far from singular that no rounding can make them fail.
func dominant(a linalg.Matrix, n int) bool {
	roots := diagonalRoots(a, n)
	for i, root := range roots {
		sum := 0.0
		for j := range n {
			sum += math.Abs(a.Row(max(i, j))[min(i, j)] / root / roots[j])
		}
		if !(sum < 1.9 && root > 1e-155) {
			return false
		}
	}
	return true
}

// checkBackwardError holds column k to Higham's theorem 10.4: scaled to a unit
// diagonal, each residual is under γ(3n+1)·‖x‖₁. The count here is 4n+16, for
// reciprocal pivots and the check's own rounding, and each of those operations
// may also lose the smallest number to underflow.
func checkBackwardError(t *testing.T, a, x, b linalg.Matrix, k int) {
	t.Helper()
	n, roots := a.Rows, diagonalRoots(a, a.Rows)
	if n == 0 {
		return
	}
	const tiny = math.SmallestNonzeroFloat64
	least, most, size := slices.Min(roots), slices.Max(roots), 0.0
	for j, root := range roots {
		size += root * math.Abs(x.Row(j)[k])
	}
	if !finite(size) {
		return // the bound overflows
	}
	bound := float64(4*n+16) * ((eps+tiny/least/least)*size + tiny*float64(n)*(1+most+1/least))
	for i, root := range roots {
		residual := b.Row(i)[k] / root
		for j, other := range roots {
			residual -= a.Row(max(i, j))[min(i, j)] / min(root, other) / max(root, other) * (other * x.Row(j)[k])
		}
		if math.Abs(residual) > bound && finite(residual) {
			t.Fatalf("order %d, column %d: the residual in row %d is %g, want at most %g", n, k, i, residual, bound)
		}
	}
}
