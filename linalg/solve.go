package linalg

import (
	"fmt"

	"github.com/krige/krige/linalg/packed"
)

// Solve sets b ← A⁻¹b. If b has the wrong number of rows or a value that is
// not finite, it returns an error and leaves b as it is. A solution that
// overflows is an error too, after which b is undefined.
func (c *Cholesky) Solve(b Matrix) error { return c.apply(&b, packed.Forward|packed.Back) }

// SolveL sets b ← L⁻¹b, the first half of [Cholesky.Solve].
func (c *Cholesky) SolveL(b Matrix) error { return c.apply(&b, packed.Forward) }

// SolveLT sets b ← L⁻ᵀb, the second half of [Cholesky.Solve].
func (c *Cholesky) SolveLT(b Matrix) error { return c.apply(&b, packed.Back) }

// MulL sets b ← Lb, which turns columns of independent standard normal values
// into draws whose covariance is A. Its errors are those of [Cholesky.Solve].
func (c *Cholesky) MulL(b Matrix) error { return c.apply(&b, packed.Multiply) }

func (c *Cholesky) apply(b *Matrix, step packed.Step) error {
	if checkShape(b) != nil || !finite(b) {
		return b.CheckFinite()
	}
	if n := c.l.Order(); b.Rows != n {
		return fmt.Errorf("linalg: a %v×%v matrix does not fit a factor of order %v", b.Rows, b.Cols, n)
	}
	if b.Rows == 0 || b.Cols == 0 {
		return nil
	}
	c.l.Apply((*packed.Matrix)(b), step)
	if !finite(b) {
		return errOverflow
	}
	return nil
}
