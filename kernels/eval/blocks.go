package eval

import "github.com/krige/krige/linalg/simd"

// Panel sets dst[8r+c] = k(a[i+r], b[j+c]) for r < len(dst)/8, where j is a
// multiple of 8. Up to the next multiple of 8, points past the end of a or b
// count as copies of the last.
func (e *Evaluator) Panel(w *Workspace, dst []float64, a *Points, i int, b *Points, j int) {
	for at := 0; at < len(dst); at += stripLen {
		w.down(a, i+at/simd.Lanes, b, j)
		e.root.formula.forward(w, strip(dst, at), nil)
	}
}

// Row sets dst[c] = k(a[i], b[c]). The length of dst is the count of b rounded
// up to a multiple of 8.
func (e *Evaluator) Row(w *Workspace, dst []float64, a *Points, i int, b *Points) {
	for at := 0; at < len(dst); at += stripLen {
		w.across(a, i, b, at)
		e.root.formula.forward(w, strip(dst, at), nil)
	}
}

// Diagonal sets dst[r] = k(p[i+r], p[i+r]).
func (e *Evaluator) Diagonal(w *Workspace, dst []float64, p *Points, i int) {
	if e.root.uniform {
		for i := range dst {
			dst[i] = e.root.variance
		}
		return
	}
	defer w.release(w.mark())
	block := w.take(simd.Block)
	for len(dst) > 0 {
		lane := i % simd.Lanes
		rows := min(len(dst), simd.Lanes-lane)
		e.Panel(w, block[:simd.Lanes*rows], p, i, p, i-lane)
		for r := range rows {
			dst[r] = block[simd.Lanes*r+lane+r]
		}
		dst, i = dst[rows:], i+rows
	}
}

// Contract adds Σ weights[8r+c]·∂k(a[i+r], b[j+c])/∂z to the element of grad for
// each parameter of Free, where z is its coordinate in its [Domain]. The weights
// are laid out as for Panel, and are 0 past the end of a or b.
func (e *Evaluator) Contract(w *Workspace, grad, weights []float64, a *Points, i int, b *Points, j int) {
	w.grad, w.byInput, w.reverse = grad, false, Formula.backward
	for at := 0; at < len(weights); at += stripLen {
		w.down(a, i+at/simd.Lanes, b, j)
		e.differentiate(w, strip(weights, at))
	}
}

// Slope adds Σ weights[c]·∂k(x, b[c])/∂x at x = a[i] to grad, which has an
// element for each input. Weights past the end of b are not read. A kink at
// distance 0 counts as a slope of 0.
func (e *Evaluator) Slope(w *Workspace, grad, weights []float64, a *Points, i int, b *Points) {
	defer w.release(w.mark())
	w.grad, w.byInput, w.reverse = grad, true, Formula.slope
	padded := w.take(min(simd.Pad(b.count), stripLen))
	for at := 0; at < b.count; at += stripLen {
		n := copy(padded, weights[at:b.count])
		clear(padded[n:simd.Pad(n)])
		w.across(a, i, b, at)
		e.differentiate(w, padded[:simd.Pad(n)])
	}
}

// DiagonalSlope adds the derivative of k(x, x) by x at x = p[i] to grad.
func (e *Evaluator) DiagonalSlope(w *Workspace, grad []float64, p *Points, i int) {
	if e.root.uniform {
		return
	}
	defer w.release(w.mark())
	w.grad, w.byInput, w.reverse = grad, true, Formula.slope
	// A kernel is symmetric, so both of its arguments contribute alike.
	weights, lane := w.take(simd.Lanes), i%simd.Lanes
	clear(weights)
	weights[lane] = 2
	w.across(p, i, p, i-lane)
	e.differentiate(w, weights)
}

// differentiate takes the terms one at a time, which keeps the tape short.
func (e *Evaluator) differentiate(w *Workspace, weights []float64) {
	n := len(weights)
	for _, term := range e.terms {
		if w.wants(term) {
			mark := w.mark()
			k, tape := w.take(n), w.take(n*term.formula.tapeLen())
			term.formula.forward(w, k, tape)
			w.reverse(term.formula, w, weights, k, tape)
			w.release(mark)
		}
	}
}

// strip returns the strip of x that starts at the given place.
func strip(x []float64, at int) []float64 { return x[at:min(at+stripLen, len(x))] }
