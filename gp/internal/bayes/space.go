package bayes

import (
	"math"
	"slices"
)

// A space is the region that the coordinates lie in. An angle has no bounds,
// but repeats.
type space struct {
	Vector
	lo, hi  []float64
	cycles  []float64 // the period of each angle, and 0 for the rest
	middles []float64 // of the range that each angle is kept in
	periods []int     // the coordinates that are learned periods
}

func newSpace(v Vector) *space {
	n := v.Len()
	s := &space{Vector: v, lo: make([]float64, n), hi: make([]float64, n), cycles: make([]float64, n), middles: make([]float64, n)}
	lo, hi := v.Bounds()
	for i := range n {
		s.lo[i], s.hi[i], s.cycles[i] = lo[i], hi[i], v.Cyclic(i)
		if s.cycles[i] > 0 {
			s.lo[i], s.hi[i], s.middles[i] = math.Inf(-1), math.Inf(1), (lo[i]+hi[i])/2
		}
		if v.IsPeriod(i) {
			s.periods = append(s.periods, i)
		}
	}
	return s
}

// offset returns z − from along coordinate i, for an angle the shorter way round.
func (s *space) offset(i int, z, from float64) float64 {
	if s.cycles[i] > 0 {
		return math.Remainder(z-from, s.cycles[i])
	}
	return z - from
}

// wrap returns z, or for an angle its equal in the usual range.
func (s *space) wrap(i int, z float64) float64 {
	if s.cycles[i] > 0 {
		return s.middles[i] + s.offset(i, z, s.middles[i])
	}
	return z
}

// reach returns the least and greatest offset from z along coordinate i.
func (s *space) reach(i int, z float64) (least, most float64) {
	if half := s.cycles[i] / 2; half > 0 {
		return -half, half
	}
	return s.lo[i] - z, s.hi[i] - z
}

// shift returns the point nearest to from + offsets that the bounds allow.
func (s *space) shift(from, offsets []float64) []float64 {
	z := make([]float64, len(from))
	for i := range z {
		z[i] = s.wrap(i, min(max(from[i]+offsets[i], s.lo[i]), s.hi[i]))
	}
	return z
}

// valuesAt returns the values at z in a new slice.
func (s *space) valuesAt(z []float64) []float64 {
	values := make([]float64, len(z))
	s.Values(values, z)
	return values
}

// spreadsAbout returns the widest that a peak at z can be. That is the spread of
// the prior, but for a period. Its coordinate is a frequency, whose prior spans
// many powers of ten and is far denser at a low one than that spread says.
func (s *space) spreadsAbout(z, prior []float64) []float64 {
	spreads := slices.Clone(prior)
	for i := range spreads {
		if s.IsPeriod(i) {
			spreads[i] = min(spreads[i], 1+math.Abs(z[i])/2)
		}
	}
	return spreads
}

// priorSpreads estimates the prior's standard deviation of each coordinate.
func (s *space) priorSpreads() []float64 {
	const draws = 64
	rng, n := newRand(), s.Len()
	z, means, spreads := make([]float64, n), make([]float64, n), make([]float64, n)
	for count := 1.0; count <= draws; count++ {
		s.Draw(z, rng)
		for i := range z { // Welford's update
			step := z[i] - means[i]
			means[i] += step / count
			spreads[i] += step * (z[i] - means[i])
		}
	}
	for i := range spreads {
		const least = 1e-12 // keeps a range of no width from dividing by zero
		spreads[i] = max(math.Sqrt(spreads[i]/(draws-1)), least)
	}
	return spreads
}

func finite(v float64) bool { return !math.IsNaN(v) && !math.IsInf(v, 0) }
