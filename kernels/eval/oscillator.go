package eval

import (
	"math"

	"github.com/krige/krige/linalg/simd"
)

// oscillator works with the damping γ = 1/(2 quality), ω² = 1 − γ², and
//
//	C = e^(−γt)·cos ωt    S = e^(−γt)·sin(ωt)/ω
//
// which are smooth in ω² through 0. For a variance of 1,
//
//	k = C + γS    −∂k/∂t = S    ∂k/∂ln quality = γ·(tC − S)/ω²
//
// Its tape holds the lag u = rate·|d|, then −∂k/∂u, then ∂k/∂ln quality.
type oscillator struct {
	node            *Node
	period, quality *Parameter

	gamma, omega2 float64
	slow          float64 // the slower rate of decay by t if overdamped, else 1
	rate          float64 // u = slow·t
}

// NewOscillator makes the formula of a damped oscillator.
func NewOscillator(n *Node, _ *Layout) Formula {
	return &oscillator{node: n, period: n.Param(KindResonance), quality: n.Param(KindQuality)}
}

// critical is the |ω²| under which dividing by ω would cost over a digit. Up to
// there, eight terms of a series are exact to rounding.
const critical = 0.01

func (f *oscillator) update() {
	q := f.quality.Value
	f.gamma = bounded(0.5 / q)
	f.omega2 = (q - 0.5) / q * (1 + f.gamma)
	f.slow = 1
	if f.omega2 < -critical {
		f.slow = 2 * q / (1 + math.Sqrt((1-2*q)*(1+2*q)))
	}
	f.rate = bounded(2 * math.Pi * (f.slow / f.period.Value))
}

func (f *oscillator) tapeLen() int { return 3 }

func (f *oscillator) forward(w *Workspace, k, tape []float64) {
	defer w.release(w.mark())
	n := len(k)
	var byQuality []float64
	switch {
	case tape == nil:
		tape = w.take(2 * n)
	case w.learns(f.quality):
		byQuality = tape[2*n:]
	}
	u, fall := tape[:n], tape[n:2*n]
	simd.Diff(u, w.pairs(f.node.Inputs[0]), f.rate)
	simd.Clamp(k, u, 0, simd.MaxDistance)
	simd.Combine(u, k, u, 2, -1, 0) // |u| = 2·max(u, 0) − u
	switch {
	case f.omega2 > critical:
		f.underdamped(w, k, fall, byQuality, u)
	case f.omega2 < -critical:
		f.overdamped(w, k, fall, byQuality, u)
	default:
		f.nearCritical(w, k, fall, byQuality, u)
	}
}

func (f *oscillator) underdamped(w *Workspace, k, s, byQuality, t []float64) {
	c, decay, omega := w.take(len(k)), k, math.Sqrt(f.omega2)
	simd.SinCos(s, c, t, omega/(2*math.Pi))
	simd.Exp(decay, t, -f.gamma, f.node.variance)
	simd.Mul(c, c, decay)
	simd.MulCubic(s, s, decay, 0, 1/omega, 0, 0)
	simd.Combine(k, c, s, 1, f.gamma, 0)
	if byQuality != nil {
		simd.Mul(c, c, t)
		simd.Combine(byQuality, c, s, f.gamma/f.omega2, -f.gamma/f.omega2, 0)
	}
}

// overdamped splits cosh and sinh, which would overflow, into two decays: e⁻ᵘ
// and e^(−u/ρ), where ρ = slow². Nothing then cancels however low the quality.
func (f *oscillator) overdamped(w *Workspace, k, fall, byQuality, u []float64) {
	slow, fast, rho := w.take(len(k)), w.take(len(k)), f.slow*f.slow
	simd.Exp(slow, u, -1, f.node.variance)
	simd.Exp(fast, u, -bounded(1/rho), f.node.variance)
	simd.Combine(fall, slow, fast, 1, -1, 0)
	simd.Affine(fall, fall, 1/(1-rho), 0)
	simd.Combine(k, slow, fall, 1, rho, 0)
	if byQuality != nil {
		factor := 2 * (1 + rho) / ((1 - rho) * (1 - rho))
		add(slow, slow, fast)
		simd.Mul(slow, slow, u)
		simd.Combine(byQuality, fall, slow, factor*rho, -factor/2, 0)
	}
}

// nearCritical sums series in z = ω²t², whose terms are (−z)ⁿ times
//
//	1/(2n)! for C    t/(2n+1)! for S    −t³·(2n+2)/(2n+3)! for (tC − S)/ω²
func (f *oscillator) nearCritical(w *Workspace, k, s, byQuality, t []float64) {
	n := len(k)
	decay, z, z4, high := w.take(n), w.take(n), w.take(n), w.take(n)
	simd.Clamp(t, t, 0, -2*simd.ExpCutoff) // decay is 0 there, and the powers stay finite
	simd.Exp(decay, t, -f.gamma, f.node.variance)
	simd.MulCubic(z, t, t, 0, -f.omega2, 0, 0)
	simd.MulCubic(z4, z, z, 0, 0, 0, 1)
	series := func(dst []float64, c *[8]float64) {
		simd.MulCubic(dst, z, decay, c[0], c[1], c[2], c[3])
		simd.MulCubic(high, z, decay, c[4], c[5], c[6], c[7])
		simd.MulAdd(dst, high, z4)
	}
	series(k, &[8]float64{1, 1.0 / 2, 1.0 / 24, 1.0 / 720, 1.0 / 40320, 1.0 / 3628800, 1.0 / 479001600, 1.0 / 87178291200})
	series(s, &[8]float64{1, 1.0 / 6, 1.0 / 120, 1.0 / 5040, 1.0 / 362880, 1.0 / 39916800, 1.0 / 6227020800, 1.0 / 1307674368000})
	simd.Mul(s, s, t)
	simd.Combine(k, k, s, 1, f.gamma, 0)
	if byQuality != nil {
		series(byQuality, &[8]float64{
			2.0 / 6, 4.0 / 120, 6.0 / 5040, 8.0 / 362880, 10.0 / 39916800, 12.0 / 6227020800,
			14.0 / 1307674368000, 16.0 / 355687428096000,
		})
		simd.MulCubic(byQuality, t, byQuality, 0, 0, 0, -f.gamma)
	}
}

func (f *oscillator) backward(w *Workspace, weights, k, tape []float64) {
	n := len(k)
	u, fall := tape[:n], tape[n:2*n]
	simd.Mul(fall, fall, u)
	w.contract(&f.node.Params[0], weights, k)
	w.contract(f.period, weights, fall)
	w.contract(f.quality, weights, tape[2*n:])
}

func (f *oscillator) slope(w *Workspace, weights, k, tape []float64) {
	n, input := len(k), f.node.Inputs[0]
	sign, fall := tape[:n], tape[n:2*n]
	simd.Diff(sign, w.pairs(input), f.rate)
	simd.Affine(sign, sign, math.MaxFloat64, 0)
	simd.Clamp(sign, sign, -1, 1)
	simd.Mul(fall, fall, sign)
	w.grad[input] -= simd.Dot(weights, fall) * f.rate
}
