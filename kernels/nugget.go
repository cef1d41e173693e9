package kernels

import "github.com/krige/krige/kernels/eval"

// Nugget is the kernel of variation too fine to reach from one place to the next,
// nugget in text:
//
//	k = variance where all its inputs are equal, and 0 elsewhere
//
// Unlike noise it belongs to the place: readings at one x share it, and it counts
// in the variance of the function and in draws.
type Nugget struct {
	Variance Param
	Inputs   Inputs
}

// String returns the text form.
func (k Nugget) String() string { return format(k) }

// MarshalText returns the text form.
func (k Nugget) MarshalText() ([]byte, error) { return marshal(k) }

// UnmarshalText reads the text form.
func (k *Nugget) UnmarshalText(text []byte) error { return unmarshal(k, text) }

// Spec describes k to package eval.
func (k Nugget) Spec() *eval.Spec {
	return &eval.Spec{
		Name: "nugget", Formula: eval.NewNugget, Form: eval.FormNugget, Uniform: true, Inputs: k.Inputs.Columns(),
		Args:  []eval.Arg{k.Variance.asVariance()},
		Build: func(s *eval.Spec) eval.Kernel { return Nugget{varianceOf(s), inputsOf(s)} },
	}
}
