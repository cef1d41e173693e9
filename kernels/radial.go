package kernels

import (
	"math"

	"github.com/krige/krige/kernels/eval"
	"github.com/krige/krige/linalg/simd"
)

const radialName = "radial"

// Radial is a stationary kernel of your own:
//
//	k = variance · f(r²)
//
// Its variance and lengths are learned like those of any other. It prints as
// radial, but cannot be parsed or saved.
type Radial struct {
	// Profile sets k[i] = f(r2[i]) and slope[i] = f′(r2[i]), the derivative by
	// r², for slices of one length. The slope at 0 is not used, and need not be
	// finite. From r² = 10²⁰⁰ on, f counts as 0.
	//
	// It must not change r2 or keep the slices, and is called concurrently.
	Profile func(k, slope, r2 []float64)

	Variance, Length Param
	Isotropic        bool // learn one length for all inputs
	Inputs           Inputs
	Angle            Param // of the first length, in degrees anticlockwise from the first input
	Rotated          bool  // learn the angle
	Sphere           bool  // the inputs are longitude and latitude, and the length is in km
}

// String returns the text form, which leaves out the Go code.
func (k Radial) String() string { return format(k) }

// MarshalText returns an error, since Go code has no text form.
func (k Radial) MarshalText() ([]byte, error) { return marshal(k) }

// Spec describes k to package eval.
func (k Radial) Spec() *eval.Spec {
	f := userProfile(k.Profile)
	s := stationarySpec(radialName, plain{k.Variance, k.Length, k.Isotropic, k.Inputs, k.Angle, k.Rotated, k.Sphere}, f.evaluate)
	s.HasFunc, s.Uniform = true, false // f(0) need not be 1
	s.Build = func(s *eval.Spec) eval.Kernel {
		p := plainOf(s)
		return Radial{f, p.Variance, p.Length, p.Isotropic, p.Inputs, p.Angle, p.Rotated, p.Sphere}
	}
	if f == nil {
		s.Fault = "a Radial needs a Profile"
	}
	return s
}

type userProfile func(k, slope, r2 []float64)

func (f userProfile) evaluate(c eval.Curve) {
	slope := c.Slope
	if slope == nil {
		slope = c.Scratch
	}
	n := len(c.K)
	f(c.K[:n:n], slope[:n:n], c.R2)
	for i, r2 := range c.R2 {
		switch {
		case r2 >= simd.MaxSquare:
			c.K[i], slope[i] = 0, 0
		case r2 == 0:
			slope[i] = 0
		case math.Abs(c.K[i]) < eval.Negligible:
			c.K[i] = 0
		}
	}
	simd.Affine(c.K, c.K, c.Variance, 0)
	if c.Slope != nil {
		simd.Affine(slope, slope, c.Variance, 0)
	}
}
