package bayes

import (
	"context"
	"math"
	"slices"
)

const (
	// At effort 1, up to fewRows rows are allowed so many evaluations for each
	// of up to allowedValues values, beyond the budget. More rows leave less open,
	// and are allowed fewer.
	allowancePerValue, allowedValues, fewRows = 600, 16, 50

	// The number of particles, at effort 1.
	leastParticles, usualParticles, mostParticles = 64, 128, 256
	// leastDistinct is the fewest different points that may stand for a posterior.
	leastDistinct = 12
	// Effort adds particles up to this factor.
	greatestEffort = 64
)

// Refine improves on Laplace's approximation as far as the budget goes. It first
// stretches the normal distributions to allow for skew, and then replaces them
// by weighted particles. A second call does nothing.
//
// The error is that of ctx or of p.Objective, and q is then unchanged.
func (q *Posterior) Refine(ctx context.Context, p *Problem) error {
	n := q.space.Len()
	scarcity := min(fewRows/float64(p.Rows), 1)
	evaluations := p.Effort*allowancePerValue*float64(min(n, allowedValues))*scarcity*scarcity + max(p.Budget-q.spent, 0)/(marginalCost*q.evalFlops)
	if len(q.modes) == 0 || q.refined || !(evaluations >= 3) {
		return ctx.Err()
	}
	objective, err := p.Objective(nil)
	if err != nil {
		return err
	}
	s := &sampler{ctx: ctx, space: q.space, objective: objective, rng: newRand(), values: make([]float64, n), left: evaluations, stepSize: 0.8}
	next := *q
	next.modes, next.refined = slices.Clone(q.modes), true
	for k := range next.modes {
		const slight = 0.05
		if m := &next.modes[k]; m.weight > slight && s.left >= 3 {
			s.stretch(m)
		}
	}
	if s.left >= float64(leastParticles+4*n) {
		// The fewer rows for each value, the more the posterior is like the prior.
		start := newMixture(q.space, next.modes, min(max(2*float64(n)/float64(p.Rows), 0.03), 0.5))
		const sweeps = 7 // over the particles, in a full run
		count := min(max(s.left/sweeps, usualParticles), mostParticles*min(max(p.Effort, 1), greatestEffort), s.left)
		populated := s.populate(start, int(count))
		if populated {
			s.temper()
		}
		// A particle that finds a far mode, such as two terms in each other's roles, can
		// be copied until it is all that is left. Laplace's approximation is then the better.
		if populated && distinctPoints(s.particles) >= leastDistinct {
			next.particles = slices.DeleteFunc(s.particles, func(p particle) bool { return p.weight == 0 })
			next.logEvidence = s.logEvidence
		}
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	*q = next
	return nil
}

// stretch fits a mode's ellipsoid to how the posterior falls far out along each
// axis, on either side (Geweke, 1989). Curvature alone misses a long tail, such
// as that of a timescale near the span of the data.
func (s *sampler) stretch(m *mode) {
	n := len(m.z)
	shifts, scales, reciprocals := make([]float64, n), slices.Repeat([]float64{1}, n), slices.Repeat([]float64{1}, n)
	// An approximate objective adapts itself to the first values that it sees.
	height, logVolume := s.evaluate(m.z).logDensity, 0.0
	for axis := 0; axis < n && s.left >= 2 && s.ctx.Err() == nil; axis++ {
		below, above := s.halfWidth(m, height, axis, -1), s.halfWidth(m, height, axis, 1)
		// A straight line that falls fast both ways has only left a curved ridge.
		if max(below, above) > 1 {
			// This keeps both ends of the central 95%.
			shifts[axis], scales[axis] = 0.98*(above-below), (above+below)/2
			reciprocals[axis], logVolume = 1/scales[axis], logVolume+math.Log(scales[axis])
		}
	}
	m.ellipsoid = m.transform(s.space, ellipsoid{shifts, diagonal(scales), diagonal(reciprocals), logVolume})
}

// halfWidth returns the sd, in lengths of an axis, of the half of a normal
// density that falls as far as the posterior does on one side of a mode, where
// its logarithm has the given height.
func (s *sampler) halfWidth(m *mode, height float64, axis int, side float64) float64 {
	const far, least, most = 3.5, 0.7, 3
	y, z := make([]float64, len(m.z)), make([]float64, len(m.z))
	if y[axis] = side * far; !m.place(s.space, z, y) {
		return 1
	}
	fall := max(height-s.evaluate(z).logDensity, 0)
	return min(max(far/math.Sqrt(2*fall), least), most)
}
