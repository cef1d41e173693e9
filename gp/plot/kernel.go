package plot

import (
	"slices"

	"github.com/krige/krige/kernels/eval"
)

// period returns the first period in the kernel under n, or 0 if it has none.
func period(n *eval.Node) float64 {
	for _, p := range n.Params {
		if p.Role == eval.RolePeriod {
			return p.Value
		}
	}
	for _, child := range n.Children {
		if p := period(child); p != 0 {
			return p
		}
	}
	return 0
}

// reach returns a distance along an input that shows the character of the
// kernel under n: a period, or three lengths. It is 0 if there is neither.
func reach(n *eval.Node, input int) float64 {
	farthest := 0.0
	for _, p := range n.Params {
		switch {
		case !slices.Contains(p.Inputs, input):
		case p.Role == eval.RolePeriod:
			return p.Value // the length beside a period has no unit
		case p.Role == eval.RoleLength:
			farthest = 3 * p.Value
		}
	}
	for _, child := range n.Children {
		farthest = max(farthest, reach(child, input))
	}
	return farthest
}
