package gp

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/krige/krige/kernels"
	"github.com/krige/krige/kernels/eval"
)

// inheritedValues returns a start for a trial from the best one so far: the value
// of the same role where there is one, and otherwise NaN.
func (ch *chooser) inheritedValues(t trial) []float64 {
	known := map[string]float64{}
	for i, role := range slices.Backward(ch.roles(ch.best)) {
		whole, _, _ := strings.Cut(role, "[") // one length may become several, and several one
		known[role], known[whole] = ch.best.result.Values[i], ch.best.result.Values[i]
	}
	rescale := 1.0
	if t.table.log != ch.best.table.log {
		rescale = math.Pow(newMeanPrior(t.table).sd/newMeanPrior(ch.best.table).sd, 2)
	}
	start := make([]float64, len(t.values))
	for i, role := range ch.roles(t) {
		whole, _, _ := strings.Cut(role, "[")
		value, ok := known[role]
		if !ok {
			value, ok = known[whole]
		}
		switch {
		case !ok:
			value = math.NaN()
		case strings.HasSuffix(whole, ".variance") || whole == "noise_var":
			value *= rescale
		}
		start[i] = value
	}
	return start
}

// roles names the values of a trial by the part that they play, whatever the
// kernel that plays it: "main/0.length[2]" in place of "matern32.length[2]".
func (ch *chooser) roles(t trial) []string {
	var leaves []string // the role of each leaf, in the order of the text
	for _, term := range ch.layout.terms(t.recipe) {
		for i := range kernels.Factors(term.kernel) {
			leaves = append(leaves, term.role+"/"+strconv.Itoa(i))
		}
	}
	for i := range ch.layout.categories {
		leaves = append(leaves, "category/"+strconv.Itoa(i))
	}
	roles, leaf := t.names(), -1
	var last *eval.Node
	for _, p := range parameters(nil, t.kernel.Root()) {
		if p.Node != last {
			last, leaf = p.Node, leaf+1
		}
		if p.Index >= 0 {
			_, own, _ := strings.Cut(roles[p.Index], ".")
			roles[p.Index] = leaves[leaf] + "." + own
		}
	}
	return roles
}
