package kernels

// Constant is the kernel of an unknown level, constant in text:
//
//	k = variance
type Constant struct {
	Variance Param
}

// String returns the text form.
func (k Constant) String() string { return format(k) }

func (k Constant) spec() *spec {
	return &spec{
		name: "constant", level: true, form: FormConstant, visit: Visitor.Constant, params: params{RoleVariance: k.Variance},
		formula: func(n *Node, _ *layout) formula { return constant{n} },
		kernel:  func(s *spec) Kernel { return Constant{s.params[RoleVariance]} },
	}
}

type constant struct{ node *Node }

func (constant) update() {}

func (constant) tapeLen() int { return 0 }

func (f constant) forward(_ *Workspace, k, _ []float64) { fill(k, f.node.variance) }

func (f constant) backward(w *Workspace, weights, k, _ []float64) {
	w.contract(&f.node.Params[0], weights, k)
}

func (constant) slope(_ *Workspace, _, _, _ []float64) {}

const whiteName = "white"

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

func (k White) spec() *spec {
	return &spec{
		name: whiteName, params: params{RoleVariance: k.Variance}, standIn: Constant{Fixed(0)},
		kernel: func(s *spec) Kernel { return White{s.params[RoleVariance]} },
	}
}
