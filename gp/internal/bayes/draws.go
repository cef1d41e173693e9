package bayes

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/krige/krige/gp/internal/order"
)

// Up to mostHerded draws are chosen among so many candidates.
const mostHerded, candidates = 32, 256

// Draws returns count equally weighted sets of values. A few are chosen to stand
// for the whole posterior together. Many are in random order, and repeat if they
// outnumber the particles. There are none if only the evidence is known.
func (q *Posterior) Draws(count int) [][]float64 {
	if len(q.modes) == 0 || count == 0 {
		return nil
	}
	draws := make([][]float64, count)
	var chosen []particle
	rng := newRand()
	if count <= mostHerded {
		chosen = herd(resample(rank(q.population(candidates, rng)), candidates, 0.5), count)
	} else {
		chosen = resample(q.population(count, rng), count, 0.5)
		rng.Shuffle(count, func(i, j int) { chosen[i], chosen[j] = chosen[j], chosen[i] })
	}
	for i, p := range chosen {
		draws[i] = q.space.valuesAt(p.z)
	}
	return draws
}

// population returns the particles or, without any, count draws from the modes.
func (q *Posterior) population(count int, rng *rand.Rand) []particle {
	if q.Sampled() {
		return q.particles
	}
	points, weights := make([]particle, count), make([]float64, len(q.modes))
	for k, m := range q.modes {
		weights[k] = m.weight
	}
	for i := range points {
		points[i] = q.modes[pick(weights, (float64(i)+0.5)/float64(count))].drawNormal(q.space, rng)
		points[i].weight = 1 / float64(count)
	}
	return points
}

// drawNormal returns a draw from the mode's normal distribution within the
// bounds or, if they cut off nearly all of it, one that is moved onto them.
func (m *mode) drawNormal(s *space, rng *rand.Rand) particle {
	const tries = 50
	y, z := make([]float64, len(m.centre)), make([]float64, len(m.centre))
	for range tries {
		for i := range y {
			y[i] = rng.NormFloat64()
		}
		if m.place(s, z, y) {
			return particle{z: z, logDensity: -dot(y, y) / 2}
		}
	}
	return particle{z: m.nearest(s, y), logDensity: -dot(y, y) / 2}
}

// herd returns count of the points whose ranks are spread as
// evenly as it can make them, in every coordinate and in density, like a Latin
// hypercube. It lowers the sum of the ranks' Cramér–von Mises distances from
// uniform, by choosing one point at a time and then choosing each again.
func herd(points []particle, count int) []particle {
	// The cost of a candidate is the rise in that sum if it joins the chosen: count
	// times its mean distance from a uniform point, less its distances from them.
	attraction, repulsion := make([]float64, len(points)), make([]float64, len(points))
	for c := range points {
		for _, u := range points[c].ranks {
			attraction[c] += u*u - u + 0.5
		}
	}
	repel := func(from int, sign float64) {
		for c := range points {
			distance, ranks := 0.0, points[c].ranks
			for i, u := range points[from].ranks {
				distance += math.Abs(ranks[i] - u)
			}
			repulsion[c] += sign * distance
		}
	}
	const rounds = 3
	chosen, places := make([]particle, count), make([]int, count)
	for turn := range rounds * count {
		slot := turn % count
		if turn >= count {
			repel(places[slot], -1)
		}
		size, least := float64(min(turn+1, count)), math.Inf(1)
		for c := range points {
			if cost := size*attraction[c] - repulsion[c]; cost < least {
				least, places[slot] = cost, c
			}
		}
		repel(places[slot], 1)
		chosen[slot] = points[places[slot]]
	}
	return chosen
}

// rank returns a copy of the points that has their ranks.
func rank(points []particle) []particle {
	ranked := slices.Clone(points)
	for c := range ranked {
		p := &ranked[c]
		p.ranks = append(slices.Clip(p.z), p.logDensity)
	}
	for i := range ranked[0].ranks {
		before := 0.0
		for _, c := range ascending(len(ranked), func(c int) float64 { return ranked[c].ranks[i] }) {
			ranked[c].ranks[i] = before + ranked[c].weight/2
			before += ranked[c].weight
		}
	}
	return ranked
}

// ascending returns the indices up to count in the order of their keys.
func ascending(count int, key func(index int) float64) []int {
	keys, indices := make([]float64, count), make([]int, count)
	for index := range keys {
		keys[index], indices[index] = key(index), index
	}
	if _, places, _ := order.Sort(context.Background(), keys); places != nil { // only ctx could fail it
		return places
	}
	return indices
}
