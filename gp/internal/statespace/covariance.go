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
	b := s.model.borrow()
	defer b.release()
	d := s.model.states
	queries := queriesAt(x, 0, x.Rows)
	crosses, residuals := linalg.NewMatrix(x.Rows, d), linalg.NewMatrix(x.Rows, d)
	for rank, step := 0, 0; rank < x.Rows; rank++ {
		step = s.visit(b, &queries, rank, step, 0)
		b.cross(crosses.Row(rank), step)
		b.residual(residuals.Row(rank), crosses.Row(rank), step)
	}

	// Row j of carried is what has become of the j-th unit vector.
	carried := linalg.NewMatrix(d, d)
	done := 0
	first := min(s.rankAfter(queries.times[0]), max(len(s.times)-1, 0)) / blockSteps
	s.model.stationary(b.carry)
	if first > 0 {
		copy(b.carry, s.moment(0, first*blockSteps))
	}
	for c := s.newCursor(first*blockSteps, s.rankAfter(queries.times[x.Rows-1]), &queries, 0, x.Rows); s.loadMerged(b, &c, 0); {
		if err := ctx.Err(); err != nil {
			return err
		}
		setColumn(b.filtered, 0, b.carry)
		b.model.filterThrough(b)
		getColumn(b.carry, b.filtered, b.steps)
		for step := range b.steps {
			if done > 0 {
				b.carryOver(carried, step)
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
			clear(carried.Data)
			for j := range d {
				carried.Row(j)[j] = 1
			}
		}
	}
	return nil
}

// moveVector sets x to A·x with the A of a step.
func (b *block) moveVector(x []float64, step int) {
	copy(b.u, x)
	for k := range b.model.terms {
		t := &b.model.terms[k]
		a, _ := b.termTracks(t)
		for i := range t.size {
			sum := 0.0
			for j, v := range b.u[t.at:][:t.size] {
				sum += a[i*t.size+j][step] * v
			}
			x[t.at+i] = sum
		}
	}
}

// carryOver takes each row x of m to T·A·x.
func (b *block) carryOver(m linalg.Matrix, step int) {
	for j := range m.Rows {
		x := m.Row(j)
		b.moveVector(x, step)
		f := b.model.observe(x)
		for i := range x {
			x[i] = flush(x[i] - b.gain[i][step]*f)
		}
	}
}

// multiply sets the row vector x to x·m, using scratch of its length.
func multiply(x []float64, m linalg.Matrix, scratch []float64) {
	clear(scratch)
	for j, v := range x {
		for i, e := range m.Row(j) {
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
