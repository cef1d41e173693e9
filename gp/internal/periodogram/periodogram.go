// Package periodogram finds the frequencies at which unevenly spaced readings
// repeat.
//
// A fast scan adds up the power of three harmonics on a fine grid. It treats
// them as orthogonal, which on uneven times they only nearly are, so its best
// peaks are then polished and ranked by a true fit of the harmonics.
package periodogram

import (
	"context"
	"math"
	"slices"

	"github.com/krige/krige/gp/internal/order"
	"github.com/krige/krige/linalg/simd"
)

const (
	harmonics = 3
	// Density is the number of frequencies that are told apart in each 1/span.
	Density = 10
	// scanDensity is the number that the scan tries. Half-way between two, the
	// harmonics keep 97%, 87% and 74% of their power.
	scanDensity = 5
)

// Readings are the values Y at the times T, which may come in any order. Weights
// are positive, and only their ratios matter.
type Readings struct{ T, Y, Weight []float64 }

// A Series is one or more groups of readings that share their frequencies, each
// with a waveform of its own. It is not safe for concurrent use.
type Series struct {
	n      int
	span   float64
	groups []*group
}

// A group holds its vectors padded to whole lines with weight 0. Times are in
// spans from the first, so frequencies inside the package are in cycles per span.
type group struct {
	n            int
	t, y, weight []float64 // the weights add up to 1
	sin, cos     []float64 // scratch
}

// New returns the series of the given groups, each less its best straight line.
// No group may be empty, and the times must not all be equal.
func New(groups ...Readings) *Series {
	first, last := math.Inf(1), math.Inf(-1)
	for _, r := range groups {
		first, last = min(first, slices.Min(r.T)), max(last, slices.Max(r.T))
	}
	s := &Series{span: last - first}
	for _, r := range groups {
		vector := func() []float64 { return make([]float64, simd.Pad(len(r.T))) }
		g := &group{n: len(r.T), t: vector(), y: vector(), weight: vector(), sin: vector(), cos: vector()}
		var total float64
		for _, w := range r.Weight {
			total += w
		}
		for i, t := range r.T {
			g.t[i], g.y[i], g.weight[i] = (t-first)/s.span, r.Y[i], r.Weight[i]/total
		}
		s.n, s.groups = s.n+g.n, append(s.groups, g)
	}
	s.RemoveTrend(1)
	return s
}

// RemoveWave subtracts the best fit of a frequency's harmonics from the readings.
func (s *Series) RemoveWave(frequency float64) {
	for _, g := range s.groups {
		// On uneven times the line and the wave have each taken a little of the
		// other, which fitting them in turn gives back.
		for range 3 {
			g.subtractWave(frequency * s.span)
			g.subtractLines(1)
		}
	}
}

// RemoveTrend cuts the span into equal pieces, and subtracts from the readings
// of each their best straight line. It returns the share of variance left.
func (s *Series) RemoveTrend(pieces int) (left float64) {
	before, after := math.SmallestNonzeroFloat64, 0.0
	for _, g := range s.groups {
		before += float64(g.n) * g.variance()
		g.subtractLines(pieces)
		after += float64(g.n) * g.variance()
	}
	return after / before
}

// A Peak is a frequency at which the readings may repeat.
type Peak struct {
	Frequency float64
	// Score is the log of the likelihood ratio of the harmonics to noise alone.
	Score float64
	// Contrast is the ratio of the scan's power to that usual in its octave. It
	// tells a line from the slope of red noise, which Score does not.
	Contrast float64
	// Variance is how much of the readings' variance the harmonics explain.
	Variance float64
}

// Peaks returns the best peaks of each octave from frequency lo to hi, by
// falling score. Two may be the same. Its time grows as (hi − lo)·span, which must be under 10⁸, and
// its memory only with the number of readings. The error is that of ctx.
func (s *Series) Peaks(ctx context.Context, lo, hi float64) ([]Peak, error) {
	lo, hi = lo*s.span, hi*s.span
	list := shortlist{lo: lo, room: min(max(polishWork/s.n, 1), 64)}
	if err := s.scan(ctx, lo, int((hi-lo)*scanDensity)+1, list.add); err != nil {
		return nil, err
	}
	peaks := list.peaks(max(maxPolishWork/s.n, 4))
	for i := range peaks {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		s.polish(&peaks[i], lo, hi)
	}
	order.By(peaks, func(p Peak) float64 { return -p.Score })
	for i := range peaks {
		peaks[i].Frequency /= s.span
	}
	return peaks, nil
}

// These limit the number of readings times the peaks that are polished: in an
// octave, and in all for each of power and contrast.
const polishWork, maxPolishWork = 6000, 1_000_000

// polish climbs from a peak of the scan to the nearest one of the true fit.
func (s *Series) polish(p *Peak, lo, hi float64) {
	const step, maxSteps = 0.5 / Density, 2 * Density
	score := func(f float64) float64 {
		if f < lo || f > hi {
			return math.Inf(-1)
		}
		score, _ := s.fit(f)
		return score
	}
	f := min(p.Frequency, hi)
	left, middle, right := score(f-step), score(f), score(f+step)
	for i := 0; i < maxSteps && max(left, right) > middle; i++ {
		if left > right {
			f -= step
			left, middle, right = score(f-step), left, middle
		} else {
			f += step
			left, middle, right = middle, right, score(f+step)
		}
	}
	// The top of the parabola through the three.
	if shift := (right - left) / (2 * (2*middle - left - right)); math.Abs(shift) <= 0.5 && score(f+shift*step) > middle {
		f += shift * step
	}
	p.Frequency = f
	p.Score, p.Variance = s.fit(f)
}

// fit returns a Peak's Score and Variance at a frequency.
func (s *Series) fit(frequency float64) (score, variance float64) {
	for _, g := range s.groups {
		w := g.fit(frequency)
		score, variance = score+w.score, variance+w.explained*float64(g.n)/float64(s.n)
	}
	return score, variance
}
