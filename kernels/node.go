package kernels

import "slices"

// A Node is a sum, a product or a leaf of a compiled kernel. It is read-only.
type Node struct {
	Name     string // "sum", "product", a name such as "se", "radial" or "func"
	Children []*Node
	Inputs   []int       // the columns of x that a leaf sees
	Params   []Parameter // of a leaf, in the order of their roles
	Op       Op
	Degree   int  // the power of x·x′ to which k grows; 0 if it does not
	Sphere   bool // the inputs are longitude and latitude, and the length is in km

	Form      Form
	Order     int        // of FormMatern: how many derivatives its functions have
	Harmonics []Harmonic // of FormCycle
	Levels    Levels     // of FormCategory

	spec     *spec
	formula  formula
	learns   bool    // some parameter in or under the node is free
	level    bool    // k(x, x) is the same at every x
	variance float64 // which is then that value
}

// A Parameter is one number of a compiled kernel.
type Parameter struct {
	Role   Role
	Kind   Kind
	Domain Domain
	Node   *Node   // its leaf
	Inputs []int   // the columns of x that it applies to: one, or all of the leaf's
	Value  float64 // the current value
	Index  int     // its place in [Evaluator.Free], or -1 if it is given

	Start, Lo, Hi      float64 // of [Start] and [Range]; 0 where the user gave none
	HasStart, HasRange bool    // which tell an angle or correlation of 0 from none

	mostNegative float64 // the size of the lowest correlation that is valid
}

// A Visitor has a method for each kind of node that has code of its own in gp.
// Only that kind's code calls the method, so the linker leaves it out of a
// program without the kind, which it could not do for a case of a switch. Matérn
// 5/2 needs none: as the default, it is in every program.
type Visitor interface {
	Constant(leaf *Node) error
	Matern12(leaf *Node) error
	Matern32(leaf *Node) error
	Periodic(leaf *Node) error
	Oscillator(leaf *Node) error
	Combination(sumOrProduct *Node) error
}

// Accept calls the method of v for the kind of n, if there is one.
func (n *Node) Accept(v Visitor) error {
	if n.spec.visit == nil {
		return nil
	}
	return n.spec.visit(v, n)
}

// byRole returns the leaf's parameters of one role.
func (n *Node) byRole(role Role) []Parameter {
	start := 0
	for start < len(n.Params) && n.Params[start].Role < role {
		start++
	}
	end := start
	for end < len(n.Params) && n.Params[end].Role == role {
		end++
	}
	return n.Params[start:end]
}

// forInput returns, of a leaf's parameters of one role, the one for its input d.
func forInput(params []Parameter, d int) *Parameter { return &params[min(d, len(params)-1)] }

func anyFree(params []Parameter) bool {
	return slices.ContainsFunc(params, func(p Parameter) bool { return p.Index >= 0 })
}

func (n *Node) hasFunc() bool {
	return n.Name == radialName || n.Name == funcName || slices.ContainsFunc(n.Children, (*Node).hasFunc)
}

// update works out all that follows from the values of the parameters.
func (n *Node) update() {
	if n.Children == nil {
		n.variance = n.Params[0].Value
	}
	for i, child := range n.Children {
		child.update()
		switch {
		case i == 0:
			n.variance = child.variance
		case n.Name == sumName:
			n.variance += child.variance
		default:
			n.variance *= child.variance
		}
	}
	n.formula.update()
}

// kernel returns n with every parameter fixed at its current value.
func (n *Node) kernel() Kernel {
	if n.Children != nil {
		parts := make([]Kernel, len(n.Children))
		for i, child := range n.Children {
			parts[i] = child.kernel()
		}
		return combine(n.Name, parts)
	}
	s := *n.spec
	s.isotropic, s.user = false, nil
	for role := range RoleUser {
		if s.takes(role) {
			s.params[role] = Fixed(appendValues(nil, n.byRole(role))...)
		}
	}
	for _, p := range n.byRole(RoleUser) {
		s.user = append(s.user, Fixed(p.Value))
	}
	return s.kernel(&s)
}

func appendValues(dst []float64, params []Parameter) []float64 {
	for i := range params {
		dst = append(dst, params[i].Value)
	}
	return dst
}
