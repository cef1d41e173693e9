package statespace

import (
	"math"

	"github.com/krige/krige/linalg/simd"
)

// An oscillator obeys f″ + 2ζf′ + f = noise, with the state (f, f′). Let s(τ)
// be its response to a kick, and σ the rate at which that dies away:
//
//	ζ ≤ 1    ν = √(1 − ζ²)    σ = ζ        s = exp(−στ)·sin(ντ)/ν            g = exp(−στ)·cos(ντ)
//	ζ > 1    ν = √(ζ² − 1)    σ = ζ − ν    s = exp(−στ)·(1 − exp(−2ντ))/2ν    g = exp(−στ)
//
// Then in both cases
//
//	A₀₀ = g + σs     A₀₁ = −A₁₀ = s     A₁₁ = A₀₀ − 2ζs
//	Q₀₀ = 4ζ∫s²      Q₁₀ = 2ζs²         Q₁₁ = Q₀₀ + 2ζs·(A₀₀ + A₁₁)
type oscillator struct {
	damping float64 // ζ
	split   float64 // ν
	decay   float64 // σ
	fastest float64 // the largest modulus of an eigenvalue of F

	// series gives Q₀₀/x³ as a polynomial in x = fastest·τ, up to shortStep.
	series [18]float64
}

const shortStep = 0.5

func newOscillator(quality float64) oscillator {
	z := min(0.5/quality, 1e150)
	o := oscillator{damping: z, decay: z, fastest: 1}
	// At ζ = 1 a tiny ν gives the limit, sin(ντ)/ν = τ, to the last bit.
	o.split = max(math.Sqrt(math.Abs(1-z))*math.Sqrt(1+z), 1e-30)
	if z > 1 {
		o.fastest = z + o.split
		o.decay = 1 / o.fastest
	}

	// The equation of motion gives the Taylor series of fastest·s term by term.
	unit := 1 / o.fastest
	s := [len(o.series) + 1]float64{0, 1}
	for k := 2; k < len(s); k++ {
		s[k] = -unit * (2*z*float64(k-1)*s[k-1] + unit*s[k-2]) / float64(k*(k-1))
	}
	for k := range o.series {
		square := 0.0
		for i := range k + 1 {
			square += s[1+i] * s[1+k-i]
		}
		o.series[k] = 4 * z * unit * unit * unit * square / float64(k+3)
	}
	return o
}

func (o *oscillator) drift() [3][3]float64 { return [3][3]float64{{0, 1}, {-1, -2 * o.damping}} }

// transition sets a to A and, unless it is nil, q to variance·Q. No τ is above longest.
func (o *oscillator) transition(a, q []track, tau []float64, longest, variance float64, sc *scratch) {
	n, z := len(tau), o.damping
	a00, s, a10, a11 := a[0][:n], a[1][:n], a[2][:n], a[3][:n]
	decay, g, x := sc.values[0][:n], sc.values[1][:n], sc.values[2][:n]

	simd.Exp(decay, tau, -o.decay, 1)
	if z > 1 {
		scale(x, tau, o.split)
		simd.Exp(g, x, -2, 1)
		simd.Mul(a00, x, g)
		gamma1.eval(s, x, g, a00, longest*o.split, 1, sc)
		cubic{0, 0.5 / o.split}.times(s, s, decay)
		copy(g, decay)
	} else {
		simd.SinCos(s, g, tau, o.split/(2*math.Pi))
		cubic{0, 1 / o.split}.times(s, s, decay)
		simd.Mul(g, g, decay)
	}
	simd.Combine(a00, g, s, 1, o.decay, 0)
	scale(a10, s, -1)
	simd.Combine(a11, a00, s, 1, -2*z, 0)
	if q == nil {
		return
	}

	// Q₀₀ = 1 − exp(−2στ) − 2σs·(g + ζs), but for short steps.
	q00, q10, q11 := q[0][:n], q[1][:n], q[2][:n]
	if longest*o.fastest >= shortStep {
		scale(x, tau, o.decay)
		cubic{0, variance}.times(decay, decay, decay)
		simd.Mul(q10, x, decay)
		gamma1.eval(q00, x, decay, q10, longest*o.decay, variance, sc)
		simd.Combine(g, g, s, -2*o.decay, -2*o.decay*z, 0)
		scale(g, g, variance)
		simd.MulAdd(q00, g, s)
	}
	if z > 1 {
		scale(x, tau, o.fastest)
		tau = x
	}
	cubic{0, 0, variance}.times(g, tau, tau)
	simd.Patch(q00, tau, g, truncate(o.series[:], longest*o.fastest), shortStep)

	scale(g, s, 2*z)
	cubic{0, variance}.times(q10, g, s)
	simd.Combine(q11, a00, a11, 1, 1, 0)
	simd.Mul(q11, q11, g)
	simd.Combine(q11, q11, q00, variance, 1, 0)
}

// byQuality sets dst to the derivative of A by the logarithm of the quality.
// With c = (A₀₀ + A₁₁)/2 and u = (s − τc)/(1 − ζ²), those by ζ are
//
//	∂A₀₀ = u        ∂s = ζu − τs        ∂A₁₁ = u − 2s − 2ζ·∂s
func (o *oscillator) byQuality(dst, a []track, tau []float64, sc *scratch) {
	n, z := len(tau), o.damping
	d00, d01, d10, d11 := dst[0][:n], dst[1][:n], dst[2][:n], dst[3][:n]
	u, x, lead := sc.values[0][:n], sc.values[1][:n], sc.values[2][:n]
	s := a[1][:n]

	sign := math.Copysign(1, 1-z)
	simd.Combine(u, a[0][:], a[3][:], -0.5, -0.5, 0)
	simd.Mul(u, u, tau)
	simd.Combine(u, u, s, sign/(o.split*o.split), sign/(o.split*o.split), 0)

	// That cancels for small ντ, where u = exp(−ζτ)·τ³·Σ (2k+2)·(∓ν²τ²)ᵏ/(2k+3)!.
	series := [8]float64{1. / 3}
	for k := 1; k < len(series); k++ {
		series[k] = -sign * series[k-1] / float64(2*k*(2*k+3))
	}
	cubic{0, o.split * o.split}.times(x, tau, tau)
	simd.Exp(lead, tau, -z, 1)
	cubic{0, 0, 0, 1}.times(lead, tau, lead)
	simd.Patch(u, x, lead, series[:], 0.5)

	// ζ = 1/(2·quality) turns each of them into −ζ times itself.
	scale(d00, u, -z)
	simd.Mul(d01, tau, s)
	simd.Combine(d01, d01, d00, z, z, 0)
	scale(d10, d01, -1)
	simd.Combine(d11, s, d01, 2*z, -2*z, 0)
	simd.Combine(d11, d11, d00, 1, 1, 0)
}
