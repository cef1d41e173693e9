package kernels

import (
	"github.com/krige/krige/kernels/eval"
	"github.com/krige/krige/linalg/simd"
)

// Spherical is the spherical kernel of geostatistics, spherical in text:
//
//	k = variance · (1 − 3r/2 + r³/2) for r < 1, and 0 beyond
//
// It is a covariance on at most 3 inputs.
type Spherical struct {
	Variance, Length Param
	Isotropic        bool // learn one length for all inputs
	Inputs           Inputs
	Angle            Param // of the first length, in degrees anticlockwise from the first input
	Rotated          bool  // learn the angle
	Sphere           bool  // the inputs are longitude and latitude, and the length is in km
}

// String returns the text form.
func (k Spherical) String() string { return format(k) }

// MarshalText returns the text form.
func (k Spherical) MarshalText() ([]byte, error) { return marshal(k) }

// UnmarshalText reads the text form.
func (k *Spherical) UnmarshalText(text []byte) error { return unmarshal(k, text) }

// Spec describes k to package eval.
func (k Spherical) Spec() *eval.Spec {
	s := plainSpec("spherical", k, spherical)
	s.MaxInputs = 3
	return s
}

// spherical uses the factors (1 − r)²·(1 + r/2), which do not cancel near 1.
func spherical(c eval.Curve) {
	r, rest := c.R2, c.K
	simd.Sqrt(r, c.R2)
	simd.Clamp(r, r, kinkFloor, 1)
	simd.Affine(rest, r, -1, 1)
	if c.Slope != nil { // −¾·(1 − r)·(1 + r)/r
		simd.MulCubic(c.Slope, r, rest, -0.75*c.Variance, -0.75*c.Variance, 0, 0)
		simd.Div(c.Slope, c.Slope, r)
	}
	simd.Mul(c.K, rest, rest)
	simd.MulCubic(c.K, r, c.K, c.Variance, c.Variance/2, 0, 0)
}
