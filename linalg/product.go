package linalg

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/krige/krige/linalg/packed"
)

var errOverflow = errors.New("linalg: the result overflows")

// Mul sets dst ← ab. If dst overlaps a or b, that one is first copied.
//
// Shapes that do not fit are an error, which leaves dst as it is. So is a value
// that is not finite, in a, b or the product, but dst is then undefined.
func Mul(dst, a, b Matrix) error {
	if a.Cols != b.Rows {
		return fmt.Errorf("linalg: cannot multiply a %v×%v matrix by a %v×%v one", a.Rows, a.Cols, b.Rows, b.Cols)
	}
	if err := cmp.Or(checkShape(&a), checkShape(&b), checkResult(&dst, a.Rows, b.Cols)); err != nil {
		return err
	}
	if emptyProduct(&dst, a.Cols) {
		return nil
	}
	separate(&a, &dst)
	separate(&b, &dst)
	packed.Mul((*packed.Matrix)(&dst), (*packed.Matrix)(&a), (*packed.Matrix)(&b))
	if !finite(&dst) {
		return cmp.Or(a.CheckFinite(), b.CheckFinite(), errOverflow)
	}
	return nil
}

// Gram sets dst ← aᵀa, with half the arithmetic of [Mul]. It fills both
// triangles, with the same bits. Overlap and errors are as for Mul.
func Gram(dst, a Matrix) error {
	if err := cmp.Or(checkShape(&a), checkResult(&dst, a.Cols, a.Cols)); err != nil {
		return err
	}
	if emptyProduct(&dst, a.Rows) {
		return nil
	}
	separate(&a, &dst)
	packed.MulTransposed((*packed.Matrix)(&dst), (*packed.Matrix)(&a))
	if !finiteGram(&dst) {
		return cmp.Or(a.CheckFinite(), errOverflow)
	}
	return nil
}

// finiteGram is finite for a matrix XᵀX. Its largest element is on the diagonal,
// where a NaN in X shows too. Half the range leaves room for the others' rounding.
func finiteGram(m *Matrix) bool {
	for i := range m.Rows {
		if !(m.Data[i*m.Stride+i] <= math.MaxFloat64/2) {
			return finite(m)
		}
	}
	return true
}

// emptyProduct reports whether a product whose elements are sums of so many
// terms needs no arithmetic, and if so sets dst to it.
func emptyProduct(dst *Matrix, terms int) bool {
	if dst.Rows == 0 || dst.Cols == 0 {
		return true
	}
	if terms == 0 {
		for i := range dst.Rows {
			clear(dst.Row(i))
		}
	}
	return terms == 0
}
