package kernels

import "github.com/krige/krige/kernels/eval"

// Linear is the kernel of planes through the origin, linear in text:
//
//	k = variance · x·x′
type Linear struct {
	Variance Param
	Inputs   Inputs
}

// String returns the text form.
func (k Linear) String() string { return format(k) }

// MarshalText returns the text form.
func (k Linear) MarshalText() ([]byte, error) { return marshal(k) }

// UnmarshalText reads the text form.
func (k *Linear) UnmarshalText(text []byte) error { return unmarshal(k, text) }

// Spec describes k to package eval.
func (k Linear) Spec() *eval.Spec {
	return &eval.Spec{
		Name: "linear", Formula: eval.NewPolynomial, Inputs: k.Inputs.Columns(),
		Args:  []eval.Arg{k.Variance.asVariance()},
		Build: func(s *eval.Spec) eval.Kernel { return Linear{varianceOf(s), inputsOf(s)} },
	}
}

// Polynomial is the kernel of polynomials, polynomial in text:
//
//	k = variance · (offset + x·x′)^degree
type Polynomial struct {
	Variance, Offset Param
	Degree           int // from 1 to 100; it is never learned
	Inputs           Inputs
}

// String returns the text form.
func (k Polynomial) String() string { return format(k) }

// MarshalText returns the text form.
func (k Polynomial) MarshalText() ([]byte, error) { return marshal(k) }

// UnmarshalText reads the text form.
func (k *Polynomial) UnmarshalText(text []byte) error { return unmarshal(k, text) }

// Spec describes k to package eval.
func (k Polynomial) Spec() *eval.Spec {
	return &eval.Spec{
		Name: "polynomial", Formula: eval.NewPolynomial, Inputs: k.Inputs.Columns(),
		Args: []eval.Arg{
			k.Variance.asVariance(),
			k.Offset.as(eval.RoleOffset, eval.KindOffset, eval.PerLeaf),
		},
		Whole: eval.Whole{Key: "degree", Value: k.Degree, Most: 100},
		Build: func(s *eval.Spec) eval.Kernel {
			return Polynomial{varianceOf(s), paramOf(s, eval.RoleOffset), s.Whole.Value, inputsOf(s)}
		},
	}
}
