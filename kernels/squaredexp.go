package kernels

import (
	"github.com/krige/krige/kernels/eval"
	"github.com/krige/krige/linalg/simd"
)

// SquaredExp is the squared exponential kernel, se in text:
//
//	k = variance · exp(−r²/2)
//
// Its functions are smooth to every order.
type SquaredExp struct {
	Variance, Length Param
	Isotropic        bool // learn one length for all inputs
	Inputs           Inputs
	Angle            Param // of the first length, in degrees anticlockwise from the first input
	Rotated          bool  // learn the angle
	Sphere           bool  // the inputs are longitude and latitude, and the length is in km
}

// String returns the text form.
func (k SquaredExp) String() string { return format(k) }

// MarshalText returns the text form.
func (k SquaredExp) MarshalText() ([]byte, error) { return marshal(k) }

// UnmarshalText reads the text form.
func (k *SquaredExp) UnmarshalText(text []byte) error { return unmarshal(k, text) }

// Spec describes k to package eval.
func (k SquaredExp) Spec() *eval.Spec { return plainSpec("se", k, squaredExp) }

func squaredExp(c eval.Curve) {
	simd.Exp(c.K, c.R2, -0.5, c.Variance)
	if c.Slope != nil {
		simd.Affine(c.Slope, c.K, -0.5, 0)
	}
}
