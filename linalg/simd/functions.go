package simd

import "math"

// ExpCutoff is the argument at and below which [Exp] gives 0. A value of 10⁻⁷⁰
// cannot matter beside 1, and products of smaller ones soon turn subnormal,
// which is very slow on many CPUs.
const ExpCutoff = -160

// Exp sets dst = c·exp(a·x), which must not overflow. The exponential is within 2 ulp.
func Exp(dst, x []float64, a, c float64) {
	// The assembly adds to the exponent of c, which needs room for that.
	if size := math.Abs(c); size > 0x1p-700 && size < 0x1p1000 {
		active.exp(dst, x[:lines(dst)], a, c, ExpCutoff)
		return
	}
	Exp(dst, x, a, 1)
	Affine(dst, dst, c, 0)
}

func expGo(dst, x []float64, a, c, cutoff float64) {
	for i := range dst {
		if t := a * x[i]; t <= cutoff {
			dst[i] = 0
		} else {
			dst[i] = c * math.Exp(t)
		}
	}
}

// Log1p sets dst = ln(1 + a·x) within 4 ulp, where a·x ≥ 0. A product above
// [MaxSquare] counts as that.
func Log1p(dst, x []float64, a float64) { active.log1p(dst, x[:lines(dst)], a, MaxSquare) }

func log1pGo(dst, x []float64, a, limit float64) {
	for i := range dst {
		dst[i] = math.Log1p(clamped(a*x[i], 0, limit))
	}
}

// SinCos sets sin and cos to those of a·x turns, that is of the angle 2π·a·x,
// which must be finite. The error is under 10⁻¹⁵, and for the sine of a small
// angle under 10⁻¹⁵ of it.
func SinCos(sin, cos, x []float64, a float64) {
	n := lines(sin)
	active.sinCos(sin, cos[:n], x[:n], a)
}

func sinCosGo(sin, cos, x []float64, a float64) {
	for i := range sin {
		turns := float64(a * x[i]) // rounded, even where Go would fuse the next step
		sin[i], cos[i] = math.Sincos(2 * math.Pi * (turns - math.RoundToEven(turns)))
	}
}
