package eval

import "github.com/krige/krige/linalg/simd"

type constant struct{ node *Node }

// NewConstant makes the formula that is its variance everywhere.
func NewConstant(n *Node, _ *Layout) Formula { return constant{n} }

func (constant) update() {}

func (constant) tapeLen() int { return 0 }

func (f constant) forward(_ *Workspace, k, _ []float64) { simd.Fill(k, f.node.variance) }

func (f constant) backward(w *Workspace, weights, k, _ []float64) {
	w.contract(&f.node.Params[0], weights, k)
}

func (constant) slope(_ *Workspace, _, _, _ []float64) {}
