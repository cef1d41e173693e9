package eval

import (
	"math"
	"slices"

	"github.com/krige/krige/linalg"
)

// A Node is a sum, a product or a leaf of a compiled kernel. It is read-only.
type Node struct {
	Op       Op
	Name     string // for people to read: "sum", "product", or a leaf's such as "se"
	Children []*Node
	Inputs   []int       // the columns of x that a leaf sees
	Params   []Parameter // of a leaf: its variance, then in the order of its text
	Degree   int         // the power of x·x′ to which k grows; 0 if it does not
	Sphere   bool        // the inputs are longitude and latitude, and the length is in km

	Form      Form
	Order     int        // of FormMatern: how many derivatives its functions have
	Harmonics []Harmonic // of FormCycle
	Levels    Levels     // of FormCategory

	spec     *Spec
	formula  Formula
	lacks    uint64  // a bit for each Kind that a complete leaf has no parameter of
	learns   bool    // some parameter in or under the node is free
	uniform  bool    // k(x, x) is the same at every x
	variance float64 // of a leaf, and of any uniform node its k(x, x)
}

// An Op says what a node does with its children.
type Op uint8

// The operations.
const (
	OpLeaf Op = iota
	OpSum
	OpProduct
)

// Leaves returns the leaves in or under n, in the order of the kernel's text.
func (n *Node) Leaves() []*Node { return n.appendLeaves(nil) }

func (n *Node) appendLeaves(leaves []*Node) []*Node {
	if n.Op == OpLeaf {
		return append(leaves, n)
	}
	for _, child := range n.Children {
		leaves = child.appendLeaves(leaves)
	}
	return leaves
}

// Measure returns the rows of x in the coordinates where the leaf n measures its
// lengths, if those are not its inputs. On the sphere they are three, in km.
func (n *Node) Measure(x linalg.Matrix) (places linalg.Matrix, ok bool) {
	if !n.Sphere {
		return linalg.Matrix{}, false
	}
	places = linalg.NewMatrix(x.Rows, 3)
	for i := range x.Rows {
		onSphere(places.Row(i), x.Row(i)[n.Inputs[0]], x.Row(i)[n.Inputs[1]])
	}
	return places, true
}

// Size returns a typical k(x, x) of the leaf n at a variance of 1, given the
// extent of its inputs. An offset that is learned counts at its usual start.
func (n *Node) Size(in Extent) float64 {
	if n.Levels != nil {
		var mean float64
		for a := range n.Levels.Count() {
			mean += n.Levels.Cov(a, a) / float64(n.Levels.Count())
		}
		return representable(mean)
	}
	base := in.Square
	if offset := n.Param(KindOffset); offset != nil && offset.Index < 0 {
		base += offset.Value
	} else if offset != nil {
		base += offset.Scale(in).Usual
	}
	return representable(math.Pow(base, float64(n.Degree)))
}

// Param returns the first parameter of a kind in the leaf n, or nil.
func (n *Node) Param(kind Kind) *Parameter {
	if n.lacks&(1<<kind) != 0 {
		return nil // a leaf may have a great many, and be asked once for each
	}
	for i := range n.Params {
		if n.Params[i].Kind == kind {
			return &n.Params[i]
		}
	}
	return nil
}

// Period returns the first period in or under n that shows at the current
// values, or nil. An oscillator of quality ½ or less does not oscillate.
func (n *Node) Period() *Parameter {
	for _, leaf := range n.Leaves() {
		if p := leaf.Param(KindPeriod); p != nil {
			return p
		}
		if p := leaf.Param(KindResonance); p != nil && leaf.Param(KindQuality).Value > 0.5 {
			return p
		}
	}
	return nil
}

// byRole returns the leaf's parameters of one role.
func (n *Node) byRole(role Role) []Parameter {
	start := 0
	for start < len(n.Params) && n.Params[start].Role != role {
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

// update works out all that follows from the values of the parameters.
func (n *Node) update() {
	if n.Op == OpLeaf {
		n.variance = n.Params[0].Value
	}
	for i, child := range n.Children {
		child.update()
		switch {
		case i == 0:
			n.variance = child.variance
		case n.Op == OpSum:
			n.variance += child.variance
		default:
			n.variance *= child.variance
		}
	}
	n.formula.update()
}

// fixed describes n with every parameter given at its current value.
func (n *Node) fixed() *Spec {
	s := *n.spec
	s.Parts, s.Args = nil, slices.Clone(s.Args)
	for _, child := range n.Children {
		s.Parts = append(s.Parts, child.fixed())
	}
	s.Chosen &^= Isotropic | Rotated // which only say what to learn
	s.Whole.Value = s.Whole.get()
	rest := n.Params
	for i := range s.Args {
		arg := &s.Args[i]
		if arg.Per == PerLevels {
			arg.Given = Given{Fixed, NewList(n.formula.(*category).list(arg.Role)...)}
		} else if count := n.valuesOf(arg); count > 0 {
			arg.Given, rest = Given{Fixed, NewList(appendValues(nil, rest[:count])...)}, rest[count:]
		}
	}
	return &s
}

func appendValues(dst []float64, params []Parameter) []float64 {
	for i := range params {
		dst = append(dst, params[i].Value)
	}
	return dst
}
