package fuzz_test

import (
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/krige/krige/linalg"
)

// A lapackResult is what LAPACK makes of a matrix, times 2 to the Exponent.
type lapackResult struct {
	File            string // in ../shared/data, or none for a synthetic matrix
	Order, Exponent int
	Condition       float64

	FactorRatio, SolveRatio, LogDet float64
	Ends                            []float64 // the solution's first and last elements
}

// threshold is the ratio at which LAPACK's own tests fail.
const threshold = 30

// TestLAPACKRatios logs the ratios of dpot01 and dpot02 beside OpenBLAS's.
func TestLAPACKRatios(t *testing.T) {
	for _, r := range readReferences(t).Matrices {
		t.Run(fmt.Sprintf("%s,n=%d,condition=%.0e,scale=2^%d", r.File, r.Order, r.Condition, r.Exponent), func(t *testing.T) {
			if r.Order > 150 && testing.Short() && os.Getenv("GODEBUG") == "" {
				t.Skip("too slow under an emulator; a back end that GODEBUG chose is not under one")
			}
			if r.File == "" {
				r.check(t, conditioned(r.Order, r.Condition))
			} else {
				r.check(t, readMatrixMarket(t, filepath.Join("..", "..", "shared", "data", r.File)))
			}
		})
	}
}

func (r *lapackResult) check(t *testing.T, a linalg.Matrix) {
	n, next := a.Rows, stream(1)
	exact := matrixOf(n, 9, func() float64 { return next() - 0.5 })
	b := mapped(residuals(linalg.NewMatrix(n, 9), a, transposed(exact)), func(v float64) float64 { return -v })
	scale := func(v float64) float64 { return math.Ldexp(v, r.Exponent) }

	var c linalg.Cholesky
	must(t, c.Factorize(mapped(a, scale)))
	x := mapped(b, scale)
	first, others := x, x // one column and many take different paths
	first.Cols, others.Cols, others.Data = 1, x.Cols-1, x.Data[1:]
	must(t, errors.Join(c.Solve(first), c.Solve(others)))

	l := mapped(factor(t, &c, n), func(v float64) float64 { return math.Ldexp(v, -r.Exponent/2) })
	unit := norm(a) * eps
	factorRatio := norm(residuals(a, l, l)) / (float64(n) * unit)
	solveRatio, sizes := 0.0, columnSums(x)
	for j, sum := range columnSums(residuals(b, a, transposed(x))) {
		solveRatio = max(solveRatio, sum/(sizes[j]*unit))
	}
	t.Logf("factor %.2g (OpenBLAS %.2g), solve %.2g (OpenBLAS %.2g)", factorRatio, r.FactorRatio, solveRatio, r.SolveRatio)
	if !(factorRatio < 1 && solveRatio < threshold) {
		t.Error("a ratio is too high")
	}

	// Both libraries solve a matrix within a few roundings of A, and the
	// condition magnifies those. Past 10¹² that leaves little to compare.
	bound := threshold * eps * r.Condition
	if got := c.LogDet(); !(math.Abs(got-r.LogDet) <= float64(n)*bound+4*eps*math.Abs(r.LogDet)) {
		t.Errorf("LogDet is %v, and LAPACK's %v", got, r.LogDet)
	}
	if ends := []float64{x.Data[0], x.Data[len(x.Data)-1]}; !(distance(ends, r.Ends) <= bound) {
		t.Errorf("the solution ends in %v, and LAPACK's in %v", ends, r.Ends)
	}
}

// conditioned returns a matrix with sines for eigenvectors, and eigenvalues
// from 1 down to 1/condition. It is a Toeplitz less a Hankel matrix.
func conditioned(n int, condition float64) linalg.Matrix {
	powers := matrixOf(n, 1, stream(uint64(n))).Data
	powers[0], powers[n-1] = 0, 1
	c := make([]float64, 2*n+1)
	for k, power := range powers {
		weight := math.Pow(condition, -power) / float64(n+1)
		for d := range c {
			c[d] += weight * math.Cos(math.Pi*float64(d*(k+1)%(2*n+2))/float64(n+1))
		}
	}
	a := linalg.NewMatrix(n, n)
	for i := range n {
		for j := range n {
			a.Row(i)[j] = c[max(i-j, j-i)] - c[i+j+2]
		}
	}
	return a
}

// readMatrixMarket reads a sparse symmetric matrix, or skips the test.
func readMatrixMarket(t *testing.T, name string) (a linalg.Matrix) {
	text, err := os.ReadFile(name)
	if errors.Is(err, fs.ErrNotExist) {
		t.Skip(err)
	}
	must(t, err)
	for line := range strings.Lines(string(text)) {
		if strings.HasPrefix(line, "%") {
			continue
		}
		var i, j int
		var v float64
		_, err := fmt.Sscan(line, &i, &j, &v)
		must(t, err)
		if a.Rows == 0 {
			a = linalg.NewMatrix(i, j)
		} else {
			a.Row(i - 1)[j-1], a.Row(j - 1)[i-1] = v, v
		}
	}
	return a
}

// factor returns L for a factorisation of order n.
func factor(t *testing.T, c *linalg.Cholesky, n int) linalg.Matrix {
	l := linalg.NewMatrix(n, n)
	must(t, c.L(l))
	return l
}

// residuals returns C − ABᵀ, summed in twice the precision. A plain sum would
// round by as much as the errors that it measures.
func residuals(c, a, b linalg.Matrix) linalg.Matrix {
	c = clone(c)
	widths := make([]int, b.Rows) // up to each row's last element that is not 0
	for j := range widths {
		for k, v := range b.Row(j) {
			if v != 0 {
				widths[j] = k + 1
			}
		}
	}
	for i := range c.Rows {
		for j, width := range widths {
			sum, low, other := c.Row(i)[j], 0.0, b.Row(j)
			for k, v := range a.Row(i)[:width] {
				if v != 0 {
					p := float64(-v * other[k])
					next := sum + p
					moved := next - sum
					low += (sum - (next - moved)) + (p - moved) + math.FMA(-v, other[k], -p)
					sum = next
				}
			}
			c.Row(i)[j] = sum + low
		}
	}
	return c
}

func transposed(m linalg.Matrix) linalg.Matrix {
	t := linalg.NewMatrix(m.Cols, m.Rows)
	for i := range m.Rows {
		for j, v := range m.Row(i) {
			t.Row(j)[i] = v
		}
	}
	return t
}

// columnSums returns the 1-norm of each column.
func columnSums(m linalg.Matrix) []float64 {
	sums := make([]float64, m.Cols)
	for i := range m.Rows {
		for j, v := range m.Row(i) {
			sums[j] += math.Abs(v)
		}
	}
	return sums
}
