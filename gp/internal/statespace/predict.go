package statespace

import (
	"iter"
	"sort"

	"github.com/krige/krige/linalg"
)

// batchQueries is how many query points are sorted together, which bounds the
// memory of a prediction.
const batchQueries = 1 << 14

// visitRows is visit for the rows of x.
func (s *stateSpace) visitRows(b *block, x linalg.Matrix, target int) iter.Seq2[int, int] {
	return func(yield func(row, step int) bool) {
		for lo := 0; lo < x.Rows; lo += batchQueries {
			for row, step := range s.visit(b, s.place(&b.queue, x, lo, min(lo+batchQueries, x.Rows)), target) {
				if !yield(row, step) {
					return
				}
			}
		}
	}
}

func (s *stateSpace) Predict(means linalg.Matrix, variance []float64, x linalg.Matrix) {
	b := s.model.borrow()
	defer b.release()
	for target := range s.targets {
		for row, step := range s.visitRows(b, x, target) {
			means.Data[row*means.Stride+target] = b.mean(step)
			if target == 0 && variance != nil {
				b.cross(b.u, step)
				b.residual(b.v, b.u, step)
				variance[row] = dot(b.u, b.v)
			}
		}
	}
}

// mean returns the posterior mean of f at a smoothed step without a reading.
func (b *block) mean(step int) (sum float64) {
	getColumn(b.u, b.adjoint, step)
	for k := range b.model.terms {
		sum += b.stateMean(b.model.terms[k].at, b.u, step)
	}
	return sum
}

func (s *stateSpace) Terms(dst, x linalg.Matrix, beta []float64) {
	b := s.model.borrow()
	defer b.release()
	for row := range x.Rows {
		clear(dst.Row(row))
	}
	for target := range 1 + len(beta) {
		share := 1.0
		if target > 0 {
			share = -beta[target-1]
		}
		for row, step := range s.visitRows(b, x, target) {
			getColumn(b.u, b.adjoint, step)
			for _, t := range s.model.terms {
				dst.Data[row*dst.Stride+t.summand] += share * b.stateMean(t.at, b.u, step)
			}
		}
	}
}

// Slopes averages the slopes just before and just after the rows at x, if
// there are any, since a rough kernel has a kink there.
func (s *stateSpace) Slopes(means linalg.Matrix, variance, x []float64) {
	b := s.model.borrow()
	defer b.release()
	sides := []query{{time: x[0], rank: sort.SearchFloat64s(s.times, x[0])}, {time: x[0], rank: s.rankAfter(x[0], 0)}}
	for target := range s.targets {
		var ofMean, ofVariance float64
		for _, step := range s.visit(b, sides, target) {
			m, v := b.slopes(step)
			ofMean, ofVariance = ofMean+m/2, ofVariance+v/2
		}
		means.Data[target*means.Stride] = ofMean
		if variance != nil {
			variance[0] = ofVariance
		}
	}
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
