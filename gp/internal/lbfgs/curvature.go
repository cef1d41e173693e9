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
	widths   []float64 // those of the problem, when the diagonal was last set
	pairs    []*pair   // oldest first
}

// A pair is a step s and the change y of the gradient over it.
type pair struct{ s, y []float64 }

func (c *curvature) known() bool { return len(c.pairs) > 0 }

// reset forgets all steps, and guesses the diagonal from the widths.
func (c *curvature) reset(widths []float64) {
	ones := slices.Repeat([]float64{1}, len(widths))
	*c = curvature{diagonal: ones, widths: slices.Clone(ones)}
	c.setWidths(widths)
}

// setWidths lowers the curvature of each variable whose width has grown. Steps
// alone would never show that, since they hardly move a variable that seems stiff.
func (c *curvature) setWidths(widths []float64) {
	for i, width := range widths {
		ratio := c.widths[i] / width
		c.diagonal[i], c.widths[i] = c.diagonal[i]*ratio*ratio, width
	}
}

// setScaled makes c that of a function scale times as large as that of other.
func (c *curvature) setScaled(other *curvature, scale float64) {
	c.diagonal, c.pairs = scaled(other.diagonal, scale), make([]*pair, len(other.pairs))
	c.widths = slices.Clone(other.widths)
	for k, p := range other.pairs {
		c.pairs[k] = &pair{p.s, scaled(p.y, scale)}
	}
}

func scaled(v []float64, scale float64) []float64 {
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
	sy := p.curvatureAlong(free)
	if sy == 0 {
		return
	}
	if len(c.pairs) == memory {
		c.pairs = c.pairs[1:]
	}
	c.pairs = append(c.pairs, p)
	c.updateDiagonal(p, sy, free)
}

// curvatureAlong returns s·y over the free variables, or 0 unless it is safely positive.
func (p *pair) curvatureAlong(free []float64) float64 {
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
	var sy, alpha [memory]float64
	add := func(a float64, u []float64) {
		for i, f := range free {
			v[i] += a * f * u[i]
		}
	}
	for k, p := range slices.Backward(c.pairs) {
		if sy[k] = p.curvatureAlong(free); sy[k] > 0 {
			alpha[k] = dot(p.s, v) / sy[k]
			add(-alpha[k], p.y)
		}
	}
	for i, b := range c.diagonal {
		v[i] /= b
	}
	for k, p := range c.pairs {
		if sy[k] > 0 {
			add(alpha[k]-dot(p.y, v)/sy[k], p.s)
		}
	}
}
