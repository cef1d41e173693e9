package kernels

import (
	"github.com/krige/krige/kernels/eval"
	"github.com/krige/krige/linalg"
)

// A Kernel is a covariance function k(x, x′). Only the types of this package
// implement it. Kernels can be compared with ==, except those that hold a Go
// function: [Radial] and [Func].
type Kernel interface {
	// String returns the text form, which [Parse] reads back to the same bits.
	String() string
	// MarshalText returns the text form, or an error if Parse could not read it.
	MarshalText() ([]byte, error)
	// Spec describes the kernel to package eval. It is no stable API.
	Spec() *eval.Spec
}

// named lists the kernels that Parse knows.
func named() []Kernel {
	return []Kernel{
		SquaredExp{}, Matern12{}, Matern32{}, Matern52{}, RationalQuadratic{}, Spherical{},
		Periodic{}, Cycle{}, Oscillator{}, Linear{}, Polynomial{}, Constant{}, Category{}, Nugget{}, White{},
	}
}

// ErrInvalid matches the error of a kernel that is invalid, in itself or for the
// inputs that it is used on, and that of a text that cannot be parsed.
var ErrInvalid = eval.ErrInvalid

// Cov sets dst[i][j] = k(row i of a, row j of b). Every parameter of k must be
// given, and dst must not overlap a or b. A value that is not finite, in a, b or
// the result, is an error. Large jobs use up to GOMAXPROCS goroutines.
//
// A [Category] that chooses no inputs takes the last column. Kernels that choose
// none see every column that no Category does.
func Cov(dst linalg.Matrix, k Kernel, a, b linalg.Matrix) error { return eval.Cov(dst, k, a, b) }

// An invalid kernel stands for one that could not be made, and says why.
type invalid string

func (k invalid) String() string { return "invalid(" + string(k) + ")" }

func (k invalid) MarshalText() ([]byte, error) { return marshal(k) }

func (k invalid) Spec() *eval.Spec {
	return &eval.Spec{Fault: string(k), Build: func(*eval.Spec) eval.Kernel { return k }}
}
