package eval

import "github.com/krige/krige/linalg/simd"

// A Formula evaluates a Node on the strip of pairs that a Workspace is at.
//
// Derivatives go in reverse mode: forward leaves on a tape what backward needs,
// so nothing costly is worked out twice, and no matrix of derivatives is formed.
type Formula interface {
	// update follows a change in the values of the node's parameters.
	update()
	// tapeLen returns the length of the tape, in strips.
	tapeLen() int
	// forward sets k to the kernel's values. The tape is nil unless backward
	// or slope is to follow.
	forward(w *Workspace, k, tape []float64)
	// backward adds Σ weights·∂k to w.grad, by the coordinates of the free
	// parameters. It may overwrite the tape, but not the weights or k.
	backward(w *Workspace, weights, k, tape []float64)
	// slope is backward by the inputs of the first point, which all pairs share.
	slope(w *Workspace, weights, k, tape []float64)
}

// A combination is what the formulas of a sum and a product share. Its tape holds,
// for each child, the child's values and then the child's own tape.
type combination struct {
	node   *Node
	starts []int // of each child on the tape, in strips, and then its end
}

func newCombination(n *Node) Formula {
	f := combination{n, make([]int, len(n.Children)+1)}
	for i, child := range n.Children {
		f.starts[i+1] = f.starts[i] + 1 + child.formula.tapeLen()
	}
	if n.Op == OpSum {
		return &sum{f}
	}
	return &product{f}
}

func (f *combination) update() {}

func (f *combination) tapeLen() int { return f.starts[len(f.starts)-1] }

// child returns the values and the tape of child i, for a strip of n pairs.
func (f *combination) child(i int, tape []float64, n int) (k, own []float64) {
	tape = tape[n*f.starts[i] : n*f.starts[i+1]]
	return tape[:n], tape[n:]
}

// evaluate sets k to the children's values, joined by op.
func (f *combination) evaluate(w *Workspace, k, tape []float64, op func(dst, x, y []float64)) {
	children := f.node.Children
	if tape == nil {
		children[0].formula.forward(w, k, nil)
		mark := w.mark()
		next := w.take(len(k))
		for _, child := range children[1:] {
			child.formula.forward(w, next, nil)
			op(k, k, next)
		}
		w.release(mark)
		return
	}
	var sofar []float64
	for i, child := range children {
		next, own := f.child(i, tape, len(k))
		if !w.wants(child) {
			own = nil
		}
		child.formula.forward(w, next, own)
		if i > 0 {
			op(k, sofar, next)
			next = k
		}
		sofar = next
	}
}

// pass hands weights on to child i.
func (f *combination) pass(w *Workspace, i int, weights, tape []float64) {
	if child := f.node.Children[i]; w.wants(child) {
		k, own := f.child(i, tape, len(weights))
		w.reverse(child.formula, w, weights, k, own)
	}
}

type sum struct{ combination }

func (s *sum) forward(w *Workspace, k, tape []float64) { s.evaluate(w, k, tape, add) }

// backward gives each term the same weights.
func (s *sum) backward(w *Workspace, weights, _, tape []float64) {
	for i := range s.node.Children {
		s.pass(w, i, weights, tape)
	}
}

func (s *sum) slope(w *Workspace, weights, k, tape []float64) { s.backward(w, weights, k, tape) }

type product struct{ combination }

func (p *product) forward(w *Workspace, k, tape []float64) {
	p.evaluate(w, k, tape, simd.Mul)
	if tape == nil && p.node.uniform {
		flush(w, k, p.node.variance)
	}
}

// backward gives each factor the weights times the other factors.
func (p *product) backward(w *Workspace, weights, _, tape []float64) {
	defer w.release(w.mark())
	n, last := len(weights), len(p.node.Children)-1
	// Strip i of shares starts as the weights times the factors before i.
	shares := w.take(n * (last + 1))
	before := weights
	for i := range last {
		k, _ := p.child(i, tape, n)
		share := shares[n*(i+1):][:n]
		simd.Mul(share, before, k)
		before = share
	}
	p.pass(w, last, before, tape)
	after, _ := p.child(last, tape, n)
	for i := last - 1; i > 0; i-- {
		share := shares[n*i:][:n]
		simd.Mul(share, share, after)
		p.pass(w, i, share, tape)
		k, _ := p.child(i, tape, n)
		simd.Mul(share, k, after)
		after = share
	}
	simd.Mul(shares[:n], weights, after)
	p.pass(w, 0, shares[:n], tape)
}

func (p *product) slope(w *Workspace, weights, k, tape []float64) { p.backward(w, weights, k, tape) }
