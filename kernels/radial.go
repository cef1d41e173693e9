package kernels

import (
	"math"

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
}

// String returns the text form, which leaves out the profile.
func (k Radial) String() string { return format(k) }

func (k Radial) spec() *spec {
	f := userProfile(k.Profile)
	s := stationarySpec(radialName, plain{k.Variance, k.Length, k.Isotropic, k.Inputs}, f.evaluate)
	s.level = false // f(0) need not be 1
	s.kernel = func(s *spec) Kernel {
		return Radial{f, s.params[RoleVariance], s.params[RoleLength], s.isotropic, s.inputs}
	}
	if f == nil {
		s.fault = "a Radial needs a Profile"
	}
	return s
}

type userProfile func(k, slope, r2 []float64)

func (f userProfile) evaluate(w *Workspace, c curve) {
	slope := c.slope
	if slope == nil {
		slope = w.take(len(c.k))
	}
	n := len(c.k)
	f(c.k[:n:n], slope[:n:n], c.r2)
	for i, r2 := range c.r2 {
		switch {
		case r2 >= simd.MaxSquare:
			c.k[i], slope[i] = 0, 0
		case r2 == 0:
			slope[i] = 0
		case math.Abs(c.k[i]) < negligible:
			c.k[i] = 0
		}
	}
	affine(c.k, c.k, c.variance, 0)
	if c.slope != nil {
		affine(slope, slope, c.variance, 0)
	}
}
