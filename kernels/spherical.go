package kernels

import "github.com/krige/krige/linalg/simd"

// Spherical is the spherical kernel of geostatistics, spherical in text:
//
//	k = variance · (1 − 3r/2 + r³/2) for r < 1, and 0 beyond
//
// It is a covariance on at most 3 inputs.
type Spherical struct {
	Variance, Length Param
	Isotropic        bool // learn one length for all inputs
	Inputs           Inputs
}

// String returns the text form.
func (k Spherical) String() string { return format(k) }

func (k Spherical) spec() *spec {
	s := plainSpec("spherical", k, spherical)
	s.maxInputs = 3
	return s
}

// spherical uses the factors (1 − r)²·(1 + r/2), which do not cancel near 1.
func spherical(_ *Workspace, c curve) {
	r, rest := c.r2, c.k
	simd.Sqrt(r, c.r2)
	simd.Clamp(r, r, kinkFloor, 1)
	affine(rest, r, -1, 1)
	if c.slope != nil { // −¾·(1 − r)·(1 + r)/r
		simd.MulCubic(c.slope, r, rest, -0.75*c.variance, -0.75*c.variance, 0, 0)
		simd.Div(c.slope, c.slope, r)
	}
	simd.Mul(c.k, rest, rest)
	simd.MulCubic(c.k, r, c.k, c.variance, c.variance/2, 0, 0)
}
