package bayes

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
)

const (
	// At effort 1, up to fewRows rows are allowed so many evaluations for each
	// value beyond the budget. More rows leave less open, and are allowed fewer.
	allowancePerValue, fewRows = 600, 50

	// The number of particles, at effort 1.
	leastParticles, usualParticles, mostParticles = 64, 128, 256

	// A step of tempering keeps this share of the effective number of particles.
	keptShare = 0.45
)

// Refine replaces Laplace's approximation by weighted particles, unless the
// budget is too small for that.
//
// It draws from a mixture at the modes and tempers from there to the posterior
// (Del Moral, Doucet and Jasra, 2006). Where the mixture fits, one step gets
// there, and this is plain importance sampling. The error is that of ctx or of
// p.Objective, and q is then unchanged.
func (q *Posterior) Refine(ctx context.Context, p *Problem) error {
	n := q.space.Len()
	fewness := min(fewRows/float64(p.Rows), 1)
	evaluations := p.Effort*allowancePerValue*float64(n)*fewness*fewness + max(p.Budget-q.spent, 0)/(marginalCost*q.evalFlops)
	if n == 0 || q.Sampled() || !(evaluations >= float64(leastParticles+4*n)) {
		return ctx.Err()
	}
	objective, err := p.Objective(nil)
	if err != nil {
		return err
	}
	s := &sampler{
		ctx: ctx, space: q.space, objective: objective, rng: newRand(), values: make([]float64, n),
		start: newMixture(q.space, q.modes, min(max(2*float64(n)/float64(p.Rows), 0.03), 0.5)),
		left:  evaluations, stepSize: 0.8,
	}
	s.proposals = [2]*mixture{s.start, s.start}
	// A full run takes at least seven sweeps over the particles.
	const greatestEffort = 64
	count := min(max(evaluations/7, usualParticles), mostParticles*min(max(p.Effort, 1), greatestEffort), evaluations)
	if !s.populate(int(count)) {
		return ctx.Err()
	}
	s.temper()
	if err := ctx.Err(); err != nil {
		return err
	}
	q.particles = slices.DeleteFunc(s.particles, func(p particle) bool { return p.weight == 0 })
	q.logEvidence = s.logEvidence
	return nil
}

// A sampler carries particles through the densities start^(1−β) · posterior^β.
type sampler struct {
	ctx       context.Context
	space     *space
	objective Objective
	rng       *rand.Rand
	values    []float64
	left      float64 // evaluations

	start       *mixture
	proposals   [2]*mixture // of moves, for each half of the particles
	beta        float64
	particles   []particle
	logEvidence float64
	stepSize    float64
}

// evaluate returns the particle at z, whose density is zero if the objective fails.
func (s *sampler) evaluate(z []float64) particle {
	s.left--
	logDensity, _ := s.space.logDensity(s.ctx, s.objective, s.values, z)
	return particle{z: z, logDensity: logDensity, logStart: s.start.logDensity(z)}
}

// populate draws count particles from the start, and reports whether enough of
// them could be evaluated.
func (s *sampler) populate(count int) bool {
	const triesEach = 50
	tries := 0
	for ; len(s.particles) < count && tries < triesEach*count && s.ctx.Err() == nil; tries++ {
		// Multiples of the golden ratio give each part its share of any run of draws.
		_, u := math.Modf((float64(tries) + 0.5) * math.Phi)
		if z := make([]float64, s.space.Len()); s.start.draw(z, pick(s.start.weights, u), s.rng) {
			s.particles = append(s.particles, s.evaluate(z))
		}
	}
	s.particles = slices.DeleteFunc(s.particles, func(p particle) bool { return !finite(p.logDensity - p.logStart) })
	s.logEvidence = math.Log(float64(len(s.particles)) / float64(tries))
	return len(s.particles) >= leastParticles/4
}

// temper raises β to 1, or as far as the evaluations last, and leaves the particles weighted.
func (s *sampler) temper() {
	count := float64(len(s.particles))
	for s.ctx.Err() == nil {
		if s.left < count {
			// No move is affordable. The evidence takes the whole of the remaining step, but
			// the weights only as much as leaves a few particles to stand for the posterior.
			logMean, _ := s.weigh(1 - s.beta)
			s.logEvidence += logMean
			s.weigh(s.longestStep(leastParticles / 4))
			return
		}
		step := s.longestStep(keptShare * count)
		logMean, effective := s.weigh(step)
		s.logEvidence += logMean
		if step == 1 {
			return
		}
		last := step == 1-s.beta
		s.beta += step
		s.particles = resample(s.particles, len(s.particles), s.rng.Float64())
		// A proposal that is fitted to the very particles that it moves would draw them in.
		for h := range s.proposals {
			s.proposals[h] = s.proposals[h].refit(s.half(1-h), effective/2)
		}
		if last {
			s.particles = s.mix(s.left)
			return
		}
		s.mix(s.left / 4)
	}
}

// half returns the first or the second half of the particles. Resampling puts
// copies side by side, so the halves are nearly independent.
func (s *sampler) half(h int) []particle {
	return s.particles[h*len(s.particles)/2 : (h+1)*len(s.particles)/2]
}

// weigh sets the weights for a rise in β. It returns the logarithm of their mean
// before they were scaled to sum to 1, and the effective number of particles.
func (s *sampler) weigh(step float64) (logMean, effective float64) {
	weights := make([]float64, len(s.particles))
	for i, p := range s.particles {
		weights[i] = step * (p.logDensity - p.logStart)
	}
	logSum := normalize(weights)
	for i, weight := range weights {
		s.particles[i].weight = weight
	}
	return logSum - math.Log(float64(len(weights))), 1 / dot(weights, weights)
}

// longestStep returns about the greatest rise in β that keeps an effective number of particles.
func (s *sampler) longestStep(keep float64) float64 {
	const shrink, shortest = 0.75, 1e-6
	step := 1 - s.beta
	for ; step > shortest; step *= shrink {
		if _, effective := s.weigh(step); effective >= keep {
			break
		}
	}
	return step
}

// mix sweeps over the particles at least once, until they have left their copies
// behind or the given evaluations are spent. It returns the particles after every
// sweep, with equal weights.
func (s *sampler) mix(evaluations float64) (visited []particle) {
	const enough, maxSweeps = 1.5, 12
	floor := s.left - evaluations + float64(len(s.particles))
	for sweeps, renewed := 0, 0.0; sweeps == 0 || sweeps < maxSweeps && renewed < enough && s.left >= floor; sweeps++ {
		renewed += (s.sweep(s.half(0), s.proposals[0]) + s.sweep(s.half(1), s.proposals[1])) / 2
		visited = append(visited, s.particles...)
	}
	for i := range visited {
		visited[i].weight = 1 / float64(len(visited))
	}
	return visited
}

// sweep offers each particle one Metropolis–Hastings move, and returns the mean
// loss of correlation with where they were.
//
// A particle moves within a part of the proposal that is chosen by its share of
// the density there. That keeps the whole proposal in detailed balance, so a move
// is accepted by the change in the ratio of the target to the proposal.
func (s *sampler) sweep(particles []particle, proposal *mixture) (renewed float64) {
	logTarget := func(p particle) float64 { return s.beta*p.logDensity + (1-s.beta)*p.logStart }
	var steps, accepted float64
	for i, p := range particles {
		if s.ctx.Err() != nil {
			break
		}
		before := logTarget(p) - proposal.logDensity(p.z)
		z, k := make([]float64, len(p.z)), pick(proposal.shares, s.rng.Float64())
		var inside bool
		stepped := k < len(proposal.parts)
		if stepped {
			inside = proposal.step(z, p.z, k, s.stepSize, s.rng)
			steps++
		} else {
			inside = proposal.draw(z, k, s.rng)
		}
		if !inside {
			continue
		}
		next := s.evaluate(z)
		if !(logTarget(next)-proposal.logDensity(z)-before > -s.rng.ExpFloat64()) {
			continue
		}
		particles[i] = next
		renewed++
		if stepped {
			accepted++
			renewed -= math.Sqrt(1 - s.stepSize*s.stepSize)
		}
	}
	const wanted = 0.3 // the share of steps to accept
	if steps > 0 {
		s.stepSize = min(s.stepSize*math.Exp(accepted/steps-wanted), 1)
	}
	return renewed / float64(len(particles))
}

// resample returns count particles, each about as often as its weight asks, by
// systematic resampling with the given phase in [0, 1). The weights sum to 1.
func resample(particles []particle, count int, phase float64) []particle {
	chosen := make([]particle, count)
	i, sum := 0, particles[0].weight
	for j := range chosen {
		for u := (float64(j) + phase) / float64(count); sum <= u && i+1 < len(particles); sum += particles[i].weight {
			i++
		}
		chosen[j] = particles[i]
	}
	return chosen
}
