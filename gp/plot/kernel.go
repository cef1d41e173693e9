package plot

import (
	"slices"

	"github.com/krige/krige/kernels/eval"
)

// period returns the first period in the kernel under n, or 0 if it has none.
func period(n *eval.Node) float64 {
	if p := n.Period(); p != nil {
		return p.Value
	}
	return 0
}

// kmPerDegree is the length of a degree along the equator.
const kmPerDegree = 111.2

// reach returns a distance along an input that shows the character of the
// kernel under n: a period, or three lengths. It is 0 if there is neither.
func reach(n *eval.Node, input int) float64 {
	farthest := 0.0
	for _, p := range n.Params {
		switch {
		case !slices.Contains(p.Inputs, input):
		case p.Kind == eval.KindPeriod, p.Kind == eval.KindResonance:
			return p.Value
		case p.Kind == eval.KindLength && n.Sphere:
			farthest = min(3*p.Value/kmPerDegree, 180)
		case p.Kind == eval.KindLength:
			farthest = max(farthest, 3*p.Value)
		}
	}
	for _, child := range n.Children {
		farthest = max(farthest, reach(child, input))
	}
	return farthest
}
