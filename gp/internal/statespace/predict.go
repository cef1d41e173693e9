package statespace

import (
	"context"
	"sort"

	"github.com/krige/krige/linalg"
)

// sortedTogether returns how many queries are put in order at a time. That
// bounds the memory of a prediction, yet pays for a pass over the rows.
func sortedTogether(rows int) int { return max(rows, 1<<14) }

// fewQueries reports whether visiting the leg of each is quicker than a pass.
func (f *filtering) fewQueries(queries *timeline) bool {
	const legsOfOverhead = 2
	m := len(queries.times)
	rows := len(f.times) - f.rankAfter(queries.times[0])
	return m < 16 || m < rows/(legsOfOverhead*f.model.legRows())
}

func (s *stateSpace) Predict(ctx context.Context, means linalg.Matrix, variance []float64, x linalg.Matrix) error {
	if len(s.times) == 0 {
		for row := range x.Rows {
			clear(means.Row(row))
		}
		fill(variance, s.model.prior)
		return nil
	}
	for lo := 0; lo < x.Rows; lo += sortedTogether(len(s.times)) {
		if err := ctx.Err(); err != nil {
			return err
		}
		queries := queriesAt(x, lo, sortedTogether(len(s.times)))
		var wanted []float64
		if variance != nil {
			wanted = variance[lo:]
		}
		for target := range s.targets {
			column := means.Data[lo*means.Stride+target:]
			if s.fewQueries(&queries) {
				s.predictFew(column, means.Stride, wanted, &queries, target)
			} else {
				s.predictMany(column, means.Stride, wanted, &queries, target)
			}
			wanted = nil // it is the same for every target
		}
	}
	return nil
}

// predictFew sets the means, which lie stride apart, and variance unless it is nil.
func (s *stateSpace) predictFew(means []float64, stride int, variance []float64, queries *timeline, target int) {
	b := s.model.borrow()
	defer b.release()
	for rank, step := 0, 0; rank < len(queries.times); rank++ {
		step = s.visit(b, queries, rank, step, target)
		row, mean := queries.row(rank), 0.0
		getColumn(b.u, b.adjoint, step)
		for k := range b.model.terms {
			mean += b.stateMean(b.model.terms[k].at, b.u, step)
		}
		means[row*stride] = mean
		if variance != nil {
			b.cross(b.u, step)
			b.residual(b.v, b.u, step)
			variance[row] = dot(b.u, b.v)
		}
	}
}

// predictMany does what predictFew does, in one pass.
func (f *filtering) predictMany(means []float64, stride int, variance []float64, queries *timeline, target int) {
	q := batch{rows: f, queries: *queries, target: target, variances: variance != nil}
	for q.begin(); q.next(); {
		for i, mean := range q.mean() {
			means[queries.row(q.first+i)*stride] = mean
		}
		if variance != nil {
			queries.scatter(variance, q.variance(), q.first)
		}
	}
	q.release()
}

func (s *stateSpace) Terms(ctx context.Context, dst, x linalg.Matrix, beta []float64) error {
	for row := range x.Rows {
		clear(dst.Row(row))
	}
	for lo := 0; lo < x.Rows; lo += sortedTogether(len(s.times)) {
		if err := ctx.Err(); err != nil {
			return err
		}
		queries := queriesAt(x, lo, sortedTogether(len(s.times)))
		q := batch{rows: &s.filtering, queries: queries, beta: beta}
		for q.begin(); q.next(); {
			shares := q.shares()
			for k := range shares {
				column := dst.Data[lo*dst.Stride+s.model.terms[k].summand:]
				for i, share := range shares[k][:len(q.columns)] {
					column[queries.row(q.first+i)*dst.Stride] += share
				}
			}
		}
		q.release()
	}
	return nil
}

// Slopes averages the slopes just before and just after the rows at x, if
// there are any, since a rough kernel has a kink there.
func (s *stateSpace) Slopes(means linalg.Matrix, variance, x []float64) error {
	b := s.model.borrow()
	defer b.release()
	query, before, after := timeline{times: x}, sort.SearchFloat64s(s.times, x[0]), s.rankAfter(x[0])
	for target := range s.targets {
		ofMean, ofVariance := b.slopes(s.runLeg(b, &query, 0, after, target))
		if before < after {
			m, v := b.slopes(s.runLeg(b, &query, 0, before, target))
			ofMean, ofVariance = ofMean/2+m/2, ofVariance/2+v/2
		}
		means.Data[target*means.Stride] = ofMean
		if variance != nil {
			variance[0] = ofVariance
		}
	}
	return nil
}

// slopes returns the slopes of the posterior mean and variance at a smoothed
// step without a reading. Between rows, the smoothed state and its covariance
// follow the drift F and the intensity Σ = −F·P∞ − P∞·Fᵀ of the process noise:
//
//	mean′ = hᵀF·(m + P·r) + hᵀΣ·r        variance′ = 2hᵀF·P·e + hᵀΣ·(2e − h)
//
// with e = h − N·P·h. Only a factor of one state puts noise straight into f.
func (b *block) slopes(step int) (mean, variance float64) {
	r, e, p := b.u, b.v, b.filtered[b.model.states:]
	b.cross(b.u, step)
	b.residual(e, b.u, step)
	getColumn(r, b.adjoint, step)
	for _, t := range b.model.terms {
		stride := t.size
		for k := range t.factors {
			f := &t.factors[k]
			stride /= f.states
			for j, drift := range f.drift[0][:f.states] {
				i := t.at + j*stride
				mean += f.rate * drift * b.stateMean(i, r, step)
				variance += 2 * f.rate * drift * symmetricDot(p, step+1, i, e)
			}
			intensity := -2 * f.rate * f.drift[0][0] * t.variance
			mean += intensity * r[t.at]
			variance += intensity * (2*e[t.at] - 1)
		}
	}
	return mean, variance
}
