package eval

import "github.com/krige/krige/linalg/simd"

// polynomial is variance·(offset + x·x′)^degree. Its tape holds
// variance·(offset + x·x′)^(degree−1).
type polynomial struct {
	node   *Node
	offset *Parameter
	degree int
	first  int // feature
}

// NewPolynomial makes the formula of a power of x·x′. A leaf that takes no degree
// has a degree of 1 and no offset.
func NewPolynomial(n *Node, features *Layout) Formula {
	f := &polynomial{node: n, offset: &Parameter{Index: -1}, degree: 1, first: features.adjacent(n.Inputs)}
	if degree := n.spec.Whole.get(); degree > 0 {
		f.offset, f.degree = n.Param(KindOffset), degree
	}
	n.Degree = f.degree
	return f
}

func (f *polynomial) update() {}

func (f *polynomial) tapeLen() int { return 1 }

func (f *polynomial) forward(w *Workspace, k, tape []float64) {
	defer w.release(w.mark())
	pairs, inputs := w.pairs(f.first), len(f.node.Inputs)
	if f.degree == 1 && tape == nil {
		simd.Inner(k, pairs, inputs, f.node.variance, f.node.variance*f.offset.Value)
		return
	}
	lower, base := tape, k
	if lower == nil {
		lower = w.take(len(k))
	}
	simd.Inner(base, pairs, inputs, 1, f.offset.Value)
	simd.Fill(lower, f.node.variance)
	square, squares := base, w.take(len(k))
	for power := f.degree - 1; power > 0; power /= 2 {
		if power%2 == 1 {
			simd.Mul(lower, lower, square)
		}
		if power > 1 {
			simd.Mul(squares, square, square)
			square = squares
		}
	}
	simd.Mul(k, base, lower)
}

func (f *polynomial) backward(w *Workspace, weights, k, lower []float64) {
	w.contract(&f.node.Params[0], weights, k)
	if w.learns(f.offset) {
		w.grad[f.offset.Index] += float64(f.degree) * f.offset.Value * simd.Dot(weights, lower)
	}
}

func (f *polynomial) slope(w *Workspace, weights, k, lower []float64) {
	defer w.release(w.mark())
	simd.Mul(lower, lower, weights)
	column := w.take(len(k))
	for _, input := range f.node.Inputs {
		// An inner product with 1 picks out this input of the second points.
		pairs := w.pairs(input)
		simd.Inner(column, &simd.Pairs{A: []float64{1}, B: pairs.B, BStep: pairs.BStep}, 1, 1, 0)
		w.grad[input] += float64(f.degree) * simd.Dot(lower, column)
	}
}
