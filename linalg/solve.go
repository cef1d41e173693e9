package linalg

import (
	"context"
	"fmt"
	"sync"

	"github.com/krige/krige/linalg/packed"
	"github.com/krige/krige/linalg/simd"
)

// Solve sets b ← A⁻¹b. If b has the wrong number of rows or a value that is
// not finite, it returns an error and leaves b as it is. A solution that
// overflows is an error too, after which b is undefined.
func (c *Cholesky) Solve(b Matrix) error { return c.apply(b, forward|back) }

// SolveL sets b ← L⁻¹b, the first half of [Cholesky.Solve].
func (c *Cholesky) SolveL(b Matrix) error { return c.apply(b, forward) }

// SolveLT sets b ← L⁻ᵀb, the second half of [Cholesky.Solve].
func (c *Cholesky) SolveLT(b Matrix) error { return c.apply(b, back) }

// MulL sets b ← Lb, which turns columns of independent standard normal values
// into draws whose covariance is A. Its errors are those of [Cholesky.Solve].
func (c *Cholesky) MulL(b Matrix) error { return c.apply(b, multiply) }

// steps are what is done to each column of a matrix.
type steps uint8

const (
	forward  steps = 1 << iota // x ← L⁻¹x
	back                       // x ← L⁻ᵀx
	multiply                   // x ← Lx
)

// A columnJob has a task for each band of columns of b.
type columnJob struct {
	l       *packed.Triangle
	b       Matrix
	steps   steps
	scratch [][2]packed.Buffer // for each worker: the columns, and their product
	vector  []float64
}

var columnJobs = sync.Pool{New: func() any { return new(columnJob) }}

func (c *Cholesky) apply(b Matrix, do steps) error {
	n := c.l.Order()
	if err := b.CheckFinite(); err != nil {
		return err
	}
	if b.Rows != n {
		return fmt.Errorf("linalg: a %v×%v matrix does not fit a factor of order %v", b.Rows, b.Cols, n)
	}
	if n == 0 {
		return nil
	}
	workers := packed.Workers(float64(n) * float64(n) * float64(b.Cols))
	job := columnJobs.Get().(*columnJob)
	job.l, job.b, job.steps, job.scratch = &c.l, b, do, packed.Lengthen(job.scratch, workers)
	err := packed.Run(context.Background(), job, packed.Bands(b.Cols), workers)
	job.l, job.b = nil, Matrix{}
	columnJobs.Put(job)
	return err
}

func (s *columnJob) Do(worker, task int) error {
	b, first := s.b, task*packed.BandRows
	b.Cols, b.Data = min(b.Cols-first, packed.BandRows), b.Data[first:]
	if b.Cols == 1 {
		return s.applyToVector(b)
	}
	// The columns of b are the rows of x, so a row of b is a line of each panel.
	x := s.scratch[worker][0].Panels(b.Cols, b.Rows)
	x.SetColumns(b.Data, b.Stride, b.Cols, b.Rows)
	if s.steps&forward != 0 {
		s.l.Solve(x, 0)
	}
	if s.steps&back != 0 {
		s.l.SolveBack(x)
	}
	if s.steps&multiply != 0 {
		product := s.scratch[worker][1].Zeros(b.Cols, b.Rows)
		s.l.SubtractMul(product, x)
		product.Negate()
		x = product
	}
	for _, panel := range x {
		if !simd.Finite(panel) {
			return errOverflow
		}
	}
	x.Columns(b.Data, b.Stride, b.Cols, b.Rows)
	return nil
}

// applyToVector runs along the one column of b, where a panel would be ⅞ padding.
func (s *columnJob) applyToVector(b Matrix) error {
	s.vector = packed.Resize(s.vector, simd.Pad(b.Rows))
	x := s.vector
	for i := range b.Rows {
		x[i] = b.Data[i*b.Stride]
	}
	clear(x[b.Rows:])
	if s.steps&forward != 0 {
		s.l.SolveVec(x, 0, 0)
	}
	if s.steps&back != 0 {
		s.l.SolveBackVec(x)
	}
	if s.steps&multiply != 0 {
		s.l.MulVec(x)
	}
	if !simd.Finite(x) {
		return errOverflow
	}
	for i, v := range x[:b.Rows] {
		b.Data[i*b.Stride] = v
	}
	return nil
}
