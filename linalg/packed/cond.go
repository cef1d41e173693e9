package packed

import (
	"math"

	"github.com/krige/krige/linalg/simd"
)

// Cond estimates ‖A‖₁·‖A⁻¹‖₁ from below, for the matrix that t factorises.
func (t *Triangle) Cond() float64 {
	if t.n == 0 {
		return 1
	}
	w := workspaces.Get().(*workspace)
	defer workspaces.Put(w)
	w.vector = Resize(w.vector, simd.Pad(t.n)+t.n)
	x, signs := w.vector[:simd.Pad(t.n)], w.vector[simd.Pad(t.n):]
	// Working on A over its largest squared pivot keeps both norms in range
	// wherever their product is.
	unit := t.largestPivot()
	scale := func(by float64) { simd.Affine(x, x, by, 0) }
	norm := estimateNorm(x, signs, func() {
		scale(1 / unit)
		t.mulBackVec(x)
		scale(1 / unit)
		t.mulVec(x)
	})
	inverseNorm := estimateNorm(x, signs, func() {
		scale(unit)
		t.SolveVec(x, 0, 0)
		scale(unit)
		t.SolveBackVec(x)
	})
	if cond := norm * inverseNorm; !math.IsNaN(cond) {
		return max(cond, 1)
	}
	return math.Inf(1)
}

// estimateNorm returns a lower bound on the 1-norm of a symmetric matrix B, given a
// function that sets the padded vector x ← B·x, and scratch as long as B's order. It
// returns NaN or +Inf if a product overflows.
//
// This is Hager's method with Higham's safeguards, as in LAPACK's dlacn2. The
// norm is the largest ‖Bx‖₁ with ‖x‖₁ = 1. That function has the gradient
// B·sign(Bx), whose largest element names the column to try next.
func estimateNorm(x, signs []float64, multiply func()) float64 {
	n := len(signs)
	values := x[:n]
	try := func() (norm float64) {
		multiply()
		for _, v := range values {
			norm += math.Abs(v)
		}
		return norm
	}
	clear(x)
	for i := range values {
		values[i] = 1 / float64(n)
	}
	estimate := try()

	const maxColumns = 4
	for tried, column := 0, -1; tried < maxColumns; tried++ {
		same := column >= 0
		for i, v := range values {
			sign := math.Copysign(1, v)
			same = same && sign == signs[i]
			values[i], signs[i] = sign, sign
		}
		if same {
			break // the gradient would name the same column again
		}
		multiply()
		steepest := indexOfLargest(values)
		if column >= 0 && values[column] >= math.Abs(values[steepest]) {
			break // a local maximum
		}
		clear(x)
		column, x[steepest] = steepest, 1
		estimate = max(estimate, try())
	}

	// Alternating signs of growing size catch the matrices that mislead the ascent.
	clear(x)
	step, sign := 1/float64(max(n-1, 1)), 1.0
	for i := range values {
		values[i], sign = sign*(1+float64(i)*step), -sign
	}
	return max(estimate, try()/(1.5*float64(n)))
}

// indexOfLargest returns the first index of the greatest magnitude.
func indexOfLargest(x []float64) (index int) {
	largest := 0.0
	for i, v := range x {
		if size := math.Abs(v); size > largest {
			index, largest = i, size
		}
	}
	return index
}
