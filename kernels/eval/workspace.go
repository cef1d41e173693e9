package eval

import (
	"math/bits"

	"github.com/krige/krige/linalg/simd"
)

// stripLen is the most pairs that are evaluated at once. The few strips that a
// formula works on then stay in the nearest cache.
const stripLen = 512

// A Workspace is the scratch memory of one goroutine. The zero value is ready
// for use, and its size does not depend on the number of points.
type Workspace struct {
	// The current strip. Line v pairs point i+v·di of a with the 8 points of b
	// from j+v·dj on.
	a, b   *Points
	i, j   int
	di, dj int
	batch  *Batch // if not nil, it holds the strip instead

	layout simd.Pairs // what pairs last returned

	grad    []float64 // where derivatives are summed
	byInput bool
	reverse func(f Formula, w *Workspace, weights, k, tape []float64) // slope if byInput, else backward

	stack []float64
	used  int
}

// down moves to a strip in which successive points of a meet one panel of b.
func (w *Workspace) down(a *Points, i int, b *Points, j int) {
	w.a, w.b, w.i, w.j, w.di, w.dj, w.batch = a, b, i, j, 1, 0, nil
}

// across moves to a strip in which one point of a meets successive panels of b.
func (w *Workspace) across(a *Points, i int, b *Points, j int) {
	w.a, w.b, w.i, w.j, w.di, w.dj, w.batch = a, b, i, j, 0, simd.Lanes, nil
}

// pairs lays out the strip, from the given feature of each point on. The result
// is valid until the next call.
func (w *Workspace) pairs(feature int) *simd.Pairs { return w.mixedPairs(feature, feature) }

// mixedPairs is like pairs, with different features on the two sides.
func (w *Workspace) mixedPairs(ofA, ofB int) *simd.Pairs {
	p := &w.layout
	if w.batch != nil {
		*p = w.batch.pairs(ofA, ofB)
		return p
	}
	width := w.a.width
	p.A, p.AStep = w.a.rows[w.i*width+ofA:], w.di*width
	p.B, p.BStep, p.Batch = w.b.panels[w.j*width+simd.Lanes*ofB:], w.dj*width, false
	return p
}

// pair returns the features of the two points at place c of the strip.
func (w *Workspace) pair(c int) (a, b []float64) {
	if w.batch != nil {
		return w.batch.pair(c)
	}
	v, lane := c/simd.Lanes, c%simd.Lanes
	return w.a.row(w.i + v*w.di), w.b.row(w.j + v*w.dj + lane)
}

// wants reports whether the derivatives asked for involve n.
func (w *Workspace) wants(n *Node) bool { return w.byInput || n.learns }

// learns reports whether the derivative by p is asked for.
func (w *Workspace) learns(p *Parameter) bool { return !w.byInput && p.Index >= 0 }

// contract adds Σ weights·derivative to the gradient by p, if that is free.
func (w *Workspace) contract(p *Parameter, weights, derivative []float64) {
	if p.Index >= 0 {
		w.grad[p.Index] += simd.Dot(weights, derivative)
	}
}

// take returns n values of scratch, valid until an earlier mark is released.
// Inlined, it would be a large part of every formula.
//
//go:noinline
func (w *Workspace) take(n int) []float64 {
	start := w.used
	w.used += simd.Pad(n)
	if w.used > len(w.stack) {
		// Slices in use keep the old array. A power of two is aligned to a line.
		w.stack = make([]float64, 1<<bits.Len(uint(w.used)))
	}
	return w.stack[start : start+n : start+n]
}

func (w *Workspace) mark() int { return w.used }

func (w *Workspace) release(mark int) { w.used = mark }
