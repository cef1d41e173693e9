package bayes

import (
	"math"
	"slices"
)

// An Interval holds 95% of a value's posterior. A side is open if the prior or
// a bound ends it there, more than the data do.
type Interval struct {
	Lower, Upper         float64
	OpenBelow, OpenAbove bool
}

// tail is the share of the posterior beyond each end of an interval.
const tail = 0.025

// A summary answers for a distribution, in offsets from the best mode.
type summary interface {
	// quantile returns the offset along coordinate i that has the given share below it.
	quantile(i int, share float64) float64
	// typical returns the typical offsets of the points that lie about that quantile.
	typical(i int, share float64) []float64
}

// Intervals returns an interval for each value: the central one, widened if need
// be to hold the best mode. Rival periods are left out, unless the data leave the
// period open. An angle's interval lies about its mode, even if it then passes
// the end of the usual range. There are none if only the evidence is known.
func (q *Posterior) Intervals() []Interval {
	if len(q.modes) == 0 {
		return nil
	}
	intervals := make([]Interval, q.space.Len())
	s, best, sum := q.space, q.modes[0].z, q.summary()
	for i := range intervals {
		below, above := min(sum.quantile(i, tail), 0), max(sum.quantile(i, 1-tail), 0)
		least, most := s.reach(i, best[i])
		// A flat density ends 2.6% of the interval short of its bound, and a normal one
		// that is cut where it has fallen to a third, 5%.
		margin := 0.05 * (above - below)

		// A normal log density falls by 1.92 to the end of its interval. The side is
		// open if the prior accounts for two thirds of that, and the value's own prior for a
		// third. With many values the whole prior varies that much by chance.
		middle := sum.typical(i, 0.5)
		fall := func(to []float64) float64 {
			return s.LogPrior(nil, s.shift(best, middle)) - s.LogPrior(nil, s.shift(best, to))
		}
		byPrior := func(share float64) bool {
			end, alone := sum.typical(i, share), slices.Clone(middle)
			alone[i] = end[i]
			return fall(end) > 1.28 && fall(alone) > 0.64
		}

		v := Interval{s.valueAt(best, i, below), s.valueAt(best, i, above), below-least <= margin || byPrior(tail), most-above <= margin || byPrior(1-tail)}
		if v.Lower > v.Upper { // the value falls as its coordinate rises
			v = Interval{v.Upper, v.Lower, v.OpenAbove, v.OpenBelow}
		}
		intervals[i] = v
	}
	return intervals
}

// valueAt returns value i at an offset from z along its coordinate. An angle is not wrapped.
func (s *space) valueAt(z []float64, i int, offset float64) float64 {
	if s.cycles[i] > 0 {
		const degrees = 180 // in a cycle
		return s.valuesAt(z)[i] + degrees*offset/s.cycles[i]
	}
	offsets := make([]float64, len(z))
	offsets[i] = offset
	return s.valuesAt(s.shift(z, offsets))[i]
}

// summary returns the distribution that intervals are taken from.
func (q *Posterior) summary() summary {
	const manyStrays, enough = 0.1, 16
	_, strays := q.peakWeights()
	c := &cloud{space: q.space, origin: q.modes[0].z, sortedBy: -1}
	squares := 0.0
	for _, p := range q.particles {
		if strays > manyStrays || q.peakAt(p.z) == 0 {
			c.particles = append(c.particles, p)
			c.total += p.weight
			squares += p.weight * p.weight
		}
	}
	if c.total*c.total > (enough-1)*squares {
		return c
	}
	return normals{q.space, slices.DeleteFunc(slices.Clone(q.modes), func(m mode) bool { return m.peak != 0 })}
}

// normals is the summary of Laplace's approximation at some modes, the best first.
type normals struct {
	space *space
	modes []mode
}

func (n normals) quantile(i int, share float64) float64 {
	centres, lo, hi := make([]float64, len(n.modes)), 0.0, 0.0
	for k, m := range n.modes {
		centres[k] = n.space.offset(i, m.centre[i], n.modes[0].z[i])
		lo, hi = min(lo, centres[k]-4*m.spread(i)), max(hi, centres[k]+4*m.spread(i))
	}
	for range 30 {
		middle, excess := (lo+hi)/2, 0.0
		for k, m := range n.modes {
			excess += m.weight * (m.massBelow(n.space, i, middle-centres[k])/m.massBelow(n.space, i, math.Inf(1)) - share)
		}
		if excess < 0 {
			lo = middle
		} else {
			hi = middle
		}
	}
	return (lo + hi) / 2
}

// typical regresses the other coordinates on coordinate i, at the best mode.
func (n normals) typical(i int, share float64) []float64 {
	m := &n.modes[0]
	offsets := make([]float64, len(m.z))
	for j := range offsets {
		offsets[j] = n.space.offset(j, m.centre[j], m.z[j])
	}
	along := (n.quantile(i, share) - offsets[i]) / dot(m.root[i], m.root[i])
	for j := range offsets {
		offsets[j] += along * dot(m.root[j], m.root[i])
	}
	return offsets
}

// A cloud is the summary of weighted particles.
type cloud struct {
	space     *space
	origin    []float64
	particles []particle
	total     float64 // of their weights

	sortedBy int   // a coordinate
	order    []int // the particles by their offsets along it
}

func (c *cloud) offset(p *particle, i int) float64 { return c.space.offset(i, p.z[i], c.origin[i]) }

func (c *cloud) sort(i int) {
	if c.sortedBy != i {
		c.order, c.sortedBy = ascending(len(c.particles), func(k int) float64 { return c.offset(&c.particles[k], i) }), i
	}
}

// mean returns the mean offsets of the slice of the posterior within halfWidth
// of a share, in the order of coordinate i.
func (c *cloud) mean(i int, share, halfWidth float64) []float64 {
	c.sort(i)
	offsets, passed := make([]float64, len(c.origin)), 0.0
	for _, k := range c.order {
		p, from := &c.particles[k], passed
		passed += p.weight / c.total
		if overlap := min(passed, share+halfWidth) - max(from, share-halfWidth); overlap > 0 {
			for j := range offsets {
				offsets[j] += overlap / (2 * halfWidth) * c.offset(p, j)
			}
		}
	}
	return offsets
}

// quantile averages over a thin slice, which is steadier than the one particle at the share.
func (c *cloud) quantile(i int, share float64) float64 { return c.mean(i, share, tail/2)[i] }

func (c *cloud) typical(i int, share float64) []float64 { return c.mean(i, share, min(share, 1-share)) }
