package statespace

import (
	"github.com/krige/krige/linalg/simd"
)

//go:generate go run ./unroll

// A stepwise is the method for a small model without loadings. It takes one step
// at a time, in straight code for the model's shape, and records every step.
type stepwise struct {
	// These serve target 0, and do the matrix too.
	filterAll func(*block)
	smoothAll func(b *block, lo, hi int)

	// This is filterAll for targets 0 and 1, or nil if that would save no time.
	filterTwo func(*block)

	// These do only the vector of a target, which P and K do not depend on.
	filterVector func(b *block, target int)
	smoothVector func(b *block, target, lo, hi int)
}

// stepwiseWork is the record of the steps.
type stepwiseWork struct {
	gain    []track // the Kalman gain K
	forward []track // (m, P) before step i in column i, and so after it in column i+1
	adjoint []track // (r, N) of the state that step i predicts
}

func (*stepwise) fit(b *block) {
	b.gain, b.forward, b.adjoint = resize(b.gain, b.model.states), resize(b.forward, len(b.carry)), resize(b.adjoint, len(b.carry))
}

func (s *stepwise) filter(b *block, start []float64) {
	b.compute(true)
	setColumn(b.forward, 0, start)
	target := 1
	if s.filterTwo != nil && len(b.y) > 1 {
		s.filterTwo(b)
		target++
	} else {
		s.filterAll(b)
	}
	for ; target < len(b.y); target++ {
		s.filterVector(b, target)
	}
}

func (*stepwise) filtered(b *block, dst []float64, steps int) { getColumn(dst, b.forward, steps) }

func (s *stepwise) smooth(b *block, lo, hi int, withMatrix bool) {
	if b.steps == 0 { // Forecasts in a batch look for their adjoint in the first column.
		setColumn(b.adjoint, 0, b.carry)
	}
	for target := range b.y {
		if target == 0 && withMatrix {
			s.smoothAll(b, lo, hi)
		} else {
			s.smoothVector(b, target, lo, hi)
		}
	}
}

func (*stepwise) smoothed(b *block, dst []float64, step int) { getColumn(dst, b.adjoint, step) }

func (*stepwise) carryOver(b *block, rows [][]float64, step int) {
	for _, x := range rows {
		copy(b.u, x)
		f := 0.0
		for k := range b.model.terms {
			t := &b.model.terms[k]
			for i := range t.size {
				sum := 0.0
				for j, v := range b.u[t.at:][:t.size] {
					sum += b.a[t.aAt+i*t.size+j][step] * v
				}
				x[t.at+i] = sum
			}
			f += x[t.at]
		}
		for i := range x {
			x[i] = flush(x[i] - b.gain[i][step]*f)
		}
	}
}

// differentiate reads the smoother as the adjoint of the filter. The log
// likelihood changes with a step's predicted mean by r, and with its predicted
// covariance by W/2, where W = r·rᵀ − N. So with (m, P) from before the step, and
// the stationary covariance P∞,
//
//	∂/∂ln variance = ½ Σ W∘Q        ∂/∂A = r·mᵀ + W·A·(P − P∞)
//
// where the second includes the change of Q = P∞ − A·P∞·Aᵀ with A. No step
// needs another for these, so they are vector work. It turns N into W and P
// into P − P∞ on the way.
func (s *stepwise) differentiate(b *block, grad []float64, _ *filtering, rank int) {
	s.smoothAll(b, 0, b.steps)
	d, n := b.model.states, b.lanes
	r, w, p := b.adjoint[:d], b.adjoint[d:], b.forward[d:]
	for i := range d {
		for j := range i + 1 {
			wij := w[lower(i, j)][:n]
			scale(wij, wij, -1)
			simd.MulAdd(wij, r[i][:], r[j][:])
		}
	}
	for i, variance := range b.model.variances {
		pii := p[lower(i, i)][:n]
		simd.Affine(pii, pii, 1, -variance)
	}
	for k := range b.model.terms {
		t := &b.model.terms[k]
		t.addByVariance(grad, b.byVariance(t, rank == 0))
		if t.learnsShape() {
			spare := b.spareTracks(t.size*t.size + d + t.shapeTracks())
			byA := cut(&spare, t.size*t.size)
			b.byTransition(byA, cut(&spare, d), t)
			b.addByShape(grad, t, byA, spare)
		}
	}
}

// byVariance returns the derivative by the logarithm of a term's variance.
func (b *block) byVariance(t *term, first bool) (sum float64) {
	q, w := b.q[t.qAt:], b.adjoint[b.model.states:]
	for i := range t.size {
		for j := range i {
			sum += b.sum(&w[lower(t.at+i, t.at+j)], &q[lower(i, j)])
		}
		wii := &w[lower(t.at+i, t.at+i)]
		sum += b.sum(wii, &q[lower(i, i)]) / 2
		if first { // The very first step predicts P∞ itself.
			sum += wii[0] * t.variance / 2
		}
	}
	return sum
}

// byTransition sets dst to a term's block of ∂/∂A, a column at a time.
func (b *block) byTransition(dst, column []track, t *term) {
	d, n := b.model.states, b.lanes
	mean, p, r, w := b.forward[t.at:], b.forward[d:], b.adjoint[t.at:], b.adjoint[d:]
	for j := range t.size {
		for k := range b.model.terms {
			u := &b.model.terms[k]
			a := b.a[u.aAt:]
			for i := range u.size {
				c := column[u.at+i][:n]
				simd.Mul(c, a[i*u.size][:], p[lower(u.at, t.at+j)][:])
				for l := 1; l < u.size; l++ {
					simd.MulAdd(c, a[i*u.size+l][:], p[lower(u.at+l, t.at+j)][:])
				}
			}
		}
		for i := range t.size {
			e := dst[i*t.size+j][:n]
			simd.Mul(e, r[i][:], mean[j][:])
			for l := range column {
				simd.MulAdd(e, w[lower(t.at+i, l)][:], column[l][:])
			}
		}
	}
}

func (*stepwise) mostQueries() int { return blockSteps }

func (*stepwise) stepTime(m *model) float64 {
	return 4 + 4*float64(len(m.factors)) + 1.3*float64(m.states*m.states)
}

func (*stepwise) numbers(m *model, targets int) int {
	d := m.states
	spare := max(5*d+triangle(d), 2*d*d+d+maxFactorStates*maxFactorStates)
	return (d + 2*m.momentsLen(targets) + spare) * len(track{})
}
