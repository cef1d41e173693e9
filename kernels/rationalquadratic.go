package kernels

import "github.com/krige/krige/linalg/simd"

// RationalQuadratic is the rational quadratic kernel, rq in text:
//
//	k = variance · (1 + r²/(2 alpha))^−alpha
//
// It mixes squared exponentials of many lengths, and tends to one as alpha grows.
type RationalQuadratic struct {
	Variance, Length, Alpha Param
	Isotropic               bool // learn one length for all inputs
	Inputs                  Inputs
}

// String returns the text form.
func (k RationalQuadratic) String() string { return format(k) }

func (k RationalQuadratic) spec() *spec {
	s := stationarySpec("rq", plain{k.Variance, k.Length, k.Isotropic, k.Inputs}, rationalQuadratic)
	s.roles |= 1 << RoleAlpha
	s.params[RoleAlpha] = k.Alpha
	s.kernel = func(s *spec) Kernel {
		return RationalQuadratic{s.params[RoleVariance], s.params[RoleLength], s.params[RoleAlpha], s.isotropic, s.inputs}
	}
	return s
}

// rationalQuadratic goes by way of ln(1 + u), with u = r²/(2 alpha), because
// 1 + u itself loses the digits of u when alpha is large.
func rationalQuadratic(w *Workspace, c curve) {
	alpha, log := c.shape, w.take(len(c.k))
	toU := bounded(0.5 / alpha)
	simd.Log1p(log, c.r2, toU)
	simd.Exp(c.k, log, -alpha, c.variance)
	if c.slope != nil { // −k/(2 + 2u)
		affine(c.slope, c.r2, -bounded(2*toU), -2)
		simd.Div(c.slope, c.k, c.slope)
	}
	if c.byShape != nil { // −r²·slope − alpha·k·ln(1 + u)
		simd.Mul(c.r2, c.r2, c.slope)
		simd.Mul(log, log, c.k)
		simd.Combine(c.byShape, c.r2, log, -1, -alpha, 0)
	}
}
