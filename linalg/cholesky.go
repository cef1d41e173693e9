package linalg

import (
	"context"
	"errors"
	"fmt"

	"github.com/krige/krige/linalg/packed"
)

// A Cholesky is the factorisation A = L·Lᵀ of a symmetric positive definite
// matrix, with L lower triangular. It holds about n²/2 numbers.
//
// The zero value is that of the 0×0 matrix. A Cholesky must not be copied after
// use. Its methods may run concurrently, except those that change it: Factorize,
// FactorizeUpper, Update, Downdate and Append.
type Cholesky struct {
	l packed.Triangle

	// Factorize keeps these here so that it need not allocate them.
	source   packed.Rows
	diagonal []float64
}

// A PivotError reports a matrix that is not positive definite, or holds a value
// that is not finite.
type PivotError struct {
	Row int // the first row, counted from 0, whose pivot is not a positive number
}

func (e *PivotError) Error() string {
	return fmt.Sprintf("linalg: the matrix is not positive definite: the pivot in row %v is not a positive number", e.Row)
}

// Factorize factorises the matrix whose lower triangle is that of a, which it
// neither changes nor keeps. It reuses the storage of c. After an error, such as
// a [*PivotError], c is the factorisation of the 0×0 matrix.
//
// Elements of L are rounded to 10⁻⁷⁶ of the root of A's smallest diagonal element,
// so that no time is lost on subnormal numbers.
func (c *Cholesky) Factorize(a Matrix) error { return c.factorize(&a, &c.source) }

// FactorizeUpper is [Cholesky.Factorize] for the matrix whose upper triangle is
// that of a, which is how gonum's SymDense stores it.
func (c *Cholesky) FactorizeUpper(a Matrix) error {
	return c.factorize(&a, (*packed.Transposed)(&c.source))
}

// factorize reads a through src, which is a view of c.source.
func (c *Cholesky) factorize(a *Matrix, src packed.Source) error {
	c.l.Reset()
	if err := checkShape(a); err != nil {
		return err
	}
	if a.Rows != a.Cols {
		return fmt.Errorf("linalg: cannot factorise a %v×%v matrix, which is not square", a.Rows, a.Cols)
	}
	c.diagonal = packed.Resize(c.diagonal, a.Rows)
	diagonal := packed.Matrix{Rows: a.Rows, Cols: 1, Data: a.Data, Stride: a.Stride + 1}
	diagonal.Column(c.diagonal, 0)
	c.source.N, c.source.Stride, c.source.Data = a.Rows, a.Stride, a.Data
	err := c.l.Factorize(context.Background(), src, c.diagonal, 0, packed.Workers(packed.ExtendFlops(0, a.Rows)))
	c.source.Data = nil
	return publicError(err)
}

// publicError turns a pivot error of package packed into this package's.
func publicError(err error) error {
	if err == nil {
		return nil
	}
	var row packed.PivotError
	if errors.As(err, &row) {
		return &PivotError{Row: int(row)}
	}
	return err
}

// LogDet returns ln det A.
func (c *Cholesky) LogDet() float64 { return c.l.LogDet() }

// L sets dst, which must have the shape of A, to the factor, with zeros above
// its diagonal.
func (c *Cholesky) L(dst Matrix) error {
	if err := checkResult(&dst, c.l.Order(), c.l.Order()); err != nil {
		return err
	}
	c.l.Unpack((*packed.Matrix)(&dst))
	return nil
}

// Inverse sets both triangles of dst, which must have the shape of A, to A⁻¹.
// An inverse that overflows is an error, after which dst is undefined.
//
// To apply A⁻¹ to a matrix, [Cholesky.Solve] is quicker and more accurate.
func (c *Cholesky) Inverse(dst Matrix) error {
	if err := checkResult(&dst, c.l.Order(), c.l.Order()); err != nil {
		return err
	}
	c.l.Invert((*packed.Matrix)(&dst))
	if !finiteGram(&dst) {
		return errOverflow
	}
	return nil
}

// Cond estimates the condition number ‖A‖₁·‖A⁻¹‖₁ in O(n²). Solving loses up to
// about log₁₀ of it in digits. The estimate is a lower bound but for rounding,
// and is seldom under a third of the truth. It is +Inf if it overflows, and 1
// for the 0×0 matrix.
func (c *Cholesky) Cond() float64 { return c.l.Cond() }
