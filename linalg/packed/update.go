package packed

import (
	"math"
	"slices"

	"github.com/krige/krige/linalg/simd"
)

// Update makes t the factor of A + x·xᵀ, in O(n²).
//
// That matrix is [L x]·[L x]ᵀ. Plane rotations fold the surplus column x into
// the others, which is stable and cannot fail.
func (t *Triangle) Update(x []float64) {
	cos, sin := t.rotations()
	for p := range t.panels {
		var v [lanes]float64
		copy(v[:], x[lanes*p:])
		t.foldIn(p, &v, 0, cos, sin)
	}
}

// rotations returns scratch for the cosine and sine of a rotation for each column.
func (t *Triangle) rotations() (cos, sin []float64) {
	padded := lanes * len(t.panels)
	t.spare = Resize(t.spare, 2*padded)
	return t.spare[:padded], t.spare[padded:]
}

// foldIn rotates v, the part of a surplus column that lies beside panel p, into
// the columns from first on. It applies the rotations of the panels above, and
// adds those of its own diagonal block to cos and sin.
func (t *Triangle) foldIn(p int, v *[lanes]float64, first int, cos, sin []float64) {
	panel, row := t.panels[p], lanes*p
	if first < row {
		simd.Rotate(panel[lanes*first:], v[:], cos[first:row], sin[first:])
	}
	for j := max(first, row); j < row+lanes; j++ {
		column, r := (*[lanes]float64)(panel[lanes*j:]), j-row
		pivot, surplus := column[r], v[r]
		if math.Abs(surplus) < Grain(pivot) {
			surplus = 0
		}
		length := math.Hypot(pivot, surplus)
		c, s := pivot/length, surplus/length
		for i := r + 1; i < lanes; i++ {
			column[i], v[i] = c*column[i]+s*v[i], c*v[i]-s*column[i]
		}
		cos[j], sin[j] = c, s
		column[r], panel[block*(p+1)+r] = length, 1/length
	}
}

// Downdate makes t the factor of A − x·xᵀ, in O(n²). If that is not positive
// definite, it returns a [PivotError] and leaves t as it was.
//
// The method is Saunders's, as in LINPACK's dchdd. With q = L⁻¹x, the rotations
// that turn the unit vector (q, √(1 − qᵀq)) into its last axis, from the last
// column to the first, turn [L 0] into the new factor beside x.
func (t *Triangle) Downdate(x []float64) error {
	padded := lanes * len(t.panels)
	t.spare = Resize(t.spare, (2+lanes)*padded)
	cos, sin, reversed := t.spare[:padded], t.spare[padded:2*padded], t.spare[2*padded:]
	q := sin
	clear(q[copy(q, x):])
	t.SolveVec(q, 0, Grain(1))
	square := 1.0
	for i, v := range q {
		// This is the ratio of the leading minors after and before.
		if square -= v * v; !(square > 0) {
			return PivotError(i)
		}
	}
	length := math.Sqrt(square)
	for j := len(q) - 1; j >= 0; j-- {
		square += q[j] * q[j]
		next := math.Sqrt(square)
		cos[j], sin[j], length = length/next, -q[j]/next, next
	}

	// simd.Rotate goes from the first column to the last, so it gets them reversed.
	slices.Reverse(cos)
	slices.Reverse(sin)
	for p, panel := range t.panels {
		columns, later := panel[:block*(p+1)], len(cos)-lanes*(p+1)
		var v [lanes]float64
		turned := reversed[:len(columns)]
		simd.ReverseLines(turned, columns)
		simd.Rotate(turned, v[:], cos[later:], sin[later:])
		simd.ReverseLines(columns, turned)
		for r := range lanes {
			panel[len(columns)+r] = 1 / t.pivot(lanes*p+r)
		}
	}
	return nil
}
