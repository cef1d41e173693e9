package statespace

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/krige/krige/linalg"
	"github.com/krige/krige/linalg/simd"
)

// Covariance carries the covariance of the state with f at each query forward
// to the later ones. It moves as the filter's mean does when every reading is
// zero, so one matrix takes all of them from a query to the next.
func (s *stateSpace) Covariance(dst, x linalg.Matrix) {
	if x.Rows == 0 {
		return
	}
	b := s.model.borrow()
	defer b.release()
	d := s.model.states
	queries := s.place(new(queue), x, 0, x.Rows)
	crosses, residuals := linalg.NewMatrix(x.Rows, d), linalg.NewMatrix(x.Rows, d)
	for row, step := range s.visit(b, queries, 0) {
		b.cross(crosses.Row(row), step)
		b.residual(residuals.Row(row), crosses.Row(row), step)
	}

	// Row j of carried is what has become of the j-th unit vector.
	carried := linalg.NewMatrix(d, d)
	done := 0
	s.model.stationary(b.carry)
	for c := s.newCursor(0, queries[len(queries)-1].rank, queries); s.loadMerged(b, &c, 0); {
		setColumn(b.filtered, 0, b.carry)
		b.filter()
		getColumn(b.carry, b.filtered, b.steps)
		for step := range b.steps {
			if done > 0 {
				b.carryOver(carried, step)
			}
			if b.noise[step] != unobserved {
				continue
			}
			row := b.source[step]
			for _, earlier := range queries[:done] {
				multiply(crosses.Row(earlier.row), carried, b.u)
			}
			done++
			for _, q := range queries[:done] {
				v := dot(crosses.Row(q.row), residuals.Row(row))
				dst.Row(row)[q.row], dst.Row(q.row)[row] = v, v
			}
			clear(carried.Data)
			for j := range d {
				carried.Row(j)[j] = 1
			}
		}
	}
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

// Draw simulates the prior at the queries and noisy readings of it at the
// rows. The error of predicting the one from the other has the posterior's
// covariance, which is never formed and so may well be singular.
func (s *stateSpace) Draw(dst, x linalg.Matrix, rng *rand.Rand) error {
	if x.Rows == 0 {
		return nil
	}
	b := s.model.borrow()
	defer b.release()
	queries := s.place(new(queue), x, 0, x.Rows)
	p := s.problem
	p.Y, p.Offset, p.Basis = make([]float64, len(s.times)), 0, nil
	twin := stateSpace{filtering: filtering{model: s.model, timeline: s.timeline}}
	state := make([]float64, s.model.states)
	for draw := range dst.Cols {
		for _, t := range s.model.terms {
			for i := range t.size {
				state[t.at+i] = math.Sqrt(t.variance) * rng.NormFloat64()
			}
		}
		for c := s.newCursor(0, len(s.times), queries); s.loadMerged(b, &c, 0); {
			b.factorizeNoise()
			for step := range b.steps {
				f := b.simulate(state, step, rng)
				if row, noise := b.source[step], b.noise[step]; noise == unobserved {
					dst.Row(row)[draw] = f
				} else {
					p.Y[row] = f + math.Sqrt(noise)*rng.NormFloat64()
				}
			}
		}
		if err := twin.restart(context.Background(), p); err != nil {
			return err
		}
		for row, step := range twin.visit(b, queries, 0) {
			dst.Row(row)[draw] -= b.mean(step)
		}
	}
	return nil
}

// factorizeNoise replaces each Q by its Cholesky factor. A pivot that is lost
// in rounding leaves a column of zeros.
func (b *block) factorizeNoise() {
	const lost = 1e-14
	n := b.lanes
	sum, inverse := b.scratch.values[0][:n], b.scratch.values[1][:n]
	for k := range b.model.terms {
		t := &b.model.terms[k]
		_, q := b.termTracks(t)
		for j := range t.size {
			for i := j; i < t.size; i++ {
				clear(sum)
				for l := range j {
					simd.MulAdd(sum, q[lower(i, l)][:], q[lower(j, l)][:])
				}
				e := q[lower(i, j)][:n]
				if i == j {
					for step, diagonal := range e {
						inverse[step] = 0
						if pivot := diagonal - sum[step]; pivot > lost*math.Abs(diagonal) {
							inverse[step] = 1 / math.Sqrt(pivot)
						}
					}
				}
				simd.Combine(e, e, sum, 1, -1, 0)
				simd.Mul(e, e, inverse)
			}
		}
	}
}

// simulate moves a state through a step, after factorizeNoise, and returns f.
func (b *block) simulate(state []float64, step int, rng *rand.Rand) float64 {
	b.moveVector(state, step)
	for k := range b.model.terms {
		t := &b.model.terms[k]
		_, root := b.termTracks(t)
		for j := range t.size {
			normal := rng.NormFloat64()
			for i := j; i < t.size; i++ {
				state[t.at+i] += root[lower(i, j)][step] * normal
			}
		}
	}
	return b.model.observe(state)
}
