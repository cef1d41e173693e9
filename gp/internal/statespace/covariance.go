package statespace

import (
	"context"
	"math"

	"github.com/krige/krige/linalg"
)

// Covariance carries the covariance of the state with f at each query forward
// to the later ones. It moves as the filter's mean does when every reading is
// zero, so one matrix takes all of them from a query to the next.
func (s *stateSpace) Covariance(ctx context.Context, dst, x linalg.Matrix) error {
	if x.Rows == 0 {
		return nil
	}
	queries, err := newTimeline(ctx, x, s.model.column)
	if err != nil {
		return err
	}
	b := s.model.borrow(s.problem.Targets())
	defer b.release()
	d := s.model.states
	crosses, residuals := linalg.NewMatrix(x.Rows, d), linalg.NewMatrix(x.Rows, d)
	for rank, step := 0, 0; rank < x.Rows; rank++ {
		step = s.visit(b, &queries, rank, step)
		copy(crosses.Row(rank), b.u)
		copy(residuals.Row(rank), b.v)
	}

	// Row j of carried is what has become of the j-th unit vector.
	carried := make([][]float64, d)
	for j := range carried {
		carried[j] = make([]float64, d)
	}
	done, first := 0, min(s.rankAfter(queries.times[0]), max(len(s.times)-1, 0))&^(blockSteps-1)
	copy(b.before, s.momentsBefore(first))
	for c := s.newCursor(first, s.rankAfter(queries.times[x.Rows-1]), &queries, 0, x.Rows); s.loadMerged(b, &c, b.model.method.mostQueries()); {
		if err := ctx.Err(); err != nil {
			return err
		}
		b.model.method.filter(b, b.before)
		b.model.method.filtered(b, b.before, b.steps)
		for step := range b.steps {
			if done > 0 {
				b.model.method.carryOver(b, carried, step)
			}
			if b.noise[step] != unobserved {
				continue
			}
			row := b.source[step]
			for earlier := range done {
				multiply(crosses.Row(earlier), carried, b.u)
			}
			for rank := range done + 1 {
				other, v := queries.row(rank), dot(crosses.Row(rank), residuals.Row(done))
				dst.Row(row)[other], dst.Row(other)[row] = v, v
			}
			done++
			for j, unit := range carried {
				clear(unit)
				unit[j] = 1
			}
		}
	}
	return nil
}

// multiply sets the row vector x to x·m, using scratch of its length.
func multiply(x []float64, m [][]float64, scratch []float64) {
	clear(scratch)
	for j, v := range x {
		for i, e := range m[j] {
			scratch[i] += v * e
		}
	}
	for i, v := range scratch {
		x[i] = flush(v)
	}
}

// flush stops a value that dies away from lingering among the slow subnormals.
func flush(x float64) float64 {
	if math.Abs(x) < 1e-300 {
		return 0
	}
	return x
}
