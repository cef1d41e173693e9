package main

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/krige/krige/cmd/krige/internal/table"
	"github.com/krige/krige/gp"
	"github.com/krige/krige/kernels/eval"
)

// A period is given to more digits than other values, since its error adds up over many cycles.
const periodDigits = 8

// A kernelSummary lists the values of the most probable form's kernel.
type kernelSummary struct {
	*summary
	learned []gp.Value // in the order of Parameter.Index

	periods, falsePeriods int // how many were learned, and how many of those stand for no cycle
}

func (s *summary) addKernel() error {
	e, err := s.model.compile(s.model.Form().Kernel)
	if err != nil {
		return err
	}
	k := kernelSummary{summary: s, learned: s.model.Values()}
	values := make([]float64, len(e.Free()))
	for i, p := range e.Free() {
		if values[i] = k.learned[i].Value; p.Role == eval.RolePeriod {
			k.periods++
		}
	}
	e.Set(values)
	for _, w := range s.model.Diagnostics() {
		if w.Kind == gp.NoPeriod {
			k.falsePeriods++
		}
	}
	s.addf("Kernel", "%s", outline(e.Root()))
	k.addValues(e.Root(), nil)
	hasLevels := slices.ContainsFunc(s.model.x, func(c table.Column) bool { return len(c.Levels) > 1 })
	if hasLevels && !slices.ContainsFunc(e.Root().Leaves(), func(n *eval.Node) bool { return n.Form == eval.FormCategory }) {
		s.addf("", "all levels share one function; a factor '* category' lets them differ")
	}
	return nil
}

// addValues lists the values in and under n, whose parent is nil at the root.
func (k *kernelSummary) addValues(n, parent *eval.Node) {
	for _, child := range n.Children {
		k.addValues(child, n)
	}
	heading := ""
	if parent != nil {
		heading = "  " + n.Name
	}
	isFactor := parent != nil && parent.Op == eval.OpProduct
	for _, p := range n.Params {
		isUnit := p.Index < 0 && p.Value == 1
		if isUnit && (p.Kind == eval.KindLevelScale || isFactor && p.Kind == eval.KindVariance && len(n.Params) > 1) {
			continue // it multiplies by 1
		}
		if p.Kind == eval.KindDecay && len(n.Harmonics) == 1 {
			continue // it weighs harmonics against each other
		}
		var in *gp.Interval
		if p.Index >= 0 {
			in = k.learned[p.Index].Interval
		}
		text := k.describe(n, p) + interval(in)
		switch {
		case p.Role != eval.RolePeriod:
		case n.Period() == nil:
			text = "none, since the term does not oscillate; its timescale is " + text
		case p.Index >= 0 && k.falsePeriods == k.periods:
			text = "none found; see the warning"
		case p.Index >= 0 && k.falsePeriods > 0:
			text += ", unless the warning is about it"
		}
		k.addValue(heading, p.Role.String(), text)
		heading = ""
	}
}

// describe gives a value with the column whose units it has.
func (k *kernelSummary) describe(leaf *eval.Node, p eval.Parameter) string {
	value := rounded(p.Value, 4)
	names := make([]string, len(p.Inputs))
	days := " days"
	for i, input := range p.Inputs {
		if names[i] = shortName(k.model.x[input]); !k.model.x[input].Date {
			days = ""
		}
	}
	inputs := strings.Join(names, ", ")
	switch {
	case p.Kind == eval.KindVariance && leaf.Degree == 0:
		return fmt.Sprintf("%s (sd %s)", value, k.inUnits(math.Sqrt(p.Value)))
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
	case p.Kind == eval.KindPeriod, p.Kind == eval.KindResonance:
		return rounded(p.Value, periodDigits) + days + " in " + inputs
	case p.Kind == eval.KindLevelScale, p.Kind == eval.KindCorrelation:
		return value + " for " + k.describeLevels(leaf, p) + " of " + inputs
	}
	return value
}

// describeLevels gives the labels of the levels that the name of p counts, as in scale[2].
func (k *kernelSummary) describeLevels(leaf *eval.Node, p eval.Parameter) string {
	_, indexes, found := strings.Cut(strings.TrimSuffix(p.Name(), "]"), "[")
	if !found {
		return "the levels"
	}
	var levels []string
	for index := range strings.SplitSeq(indexes, ",") {
		level, _ := strconv.Atoi(index)
		// A level of several inputs is a combination, in which the last counts fastest.
		labels := make([]string, len(leaf.Inputs))
		level--
		for i, input := range slices.Backward(leaf.Inputs) {
			known := k.model.x[input].Levels
			labels[i], level = shortLabel(known[level%len(known)]), level/len(known)
		}
		levels = append(levels, strings.Join(labels, "/"))
	}
	// Without the noun, a label that is a number would read as a count.
	if len(levels) == 1 {
		return "level " + levels[0]
	}
	return "levels " + strings.Join(levels, " and ")
}
