package gp

import (
	"cmp"
	"context"
	"math"

	"github.com/krige/krige/gp/internal/solver"
	"github.com/krige/krige/linalg"
	"github.com/krige/krige/linalg/message"
	"github.com/krige/krige/linalg/simd"
)

// LeaveOneOut sets mean and variance, either of which may be nil, to those of
// each observation given all the others, noise included. It returns the sum of
// the logarithms of those densities, and costs about as much as the fit.
//
// The coefficients of [Constant] and [Linear] are estimated without the row in
// question. The kernel, the noise, and an Average or Median stay as fitted.
func (m *Model) LeaveOneOut(mean, variance []float64) (score float64, err error) {
	if !m.fitted() {
		return 0, errNoModel
	}
	p, n, k := &m.p, m.p.X.Rows, len(m.p.basis)
	if err := cmp.Or(checkOptional("mean", mean, n, "row"), checkOptional("variance", variance, n, "row")); err != nil || n == 0 {
		return 0, err
	}
	if err := p.plan().refuse(solver.Inverse, 0, 8*float64(n)*float64(k+2), m.config.MaxBytes); err != nil {
		return 0, err
	}
	precision, weights := make([]float64, n), linalg.NewMatrix(k+1, n)
	_ = p.solver.Inverse(context.Background(), precision, weights)
	// With W = C⁻¹H, the precision matrix is P = C⁻¹ − W(RᵀR)⁻¹Wᵀ. Row i then
	// has the variance 1/Pᵢᵢ, and lies (Py)ᵢ/Pᵢᵢ above its mean.
	w := make([]float64, k)
	for i, whole := range precision {
		for j := range w {
			w[j] = weights.Row(j + 1)[i]
		}
		alpha := weights.Data[i] - simd.Dot(w, p.beta)
		p.trend.SolveTransposed(w)
		left := whole - simd.Dot(w, w)
		if k > 0 && (n == k || left < 1e-10*whole) {
			return 0, message.Error("gp: the %v mean cannot be estimated without row %v", p.mean.String(), i)
		}
		miss := alpha / left
		score -= (alpha*miss + math.Log(2*math.Pi/left)) / 2
		if mean != nil {
			mean[i] = p.Y[i] - miss
		}
		if variance != nil {
			variance[i] = 1 / left
		}
	}
	if !finite(score) || !simd.Finite(mean) {
		return 0, errOverflow
	}
	return score, nil
}
