// Package periodogram finds the frequencies at which unevenly spaced readings
// repeat.
//
// A fast scan adds up the power of three harmonics on a fine grid. It treats
// them as orthogonal, which on uneven times they only nearly are, so its best
// peaks are then polished and ranked by a true fit of the harmonics.
package periodogram

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/krige/krige/linalg/simd"
)

const (
	harmonics = 3
	// Density is the number of frequencies scanned in each 1/span.
	Density = 10
)

// A Series is a set of weighted readings. It is not safe for concurrent use.
type Series struct {
	n    int
	span float64
	// Padded to whole lines with weight 0. Times are in spans from the first,
	// so frequencies inside the package are in cycles per span.
	t, y, weight []float64
	sin, cos     []float64 // scratch
}

// New returns the readings y at the times t, less their best straight line.
// The times may come in any order, and must not all be equal. Weights are
// positive, and only their ratios matter.
func New(t, y, weight []float64) *Series {
	vector := func() []float64 { return make([]float64, simd.Pad(len(t))) }
	first := slices.Min(t)
	s := &Series{
		n: len(t), span: slices.Max(t) - first,
		t: vector(), y: vector(), weight: vector(), sin: vector(), cos: vector(),
	}
	var total float64
	for _, w := range weight {
		total += w
	}
	for i := range t {
		s.t[i], s.y[i], s.weight[i] = (t[i]-first)/s.span, y[i], weight[i]/total
	}
	s.RemoveTrend(1)
	return s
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
// falling score. Its time grows as (hi − lo)·span, which must be under 10⁸, and
// its memory only with the number of readings. The error is that of ctx.
func (s *Series) Peaks(ctx context.Context, lo, hi float64) ([]Peak, error) {
	lo, hi = lo*s.span, hi*s.span
	list := shortlist{lo: lo, room: min(max(polishWork/s.n, 1), 64)}
	if err := s.scan(ctx, lo, int((hi-lo)*Density)+1, list.add); err != nil {
		return nil, err
	}
	peaks := list.peaks()
	for i := range peaks {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		s.polish(&peaks[i], lo, hi)
	}
	slices.SortStableFunc(peaks, func(a, b Peak) int { return cmp.Compare(b.Score, a.Score) })
	var distinct []Peak
	for _, p := range peaks {
		p.Frequency /= s.span
		same := func(q Peak) bool { return math.Abs(p.Frequency-q.Frequency)*s.span < 1.0/Density }
		if !slices.ContainsFunc(distinct, same) {
			distinct = append(distinct, p)
		}
	}
	return distinct, nil
}

// polishWork is the number of readings times the peaks polished in an octave.
const polishWork = 6000

// polish climbs from a peak of the scan to the nearest one of the true fit.
func (s *Series) polish(p *Peak, lo, hi float64) {
	const step, maxSteps = 0.5 / Density, 2 * Density
	score := func(f float64) float64 {
		if f < lo || f > hi {
			return math.Inf(-1)
		}
		return s.fit(f).score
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
	w := s.fit(f)
	p.Frequency, p.Score, p.Variance = f, w.score, w.explained
}
