package bayes

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"github.com/krige/krige/gp/internal/prob"
)

const (
	// A mode matters if its log density is within negligible of the best one's.
	negligible, maxModes = 9, 8
	// curvatureShare is the share of the budget that curvatures may cost.
	curvatureShare = 0.7
	// leastSubset is the fewest rows that stand in for all. Curvatures on so few are always affordable.
	leastSubset = 400
)

// MaxValues is the most values whose posterior is described, since that takes a
// gradient for each, and time that grows as the cube of their number.
const MaxValues = 128

var errNotFinite = errors.New("the likelihood is not finite at the most probable values")

// Laplace approximates the posterior by a normal distribution at each mode that
// matters. With no values, or more than [MaxValues], it gives only the evidence.
// The error is that of ctx, or that of the objective at the best mode.
func Laplace(ctx context.Context, p *Problem) (*Posterior, error) {
	all, err := p.Objective(nil)
	if err != nil {
		return nil, err
	}
	q := &Posterior{space: newSpace(p.Vector), evalFlops: all.Flops()}
	if n := p.Vector.Len(); n == 0 || n > MaxValues {
		if q.logEvidence, err = q.space.roughEvidence(ctx, all, p); err != nil {
			return nil, err
		}
		return q, nil
	}

	c, spreads := newCurvature(p, q.space, all), q.space.priorSpreads()
	values, best := make([]float64, p.Vector.Len()), p.Modes[0]
	var logMasses []float64
	for k, m := range p.Modes {
		if len(q.modes) == maxModes || m.LogLikelihood+m.LogPrior < best.LogLikelihood+best.LogPrior-negligible || q.covers(m.Z) {
			continue
		}
		height, err := q.space.marginal(ctx, all, values, m.Z)
		q.spent += marginalCost * q.evalFlops
		if err != nil && k == 0 {
			return nil, err
		} else if err != nil {
			continue
		}
		height += q.space.LogPrior(nil, m.Z)
		var e ellipsoid
		if k == 0 || p.Rows <= leastSubset || q.spent+c.flops() <= curvatureShare*p.Budget {
			e = newEllipsoid(slices.Clone(m.Z), c.precision(ctx, m.Z), q.space.spreadsAbout(m.Z, spreads))
			q.spent += c.flops()
		} else {
			e = q.modes[0].ellipsoid
			e.centre = slices.Clone(m.Z)
		}
		q.modes = append(q.modes, mode{ellipsoid: e, z: e.centre, peak: q.peakFor(&e)})
		logMasses = append(logMasses, height+e.logIntegral(q.space))
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	q.logEvidence = prob.Normalize(logMasses)
	for k, weight := range logMasses {
		q.modes[k].weight = weight
	}
	return q, nil
}

// roughEvidence is like the Bayesian information criterion, with the rows shared
// out among the values. Without values it is exact.
func (s *space) roughEvidence(ctx context.Context, all Objective, p *Problem) (float64, error) {
	n := s.Len()
	if n == 0 {
		return s.marginal(ctx, all, nil, nil)
	}
	marginal, err := s.marginal(ctx, all, make([]float64, n), p.Modes[0].Z)
	return marginal - float64(n)/2*math.Log1p(float64(p.Rows)/float64(n)), err
}

// marginal returns the marginal log likelihood at z, or −∞ and an error. It overwrites values.
func (s *space) marginal(ctx context.Context, o Objective, values, z []float64) (float64, error) {
	s.Values(values, z)
	marginal, err := o.Marginal(ctx, values)
	if err == nil && finite(marginal) {
		return marginal, nil
	}
	return math.Inf(-1), cmp.Or(err, errNotFinite)
}

// covers reports whether z lies so near a mode that its mass is already counted.
// Two normal densities have separate peaks only from two standard deviations apart.
func (q *Posterior) covers(z []float64) bool {
	y := make([]float64, len(z))
	return slices.ContainsFunc(q.modes, func(m mode) bool { return m.whiten(q.space, y, z) < 2*2 })
}
