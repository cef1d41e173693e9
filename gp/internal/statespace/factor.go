package statespace

import (
	"math"

	"github.com/krige/krige/kernels/eval"
	"github.com/krige/krige/linalg/simd"
)

// A factor is a leaf of the kernel. Its time τ is the input times its rate,
// and over a step of that length A = exp(F·τ). Its coordinates are chosen so
// that the stationary covariance is I, which makes Q = I − A·Aᵀ. Computed that
// way, Q would cancel to nothing for short steps.
type factor struct {
	states  int
	drift   [3][3]float64 // F
	rate    float64
	horizon float64 // a step after which A is zero
	aAt     int     // its first track of A, which follows that of τ
	sweeps  []sweep

	variance, scale, quality *eval.Parameter // the scale is a length or a period

	matern *matern // nil for an oscillator

	// An oscillator comes with its methods, which only oscillate links in.
	oscillator oscillator
	swing      func(o *oscillator, a, q []track, tau []float64, variance float64, s *scratch)
	byQuality  func(o *oscillator, dst, a []track, tau []float64, s *scratch)
}

// maxFactorStates is the size of the largest factor.
const maxFactorStates = 3

// forgotten is a number of e-foldings that simd.Exp flushes to zero.
const forgotten = -1.25 * simd.ExpCutoff

// absent stands for a parameter that a leaf does not have.
var absent = eval.Parameter{Value: 1, Index: -1}

// set gives a new factor the parameters of a leaf. A builder completes it.
func (f *factor) set(leaf *eval.Node, aAt int) {
	f.aAt, f.variance, f.scale, f.quality = aAt, &leaf.Params[0], &absent, &absent
	if len(leaf.Params) > 1 {
		f.scale = &leaf.Params[1]
	}
}

// oscillate completes the factor of an oscillator.
func (f *factor) oscillate(leaf *eval.Node) {
	f.quality = &leaf.Params[2]
	f.oscillator = newOscillator(f.quality.Value)
	f.states, f.drift = oscillatorStates, f.oscillator.drift()
	f.swing, f.byQuality = (*oscillator).transition, (*oscillator).byQuality
	f.setRate(2*math.Pi, f.oscillator.decay)
}

// setRate takes the rate at scale 1, and that at which A decays with τ.
func (f *factor) setRate(rate, decay float64) {
	// The limits keep τ finite, whatever the values and the step.
	f.rate = min(rate/f.scale.Value, math.MaxFloat64)
	f.horizon = min(min(forgotten/decay, math.MaxFloat64/8)/f.rate, math.MaxFloat64)
}

// factorTracks returns τ and A of a factor.
func (b *block) factorTracks(f *factor) (tau []float64, a []track) {
	return b.a[f.aAt-1][:b.lanes], b.a[f.aAt:]
}

// factorTransition computes τ and A of a factor, and sets q to variance·Q
// unless it is nil.
func (b *block) factorTransition(q []track, f *factor, variance float64) {
	tau, a := b.factorTracks(f)
	simd.Clamp(tau, b.dt[:], 0, f.horizon)
	scale(tau, tau, f.rate)
	if f.matern != nil {
		f.matern.transition(a, q, tau, variance, &b.scratch)
	} else {
		f.swing(&f.oscillator, a, q, tau, variance, &b.scratch)
	}
}

// byScale sets dst to the derivative of a factor's A by the logarithm of its
// length or period, which is −τ·F·A.
func (f *factor) byScale(dst, a []track, tau []float64) {
	n := f.states
	for i := range n {
		// F is tridiagonal with at most two entries in a row.
		lo, hi := max(i-1, 0), min(i+1, n-1)
		for j := range n {
			d := dst[i*n+j][:len(tau)]
			if lo == hi {
				scale(d, a[0][:], -f.drift[0][0])
			} else {
				simd.Combine(d, a[lo*n+j][:], a[hi*n+j][:], -f.drift[i][lo], -f.drift[i][hi], 0)
			}
			simd.Mul(d, d, tau)
		}
	}
}
