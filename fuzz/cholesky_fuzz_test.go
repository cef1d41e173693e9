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

// FuzzUpdates takes a factor through any run of updates, downdates and new rows.
// A call that fails must change nothing, and one that succeeds must leave a
// factor whose product has changed as asked.
func FuzzUpdates(f *testing.F) {
	const update, downdate, appendRow = 0, 1, 2
	f.Add(uint8(9), []byte{0, 2, 1, 2, 0, 1}, []byte{})
	f.Add(uint8(15), []byte{2, 2, 1, 1, 0}, []byte{power, 30, special, 4, power, 220, special, 14})
	f.Add(uint8(0), []byte{0, 1, 2, 0, 1}, []byte{special, 2, special, 11, special, 18})
	f.Fuzz(func(t *testing.T, order uint8, calls, values []byte) {
		n, s := int(order)%40, newSource(values)
		var c linalg.Cholesky
		must(t, c.Factorize(gram(n, 3, 20, newSource(nil))))
		for _, call := range calls[:min(len(calls), 12)] {
			before := factor(t, &c, n)
			x := matrixOf(n, 1, s.float)
			if call%3 == appendRow {
				x = linalg.Column(append(x.Data, 100*s.float()))
			}
			if err := []func([]float64) error{c.Update, c.Downdate, c.Append}[call%3](x.Data); err != nil {
				if !sameBits(factor(t, &c, n).Data, before.Data) {
					t.Fatalf("the factor changed, after the error %v", err)
				}
				continue
			}
			n = x.Rows
			after := factor(t, &c, n)
			if !finite(after.Data...) || !finite(c.LogDet()) || !(c.Cond() >= 1) {
				t.Fatalf("call %d leaves the log determinant %v and the condition %v", call%3, c.LogDet(), c.Cond())
			}
			switch call % 3 {
			case update:
				checkSameProduct(t, after, besides(before, x))
			case downdate:
				checkSameProduct(t, before, besides(after, x))
			}
		}
	})
}

// besides returns m with the column x after its own.
func besides(m, x linalg.Matrix) linalg.Matrix {
	wide := widened(m, m.Cols+1)
	for i, v := range x.Data {
		wide.Row(i)[m.Cols] = v
	}
	return wide
}

// checkSameProduct checks that AAᵀ = BBᵀ, relative to the lengths of A's rows.
// A row meets n rotations of 6 roundings, and in a downdate a solve of n more.
// Both factors of a product carry that error, and the check's sums add 2n+2.
func checkSameProduct(t *testing.T, a, b linalg.Matrix) {
	t.Helper()
	lengths := make([]float64, a.Rows)
	for i := range lengths {
		for _, v := range a.Row(i) {
			lengths[i] = math.Hypot(lengths[i], v)
		}
		for j := range i + 1 {
			dot := func(m linalg.Matrix) (sum float64) {
				for k, v := range m.Row(i) {
					sum += v / lengths[i] * (m.Row(j)[k] / lengths[j])
				}
				return sum
			}
			if gap := math.Abs(dot(a) - dot(b)); !(gap <= float64(16*a.Rows+8)*eps) {
				t.Fatalf("order %d: the products differ by %g at (%d, %d)", a.Rows, gap, i, j)
			}
		}
	}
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
