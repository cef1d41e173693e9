package statespace

import (
	"context"
	"sort"

	"github.com/krige/krige/linalg"
)

// sortedTogether returns how many queries are put in order at a time. That
// bounds the memory of a prediction, yet pays for a pass over the rows.
func sortedTogether(rows int) int { return max(rows, 1<<14) }

// fewQueries reports whether visiting the segment of each is quicker than a pass.
func (f *filtering) fewQueries(queries *timeline) bool {
	const segmentsOfOverhead = 2
	m := len(queries.times)
	rows := len(f.times) - f.rankAfter(queries.times[0])
	return m < 16 || m < rows/(segmentsOfOverhead*f.model.segmentRows())
}

// rowsOf returns a view of up to n rows of x, from row lo on.
func rowsOf(x linalg.Matrix, lo, n int) linalg.Matrix {
	x.Rows, x.Data = min(n, x.Rows-lo), x.Data[lo*x.Stride:]
	return x
}

func (s *stateSpace) Predict(ctx context.Context, means linalg.Matrix, variance []float64, x linalg.Matrix) error {
	together := sortedTogether(len(s.times))
	for lo := 0; lo < x.Rows; lo += together {
		queries, err := newTimeline(ctx, rowsOf(x, lo, together), s.model.column)
		if err != nil {
			return err
		}
		var variances []float64
		if variance != nil {
			variances = variance[lo:]
		}
		if s.fewQueries(&queries) {
			s.predictFew(rowsOf(means, lo, together), variances, &queries)
		} else if err := s.predictMany(ctx, rowsOf(means, lo, together), variances, queries); err != nil {
			return err
		}
	}
	return nil
}

// predictFew visits the segment of each query.
func (s *stateSpace) predictFew(means linalg.Matrix, variance []float64, queries *timeline) {
	b := s.model.borrow(s.problem.Targets())
	defer b.release()
	for rank, step := 0, 0; rank < len(queries.times); rank++ {
		step = s.visit(b, queries, rank, step)
		row := queries.row(rank)
		for target := range b.y {
			means.Data[row*means.Stride+target] = b.meanAtQuery(target, step)
		}
		if variance != nil {
			variance[row] = dot(b.u, b.v)
		}
	}
}

// predictMany makes one pass over the rows.
func (s *stateSpace) predictMany(ctx context.Context, means linalg.Matrix, variance []float64, queries timeline) error {
	q := batch{filtering: &s.filtering, queries: &queries, trail: &s.ofMeans}
	if variance != nil {
		q.variances, q.trail = true, &s.ofVariances
	}
	return q.each(ctx, func() {
		for target := range s.problem.Targets() {
			queries.scatterColumn(means, target, q.means(target, allSummands), q.first)
		}
		if variance != nil {
			queries.scatter(variance, q.posteriorVariances(), q.first)
		}
	})
}

func (s *stateSpace) Terms(ctx context.Context, dst, x linalg.Matrix, beta []float64) error {
	together, summands := sortedTogether(len(s.times)), s.problem.Kernel.Terms()
	for lo := 0; lo < x.Rows; lo += together {
		queries, err := newTimeline(ctx, rowsOf(x, lo, together), s.model.column)
		if err != nil {
			return err
		}
		q := batch{filtering: &s.filtering, queries: &queries, combined: true, beta: beta, summands: summands}
		if err := q.each(ctx, func() {
			for j := range summands {
				queries.scatterColumn(rowsOf(dst, lo, together), j, q.means(0, j), q.first)
			}
		}); err != nil {
			return err
		}
	}
	return nil
}

// Slopes averages the slopes just before and just after the rows at x, if
// there are any, since a rough kernel has a kink there.
func (s *stateSpace) Slopes(means linalg.Matrix, variance, x []float64) error {
	b := s.model.borrow(s.problem.Targets())
	defer b.release()
	for target := range b.y {
		clear(means.Row(target))
	}
	clear(variance)
	column := s.model.column
	query := timeline{points: linalg.Matrix{Rows: 1, Cols: len(x), Stride: len(x), Data: x}, times: x[column:][:1]}
	sides := []int{s.rankAfter(x[column]), sort.SearchFloat64s(s.times, x[column])}
	if sides[0] == sides[1] {
		sides = sides[:1]
	}
	for _, follows := range sides {
		step := s.runSegment(b, &query, 0, follows)
		b.stopAtQuery(step)
		ofVariance := b.differentiateAtQuery(step)
		for target := range b.y {
			means.Row(target)[column] += b.slopeAtQuery(target) / float64(len(sides))
		}
		if variance != nil {
			variance[column] += ofVariance / float64(len(sides))
		}
	}
	return nil
}

// differentiateAtQuery returns the slope of the posterior variance after stopAtQuery.
// Between rows, the smoothed state and its covariance follow the drift F and the
// intensity Σ = −F·P∞ − P∞·Fᵀ of the process noise. With g = h′ + Fᵀh and
// c = P·g + Σ·h,
//
//	mean′ = g·m + c·r        variance′ = 2c·v − hᵀΣ·h
//
// It leaves c in u and g in v, for slopeAtQuery. Only a factor of one state puts
// noise straight into f.
func (b *block) differentiateAtQuery(step int) float64 {
	m := b.model
	c, g, direct := b.u, b.carry[:m.states], 0.0
	clear(c)
	clear(g)
	for k := range m.terms {
		t := &m.terms[k]
		for n := range t.copies {
			at, h, stride := t.at+n*t.size, b.h[t.hAt+n][step], t.size
			g[at] = b.loadingSlope(t, n, step)
			for i := range t.factors {
				f := &t.factors[i]
				stride /= f.states
				for j, drift := range f.drift[0][:f.states] {
					g[at+j*stride] += h * f.rate * drift
				}
				c[at] -= 2 * h * f.rate * f.drift[0][0] * t.variance
			}
			direct += h * c[at]
		}
	}
	addSymmetric(c, 1, m.matrix(b.before), g)
	slope := 2*dot(c, b.v) - direct
	copy(b.v, g)
	return slope
}

// slopeAtQuery returns the slope of a target's mean, after differentiateAtQuery.
func (b *block) slopeAtQuery(target int) float64 {
	return dot(b.v, b.model.vector(b.before, target)) + dot(b.u, b.model.vector(b.after, target))
}
