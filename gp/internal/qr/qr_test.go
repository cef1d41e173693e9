package qr

import (
	"math"
	"testing"
)

// A line through t² on t = 0 … n−1 has a closed form, from the discrete
// Chebyshev polynomials.
func TestLineThroughAParabola(t *testing.T) {
	for _, n := range []int{3, 8, 9, blockRows + 1, 3 * blockRows} {
		columns := [][]float64{make([]float64, n), make([]float64, n), make([]float64, n)}
		for i := range n {
			columns[0][i], columns[1][i], columns[2][i] = 1, float64(i), float64(i*i)
		}
		var half, whole Triangle
		half.Reset(3)
		half.Absorb([][]float64{columns[0][:n/2], columns[1][:n/2], columns[2][:n/2]}, 0)
		whole.Set(&half)
		whole.Absorb(columns, n/2)

		beta, m := make([]float64, 2), float64(n)
		misfit := whole.LeastSquares(beta)
		v := []float64{1, 0} // (RᵀR)⁻¹ takes it to the covariances of the intercept.
		whole.SolveTransposed(v)
		whole.Solve(v)
		got := []float64{beta[0], beta[1], misfit, v[0]}
		for i, want := range []float64{-(m - 1) * (m - 2) / 6, m - 1, m * (m*m - 1) * (m*m - 4) / 180, (4*m - 2) / (m * (m + 1))} {
			if !(math.Abs(got[i]/want-1) < 1e-13) {
				t.Errorf("%d rows: result %d is %v, want %v", n, i, got[i], want)
			}
		}
		if whole.Singular(3) {
			t.Errorf("%d rows: independent columns are singular", n)
		}
	}
}

func TestSingular(t *testing.T) {
	var q Triangle
	q.Reset(3)
	q.Absorb([][]float64{{1, 1, 1}, {0.1, 0.2, 0.7}, {1.3, 1.6, 3.1}}, 0)
	if q.Singular(2) || !q.Singular(3) {
		t.Errorf("Singular is %v for two columns and %v for three", q.Singular(2), q.Singular(3))
	}
}
