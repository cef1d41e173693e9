package linalg

import (
	"context"
	"errors"
	"sync"

	"github.com/krige/krige/linalg/message"
	"github.com/krige/krige/linalg/packed"
	"github.com/krige/krige/linalg/simd"
)

// Solve sets b ← A⁻¹b. If b has the wrong number of rows or a value that is
// not finite, it returns an error and leaves b as it is. A solution that
// overflows is an error too, after which b is undefined.
func (c *Cholesky) Solve(b Matrix) error { return c.solve(b, forward|back) }

// SolveL sets b ← L⁻¹b, the first half of [Cholesky.Solve].
func (c *Cholesky) SolveL(b Matrix) error { return c.solve(b, forward) }

// SolveLT sets b ← L⁻ᵀb, the second half of [Cholesky.Solve].
func (c *Cholesky) SolveLT(b Matrix) error { return c.solve(b, back) }

type halves uint8

const (
	forward halves = 1 << iota
	back
)

// A solveJob has a task for each band of columns of b.
type solveJob struct {
	l       *packed.Triangle
	b       Matrix
	halves  halves
	scratch []packed.Buffer // for each worker
	vector  []float64
}

var errOverflow = errors.New("linalg: the solution overflows")

var solveJobs = sync.Pool{New: func() any { return new(solveJob) }}

func (c *Cholesky) solve(b Matrix, h halves) error {
	n := c.l.Order()
	if err := b.CheckFinite(); err != nil {
		return err
	}
	if b.Rows != n {
		return message.Error("linalg: cannot solve for a %v×%v matrix with a factor of order %v", b.Rows, b.Cols, n)
	}
	if n == 0 {
		return nil
	}
	workers := packed.Workers(float64(n) * float64(n) * float64(b.Cols))
	job := solveJobs.Get().(*solveJob)
	job.l, job.b, job.halves, job.scratch = &c.l, b, h, packed.Lengthen(job.scratch, workers)
	err := packed.Run(context.Background(), job, packed.Bands(b.Cols), workers)
	job.l, job.b = nil, Matrix{}
	solveJobs.Put(job)
	return err
}

func (s *solveJob) Do(worker, task int) error {
	b, first := s.b, task*packed.BandRows
	b.Cols, b.Data = min(b.Cols-first, packed.BandRows), b.Data[first:]
	if b.Cols == 1 {
		return s.solveVector(b)
	}
	// The columns of b are the rows of x, so a row of b is a line of each panel.
	x := s.scratch[worker].Panels(b.Cols, b.Rows)
	x.SetColumns(b.Data, b.Stride, b.Cols, b.Rows)
	if s.halves&forward != 0 {
		s.l.Solve(x, 0)
	}
	if s.halves&back != 0 {
		s.l.SolveBack(x)
	}
	for _, panel := range x {
		if !simd.Finite(panel) {
			return errOverflow
		}
	}
	x.Columns(b.Data, b.Stride, b.Cols, b.Rows)
	return nil
}

// solveVector runs along the one column of b, where a panel would be ⅞ padding.
func (s *solveJob) solveVector(b Matrix) error {
	s.vector = packed.Resize(s.vector, simd.Pad(b.Rows))
	x := s.vector
	for i := range b.Rows {
		x[i] = b.Data[i*b.Stride]
	}
	clear(x[b.Rows:])
	if s.halves&forward != 0 {
		s.l.SolveVec(x, 0, 0)
	}
	if s.halves&back != 0 {
		s.l.SolveBackVec(x)
	}
	if !simd.Finite(x) {
		return errOverflow
	}
	for i, v := range x[:b.Rows] {
		b.Data[i*b.Stride] = v
	}
	return nil
}
