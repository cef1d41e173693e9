package bayes

import (
	"context"
	"math"
	"slices"
)

// A curvature finds second derivatives of the log posterior from differences of its gradient.
type curvature struct {
	space     *space
	objective Objective
	scale     float64 // all rows over those of the objective
}

// newCurvature works on all rows if the budget allows, and otherwise on as many as it does.
func newCurvature(p *Problem, s *space, all Objective) *curvature {
	c := &curvature{s, all, 1}
	// The cost grows as a power of the rows between 1 and 3. The first subset
	// assumes 3 and, if it is still too dear, shows the true power.
	power, rows := 3.0, float64(p.Rows)
	share := curvatureShare * p.Budget / c.flops()
	for range 2 {
		size := max(rows*math.Pow(share, 1/power), leastSubset)
		if c.flops() <= curvatureShare*p.Budget || !(size < rows/c.scale) {
			break
		}
		subset := p.Subset(int(size))
		objective, err := p.Objective(subset)
		if err != nil {
			break // a subset may be unfit, say for a linear mean, where all rows are not
		}
		c.objective, c.scale = objective, rows/float64(len(subset))
		power = max(math.Log(all.Flops()/objective.Flops())/math.Log(c.scale), 1)
	}
	return c
}

// flops returns the cost of precision.
func (c *curvature) flops() float64 { return float64(c.space.Len()+1) * c.objective.Flops() }

// gradient returns that of the log posterior by z, or nil if it cannot be had.
func (c *curvature) gradient(ctx context.Context, z []float64) []float64 {
	grad, slopes := make([]float64, len(z)), make([]float64, len(z))
	if _, err := c.objective.Eval(ctx, grad, c.space.valuesAt(z)); err != nil {
		return nil
	}
	c.space.Slopes(slopes, z)
	for i := range grad {
		grad[i] *= c.scale * slopes[i]
	}
	if c.space.LogPrior(grad, z); !finite(dot(grad, grad)) {
		return nil
	}
	return grad
}

// precision returns minus the Hessian of the log posterior at a mode. A
// coordinate along which no gradient can be had gets the vector's width for it.
func (c *curvature) precision(ctx context.Context, z []float64) matrix {
	// A longer step blurs a narrow ridge, and a shorter one magnifies the rounding
	// of a nearly singular covariance.
	const stepShare = 1e-3

	h, widths := newMatrix(len(z)), make([]float64, len(z))
	c.space.Widths(widths, z)
	grad := c.gradient(ctx, z)
	for i, width := range widths {
		step := stepShare * width
		if !c.difference(ctx, h[i], grad, z, i, step) && !c.difference(ctx, h[i], grad, z, i, -step) {
			h[i][i] = 1 / (width * width)
		}
		// From a bound that holds the mode the density falls exponentially, about
		// as a half-normal one does whose precision is the squared slope.
		least, most := c.space.reach(i, z[i])
		if grad != nil && (least > -step && grad[i] < 0 || most < step && grad[i] > 0) {
			h[i][i] = max(h[i][i], 0) + grad[i]*grad[i]
		}
	}
	for i := range h {
		for j := range i {
			mean := (h[i][j] + h[j][i]) / 2
			h[i][j], h[j][i] = mean, mean
		}
	}
	return h
}

// difference sets dst to the rate at which the gradient, which is grad at z, falls
// over a step along coordinate i. It reports whether it could.
func (c *curvature) difference(ctx context.Context, dst, grad, z []float64, i int, step float64) bool {
	if least, most := c.space.reach(i, z[i]); grad == nil || step < least || step > most {
		return false
	}
	moved := slices.Clone(z)
	moved[i] = c.space.wrap(i, z[i]+step)
	next := c.gradient(ctx, moved)
	for j := range next {
		dst[j] = (grad[j] - next[j]) / step
	}
	return next != nil
}
