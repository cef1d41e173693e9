package statespace

import (
	"context"

	"github.com/krige/krige/kernels/eval"
	"github.com/krige/krige/linalg/packed"
	"github.com/krige/krige/linalg/simd"
)

// Gradient reads the smoother as the adjoint of the filter. The log likelihood
// changes with a step's predicted mean by r, and with its predicted covariance
// by W/2, where W = r·rᵀ − N. So with (m, P) from before the step, and the
// stationary covariance P∞,
//
//	∂/∂ln variance = ½ Σ W∘Q        ∂/∂A = r·mᵀ + W·A·(P − P∞)
//
// where the second includes the change of Q = P∞ − A·P∞·Aᵀ with A. No step
// needs another for these, so they are vector work.
func (s *stateSpace) Gradient(ctx context.Context, grad, byRow, beta []float64) (byNoise float64, err error) {
	b := s.model.borrow()
	defer b.release()
	clear(grad)
	for lo := s.rewind(b); lo >= 0; lo -= blockSteps {
		s.replay(b, lo, 0, beta)
		if err := ctx.Err(); err != nil {
			return 0, err
		}
		b.model.smooth(b, 0, b.steps)
		shares := &b.scratch.values[0]
		simd.Mul(shares[:b.lanes], b.weight[:], b.weight[:])
		simd.Combine(shares[:b.lanes], shares[:], b.inverse[:], 0.5, -0.5, 0)
		byNoise += b.sum(shares, &b.scratch.ones)
		if byRow != nil {
			s.scatter(byRow, shares[:b.steps], lo)
		}
		b.addGradient(grad, lo == 0)
	}
	return byNoise, nil
}

// sum returns Σ x·y over the steps.
func (b *block) sum(x, y *track) float64 { return simd.Dot(x[:b.steps], y[:b.steps]) }

// gradientTracks returns the most spare tracks that addGradient uses.
func (m *model) gradientTracks() int { return 2*m.aTracks + m.states + maxFactorStates*maxFactorStates }

// addGradient adds the share of a smoothed block to grad. It turns N into W
// and P into P − P∞ on the way.
func (b *block) addGradient(grad []float64, first bool) {
	d, n := b.model.states, b.lanes
	b.spare = packed.Lengthen(b.spare, b.model.gradientTracks())
	r, w, p := b.adjoint[:d], b.adjoint[d:], b.filtered[d:]
	for i := range d {
		for j := range i + 1 {
			wij := w[lower(i, j)][:n]
			scale(wij, wij, -1)
			simd.MulAdd(wij, r[i][:], r[j][:])
		}
	}
	for k := range b.model.terms {
		t := &b.model.terms[k]
		for i := t.at; i < t.at+t.size; i++ {
			pii := p[lower(i, i)][:n]
			simd.Combine(pii, pii, pii, 1, 0, -t.variance)
		}
	}
	for k := range b.model.terms {
		t := &b.model.terms[k]
		b.addByVariance(grad, t, first)
		b.addByShape(grad, t)
	}
}

// addByVariance adds the derivatives by the variances of a term's factors.
func (b *block) addByVariance(grad []float64, t *term, first bool) {
	q := b.q[t.qAt:]
	w := b.adjoint[b.model.states:]
	sum := 0.0
	for i := range t.size {
		for j := range i {
			sum += b.sum(&w[lower(t.at+i, t.at+j)], &q[lower(i, j)])
		}
		wii := &w[lower(t.at+i, t.at+i)]
		sum += b.sum(wii, &q[lower(i, i)]) / 2
		if first { // the very first step predicts P∞ itself
			sum += wii[0] * t.variance / 2
		}
	}
	for i := range t.factors {
		if index := t.factors[i].variance.Index; index >= 0 {
			grad[index] += sum
		}
	}
}

// addByShape adds the derivatives by the parameters that a term's A depends on.
func (b *block) addByShape(grad []float64, t *term) {
	cells, d := t.size*t.size, b.model.states
	byA, change := b.spare[:cells], b.spare[2*cells+d:]
	known := false
	for i := range t.factors {
		f := &t.factors[i]
		for _, p := range [...]*eval.Parameter{f.scale, f.quality} {
			if p.Index < 0 {
				continue
			}
			if !known {
				b.byTransition(byA, b.spare[2*cells:][:d], t)
				known = true
			}
			if tau, a := b.factorTracks(f); p == f.scale {
				f.byScale(change, a, tau)
			} else {
				f.byQuality(&f.oscillator, change, a, tau, &b.scratch)
			}
			dA := change
			if len(t.factors) > 1 {
				dA = b.spare[cells:]
				b.model.kronecker(b, dA, t, f, change)
			}
			for i := range byA {
				grad[p.Index] += b.sum(&byA[i], &dA[i])
			}
		}
	}
}

// byTransition sets dst to a term's block of ∂/∂A, a column at a time.
func (b *block) byTransition(dst, column []track, t *term) {
	d, n := b.model.states, b.lanes
	mean, p, r, w := b.filtered[t.at:], b.filtered[d:], b.adjoint[t.at:], b.adjoint[d:]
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
