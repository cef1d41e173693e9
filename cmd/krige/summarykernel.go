package main

import (
	"fmt"
	"math"
	"strings"

	"github.com/krige/krige/kernels/eval"
)

func (s *summary) addKernel() error {
	e, err := s.model.compile(s.model.Kernel())
	if err != nil {
		return err
	}
	s.addf("Kernel", "%s", outline(e.Root()))
	s.addValues(e.Root(), nil)
	return nil
}

// addValues lists the values in and under n, whose parent is nil at the root.
func (s *summary) addValues(n, parent *eval.Node) {
	for _, child := range n.Children {
		s.addValues(child, n)
	}
	heading := ""
	if parent != nil {
		heading = "  " + n.Name
	}
	isFactor := parent != nil && parent.Op == eval.OpProduct
	for _, p := range n.Params {
		if isFactor && p.Kind == eval.KindVariance && p.Value == 1 && len(n.Params) > 1 {
			continue // the factor only shapes the product
		}
		s.addf(heading, "%-8v  %s", p.Role, s.describe(n, p))
		heading = ""
	}
}

// describe gives a value with the column whose units it has.
func (s *summary) describe(leaf *eval.Node, p eval.Parameter) string {
	value := rounded(p.Value, 4)
	names := make([]string, len(p.Inputs))
	days := " days"
	for i, input := range p.Inputs {
		if names[i] = shortName(s.model.x[input]); !s.model.x[input].Date {
			days = ""
		}
	}
	inputs := strings.Join(names, ", ")
	switch {
	case p.Kind == eval.KindVariance && leaf.Degree == 0:
		return fmt.Sprintf("%s (sd %s)", value, s.inTarget(math.Sqrt(p.Value)))
	case p.Kind == eval.KindPhaseLength:
		return value + " for " + inputs + " (no unit)"
	case p.Kind == eval.KindLength && leaf.Sphere:
		return value + " km"
	case p.Kind == eval.KindAngle:
		return value + " degrees anticlockwise from " + names[0]
	case p.Kind == eval.KindLength && leaf.Param(eval.KindAngle) != nil:
		if p.Name() == leaf.Param(eval.KindLength).Name() {
			return value + days + " along the angle"
		}
		return value + days + " across it"
	case p.Kind == eval.KindLength:
		return value + days + " in " + inputs
	case p.Kind == eval.KindPeriod, p.Kind == eval.KindResonance: // an error adds up over many cycles
		return rounded(p.Value, 8) + days + " in " + inputs
	}
	return value
}

// outline returns an expression without its values.
func outline(n *eval.Node) string {
	parts := make([]string, len(n.Children))
	for i, child := range n.Children {
		if parts[i] = outline(child); child.Op == eval.OpSum {
			parts[i] = "(" + parts[i] + ")"
		}
	}
	switch n.Op {
	case eval.OpSum:
		return strings.Join(parts, " + ")
	case eval.OpProduct:
		return strings.Join(parts, " * ")
	}
	return n.Name
}
