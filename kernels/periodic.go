package kernels

import "github.com/krige/krige/kernels/eval"

// Periodic is the kernel of functions that repeat exactly, periodic in text:
//
//	k = variance · exp(−2 Σ sin²(π dᵢ/periodᵢ) / lengthᵢ²)
//
// The length has no unit; a shorter one allows more detail within a period. A
// period that is learned has a value for each input.
type Periodic struct {
	Variance, Length, Period Param
	Isotropic                bool // learn one length for all inputs
	Inputs                   Inputs
}

// String returns the text form.
func (k Periodic) String() string { return format(k) }

// MarshalText returns the text form.
func (k Periodic) MarshalText() ([]byte, error) { return marshal(k) }

// UnmarshalText reads the text form.
func (k *Periodic) UnmarshalText(text []byte) error { return unmarshal(k, text) }

// Spec describes k to package eval.
func (k Periodic) Spec() *eval.Spec {
	return &eval.Spec{
		Name: "periodic", Formula: eval.NewPeriodic, Profile: squaredExp, Uniform: true, Inputs: k.Inputs.Columns(),
		Args: []eval.Arg{
			k.Variance.asVariance(),
			k.Length.as(eval.RoleLength, eval.KindPhaseLength, eval.PerInput),
			k.Period.as(eval.RolePeriod, eval.KindPeriod, eval.PerInput),
		},
		Options: eval.Isotropic, Chosen: optionIf(k.Isotropic, eval.Isotropic),
		Build: func(s *eval.Spec) eval.Kernel {
			return Periodic{varianceOf(s), paramOf(s, eval.RoleLength), paramOf(s, eval.RolePeriod), s.Has(eval.Isotropic), inputsOf(s)}
		},
	}
}
