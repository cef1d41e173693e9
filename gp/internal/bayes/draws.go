package bayes

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/krige/krige/gp/internal/order"
)

// Up to mostHerded draws are chosen among candidates, about one for each particle.
const mostHerded, leastCandidates, mostCandidates = 32, 256, 512

// Draws returns count equally weighted sets of values. A few are chosen to stand
// for the whole posterior together. Many are in random order, and repeat if they
// outnumber the particles.
func (q *Posterior) Draws(count int) [][]float64 {
	draws := make([][]float64, count)
	if q.space.Len() == 0 || count == 0 {
		return draws
	}
	var chosen []particle
	if count <= mostHerded {
		chosen = herd(q.sample(min(max(len(q.particles), leastCandidates), mostCandidates)), count)
	} else {
		chosen = q.sample(count)
	}
	for i, p := range chosen {
		draws[i] = q.space.valuesAt(p.z)
	}
	return draws
}

// sample returns count points of the posterior, in random order.
func (q *Posterior) sample(count int) []particle {
	var points []particle
	rng := newRand()
	if q.Sampled() {
		points = resample(q.particles, count, 0.5)
	} else {
		weights := make([]float64, len(q.modes))
		for k, m := range q.modes {
			weights[k] = m.weight
		}
		for i := range count {
			points = append(points, q.modes[pick(weights, (float64(i)+0.5)/float64(count))].drawNormal(q.space, rng))
		}
	}
	rng.Shuffle(count, func(i, j int) { points[i], points[j] = points[j], points[i] })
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

// herd returns count of the candidates whose ranks among them all are spread as
// evenly as it can make them, in every coordinate and in density, like a Latin
// hypercube. It lowers the sum of the ranks' Cramér–von Mises distances from
// uniform, by choosing one point at a time and then choosing each again.
func herd(candidates []particle, count int) []particle {
	ranks := rank(candidates)
	// The cost of a candidate is the rise in that sum if it joins the chosen: count
	// times its mean distance from a uniform point, less its distances from them.
	attraction, repulsion := make([]float64, len(ranks)), make([]float64, len(ranks))
	for c, point := range ranks {
		for _, u := range point {
			attraction[c] += u*u - u + 0.5
		}
	}
	repel := func(from int, sign float64) {
		for c, point := range ranks {
			distance := 0.0
			for i, u := range ranks[from] {
				distance += math.Abs(point[i] - u)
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
		for c := range candidates {
			if cost := size*attraction[c] - repulsion[c]; cost < least {
				least, places[slot] = cost, c
			}
		}
		repel(places[slot], 1)
		chosen[slot] = candidates[places[slot]]
	}
	return chosen
}

// rank returns, for each point, the shares of the points that come before it in
// each coordinate and, last, in density.
func rank(points []particle) [][]float64 {
	ranks := make([][]float64, len(points))
	for c, p := range points {
		ranks[c] = append(slices.Clip(p.z), p.logDensity)
	}
	for i := range ranks[0] {
		for place, c := range ascending(len(points), func(c int) float64 { return ranks[c][i] }) {
			ranks[c][i] = (float64(place) + 0.5) / float64(len(points))
		}
	}
	return ranks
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
