package statespace

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/krige/krige/linalg"
	"github.com/krige/krige/linalg/simd"
)

// Draw simulates the prior at the queries and noisy readings of it at the
// rows. The error of predicting the one from the other has the posterior's
// covariance, which is never formed and so may well be singular.
func (s *stateSpace) Draw(ctx context.Context, dst, x linalg.Matrix, rng *rand.Rand) error {
	if x.Rows == 0 {
		return nil
	}
	queries, err := newTimeline(ctx, x, s.model.column)
	if err != nil {
		return err
	}
	p := s.problem
	p.Y, p.Offset, p.Basis = make([]float64, len(s.times)), 0, nil
	twin := filtering{model: s.model, timeline: s.timeline}
	for draw := range dst.Cols {
		column := dst.Data[draw:]
		s.simulate(p.Y, column, dst.Stride, &queries, rng)
		if err := twin.restart(ctx, &p); err != nil {
			return err
		}
		q := batch{filtering: &twin, queries: &queries}
		if err := q.each(ctx, func() {
			for i, mean := range q.means(0, allSummands) {
				column[queries.row(q.first+i)*dst.Stride] -= mean
			}
		}); err != nil {
			return err
		}
	}
	return nil
}

// simulate draws from the prior: noisy readings of the rows, and f at the
// queries, whose values lie stride apart.
func (f *filtering) simulate(readings, values []float64, stride int, queries *timeline, rng *rand.Rand) {
	b := f.model.borrowBare()
	defer b.release()
	b.y = b.y[:0]
	state, sum := b.v, &b.inverse
	for i, variance := range f.model.variances {
		state[i] = math.Sqrt(variance) * rng.NormFloat64()
	}
	for c := f.newCursor(0, len(f.times), queries, 0, len(queries.times)); f.loadMerged(b, &c, blockSteps); {
		b.compute(true)
		clear(sum[:b.lanes])
		for k := range f.model.terms {
			t := &f.model.terms[k]
			b.factorize(b.q[t.qAt:], t.size)
			for n := range t.copies {
				simd.MulAdd(sum[:b.lanes], b.h[t.hAt+n][:], b.simulateCopy(state[t.at+n*t.size:][:t.size], t, rng))
			}
		}
		for step, value := range sum[:b.steps] {
			if row, noise := b.source[step], b.noise[step]; noise == unobserved {
				values[row*stride] = value
			} else {
				readings[row] = value + math.Sqrt(noise)*rng.NormFloat64()
			}
		}
	}
}

// simulateCopy moves the state of a copy of a term through the block, and returns
// its first coordinate at each step. The term's Q has been factorised.
func (b *block) simulateCopy(state []float64, t *term, rng *rand.Rand) []float64 {
	a, root := b.a[t.aAt:], b.q[t.qAt:]
	path, normals := b.spareTracks(t.size), &b.scratch.values[0]
	// Column i+1 of the path starts as the process noise of step i.
	clearTracks(path, b.lanes+1)
	setColumn(path, 0, state)
	for j := range path {
		for step := range b.steps {
			normals[step] = rng.NormFloat64()
		}
		for i := j; i < t.size; i++ {
			simd.MulAdd(path[i][1:][:b.lanes], root[lower(i, j)][:], normals[:])
		}
	}
	for step := range min(b.steps, blockSteps) {
		for i := range path {
			sum, row := path[i][step+1], a[i*len(path):][:len(path)]
			for j := range path {
				sum += row[j][step] * path[j][step]
			}
			path[i][step+1] = sum
		}
	}
	getColumn(state, path, b.steps)
	return path[0][1:]
}

// lostPivot is the share of its diagonal element under which a pivot of a
// matrix that may be singular is taken for zero.
const lostPivot = 1e-14

// factorize replaces a matrix by its Cholesky factor at every step. A pivot
// that is lost in rounding leaves a column of zeros.
func (b *block) factorize(q []track, size int) {
	n, s := b.lanes, &b.scratch
	sum, inverse, margin := s.values[0][:n], s.values[1][:n], s.values[2][:n]
	for j := range size {
		for i := j; i < size; i++ {
			clear(sum)
			for l := range j {
				simd.MulAdd(sum, q[lower(i, l)][:], q[lower(j, l)][:])
			}
			e := q[lower(i, j)][:n]
			simd.Combine(e, e, sum, 1, -1, 0)
			if i == j {
				simd.Sqrt(inverse, e)
				simd.Div(inverse, ones[:], inverse)
				simd.Combine(margin, e, sum, 1, -lostPivot, 0)
				simd.Patch(inverse, margin, ones[:], []float64{0, 0}, 0)
			}
			simd.Mul(e, e, inverse)
		}
	}
}
