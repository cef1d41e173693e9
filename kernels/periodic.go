package kernels

import (
	"math"

	"github.com/krige/krige/linalg/simd"
)

// Periodic is the kernel of functions that repeat exactly, periodic in text:
//
//	k = variance · exp(−2 Σ sin²(π dᵢ/periodᵢ) / lengthᵢ²)
//
// The length has no unit; a shorter one allows more detail within a period. A
// period that is learned has a value for each input.
type Periodic struct {
	Variance, Length, Period Param
	Isotropic                bool // learn one length for all inputs
	Inputs                   Inputs
}

// String returns the text form.
func (k Periodic) String() string { return format(k) }

func (k Periodic) spec() *spec {
	s := stationarySpec("periodic", plain{k.Variance, k.Length, k.Isotropic, k.Inputs}, squaredExp)
	s.roles |= 1 << RolePeriod
	s.perInput |= 1 << RolePeriod
	s.params[RolePeriod], s.kinds[RoleLength] = k.Period, KindPhaseLength
	s.formula, s.visit = newPeriodic, Visitor.Periodic
	s.kernel = func(s *spec) Kernel {
		return Periodic{s.params[RoleVariance], s.params[RoleLength], s.params[RolePeriod], s.isotropic, s.inputs}
	}
	return s
}

// periodic wraps each input round a circle, once per point, as the features
// cos φ and sin φ. The chord between two points is 2·|sin(π d/period)|, so on
// those features the kernel is the squared exponential.
type periodic struct {
	stationary
	periods []Parameter
}

func newPeriodic(n *Node, features *layout) formula {
	f := &periodic{
		stationary: stationary{node: n, lengths: n.byRole(RoleLength), scales: make([]float64, 2*len(n.Inputs))},
		periods:    n.byRole(RolePeriod),
	}
	f.first = features.reserve(len(f.scales), f)
	return f
}

func (f *periodic) makeFeatures(p *Points, from int) {
	var turns, sin, cos [4 * simd.Lanes]float64
	for ; from < p.count; from += len(turns) {
		n := min(len(turns), p.count-from)
		for d, input := range f.node.Inputs {
			period := forInput(f.periods, d).Value
			for i := range n {
				turns[i] = remainder(p.row(from + i)[input], period) / period
			}
			simd.SinCos(sin[:simd.Pad(n)], cos[:], turns[:], 1)
			for i := range n {
				circle := p.row(from + i)[f.first+2*d:]
				circle[0], circle[1] = cos[i], sin[i]
			}
		}
	}
}

// remainder returns x less a whole number of periods, without rounding. Dividing
// first would lose as many digits of the phase as that number has.
func remainder(x, period float64) float64 {
	whole := math.Trunc(x / period)
	if math.Abs(whole) >= 1<<26 {
		return math.Mod(x, period) // exact for any x, but slow
	}
	// Each half of the period's bits, times 26 bits, fits a float64.
	high := math.Float64frombits(math.Float64bits(period) &^ (1<<27 - 1))
	return (x - whole*high) - whole*(period-high)
}

func (f *periodic) backward(w *Workspace, weights, k, tape []float64) {
	f.stationary.backward(w, weights, k, tape)
	if !w.learns(&f.periods[0]) {
		return
	}
	defer w.release(w.mark())
	weighted, sine, turns := tape[:len(k)], w.take(len(k)), w.take(len(k))
	for d, input := range f.node.Inputs {
		f.sines(w, sine, turns, d)
		period, scale := forInput(f.periods, d), f.scales[2*d]
		simd.Diff(turns, w.pairs(input), bounded(1/period.Value))
		simd.Mul(sine, sine, turns)
		w.grad[period.Index] -= 4 * math.Pi * simd.Dot(weighted, sine) * scale * scale
	}
}

func (f *periodic) slope(w *Workspace, weights, k, tape []float64) {
	defer w.release(w.mark())
	weighted, sine, scratch := tape[:len(k)], w.take(len(k)), w.take(len(k))
	simd.Mul(weighted, weighted, weights)
	for d, input := range f.node.Inputs {
		f.sines(w, sine, scratch, d)
		frequency, scale := bounded(1/forInput(f.periods, d).Value), f.scales[2*d]
		w.grad[input] += 4 * math.Pi * simd.Dot(weighted, sine) * scale * scale * frequency
	}
}

// sines sets dst to sin Δ for the leaf's input d, where Δ = 2π (x − x′)/period.
// Since r² = Σ (2 − 2 cos Δ)/length², its derivative by Δ is 2 sin Δ/length².
func (f *periodic) sines(w *Workspace, dst, scratch []float64, d int) {
	cos, sin := f.first+2*d, f.first+2*d+1
	simd.Inner(dst, w.mixedPairs(sin, cos), 1, 1, 0)
	simd.Inner(scratch, w.mixedPairs(cos, sin), 1, 1, 0)
	simd.Combine(dst, dst, scratch, 1, -1, 0)
}
