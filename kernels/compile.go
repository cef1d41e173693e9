package kernels

import (
	"cmp"
	"math"

	"github.com/krige/krige/linalg/message"
)

// Compile checks k against the given count of inputs and returns its evaluator.
// It takes [White] out, leaving the kernel 0 if there is nothing else, and
// applies the rule of [Product] to the variances. A free parameter begins at
// its start, in the middle of its range, or at 1. The leaves together may have
// up to 250,000 inputs.
func Compile(k Kernel, inputs int) (*Evaluator, error) {
	if inputs < 1 {
		return nil, message.Error("kernels: a kernel needs at least 1 input, not %v", inputs)
	}
	s := specOf(k)
	if err := check(s, inputs); err != nil {
		return nil, err
	}
	return compile(s, inputs), nil
}

// compile is Compile for a kernel that is known to be valid.
func compile(s *spec, inputs int) *Evaluator {
	e := &Evaluator{source: s, columns: make([]int, inputs), features: layout{width: inputs}}
	for i := range e.columns {
		e.columns[i] = i
	}
	if s.name == whiteName {
		e.white, s = s, s.standIn.spec()
	}
	if e.root = e.node(s); e.root.Name == sumName {
		e.terms = e.root.Children
	} else {
		e.terms = []*Node{e.root}
	}
	e.root.update()
	return e
}

// node builds the tree of s, and lists its free parameters.
func (e *Evaluator) node(s *spec) *Node {
	if s.parts != nil {
		return s.join(e, s)
	}
	n := &Node{Name: s.name, Inputs: e.columns, Degree: s.degree, Form: s.form, Order: s.order, spec: s, level: s.level}
	if s.inputs.chosen {
		n.Inputs = s.inputs.Columns()
	}
	size := len(s.user)
	for role := range RoleUser {
		size += n.valuesOf(role)
	}
	n.Params = make([]Parameter, 0, size)
	for role := range RoleUser {
		n.addParams(role, s.params[role], n.valuesOf(role))
	}
	for _, p := range s.user {
		n.addParams(RoleUser, p, 1)
	}
	for i := range n.Params {
		if p := &n.Params[i]; p.Index >= 0 {
			p.Index, n.learns = len(e.free), true
			e.free = append(e.free, p)
		}
	}
	n.formula = s.formula(n, &e.features)
	return n
}

// valuesOf returns how many parameters of a role the leaf n needs.
func (n *Node) valuesOf(role Role) int {
	switch s := n.spec; {
	case !s.takes(role):
		return 0
	case s.params[role].IsFixed():
		return s.params[role].count()
	case !s.perInput.has(role), role == RoleLength && s.isotropic:
		return 1
	default:
		return len(n.Inputs)
	}
}

// addParams fills the next count places of n.Params. A free one gets the index 0.
func (n *Node) addParams(role Role, given Param, count int) {
	for d := range count {
		n.Params = n.Params[:len(n.Params)+1]
		p := &n.Params[len(n.Params)-1]
		p.Role, p.Node, p.Inputs, p.Value = role, n, n.Inputs, 1
		p.Kind, p.HasStart, p.HasRange = cmp.Or(n.spec.kinds[role], usualKinds[role]), given.mode == started, given.mode == ranged
		if count > 1 {
			p.Inputs = n.Inputs[d : d+1 : d+1]
		}
		switch given.mode {
		case fixed:
			p.Value, p.Index = given.numbers.at(d), -1
		case started:
			p.Start = given.numbers.at(min(d, given.count()-1))
			p.Value = p.Start
		case ranged:
			p.Lo, p.Hi, _ = given.Bounds()
			p.Value = math.Sqrt(p.Lo) * math.Sqrt(p.Hi)
		}
	}
}

// join is node for a sum or product. It takes out white.
func (e *Evaluator) join(s *spec) *Node {
	n := &Node{Name: s.name, Op: s.op, spec: s, level: true}
	for _, part := range s.parts {
		if part.name == whiteName {
			e.white = part
			continue
		}
		child := e.node(part)
		n.Children, n.learns, n.level = append(n.Children, child), n.learns || child.learns, n.level && child.level
	}
	if len(n.Children) == 1 {
		return n.Children[0]
	}
	n.formula = newFold(n)
	return n
}
