package kernels

import (
	"math"

	"github.com/krige/krige/kernels/eval"
	"github.com/krige/krige/linalg/simd"
)

// RationalQuadratic is the rational quadratic kernel, rq in text:
//
//	k = variance · (1 + r²/(2 alpha))^−alpha
//
// It mixes squared exponentials of many lengths, and tends to one as alpha grows.
type RationalQuadratic struct {
	Variance, Length, Alpha Param
	Isotropic               bool // learn one length for all inputs
	Inputs                  Inputs
	Angle                   Param // of the first length, in degrees anticlockwise from the first input
	Rotated                 bool  // learn the angle
	Sphere                  bool  // the inputs are longitude and latitude, and the length is in km
}

// String returns the text form.
func (k RationalQuadratic) String() string { return format(k) }

// MarshalText returns the text form.
func (k RationalQuadratic) MarshalText() ([]byte, error) { return marshal(k) }

// UnmarshalText reads the text form.
func (k *RationalQuadratic) UnmarshalText(text []byte) error { return unmarshal(k, text) }

// Spec describes k to package eval.
func (k RationalQuadratic) Spec() *eval.Spec {
	s := stationarySpec("rq", plain{k.Variance, k.Length, k.Isotropic, k.Inputs, k.Angle, k.Rotated, k.Sphere}, rationalQuadratic)
	s.Args = append(s.Args, k.Alpha.as(eval.RoleAlpha, eval.KindShape, eval.PerLeaf))
	s.Build = func(s *eval.Spec) eval.Kernel {
		p := plainOf(s)
		return RationalQuadratic{p.Variance, p.Length, paramOf(s, eval.RoleAlpha), p.Isotropic, p.Inputs, p.Angle, p.Rotated, p.Sphere}
	}
	return s
}

// rationalQuadratic goes by way of ln(1 + u), with u = r²/(2 alpha), because
// 1 + u itself loses the digits of u when alpha is large.
func rationalQuadratic(c eval.Curve) {
	alpha, log := c.Shape, c.Scratch
	toU := min(0.5/alpha, math.MaxFloat64)
	simd.Log1p(log, c.R2, toU)
	simd.Exp(c.K, log, -alpha, c.Variance)
	if c.Slope != nil { // −k/(2 + 2u)
		simd.Affine(c.Slope, c.R2, -min(2*toU, math.MaxFloat64), -2)
		simd.Div(c.Slope, c.K, c.Slope)
	}
	if c.ByShape != nil { // −r²·slope − alpha·k·ln(1 + u)
		simd.Mul(c.R2, c.R2, c.Slope)
		simd.Mul(log, log, c.K)
		simd.Combine(c.ByShape, c.R2, log, -1, -alpha, 0)
	}
}
