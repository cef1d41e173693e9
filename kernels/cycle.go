package kernels

import "github.com/krige/krige/kernels/eval"

// Cycle is the kernel of a few harmonics of one period, cycle in text. It takes
// one input:
//
//	k = variance · Σ wⱼ cos(2π j d/period) for j = 1 … harmonics
//
// The weights are in proportion to j^−decay, and add up to 1. The decay may be any
// real number. Unlike [Periodic] it has no constant part, and fits a series in O(n).
type Cycle struct {
	Variance, Period, Decay Param
	Harmonics               int // up to 100, or 0 for 4; it is never learned
	Inputs                  Inputs
}

// String returns the text form.
func (k Cycle) String() string { return format(k) }

// MarshalText returns the text form.
func (k Cycle) MarshalText() ([]byte, error) { return marshal(k) }

// UnmarshalText reads the text form.
func (k *Cycle) UnmarshalText(text []byte) error { return unmarshal(k, text) }

// Spec describes k to package eval.
func (k Cycle) Spec() *eval.Spec {
	return &eval.Spec{
		Name: "cycle", Formula: eval.NewCycle, Form: eval.FormCycle, Uniform: true,
		Inputs: k.Inputs.Columns(), MaxInputs: 1,
		Args: []eval.Arg{
			k.Variance.asVariance(),
			k.Period.as(eval.RolePeriod, eval.KindPeriod, eval.PerLeaf),
			k.Decay.as(eval.RoleDecay, eval.KindDecay, eval.PerLeaf),
		},
		Whole: eval.Whole{Key: "harmonics", Value: k.Harmonics, Most: 100, Default: 4},
		Build: func(s *eval.Spec) eval.Kernel {
			return Cycle{varianceOf(s), paramOf(s, eval.RolePeriod), paramOf(s, eval.RoleDecay), s.Whole.Value, inputsOf(s)}
		},
	}
}
