package linalg

import (
	"context"
	"errors"

	"github.com/krige/krige/linalg/message"
	"github.com/krige/krige/linalg/packed"
)

// A Cholesky is the factorisation A = L·Lᵀ of a symmetric positive definite
// matrix, with L lower triangular. It holds about n²/2 numbers.
//
// The zero value is that of the 0×0 matrix. A Cholesky must not be copied after
// use. Its methods other than Factorize may run concurrently.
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
	return message.Format("linalg: the matrix is not positive definite: the pivot in row %v is not a positive number", e.Row)
}

// Factorize factorises the matrix whose lower triangle is that of a, which it
// neither changes nor keeps. It reuses the storage of c. After an error, such as
// a [*PivotError], c is the factorisation of the 0×0 matrix.
//
// Elements of L are rounded to 10⁻⁷⁶ of the root of A's smallest diagonal element,
// so that no time is lost on subnormal numbers.
func (c *Cholesky) Factorize(a Matrix) error {
	c.l.Reset()
	if err := a.Check(); err != nil {
		return err
	}
	if a.Rows != a.Cols {
		return message.Error("linalg: cannot factorise a %v×%v matrix, which is not square", a.Rows, a.Cols)
	}
	c.diagonal = packed.Resize(c.diagonal, a.Rows)
	for i := range c.diagonal {
		c.diagonal[i] = a.Data[i*a.Stride+i]
	}
	c.source = packed.Rows{N: a.Rows, Stride: a.Stride, Data: a.Data}
	err := c.l.Factorize(context.Background(), &c.source, c.diagonal, 0, packed.Workers(packed.ExtendFlops(0, a.Rows)))
	c.source.Data = nil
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
