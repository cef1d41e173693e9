package kernels

import "github.com/krige/krige/kernels/eval"

const funcName = "func"

// Func is any kernel of your own, evaluated a pair at a time:
//
//	k = variance · Cov(x, x′, params)
//
// It prints as func, but cannot be parsed or saved. For a function of distance
// alone, [Radial] is faster.
//
// Its functions get the chosen inputs of two points and the current values of
// Params. They must not change or keep those, and are called concurrently.
// Derivatives by x are taken by differences.
type Func struct {
	// Cov must be symmetric and positive semidefinite.
	Cov func(a, b, params []float64) float64
	// Gradient sets grad[i] = ∂Cov/∂params[i]. If it is nil, differences serve,
	// at two more calls of Cov for each parameter that is learned.
	Gradient func(grad, a, b, params []float64)

	Variance Param
	Params   []Param // each one positive number; a Start or Range helps learning
	Inputs   Inputs
}

// String returns the text form, which leaves out the Go code.
func (k Func) String() string { return format(k) }

// MarshalText returns an error, since Go code has no text form.
func (k Func) MarshalText() ([]byte, error) { return marshal(k) }

// Spec describes k to package eval.
func (k Func) Spec() *eval.Spec {
	s := &eval.Spec{
		Name: funcName, HasFunc: true, Inputs: k.Inputs.Columns(), Args: []eval.Arg{k.Variance.asVariance()},
		Formula: func(n *eval.Node, features *eval.Layout) eval.Formula {
			return eval.NewPairwise(n, features, k.Cov, k.Gradient)
		},
		Build: func(s *eval.Spec) eval.Kernel {
			var params []Param
			for _, arg := range s.Args[1:] {
				params = append(params, Param{arg.Given})
			}
			return Func{k.Cov, k.Gradient, varianceOf(s), params, inputsOf(s)}
		},
	}
	for _, p := range k.Params {
		s.Args = append(s.Args, p.as(eval.RoleUser, eval.KindUser, eval.PerLeaf))
	}
	if k.Cov == nil {
		s.Fault = "a Func needs a Cov"
	}
	return s
}
