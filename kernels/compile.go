package kernels

import (
	"errors"
	"math"
	"slices"
	"strconv"
)

// Compile checks k against the given count of inputs and returns its evaluator.
// It takes [White] out, leaving the kernel 0 if there is nothing else, and
// applies the rule of [Product] to the variances. A free parameter begins at
// its start, in the middle of its range, or at 1. The leaves together may have
// up to 250,000 inputs.
func Compile(k Kernel, inputs int) (*Evaluator, error) {
	if inputs < 1 {
		return nil, errors.New("kernels: a kernel needs at least 1 input, not " + strconv.Itoa(inputs))
	}
	if err := check(k, inputs); err != nil {
		return nil, err
	}
	return compile(k, inputs), nil
}

// compile is Compile for a kernel that is known to be valid.
func compile(k Kernel, inputs int) *Evaluator {
	e := &Evaluator{source: k, columns: make([]int, inputs), features: layout{width: inputs}}
	for i := range e.columns {
		e.columns[i] = i
	}
	for _, term := range Terms(k) {
		if s := term.spec(); s.name == whiteName {
			e.noise, e.hasNoise = s.params[RoleVariance], true
		} else {
			e.terms = append(e.terms, e.node(&s))
		}
	}
	if e.terms == nil {
		zero := Constant{Variance: Fixed(0)}.spec()
		e.terms = []*Node{e.node(&zero)}
	}
	e.root = e.terms[0]
	if len(e.terms) > 1 {
		e.root = &Node{Name: sumName, Children: e.terms, spec: k.spec()}
	}
	e.finish(e.root)
	e.root.update()
	return e
}

// node builds the tree of s. Until finish numbers them, free parameters have
// the index 0.
func (e *Evaluator) node(s *spec) *Node {
	if s.parts == nil {
		return e.leaf(s)
	}
	n := &Node{Name: s.name, Children: make([]*Node, len(s.parts)), spec: *s}
	for i, part := range s.parts {
		child := part.spec()
		n.Children[i] = e.node(&child)
	}
	if n.Name == productName {
		keepOneVariance(n.Children)
	}
	return n
}

// keepOneVariance fixes at 1 the variances that a product does not need.
func keepOneVariance(factors []*Node) {
	isLeftOut := func(f *Node) bool { return f.Children == nil && f.spec.params[RoleVariance].mode == leftOut }
	scaled := slices.ContainsFunc(factors, func(f *Node) bool {
		return !isLeftOut(f) && (f.Children == nil || f.learnsVariance())
	})
	for _, f := range factors {
		if isLeftOut(f) {
			if scaled {
				f.Params[0].Index = -1
			}
			scaled = true
		}
	}
}

func (e *Evaluator) leaf(s *spec) *Node {
	n := &Node{Name: s.name, Inputs: e.columns, Degree: s.degree, spec: *s}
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
	return n
}

// valuesOf returns how many parameters of a role the leaf n needs.
func (n *Node) valuesOf(role Role) int {
	switch s := &n.spec; {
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

func (n *Node) addParams(role Role, given Param, count int) {
	for d := range count {
		p := Parameter{Role: role, Node: n, Inputs: n.Inputs, Value: 1}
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
		n.Params = append(n.Params, p)
	}
}

// finish numbers the free parameters under n and makes the formulas.
func (e *Evaluator) finish(n *Node) {
	n.level = n.spec.level
	for _, child := range n.Children {
		e.finish(child)
		n.learns, n.level = n.learns || child.learns, n.level && child.level
	}
	for i := range n.Params {
		if p := &n.Params[i]; p.Index >= 0 {
			p.Index, n.learns = len(e.free), true
			e.free, e.homes = append(e.free, *p), append(e.homes, p)
		}
	}
	n.formula = n.spec.formula(n, &e.features)
}
