package statespace

import (
	"context"

	"github.com/krige/krige/kernels/eval"
	"github.com/krige/krige/linalg/simd"
)

func (s *stateSpace) Gradient(ctx context.Context, grad, byRow, beta []float64) (byNoise float64, err error) {
	b := s.model.borrow(1)
	defer b.release()
	clear(grad)
	for lo := s.rewind(b); lo >= 0; lo -= blockSteps {
		if err := ctx.Err(); err != nil {
			return 0, err
		}
		s.replay(b, lo, beta)
		b.model.method.differentiate(b, grad, &s.filtering, lo)

		// The derivative by a row's noise is (α² − C⁻¹ᵢᵢ)/2.
		shares := &b.scratch.values[0]
		simd.Mul(shares[:b.lanes], b.weight[0][:], b.weight[0][:])
		simd.Combine(shares[:b.lanes], shares[:], b.inverse[:], 0.5, -0.5, 0)
		byNoise += b.sum(shares, &ones)
		if byRow != nil {
			s.scatter(byRow, shares[:b.steps], lo)
		}
	}
	return byNoise, nil
}

// addByVariance adds the derivatives that follow from that by the logarithm of
// the term's variance.
func (t *term) addByVariance(grad []float64, derivative float64) {
	for _, s := range t.scalings {
		grad[s.index] += s.slope * derivative
	}
}

// learnsShape reports whether the term's A depends on a learned value.
func (t *term) learnsShape() bool {
	for i := range t.factors {
		if learned(t.factors[i].scale) || learned(t.factors[i].quality) {
			return true
		}
	}
	return false
}

// shapeTracks returns the spare tracks that addByShape needs.
func (t *term) shapeTracks() int { return maxFactorStates*maxFactorStates + t.size*t.size }

// addByShape adds the derivatives by the values that a term's A depends on, given
// those by the elements of A.
func (tr *transitions) addByShape(grad []float64, t *term, byA, spare []track) {
	ofFactor := cut(&spare, maxFactorStates*maxFactorStates)
	for i := range t.factors {
		f := &t.factors[i]
		for _, p := range [...]*eval.Parameter{f.scale, f.quality} {
			if !learned(p) {
				continue
			}
			if tau, a := tr.factorTracks(f); p == f.scale {
				f.byScale(ofFactor, a, tau)
			} else {
				f.oscillator.byQuality(ofFactor, a, tau, &tr.scratch)
			}
			change := ofFactor
			if len(t.factors) > 1 {
				change = spare
				tr.kronecker(change, t, f, ofFactor)
			}
			for i := range byA {
				grad[p.Index] += tr.sum(&byA[i], &change[i])
			}
		}
	}
}
