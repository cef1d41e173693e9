package eval

import "math"

// relativeStep, about the cube root of the rounding error, balances that against
// the truncation error of a central difference.
const relativeStep = 5e-6

// pairwise calls a user's function for each pair.
type pairwise struct {
	node     *Node
	cov      func(a, b, params []float64) float64
	gradient func(grad, a, b, params []float64)
	params   []Parameter
	values   []float64 // of params
	first    int       // feature
}

// NewPairwise makes the formula of a user's covariance function. If gradient is
// nil, differences serve.
func NewPairwise(n *Node, features *Layout, cov func(a, b, params []float64) float64, gradient func(grad, a, b, params []float64)) Formula {
	return &pairwise{node: n, cov: cov, gradient: gradient, params: n.byRole(RoleUser), first: features.adjacent(n.Inputs)}
}

func (f *pairwise) update() { f.values = appendValues(f.values[:0], f.params) }

func (f *pairwise) tapeLen() int { return 0 }

// pair returns the chosen inputs of the points at place c of the strip.
func (f *pairwise) pair(w *Workspace, c int) (a, b []float64) {
	a, b = w.pair(c)
	end := f.first + len(f.node.Inputs)
	return a[f.first:end:end], b[f.first:end:end]
}

func (f *pairwise) forward(w *Workspace, k, _ []float64) {
	for c := range k {
		a, b := f.pair(w, c)
		// Cov may have a scale of its own, so only far smaller values are flushed.
		if v := f.cov(a, b, f.values); math.Abs(v) < Negligible*Negligible {
			k[c] = 0
		} else {
			k[c] = f.node.variance * v
		}
	}
}

func (f *pairwise) backward(w *Workspace, weights, k, _ []float64) {
	defer w.release(w.mark())
	w.contract(&f.node.Params[0], weights, k)
	switch {
	case f.gradient == nil:
		f.byDifferences(w, weights)
	case anyFree(f.params):
		f.byGradient(w, weights)
	}
}

func (f *pairwise) byGradient(w *Workspace, weights []float64) {
	grad := w.take(len(f.params))
	for c, weight := range weights {
		if weight == 0 {
			continue
		}
		a, b := f.pair(w, c)
		clear(grad)
		f.gradient(grad, a, b, f.values)
		for i := range f.params {
			if p := &f.params[i]; p.Index >= 0 {
				w.grad[p.Index] += weight * f.node.variance * p.Value * grad[i]
			}
		}
	}
}

func (f *pairwise) byDifferences(w *Workspace, weights []float64) {
	up, down := w.take(len(f.values)), w.take(len(f.values))
	for i := range f.params {
		p := &f.params[i]
		if p.Index < 0 {
			continue
		}
		step := straddle(up, down, f.values, i, relativeStep*p.Value)
		var sum float64
		for c, weight := range weights {
			if weight != 0 {
				a, b := f.pair(w, c)
				sum += weight * (f.cov(a, b, up) - f.cov(a, b, down))
			}
		}
		w.grad[p.Index] += f.node.variance * sum * (p.Value / step)
	}
}

func (f *pairwise) slope(w *Workspace, weights, _, _ []float64) {
	defer w.release(w.mark())
	x, _ := f.pair(w, 0)
	up, down := w.take(len(x)), w.take(len(x))
	for d, input := range f.node.Inputs {
		step := straddle(up, down, x, d, inputStep(x[d], w.b, input))
		var sum float64
		for c, weight := range weights {
			if weight != 0 {
				_, b := f.pair(w, c)
				sum += weight * (f.cov(up, b, f.values) - f.cov(down, b, f.values))
			}
		}
		w.grad[input] += f.node.variance * sum / step
	}
}

// inputStep returns the step for a difference at x in the given input. The
// kernel's scale is unknown, so that of the points serves: their spread where
// they have one, since times may lie far from 0.
func inputStep(x float64, p *Points, input int) float64 {
	lo, hi := x, x
	for i := range p.count {
		v := p.row(i)[input]
		lo, hi = min(lo, v), max(hi, v)
	}
	switch {
	case hi > lo:
		return max(relativeStep*(hi/8-lo/8), 0x1p-50*math.Abs(x))
	case x != 0:
		return relativeStep * math.Abs(x)
	default:
		return relativeStep
	}
}

// straddle sets up and down to x with element i moved by ±step, and returns how
// far apart they lie after rounding.
func straddle(up, down, x []float64, i int, step float64) float64 {
	copy(up, x)
	copy(down, x)
	up[i] += bounded(step)
	down[i] -= bounded(step)
	return up[i] - down[i]
}
