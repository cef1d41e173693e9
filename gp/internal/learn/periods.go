package learn

import (
	"cmp"
	"math"
	"slices"

	"github.com/krige/krige/gp/internal/param"
	"github.com/krige/krige/kernels/eval"
)

// startWindow is the share by which the user's start for a period may be off.
const startWindow = 0.1

// reachFor returns how many cycles in the span the scan for an axis may cover.
func (d *Data) reachFor(a *axis, effort float64) float64 {
	reach := d.reach(effort, a.Inputs)
	if a.Kind == param.Resonance {
		// A full scan would cost many times as much as all its descents.
		return max(reach/8, min(reach, 2*float64(d.x.Rows)))
	}
	return reach
}

// findPeriods scans for each learned period, since a descent only ever finds the
// nearest fringe. Each scan is of what the periods before it leave unexplained.
// The best peak becomes the usual start, and the runners-up become moves.
func (s *search) findPeriods() error {
	known := s.space.givenPeriods()
	for i := range s.space.axes {
		if !s.needsScan(i) {
			continue
		}
		a := &s.space.axes[i]
		input := slices.MaxFunc(a.parameter.Inputs, func(u, v int) int {
			return cmp.Compare(s.data.spreads[u].span, s.data.spreads[v].span)
		})
		peaks, err := s.scanFor(i, input, known[input])
		if err != nil {
			return err
		}
		if len(peaks) == 0 {
			continue
		}
		known[input] = append(known[input], peaks[0].Period)
		if a.Kind == param.Period {
			s.space.usual[i], peaks = a.Coordinate(peaks[0].Period), peaks[1:]
		}
		for _, peak := range peaks {
			s.peakMoves = append(s.peakMoves, s.space.moveToPeak(i, peak))
		}
	}
	return nil
}

// needsScan reports whether an axis is a period to scan for. A single descent
// needs none from a start, or for an oscillator, which can find its way.
func (s *search) needsScan(i int) bool {
	switch a := &s.space.axes[i]; {
	case s.resumes():
		return a.Kind == param.Period && s.leavesOpen(i)
	case s.single:
		return a.Kind == param.Period && math.IsNaN(a.start)
	default:
		return a.isPeriod()
	}
}

// scanFor returns the peaks to try for an axis, the likeliest first.
func (s *search) scanFor(i, input int, known []float64) ([]Period, error) {
	a, in := &s.space.axes[i], s.data.spreadOf([]int{input})
	reach := s.data.reachFor(a, s.problem.Effort)
	// limited returns as much of a band, from its long end, as a scan may cover.
	limited := func(shortest, longest float64) band {
		return band{input, max(shortest, 1/(1/longest+reach/in.span)), longest}
	}
	b := band{input, s.data.shortestPeriod(in, reach, s.problem.Effort), min(longestScanned*in.span, a.Hi)}
	if a.Ranged {
		b = limited(a.Lo, clamp(b.longest, a.Lo, a.Hi))
	}
	s.scanned[i] = b
	alone := len(s.space.terms) == 1 && len(s.space.terms[0].leaves) == 1 && a.Kind == param.Period
	peaks, err := s.data.likelyPeriods(s.ctx, b, known, !alone)
	if err != nil || math.IsNaN(a.start) {
		return peaks, err
	}
	// A start is seldom known to within a fringe, so the best peak near it is tried too.
	window := min(startWindow, reach/a.Cycles(a.start)/8)
	nearby, err := s.data.likelyPeriods(s.ctx, limited(a.start*(1-window), a.start*(1+window)), known, false)
	return append(peaks, nearby[:min(len(nearby), 1)]...), err
}

// givenPeriods returns, for each input, the fixed periods of the leaves that repeat exactly.
func (s *space) givenPeriods() [][]float64 {
	periods := make([][]float64, s.data.x.Cols)
	for _, t := range s.terms {
		for _, leaf := range t.leaves {
			for _, p := range parametersOf(leaf, eval.KindPeriod) {
				if p.Index < 0 {
					periods[p.Inputs[0]] = append(periods[p.Inputs[0]], p.Value)
				}
			}
		}
	}
	return periods
}

// moveToPeak returns the move that gives the term of axis i the period of a peak. Unless
// the term is a periodic one that must explain everything, it also gets the
// wave's variance; an oscillator gets a quality high enough to ring through the span.
func (s *space) moveToPeak(i int, peak Period) move {
	a := &s.axes[i]
	t := s.termOf(a.leaf())
	return func(z []float64) bool {
		s.reset(z, t)
		z[i] = a.Coordinate(peak.Period)
		for _, j := range s.siblings(a, eval.KindQuality) {
			z[j] = s.axes[j].Coordinate(max(a.Cycles(peak.Period), 1))
		}
		if t.variance < 0 || len(s.terms) == 1 && a.Kind == param.Period {
			return true
		}
		share := peak.Variance / s.data.meanSquare
		z[t.variance] = max(math.Log(share), s.negligible)
		if len(s.terms) == 1 && share < 1 {
			for _, j := range s.noises {
				z[j] = max(z[j], math.Log1p(-share))
			}
		}
		return true
	}
}

// sharpCycleMoves returns a move for each oscillator with a given period, which
// makes it a weak wave that rings through the span. From a quality of 1, a descent
// would sooner use the term as a smooth background.
func (s *space) sharpCycleMoves() (moves []move) {
	for i := range s.axes {
		a := &s.axes[i]
		if a.Kind != param.Quality {
			continue
		}
		period := a.leaf().Param(eval.KindResonance)
		if period == nil || period.Index >= 0 {
			continue
		}
		sharp := a.Coordinate(max(s.data.spreadFor(period).span/period.Value, 1))
		moves = append(moves, func(z []float64) bool {
			if z[i] > sharp-math.Ln10 {
				return false
			}
			if v := s.termOf(a.leaf()).variance; v >= 0 && len(s.terms) > 1 {
				z[v] = -2 * math.Ln10
			}
			z[i] = sharp
			return true
		})
	}
	return moves
}

// periodMoves returns the moves of each period to its multiples, which the
// periodogram tells from it only roughly, and to its neighbours.
func (s *space) periodMoves() (moves []move) {
	for i := range s.axes {
		if s.axes[i].Kind == param.Period {
			for _, factor := range [...]float64{1. / 2, 1. / 3, 2, 3} {
				moves = append(moves, s.multiplyPeriod(i, factor))
			}
			moves = append(moves, s.addCycles(i, 0.5), s.addCycles(i, -0.5))
			for _, cycles := range [...]float64{0.6, 1, 1.6} {
				moves = append(moves, s.longPeriod(i, cycles))
			}
		}
	}
	return moves
}

// multiplyPeriod also divides the kernel's length, which is a share of the
// period, so that the detail stays the same.
func (s *space) multiplyPeriod(i int, factor float64) move {
	a := &s.axes[i]
	return func(z []float64) bool {
		value := factor * a.At(z[i])
		z[i] = a.Coordinate(value)
		for _, j := range s.siblings(a, eval.KindPhaseLength) {
			z[j] -= math.Log(factor)
		}
		return a.Lo <= value && value <= a.Hi && a.Cycles(value) > 1./longestScanned
	}
}

// longPeriod resets a term with a period that fits the span only so many times.
// The periodogram misses such a wave, most of which it takes for a trend.
func (s *space) longPeriod(i int, cycles float64) move {
	a := &s.axes[i]
	period := a.Unit / cycles
	return func(z []float64) bool {
		s.reset(z, s.termOf(a.leaf()))
		for _, j := range s.noises {
			z[j] = max(z[j], s.usual[j])
		}
		z[i] = a.Coordinate(period)
		return a.Lo/2 < period && period < 2*a.Hi
	}
}

// addCycles tries the next fringe of a period that repeats only a few times,
// where the periodogram takes part of the wave for a trend.
func (s *space) addCycles(i int, more float64) move {
	a := &s.axes[i]
	return func(z []float64) bool {
		cycles := a.Cycles(a.At(z[i])) + more
		z[i] = a.Coordinate(a.Unit / cycles)
		return 0 < cycles && cycles < 5
	}
}
