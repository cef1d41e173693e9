package eval

import (
	"math"
	"slices"
)

// Compile checks k against the columns of x and returns its evaluator, or a
// *[KernelError]. It leaves out the noise, a kernels.White among kernels.Terms(k).
// A free parameter begins at its start, in the middle of its range, or
// at a plain value such as 1. The leaves together may have up to 250,000 inputs.
func Compile(k Kernel, columns []Column) (*Evaluator, error) {
	if len(columns) == 0 {
		return nil, invalid("a kernel needs at least 1 input, not 0")
	}
	c := &checker{columns: slices.Clone(columns), numbers: columnsOf(Number, columns)}
	if len(c.numbers) < len(columns) {
		c.categories = columnsOf(Category, columns)
	}
	s := specOf(k)
	if err := c.check(s); err != nil {
		return nil, err
	}
	return compile(s, c), nil
}

// compile is Compile for a kernel that has passed the checker.
func compile(s *Spec, checked *checker) *Evaluator {
	e := &Evaluator{source: s, checked: checked, features: Layout{columns: checked.columns, width: len(checked.columns)}}
	if s.Alone != nil {
		s = s.Alone.Spec()
	}
	if e.root = e.node(s); e.root.Op == OpSum {
		e.terms = e.root.Children
	} else {
		e.terms = []*Node{e.root}
	}
	e.root.update()
	return e
}

// node builds the tree of s, and lists its free parameters.
func (e *Evaluator) node(s *Spec) *Node {
	if s.Op != OpLeaf {
		return e.combination(s)
	}
	n := &Node{
		Name: s.Name, Inputs: e.checked.inputsOf(s), Sphere: s.Has(Sphere), Form: s.Form, Order: s.Order,
		spec: s, uniform: s.Uniform,
	}
	size := 0
	for i := range s.Args {
		size += n.valuesOf(&s.Args[i])
	}
	n.Params = make([]Parameter, 0, size)
	users := 0
	for i := range s.Args {
		arg := &s.Args[i]
		count := n.valuesOf(arg)
		for d := range count {
			switch p := n.addParam(arg, d); {
			case arg.Role == RoleUser:
				users++
				p.subscript[0] = users
			case count > 1 && s.hasAngle(): // each length spans both inputs
				p.subscript[0] = d + 1
			case count > 1:
				p.Inputs, p.subscript[0] = n.Inputs[d:d+1:d+1], n.Inputs[d]+1
			}
		}
	}
	n.formula = s.Formula(n, &e.features)
	n.lacks = math.MaxUint64
	for i := range n.Params {
		n.lacks &^= 1 << n.Params[i].Kind
		if p := &n.Params[i]; p.Index >= 0 {
			p.Index, n.learns = len(e.free), true
			e.free = append(e.free, p)
		}
	}
	return n
}

// valuesOf returns how many parameters the leaf n needs for an argument.
func (n *Node) valuesOf(arg *Arg) int {
	switch s := n.spec; {
	case arg.Per == PerLevels: // the formula adds these
		return 0
	case arg.Given.Mode == Fixed:
		return arg.Given.count()
	case arg.Role == RoleAngle && !s.hasAngle():
		return 0
	case arg.Per == PerLeaf, arg.Role == RoleLength && s.Has(Isotropic|Sphere):
		return 1
	default:
		return len(n.Inputs)
	}
}

// addParam appends the parameter for number d of an argument. If it is free, its
// index is 0 until the node is complete.
func (n *Node) addParam(arg *Arg, d int) *Parameter {
	n.Params = append(n.Params, Parameter{Role: arg.Role, Kind: arg.Kind, Domain: arg.Kind.domain(), Node: n, Inputs: n.Inputs})
	p := &n.Params[len(n.Params)-1]
	switch given := arg.Given; given.Mode {
	case LeftOut:
		if p.Value = 1; p.Domain != Positive {
			p.Value = p.Scale(Extent{}).Usual
		}
	case Fixed:
		p.Value, p.Index = given.List.At(d), -1
	case Started:
		p.Start, p.HasStart = given.List.At(min(d, given.count()-1)), true
		p.Value = p.Start
	case Ranged:
		p.Lo, p.Hi, p.HasRange = given.List.At(0), given.List.At(1), true
		if p.Value = p.Lo/2 + p.Hi/2; p.Domain == Positive {
			p.Value = math.Sqrt(p.Lo) * math.Sqrt(p.Hi)
		}
	}
	return p
}

// combination is node for a sum or product. It leaves out the noise.
func (e *Evaluator) combination(s *Spec) *Node {
	n := &Node{Name: s.Name, Op: s.Op, spec: s, uniform: true}
	for _, part := range s.Parts {
		if part.Alone == nil {
			child := e.node(part)
			n.Children = append(n.Children, child)
			n.learns, n.uniform = n.learns || child.learns, n.uniform && child.uniform
		}
	}
	if len(n.Children) == 1 {
		return n.Children[0]
	}
	n.formula = newCombination(n)
	return n
}
