package outlier

import (
	"math"
	"math/cmplx"
	"slices"

	"github.com/krige/krige/gp/internal/order"
)

const (
	leastRepeats = 3      // the fewest cycles that show a period
	mostEvents   = 32     // that periods are sought among
	mostCycles   = 50_000 // in the span of the series
	mostFolds    = 64     // of all rows, for each way of proposing periods
	chance       = 0.05   // how seldom a coincidence may pass for a period
	scanPenalty  = 20     // how much more seldom in a scan, which tries every period and window
)

// A fold lays the cycles of a period over each other. Its window holds the
// phases from lo to hi, in cycles from the epoch.
type fold struct {
	epoch, period float64
	lo, hi        float64
	repeats       int     // the cycles that have an event in the window
	penalty       float64 // added to the logarithm of its chance
}

// phase returns that of a time, within ±½.
func (f *fold) phase(t float64) float64 {
	cycles := (t - f.epoch) / f.period
	return cycles - math.RoundToEven(cycles)
}

func (f *fold) holds(t, margin float64) bool {
	phase := f.phase(t)
	return f.lo-margin <= phase && phase <= f.hi+margin
}

// findRecurring notes those of the wild rows that recur with a period, on either
// side of the curve. It reports whether it found any that were not known.
func (s *Series) findRecurring(wild []int, miss []float64) bool {
	known, episodes := len(s.recurring), s.episodes(wild, sameSide(miss))
	for side, above := range []bool{false, true} {
		own := slices.DeleteFunc(slices.Clone(episodes), func(e episode) bool { return miss[s.row(e.lo)] > 0 != above })
		// In a sparse survey, rows that follow each other lie in different cycles.
		var single []episode
		for _, e := range own {
			for place := e.lo; place < e.hi; place++ {
				single = append(single, episode{place, place + 1})
			}
		}
		for found := true; found; { // a second kind of eclipse has a window of its own
			found = s.findPeriod(own, miss, &s.aperiodic[side][0]) ||
				len(single) > len(own) && s.findPeriod(single, miss, &s.aperiodic[side][1])
		}
	}
	return len(s.recurring) > known
}

// findPeriod looks for a period among the episodes that are not known to recur.
// It notes the rows that follow it, and reports whether there are any. aperiodic
// remembers the last episodes that had none, which are often asked about again.
func (s *Series) findPeriod(episodes []episode, miss []float64, aperiodic *[]int) bool {
	open := slices.DeleteFunc(slices.Clone(episodes), func(e episode) bool { return s.recurring[s.row(e.lo)] })
	if len(open) < leastRepeats {
		return false
	}
	order.By(open, func(e episode) float64 { return -math.Abs(miss[s.row(e.lo)]) })
	var events []float64
	var places []int
	for _, e := range open[:min(len(open), mostEvents)] {
		events, places = append(events, s.middle(e)), append(places, e.lo)
	}
	if slices.Sort(places); slices.Equal(places, *aperiodic) {
		return false
	}
	f, ok := s.bestFold(order.Sorted(events), episodes)
	if !ok {
		*aperiodic = places
		return false
	}
	known := len(s.recurring)
	for _, e := range episodes {
		if f.holds(s.middle(e), (f.hi-f.lo+(s.times[e.hi-1]-s.times[e.lo])/f.period)/2) {
			for place := e.lo; place < e.hi; place++ {
				s.recurring[s.row(place)] = true
			}
		}
	}
	return len(s.recurring) > known
}

func (s *Series) middle(e episode) float64 { return s.times[e.lo]/2 + s.times[e.hi-1]/2 }

// bestFold returns the fold that is least likely to gather the events by chance,
// and whether it is unlikely enough. Two in three rows in its window must be wild.
func (s *Series) bestFold(events []float64, wild []episode) (best fold, found bool) {
	span := slices.Max(s.times) - slices.Min(s.times)
	if !(span > 0 && span <= math.MaxFloat64) {
		return best, false
	}
	rows := float64(len(s.times))
	logChance := func(f *fold, share float64) float64 {
		// Any two events fix a period and a phase. The others fall in the window by chance.
		h := float64(f.repeats)
		return f.penalty + math.Log(max(1, span/f.period)*h*(h-1)/2) + logChoose(len(events), f.repeats) + (h-2)*math.Log(max(share, h/rows))
	}
	least := math.Log(chance)
	for _, proposed := range [][]fold{pairFolds(events), s.scanFolds(events, span)} {
		for _, f := range bestWindows(proposed, events, logChance) {
			inside, wildInside := 0, 0
			for _, t := range s.times {
				if f.holds(t, 0) {
					inside++
				}
			}
			for _, e := range wild {
				for _, t := range s.times[e.lo:e.hi] {
					if f.holds(t, 0) {
						wildInside++
					}
				}
			}
			if p := logChance(&f, float64(inside)/rows); p < least && 3*wildInside >= 2*inside {
				best, least, found = f, p, true
			}
		}
	}
	return best, found
}

// bestWindows gives each fold the window that gathers the events best, and returns
// the best few of those that would be significant on evenly spread rows.
func bestWindows(folds []fold, events []float64, logChance func(f *fold, share float64) float64) []fold {
	const rounding, widest = 1e-9, 0.25
	type scored struct {
		fold
		logChance float64
	}
	var kept []scored
	nearest := make([]float64, 0, len(events))
	for _, f := range folds {
		nearest = nearest[:0]
		for _, t := range events {
			if math.Abs(f.phase(t)) < widest/2 {
				nearest = append(nearest, t)
			}
		}
		order.By(nearest, func(t float64) float64 { return math.Abs(f.phase(t)) })
		best := scored{logChance: math.Log(chance)}
		f.lo, f.hi = 1, -1
		for k, t := range nearest {
			f.lo, f.hi = min(f.lo, f.phase(t)-rounding), max(f.hi, f.phase(t)+rounding)
			if !slices.ContainsFunc(nearest[:k], func(other float64) bool { return math.Abs(other-t) < f.period/2 }) {
				f.repeats++
			}
			if p := logChance(&f, f.hi-f.lo); f.repeats >= leastRepeats && p < best.logChance {
				best = scored{f, p}
			}
		}
		if best.repeats > 0 {
			kept = append(kept, best)
		}
	}
	order.By(kept, func(k scored) float64 { return k.logChance })
	folds = nil
	for _, k := range kept[:min(len(kept), mostFolds)] {
		folds = append(folds, k.fold)
	}
	return folds
}

// pairFolds proposes periods for events that are seen in most of their cycles:
// the time between two of them, in as many cycles as there could be events between.
func pairFolds(events []float64) (folds []fold) {
	const mostSteps = 8
	for i, first := range events {
		for between, last := range events[i+1:] {
			for cycles := 1; cycles <= min(between+2, mostSteps) && last > first; cycles++ {
				folds = append(folds, fold{epoch: first, period: (last - first) / float64(cycles)})
			}
		}
	}
	return folds
}

// scanFolds proposes periods for events that are seen in few of their cycles: the
// highest peaks of |Σ exp(2πi f t)|, which is Rayleigh's statistic.
func (s *Series) scanFolds(events []float64, span float64) (folds []fold) {
	const leastEvents, density = 5, 6
	if len(events) < leastEvents {
		return nil
	}
	shortest := span
	for place := 1; place < len(s.times); place++ {
		if gap := s.times[place] - s.times[place-1]; gap > 0 {
			shortest = min(shortest, gap)
		}
	}
	sums := make([]complex128, int(density*min(mostCycles, span/shortest/2))+2)
	for _, t := range events {
		wave, turn := complex(1, 0), cmplx.Rect(1, 2*math.Pi*(t-events[0])/(density*span))
		for k := range sums {
			sums[k] += wave
			wave *= turn
		}
	}
	power := func(k int) float64 { return real(sums[k])*real(sums[k]) + imag(sums[k])*imag(sums[k]) }
	var peaks []int
	for k := leastRepeats * density; k+1 < len(sums); k++ {
		if p := power(k); p > 3*float64(len(events)) && p > power(k-1) && p >= power(k+1) {
			peaks = append(peaks, k)
		}
	}
	order.By(peaks, func(k int) float64 { return -power(k) })
	for _, k := range peaks[:min(len(peaks), 4*mostFolds)] {
		period := density * span / float64(k)
		f := fold{epoch: events[0] + period*cmplx.Phase(sums[k])/(2*math.Pi), period: period, penalty: math.Log(scanPenalty)}
		f.refit(events, 0.2)
		f.refit(events, 0.08)
		folds = append(folds, f)
	}
	return folds
}

// refit fits the epoch and the period by least squares to the events within reach of phase 0.
func (f *fold) refit(events []float64, reach float64) {
	var n, c, p, cc, cp float64 // sums of the cycles and the phases
	for _, t := range events {
		if phase := f.phase(t); math.Abs(phase) < reach {
			cycle := math.Round((t - f.epoch) / f.period)
			n, c, p, cc, cp = n+1, c+cycle, p+phase, cc+cycle*cycle, cp+cycle*phase
		}
	}
	if spread := n*cc - c*c; spread > 0 {
		slope := (n*cp - c*p) / spread
		f.epoch += f.period * (p - slope*c) / n
		f.period *= 1 + slope
	}
}

// logChoose returns the logarithm of the number of ways to choose k of n.
func logChoose(n, k int) float64 {
	ways := 1.0
	for i := range k {
		ways *= float64(n-i) / float64(i+1)
	}
	return math.Log(ways)
}
