package main

import (
	"strings"

	"github.com/krige/krige/gp"
	"github.com/krige/krige/kernels/eval"
)

// addChoice says what form was chosen, and gives the flags that ask for it.
func (s *summary) addChoice() error {
	form := s.model.Form()
	k, err := s.model.compile(form.Kernel)
	if err != nil {
		return err
	}
	// The text of a chosen kernel has no quote of its own, since it names no column.
	flags := "--kernel '" + form.Kernel.String() + "'"
	if form.Mean != gp.Constant {
		flags += " --mean " + form.Mean.String()
	}
	if form.Transform == gp.Log {
		flags += " --transform log"
	}
	if form.VaryingNoise {
		flags += " --noise-var varying"
	}
	s.addf("Chosen", "%s", s.describeForm(form, k))
	// A line that is to be copied must not be wrapped.
	s.addLine("", flags)
	return nil
}

// addAlternatives lists the likeliest of the other forms and periods.
func (s *summary) addAlternatives() error {
	const most = 5
	heading, alternatives := "Also possible", s.model.Alternatives()
	for _, a := range alternatives[:min(len(alternatives), most)] {
		k, err := s.model.compile(a.Kernel)
		if err != nil {
			return err
		}
		text := s.describeForm(a.Form, k)
		if period := k.Root().Period(); period != nil {
			text += ", period " + rounded(period.Value, periodDigits)
		}
		s.addf(heading, "%s%%: %s", rounded(100*a.Weight, 2), text)
		heading = ""
	}
	if rest := len(alternatives) - most; rest > 0 {
		s.addf("", "and %d more; see --json", rest)
	}
	return nil
}

// describeForm puts a form, whose kernel is k, into words.
func (s *summary) describeForm(form gp.Form, k *eval.Evaluator) string {
	text := outline(k.Root())
	if form.Transform == gp.Log {
		text += " of ln " + shortName(s.model.y)
	}
	if form.Mean == gp.Linear {
		text += ", with a linear mean"
	}
	if form.VaryingNoise {
		text += ", with noise that varies"
	}
	return text
}

// outline returns an expression without its values.
func outline(n *eval.Node) string {
	parts := make([]string, len(n.Children))
	for i, child := range n.Children {
		if parts[i] = outline(child); child.Op == eval.OpSum {
			parts[i] = "(" + parts[i] + ")"
		}
	}
	switch length := n.Param(eval.KindLength); {
	case n.Op == eval.OpSum:
		return strings.Join(parts, " + ")
	case n.Op == eval.OpProduct:
		return strings.Join(parts, " * ")
	case n.Sphere:
		return n.Name + "(sphere)"
	case n.Param(eval.KindAngle) != nil:
		return n.Name + "(rotated)"
	case length != nil && len(length.Inputs) > 1:
		return n.Name + "(isotropic)"
	}
	return n.Name
}
