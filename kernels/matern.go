package kernels

import "github.com/krige/krige/linalg/simd"

const (
	sqrt3 = 1.73205080756887729352744634150587237
	sqrt5 = 2.23606797749978969640917366873127624
)

// Matern12 is the Matérn 1/2 or Ornstein-Uhlenbeck kernel, matern12 in text:
//
//	k = variance · exp(−r)
//
// Its functions are continuous, but have no derivative.
type Matern12 struct {
	Variance, Length Param
	Isotropic        bool // learn one length for all inputs
	Inputs           Inputs
}

// String returns the text form.
func (k Matern12) String() string { return format(k) }

func (k Matern12) spec() *spec {
	s := plainSpec("matern12", k, matern12)
	s.visit, s.form = Visitor.Matern12, FormMatern
	return s
}

func matern12(_ *Workspace, c curve) {
	r := c.r2
	simd.Sqrt(r, c.r2)
	simd.Exp(c.k, r, -1, c.variance)
	if c.slope != nil { // −k/2r
		affine(r, r, -2, -kinkFloor)
		simd.Div(c.slope, c.k, r)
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
}

// String returns the text form.
func (k Matern32) String() string { return format(k) }

func (k Matern32) spec() *spec {
	s := plainSpec("matern32", k, matern32)
	s.visit, s.form, s.order = Visitor.Matern32, FormMatern, 1
	return s
}

func matern32(_ *Workspace, c curve) {
	r := c.r2
	simd.Sqrt(r, c.r2)
	simd.Exp(c.k, r, -sqrt3, c.variance)
	if c.slope != nil {
		affine(c.slope, c.k, -1.5, 0)
	}
	simd.MulCubic(c.k, r, c.k, 1, sqrt3, 0, 0)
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
}

// String returns the text form.
func (k Matern52) String() string { return format(k) }

func (k Matern52) spec() *spec {
	s := plainSpec("matern52", k, matern52)
	s.form, s.order = FormMatern, 2
	return s
}

func matern52(_ *Workspace, c curve) {
	r := c.r2
	simd.Sqrt(r, c.r2)
	simd.Exp(c.k, r, -sqrt5, c.variance)
	if c.slope != nil {
		simd.MulCubic(c.slope, r, c.k, -5.0/6, -5*sqrt5/6, 0, 0)
	}
	simd.MulCubic(c.k, r, c.k, 1, sqrt5, 5.0/3, 0)
}
