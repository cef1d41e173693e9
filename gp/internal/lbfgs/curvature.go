package lbfgs

import (
	"math"
	"slices"
)

// memory is the number of steps remembered. It is more than is usual, since a
// saved evaluation pays for a great deal of arithmetic here.
const memory = 30

// A curvature stands for the Hessian: a diagonal, corrected by recent steps.
type curvature struct {
	diagonal []float64
	pairs    []pair // oldest first
}

// A pair is a step s and the change y of the gradient over it.
type pair struct{ s, y []float64 }

func (c *curvature) known() bool { return len(c.pairs) > 0 }

// scaled returns a copy for a function that is scale times as large.
func (c *curvature) scaled(scale float64) curvature {
	times := func(v []float64) []float64 {
		v = slices.Clone(v)
		for i := range v {
			v[i] *= scale
		}
		return v
	}
	out := curvature{diagonal: times(c.diagonal)}
	for _, p := range c.pairs {
		out.pairs = append(out.pairs, pair{p.s, times(p.y)})
	}
	return out
}

// update remembers a step, unless the function did not curve upwards along it.
func (c *curvature) update(from, to *point, free []float64) {
	p := pair{slices.Clone(to.x), slices.Clone(to.grad)}
	for i := range p.s {
		p.s[i] -= from.x[i]
		p.y[i] -= from.grad[i]
	}
	sy := p.bend(free)
	if sy == 0 {
		return
	}
	if len(c.pairs) == memory {
		c.pairs = slices.Delete(c.pairs, 0, 1)
	}
	c.pairs = append(c.pairs, p)
	c.updateDiagonal(p, sy, free)
}

// bend returns s·y over the free variables, or 0 unless it is safely positive.
func (p pair) bend(free []float64) float64 {
	var sy, size float64
	for i, f := range free {
		term := f * p.s[i] * p.y[i]
		sy, size = sy+term, size+math.Abs(term)
	}
	if sy <= 1e-8*size {
		return 0
	}
	return sy
}

// updateDiagonal scales the diagonal to agree with the pair, and then keeps the
// diagonal of its BFGS update, as Gilbert and Lemaréchal do. Variables whose
// curvatures differ by orders of magnitude thus each find their own scale.
func (c *curvature) updateDiagonal(p pair, sy float64, free []float64) {
	var yHy, sBs float64
	for i, b := range c.diagonal {
		yHy += free[i] * p.y[i] * p.y[i] / b
		sBs += b * p.s[i] * p.s[i]
	}
	for i, b := range c.diagonal {
		kept := max(1-b*p.s[i]*p.s[i]/sBs, 1e-3)
		c.diagonal[i] = (b*kept*yHy + free[i]*p.y[i]*p.y[i]) / sy
	}
}

// solve multiplies v by the inverse of the Hessian of the free variables, by
// the two-loop recursion. The other elements of v are and stay 0.
func (c *curvature) solve(v, free []float64) {
	var bend, alpha [memory]float64
	add := func(a float64, u []float64) {
		for i, f := range free {
			v[i] += a * f * u[i]
		}
	}
	for k, p := range slices.Backward(c.pairs) {
		if bend[k] = p.bend(free); bend[k] > 0 {
			alpha[k] = dot(p.s, v) / bend[k]
			add(-alpha[k], p.y)
		}
	}
	for i, b := range c.diagonal {
		v[i] /= b
	}
	for k, p := range c.pairs {
		if bend[k] > 0 {
			add(alpha[k]-dot(p.y, v)/bend[k], p.s)
		}
	}
}
