package bayes

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/krige/krige/gp/internal/prob"
)

// A step of tempering keeps this share of the effective number of particles.
const keptShare = 0.45

// A sampler carries particles through the densities start^(1−β) · posterior^β
// (Del Moral, Doucet and Jasra, 2006). Where the start fits, one step takes β
// from 0 to 1, and this is plain importance sampling.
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
	marginal, _ := s.space.marginal(s.ctx, s.objective, s.values, z)
	p := particle{z: z, logPrior: s.space.LogPrior(nil, z)}
	if p.logDensity = marginal + p.logPrior; s.start != nil && s.beta < 1 {
		p.logStart = s.start.logDensity(&p)
	}
	return p
}

// populate draws count particles from start, and reports whether enough of them
// could be evaluated.
func (s *sampler) populate(start *mixture, count int) bool {
	s.start, s.proposals = start, [2]*mixture{start, start}
	points, inside := start.stratified(count, s.rng)
	for i := 0; i < len(points) && s.ctx.Err() == nil; i++ {
		if p := s.evaluate(points[i]); finite(p.logDensity - p.logStart) {
			s.particles = append(s.particles, p)
		}
	}
	s.logEvidence = math.Log(inside * float64(len(s.particles)) / float64(len(points)))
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
		if s.beta += step; last {
			s.beta = 1 // whatever the rounding
		}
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
	logSum := prob.Normalize(weights)
	for i, weight := range weights {
		s.particles[i].weight = weight
	}
	return logSum - math.Log(float64(len(weights))), 1 / dot(weights, weights)
}

// distinctPoints returns the effective number of weighted particles, with all
// copies of one counted as a single point. Copies share their coordinates' storage.
func distinctPoints(particles []particle) float64 {
	places, weights := map[*float64]int{}, make([]float64, len(particles))
	for i, p := range particles {
		if _, seen := places[&p.z[0]]; !seen {
			places[&p.z[0]] = i
		}
		weights[places[&p.z[0]]] += p.weight
	}
	return 1 / dot(weights, weights)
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
		before := logTarget(p) - proposal.logDensity(&p)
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
		if !(logTarget(next)-proposal.logDensity(&next)-before > -s.rng.ExpFloat64()) {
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
