package kernels

import "github.com/krige/krige/linalg/simd"

// SquaredExp is the squared exponential kernel, se in text:
//
//	k = variance · exp(−r²/2)
//
// Its functions are smooth to every order.
type SquaredExp struct {
	Variance, Length Param
	Isotropic        bool // learn one length for all inputs
	Inputs           Inputs
}

// String returns the text form.
func (k SquaredExp) String() string { return format(k) }

func (k SquaredExp) spec() *spec { return plainSpec("se", k, squaredExp) }

func squaredExp(_ *Workspace, c curve) {
	simd.Exp(c.k, c.r2, -0.5, c.variance)
	if c.slope != nil {
		affine(c.slope, c.k, -0.5, 0)
	}
}
