package kernels

import (
	"github.com/krige/krige/kernels/eval"
	"github.com/krige/krige/linalg/simd"
)

const (
	sqrt3 = 1.73205080756887729352744634150587237
	sqrt5 = 2.23606797749978969640917366873127624
)

// ofOrder declares that s is a Matérn kernel whose functions have so many derivatives.
func ofOrder(order int, s *eval.Spec) *eval.Spec {
	s.Form, s.Order = eval.FormMatern, order
	return s
}

// Matern12 is the Matérn 1/2 or Ornstein-Uhlenbeck kernel, matern12 in text:
//
//	k = variance · exp(−r)
//
// Its functions are continuous, but have no derivative.
type Matern12 struct {
	Variance, Length Param
	Isotropic        bool // learn one length for all inputs
	Inputs           Inputs
	Angle            Param // of the first length, in degrees anticlockwise from the first input
	Rotated          bool  // learn the angle
	Sphere           bool  // the inputs are longitude and latitude, and the length is in km
}

// String returns the text form.
func (k Matern12) String() string { return format(k) }

// MarshalText returns the text form.
func (k Matern12) MarshalText() ([]byte, error) { return marshal(k) }

// UnmarshalText reads the text form.
func (k *Matern12) UnmarshalText(text []byte) error { return unmarshal(k, text) }

// Spec describes k to package eval.
func (k Matern12) Spec() *eval.Spec { return ofOrder(0, plainSpec("matern12", k, matern12)) }

func matern12(c eval.Curve) {
	r := c.R2
	simd.Sqrt(r, c.R2)
	simd.Exp(c.K, r, -1, c.Variance)
	if c.Slope != nil { // −k/2r
		simd.Affine(r, r, -2, -kinkFloor)
		simd.Div(c.Slope, c.K, r)
	}
}

// Matern32 is the Matérn 3/2 kernel, matern32 in text:
//
//	k = variance · (1 + √3 r) · exp(−√3 r)
//
// Its functions have one derivative.
type Matern32 struct {
	Variance, Length Param
	Isotropic        bool // learn one length for all inputs
	Inputs           Inputs
	Angle            Param // of the first length, in degrees anticlockwise from the first input
	Rotated          bool  // learn the angle
	Sphere           bool  // the inputs are longitude and latitude, and the length is in km
}

// String returns the text form.
func (k Matern32) String() string { return format(k) }

// MarshalText returns the text form.
func (k Matern32) MarshalText() ([]byte, error) { return marshal(k) }

// UnmarshalText reads the text form.
func (k *Matern32) UnmarshalText(text []byte) error { return unmarshal(k, text) }

// Spec describes k to package eval.
func (k Matern32) Spec() *eval.Spec { return ofOrder(1, plainSpec("matern32", k, matern32)) }

func matern32(c eval.Curve) {
	r := c.R2
	simd.Sqrt(r, c.R2)
	simd.Exp(c.K, r, -sqrt3, c.Variance)
	if c.Slope != nil {
		simd.Affine(c.Slope, c.K, -1.5, 0)
	}
	simd.MulCubic(c.K, r, c.K, 1, sqrt3, 0, 0)
}

// Matern52 is the Matérn 5/2 kernel, matern52 in text:
//
//	k = variance · (1 + √5 r + 5r²/3) · exp(−√5 r)
//
// Its functions have two derivatives.
type Matern52 struct {
	Variance, Length Param
	Isotropic        bool // learn one length for all inputs
	Inputs           Inputs
	Angle            Param // of the first length, in degrees anticlockwise from the first input
	Rotated          bool  // learn the angle
	Sphere           bool  // the inputs are longitude and latitude, and the length is in km
}

// String returns the text form.
func (k Matern52) String() string { return format(k) }

// MarshalText returns the text form.
func (k Matern52) MarshalText() ([]byte, error) { return marshal(k) }

// UnmarshalText reads the text form.
func (k *Matern52) UnmarshalText(text []byte) error { return unmarshal(k, text) }

// Spec describes k to package eval.
func (k Matern52) Spec() *eval.Spec { return ofOrder(2, plainSpec("matern52", k, matern52)) }

func matern52(c eval.Curve) {
	r := c.R2
	simd.Sqrt(r, c.R2)
	simd.Exp(c.K, r, -sqrt5, c.Variance)
	if c.Slope != nil {
		simd.MulCubic(c.Slope, r, c.K, -5.0/6, -5*sqrt5/6, 0, 0)
	}
	simd.MulCubic(c.K, r, c.K, 1, sqrt5, 5.0/3, 0)
}
