package eval

import (
	"math"

	"github.com/krige/krige/linalg/simd"
)

// Negligible is the share of the variance under which a value becomes 0. It is
// about where simd.Exp cuts off, and for the same reason.
const Negligible = 1e-70

func add(dst, x, y []float64) { simd.Combine(dst, x, y, 1, 1, 0) }

// flush moves k towards 0 by a negligible share of the variance. That makes
// smaller values 0, and is lost in the rounding of those that matter.
func flush(w *Workspace, k []float64, variance float64) {
	defer w.release(w.mark())
	small := w.take(len(k))
	simd.Clamp(small, k, -Negligible*variance, Negligible*variance)
	simd.Combine(k, k, small, 1, -1, 0)
}

// bounded keeps a positive factor from being 0 or infinite, either of which
// would make NaN of some distance.
func bounded(factor float64) float64 {
	return min(max(factor, math.SmallestNonzeroFloat64), math.MaxFloat64)
}
