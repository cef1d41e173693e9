package linalg

import (
	"fmt"
	"math"

	"github.com/krige/krige/linalg/simd"
)

// Update makes c the factorisation of A + xxᵀ, in O(n²). It does not change x.
// After an error, c is as before.
func (c *Cholesky) Update(x []float64) error {
	if err := checkVector(x, c.l.Order()); err != nil {
		return err
	}
	if simd.Dot(x, x) > math.MaxFloat64 {
		return errOverflow
	}
	c.l.Update(x)
	return nil
}

// Downdate makes c the factorisation of A − xxᵀ, in O(n²). It does not change x.
// If that matrix is not positive definite, the error is a [*PivotError]. After
// any error, c is as before.
func (c *Cholesky) Downdate(x []float64) error {
	if err := checkVector(x, c.l.Order()); err != nil {
		return err
	}
	return publicError(c.l.Downdate(x))
}

// Append makes c the factorisation of A with one more row and column, in O(n²).
// The new row has n+1 elements, the last of them on the diagonal, and is not
// changed. If the new matrix is not positive definite, the error is a
// [*PivotError]. After any error, c is as before.
func (c *Cholesky) Append(row []float64) error {
	if err := checkVector(row, c.l.Order()+1); err != nil {
		return err
	}
	return publicError(c.l.Append(row, 0))
}

// checkVector returns an error unless x has n values, all finite.
func checkVector(x []float64, n int) error {
	if len(x) != n {
		return fmt.Errorf("linalg: the vector has length %v, but the factorisation needs %v", len(x), n)
	}
	return Column(x).CheckFinite()
}
