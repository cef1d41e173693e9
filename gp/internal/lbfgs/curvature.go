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
	pairs    []*pair // oldest first
}

// A pair is a step s and the change y of the gradient over it.
type pair struct{ s, y []float64 }

func (c *curvature) known() bool { return len(c.pairs) > 0 }

// setScaled makes c that of a function scale times as large as that of other.
func (c *curvature) setScaled(other *curvature, scale float64) {
	c.diagonal, c.pairs = times(other.diagonal, scale), make([]*pair, len(other.pairs))
	for k, p := range other.pairs {
		c.pairs[k] = &pair{p.s, times(p.y, scale)}
	}
}

func times(v []float64, scale float64) []float64 {
	product := make([]float64, len(v))
	for i := range v {
		product[i] = scale * v[i]
	}
	return product
}

// update remembers a step, unless the function did not curve upwards along it.
func (c *curvature) update(from, to *point, free []float64) {
	p := &pair{make([]float64, len(free)), make([]float64, len(free))}
	for i := range free {
		p.s[i], p.y[i] = to.x[i]-from.x[i], to.grad[i]-from.grad[i]
	}
	sy := p.bend(free)
	if sy == 0 {
		return
	}
	if len(c.pairs) == memory {
		c.pairs = c.pairs[1:]
	}
	c.pairs = append(c.pairs, p)
	c.updateDiagonal(p, sy, free)
}

// bend returns s·y over the free variables, or 0 unless it is safely positive.
func (p *pair) bend(free []float64) float64 {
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
func (c *curvature) updateDiagonal(p *pair, sy float64, free []float64) {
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
