package kernels

import "github.com/krige/krige/kernels/eval"

// Constant is the kernel of an unknown level, constant in text:
//
//	k = variance
type Constant struct {
	Variance Param
}

// String returns the text form.
func (k Constant) String() string { return format(k) }

// MarshalText returns the text form.
func (k Constant) MarshalText() ([]byte, error) { return marshal(k) }

// UnmarshalText reads the text form.
func (k *Constant) UnmarshalText(text []byte) error { return unmarshal(k, text) }

// Spec describes k to package eval.
func (k Constant) Spec() *eval.Spec {
	return &eval.Spec{
		Name: "constant", Formula: eval.NewConstant, Form: eval.FormConstant, Uniform: true, NoInputs: true,
		Args:  []eval.Arg{k.Variance.asVariance()},
		Build: func(s *eval.Spec) eval.Kernel { return Constant{varianceOf(s)} },
	}
}

// White is another way to state the noise of a model, white in text. It may
// stand once, in the outermost sum.
//
// Noise belongs to an observation and not to a place: two readings at one x have
// independent noise. So White adds nothing to [Cov].
type White struct {
	Variance Param
}

// String returns the text form.
func (k White) String() string { return format(k) }

// MarshalText returns the text form.
func (k White) MarshalText() ([]byte, error) { return marshal(k) }

// UnmarshalText reads the text form.
func (k *White) UnmarshalText(text []byte) error { return unmarshal(k, text) }

// Spec describes k to package eval.
func (k White) Spec() *eval.Spec {
	return &eval.Spec{
		Name: "white", Alone: Constant{Fixed(0)}, NoInputs: true,
		Args:  []eval.Arg{k.Variance.asVariance()},
		Build: func(s *eval.Spec) eval.Kernel { return White{varianceOf(s)} },
	}
}
