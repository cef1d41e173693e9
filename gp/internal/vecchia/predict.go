package vecchia

import (
	"cmp"
	"context"
	"slices"

	"github.com/krige/krige/linalg"
	"github.com/krige/krige/linalg/packed"
)

func (s *vecchia) Predict(ctx context.Context, means linalg.Matrix, variance []float64, x linalg.Matrix) error {
	if x.Rows == 1 {
		c, err := s.cellAt(ctx, x.Row(0))
		if err != nil {
			return err
		}
		defer s.cells.Put(c)
		return c.Predict(ctx, means, variance, x)
	}
	return s.byCell(ctx, means, x, func(c *cell, out, x linalg.Matrix, rows []int32) error {
		if variance == nil {
			return c.Predict(ctx, out, nil, x)
		}
		c.variance = packed.Resize(c.variance, len(rows))
		err := c.Predict(ctx, out, c.variance, x)
		for i, row := range rows {
			variance[row] = c.variance[i]
		}
		return err
	})
}

func (s *vecchia) Terms(ctx context.Context, dst, x linalg.Matrix, beta []float64) error {
	return s.byCell(ctx, dst, x, func(c *cell, out, x linalg.Matrix, _ []int32) error { return c.Terms(ctx, out, x, beta) })
}

// Slopes are those within the point's cell. They leave out the small steps between cells.
func (s *vecchia) Slopes(means linalg.Matrix, variance, x []float64) error {
	c, err := s.cellAt(context.Background(), x)
	if err != nil {
		return err
	}
	defer s.cells.Put(c)
	return c.Slopes(means, variance, x)
}

// A job is a function as a [packed.Job], which gets a cell for each task.
type job struct {
	s  *vecchia
	do func(c *cell, task int) error
}

func (j job) Do(_, task int) error {
	c := j.s.borrow()
	defer j.s.cells.Put(c)
	return j.do(c, task)
}

// withCells runs tasks that each cost about as much as conditioning a cell.
func (s *vecchia) withCells(ctx context.Context, tasks int, do func(c *cell, task int) error) error {
	return packed.Run(ctx, job{s, do}, tasks, packed.Workers(2e7*float64(tasks)))
}

// centres returns the centre of the cell of each row of x.
func (s *vecchia) centres(ctx context.Context, x linalg.Matrix) (linalg.Matrix, error) {
	centres := linalg.NewMatrix(x.Rows, len(s.graph.embedding.axes))
	if err := s.prepare(ctx); err != nil {
		return centres, err
	}
	return centres, s.withCells(ctx, tasks(x.Rows), func(c *cell, task int) error {
		for i := task * taskRows; i < min((task+1)*taskRows, x.Rows); i++ {
			copy(centres.Row(i), c.locate(s, x.Row(i)))
		}
		return nil
	})
}

// byCentre compares two query points by their cells.
func byCentre(centres linalg.Matrix, a, b int32) int {
	return slices.Compare(centres.Row(int(a)), centres.Row(int(b)))
}

// byCell fills dst, which has a row for each of x, a cell at a time. answer gets
// a conditioned cell, some of its points, their rows in x, and room for their part of dst.
func (s *vecchia) byCell(ctx context.Context, dst, x linalg.Matrix, answer func(c *cell, out, x linalg.Matrix, rows []int32) error) error {
	const mostPoints = 2048 // in one task
	centres, err := s.centres(ctx, x)
	if err != nil {
		return err
	}
	sorted := make([]int32, x.Rows)
	for i := range sorted {
		sorted[i] = int32(i)
	}
	slices.SortFunc(sorted, func(a, b int32) int { return cmp.Or(byCentre(centres, a, b), cmp.Compare(a, b)) })
	var shares [][]int32
	for len(sorted) > 0 {
		n := 1
		for n < min(len(sorted), mostPoints) && byCentre(centres, sorted[0], sorted[n]) == 0 {
			n++
		}
		shares, sorted = append(shares, sorted[:n]), sorted[n:]
	}
	return s.withCells(ctx, len(shares), func(c *cell, task int) error {
		rows := shares[task]
		if err := c.moveTo(ctx, s, centres.Row(int(rows[0]))); err != nil {
			return err
		}
		out := matrix(&c.out, len(rows), dst.Cols)
		err := answer(c, out, c.pick(x, rows), rows)
		for i, row := range rows {
			copy(dst.Row(int(row)), out.Row(i))
		}
		return err
	})
}
