package statespace

import (
	"math"

	"github.com/krige/krige/kernels/eval"
	"github.com/krige/krige/linalg/simd"
)

// A factor is the Markov process of a leaf of the kernel. Its time τ is the
// input times its rate, and over a step of that length A = exp(F·τ). Its
// coordinates are chosen so that the stationary covariance is I, which makes
// Q = I − A·Aᵀ. Computed that way, Q would cancel to nothing for short steps.
type factor struct {
	form    eval.Form
	states  int
	drift   [maxFactorStates][maxFactorStates]float64 // F
	rate    float64
	horizon float64 // a step after which A is zero
	aAt     int     // its first track of A, which follows that of τ

	scale, quality *eval.Parameter // nil if it has none; the scale is a length or a period

	matern     *matern
	oscillator oscillator
	harmonic   float64 // of a cycle, from 1
}

// maxFactorStates is the size of the largest factor.
const maxFactorStates = 3

// forgotten is a number of e-foldings that simd.Exp flushes to zero.
const forgotten = -1.25 * simd.ExpCutoff

// constantLeaf is the factor of a term that has no other.
var constantLeaf = eval.Node{Form: eval.FormConstant}

// set makes a new factor the process of a leaf or, of a cycle, that of harmonic k+1.
func (f *factor) set(leaf *eval.Node, k int) {
	switch f.form, f.states = leaf.Form, 1; leaf.Form {
	case eval.FormMatern:
		f.matern, f.scale = &materns[leaf.Order], leaf.Param(eval.KindLength)
		f.states, f.drift = f.matern.states, f.matern.drift
		f.setRate(f.matern.rate, 1)
	case eval.FormOscillator:
		f.scale, f.quality = leaf.Param(eval.KindResonance), leaf.Param(eval.KindQuality)
		f.oscillator = newOscillator(f.quality.Value)
		f.states, f.drift = 2, f.oscillator.drift()
		f.setRate(2*math.Pi, f.oscillator.decay)
	case eval.FormCycle:
		f.scale, f.states, f.harmonic = leaf.Param(eval.KindPeriod), 2, float64(k+1)
		f.drift[0][1], f.drift[1][0] = 1, -1
		f.setRate(2*math.Pi*f.harmonic, forgotten/simd.MaxDistance)
	case eval.FormNugget: // It forgets over any step at all.
	default:
		f.horizon = math.MaxFloat64
	}
}

// setRate takes the rate at scale 1, and that at which A decays with τ.
func (f *factor) setRate(rate, decay float64) {
	// The limits keep τ finite, whatever the values and the step.
	f.rate = min(rate/f.scale.Value, math.MaxFloat64)
	f.horizon = min(min(forgotten/decay, math.MaxFloat64/8)/f.rate, math.MaxFloat64)
}

// factorTracks returns τ and A of a factor.
func (tr *transitions) factorTracks(f *factor) (tau []float64, a []track) {
	return tr.a[f.aAt-1][:tr.lanes], tr.a[f.aAt:]
}

// factorTransition computes τ and A of a factor, and sets q to variance·Q
// unless it is nil.
func (tr *transitions) factorTransition(q []track, f *factor, variance float64) {
	tau, a := tr.factorTracks(f)
	n := len(tau)
	if tr.longest <= f.horizon {
		scale(tau, tr.dt[:], f.rate)
	} else {
		simd.Clamp(tau, tr.dt[:], 0, f.horizon)
		scale(tau, tau, f.rate)
	}
	longest := min(tr.longest, f.horizon) * f.rate
	switch f.form {
	case eval.FormMatern:
		f.matern.transition(a, q, tau, longest, variance, &tr.scratch)
	case eval.FormOscillator:
		f.oscillator.transition(a, q, tau, longest, variance, &tr.scratch)
	case eval.FormCycle:
		turns, period := tr.scratch.values[0][:n], f.scale.Value
		simd.Clamp(turns, tr.dt[:], 0, math.MaxFloat64)
		for i, dt := range turns {
			turns[i] = phase(dt, period)
		}
		simd.SinCos(a[1][:n], a[0][:], turns, f.harmonic)
		scale(a[2][:n], a[1][:], -1)
		copy(a[3][:n], a[0][:])
		if q != nil {
			clearTracks(q[:triangle(2)], n)
		}
	default:
		if f.form == eval.FormNugget {
			clear(a[0][:n])
			simd.Patch(a[0][:n], tr.dt[:], ones[:], []float64{1, 0}, 0)
		} else {
			copy(a[0][:n], ones[:])
		}
		if q != nil {
			simd.Combine(q[0][:n], a[0][:], a[0][:], -variance, 0, variance)
		}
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
