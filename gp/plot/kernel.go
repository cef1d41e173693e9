package plot

import (
	"errors"
	"fmt"
	"slices"

	"github.com/krige/krige/kernels/eval"
)

// parametersAlong returns those of the kernel under n that apply to an input,
// in the order of its text.
func parametersAlong(n *eval.Node, input int) (found []eval.Parameter) {
	for _, leaf := range n.Leaves() {
		for _, p := range leaf.Params {
			if slices.Contains(p.Inputs, input) {
				found = append(found, p)
			}
		}
	}
	return found
}

func isPeriod(p eval.Parameter) bool {
	return p.Kind == eval.KindPeriod || p.Kind == eval.KindResonance
}

// periodsAlong returns the periods with which the kernel under n repeats
// along an input, or the reason why there are none.
func periodsAlong(n *eval.Node, input int) (periods []eval.Parameter, err error) {
	reason := errors.New("folding needs a kernel with a period, such as cycle, periodic or sho, and the model has none")
	for _, p := range parametersAlong(n, input) {
		switch {
		case !isPeriod(p):
		case p.Node.Period() != nil:
			periods = append(periods, p)
		default:
			reason = fmt.Errorf("cannot fold at the period of %s: with a quality of %.3g, no more than 0.5, it does not oscillate",
				p.Node.Name, p.Node.Param(eval.KindQuality).Value)
		}
	}
	if periods == nil {
		return nil, reason
	}
	return periods, nil
}

// kmPerDegree is the length of a degree along the equator.
const kmPerDegree = 111.2

// typicalDistance returns a distance along an input that shows the character of
// the kernel under n. That is the most that a leaf needs: its period, or else
// three of its lengths. It is 0 if there is neither.
func typicalDistance(n *eval.Node, input int) (farthest float64) {
	for _, p := range parametersAlong(n, input) {
		switch {
		case isPeriod(p):
			farthest = max(farthest, p.Value)
		case p.Kind == eval.KindLength && p.Node.Sphere:
			farthest = max(farthest, min(3*p.Value/kmPerDegree, 180))
		case p.Kind == eval.KindLength:
			farthest = max(farthest, 3*p.Value)
		}
	}
	return farthest
}

// lengthsOf returns the lengths of a leaf: none, one for all its inputs, or one for each.
func lengthsOf(leaf *eval.Node) (lengths []float64) {
	for _, p := range leaf.Params {
		if p.Kind == eval.KindLength {
			lengths = append(lengths, p.Value)
		}
	}
	return lengths
}
