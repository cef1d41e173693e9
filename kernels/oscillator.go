package kernels

import "github.com/krige/krige/kernels/eval"

// Oscillator is the kernel of a damped harmonic oscillator driven by noise, sho
// in text. It takes one input. With t = 2π|d|/period, a = t/(2 quality) and
// η = √|4 quality² − 1|,
//
//	k = variance · e⁻ᵃ · (cos ηa + sin(ηa)/η)    for quality > ½
//	k = variance · e⁻ᵗ · (1 + t)                 for quality = ½
//	k = variance · e⁻ᵃ · (cosh ηa + sinh(ηa)/η)  for quality < ½
//
// The period is that without damping. A higher quality rings for longer.
type Oscillator struct {
	Variance, Period, Quality Param
	Inputs                    Inputs
}

// String returns the text form.
func (k Oscillator) String() string { return format(k) }

// MarshalText returns the text form.
func (k Oscillator) MarshalText() ([]byte, error) { return marshal(k) }

// UnmarshalText reads the text form.
func (k *Oscillator) UnmarshalText(text []byte) error { return unmarshal(k, text) }

// Spec describes k to package eval.
func (k Oscillator) Spec() *eval.Spec {
	return &eval.Spec{
		Name: "sho", Formula: eval.NewOscillator, Form: eval.FormOscillator, Uniform: true,
		Inputs: k.Inputs.Columns(), MaxInputs: 1,
		Args: []eval.Arg{
			k.Variance.asVariance(),
			k.Period.as(eval.RolePeriod, eval.KindResonance, eval.PerLeaf),
			k.Quality.as(eval.RoleQuality, eval.KindQuality, eval.PerLeaf),
		},
		Build: func(s *eval.Spec) eval.Kernel {
			return Oscillator{varianceOf(s), paramOf(s, eval.RolePeriod), paramOf(s, eval.RoleQuality), inputsOf(s)}
		},
	}
}
