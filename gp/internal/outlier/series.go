package outlier

import (
	"context"
	"math"
	"slices"

	"github.com/krige/krige/gp/internal/order"
)

// A Series is the order of rows along one input, called time here. It has a
// track for each group of rows, such as the bands of a light curve. A place counts
// along the tracks, laid end to end.
type Series struct {
	times  []float64 // by place
	rows   []int     // by place; nil if places are rows
	places []int     // by row; nil likewise
	starts []int     // the first place of each track, and then the number of rows

	// recurring holds the rows that were found to recur. That is a fact about the
	// data, so it holds for each model that is tried on them.
	recurring map[int]bool
	aperiodic [2][2][]int // the last places with no period, by side of the curve and by episodes or single rows
}

// NewSeries returns the series of rows at the given times, which it may keep.
// Rows with equal groups share a track; groups may be nil. The error is that of ctx.
func NewSeries(ctx context.Context, times []float64, groups []int) (*Series, error) {
	sorted, rows, err := order.Sort(ctx, times)
	if err != nil {
		return nil, err
	}
	s := &Series{times: sorted, rows: rows, starts: []int{0}, recurring: map[int]bool{}}
	if groups != nil {
		s.split(times, groups)
	}
	s.starts = append(s.starts, len(times))
	if s.rows != nil {
		s.places = make([]int, len(times))
		for place, row := range s.rows {
			s.places[row] = place
		}
	}
	return s, nil
}

// split divides the only track by group.
func (s *Series) split(times []float64, groups []int) {
	rows := make([]int, len(times))
	for place := range rows {
		rows[place] = s.row(place)
	}
	order.By(rows, func(row int) float64 { return float64(groups[row]) })
	s.rows, s.times = rows, make([]float64, len(times))
	for place, row := range rows {
		if s.times[place] = times[row]; place > 0 && groups[row] != groups[rows[place-1]] {
			s.starts = append(s.starts, place)
		}
	}
}

func (s *Series) row(place int) int {
	if s.rows == nil {
		return place
	}
	return s.rows[place]
}

func (s *Series) place(row int) int {
	if s.places == nil {
		return row
	}
	return s.places[row]
}

// around returns the places from lo up to hi that are on the track of a given one, and within reach of it.
func (s *Series) around(place, reach int) (lo, hi int) {
	next, _ := slices.BinarySearch(s.starts, place+1)
	return max(s.starts[next-1], place-reach), min(s.starts[next], place+reach+1)
}

// Near returns, in ascending order, the rows within reach places of any from a given row on.
func (s *Series) Near(from, reach int) (rows []int) {
	done := 0
	for place := range s.times {
		if s.row(place) >= from {
			lo, hi := s.around(place, reach)
			for done = max(done, lo); done < hi; done++ {
				rows = append(rows, s.row(done))
			}
		}
	}
	slices.Sort(rows)
	return rows
}

// An episode is a run of wild rows on one track, at the places from lo up to hi.
type episode struct{ lo, hi int }

// episodes joins wild rows that follow each other, and for which joins is true.
func (s *Series) episodes(wild []int, joins func(row, next int) bool) (all []episode) {
	places := make([]int, len(wild))
	for k, row := range wild {
		places[k] = s.place(row)
	}
	slices.Sort(places)
	for k, place := range places {
		if lo, _ := s.around(place, 1); k > 0 && places[k-1] == lo && joins(s.row(lo), s.row(place)) {
			all[len(all)-1].hi++
		} else {
			all = append(all, episode{place, place + 1})
		}
	}
	return all
}

// sameSide returns a test of whether two rows miss in the same direction.
func sameSide(miss []float64) func(row, other int) bool {
	return func(row, other int) bool { return miss[row] > 0 == (miss[other] > 0) }
}

// splitByDuration divides wild rows into those that are brief and those that last,
// given the readings and by how much each misses.
func (s *Series) splitByDuration(y, miss []float64, wild []int) (brief, signal []int) {
	keep := func(e episode, isSignal func(place int) bool) {
		for place := e.lo; place < e.hi; place++ {
			if isSignal(place) {
				signal = append(signal, s.row(place))
			} else {
				brief = append(brief, s.row(place))
			}
		}
	}
	for _, e := range s.episodes(wild, sameSide(miss)) {
		lasts := s.lasts(e, miss)
		keep(e, func(place int) bool {
			own := miss[s.row(place)]
			return lasts && !s.dwarfsNeighbours(place, miss) || s.persists(y, place, own) || s.isOnset(y, place, own)
		})
	}
	// Rows that swing from side to side make a run too, once the swamped ones are gone.
	runs := s.episodes(brief, func(_, _ int) bool { return true })
	brief = nil
	for _, e := range runs {
		lasts := s.lasts(e, miss)
		keep(e, func(place int) bool { return lasts && !s.dwarfsNeighbours(place, miss) })
	}
	return brief, signal
}

// lasts reports whether an episode is too long for outliers. A flare may be of
// any length: it peaks in its first two rows, and soon falls to half.
func (s *Series) lasts(e episode, miss []float64) bool {
	if e.hi-e.lo < Run {
		return false
	}
	size := func(place int) float64 { return math.Abs(miss[s.row(place)]) }
	peak := max(size(e.lo), size(e.lo+1))
	for place := e.lo + 2; place < e.hi; place++ {
		if size(place) > peak || place >= e.lo+Run-1 && size(place) > peak/2 {
			return true
		}
	}
	return false
}

// dwarfsNeighbours reports whether the row at a place misses by far more than those beside
// it, as a bad row does even in the midst of a change.
func (s *Series) dwarfsNeighbours(place int, miss []float64) bool {
	for other, end := s.around(place, 1); other < end; other++ {
		if other != place && math.Abs(miss[s.row(place)]) < 4*math.Abs(miss[s.row(other)]) {
			return false
		}
	}
	return true
}

// persists reports whether the reading at a place has company: whether it is one
// of a run that stays within half its miss of a line. That line is level, or has
// the slope usual nearby. A run that leads up to the reading may have its own slope.
func (s *Series) persists(y []float64, place int, miss float64) bool {
	lo, hi := s.around(place, Run-1)
	wideLo, wideHi := s.around(place, 3*Run)
	usual, room := s.slope(y, wideLo, wideHi), math.Abs(miss)/2
	for first := lo; first+Run <= hi; first++ {
		if s.width(y, first, 0) < room || s.width(y, first, usual) < room {
			return true
		}
	}
	return place-lo == Run-1 && s.width(y, lo, s.slope(y, lo, place)) < room
}

// isOnset reports whether the reading at a place is the onset of a change: whether
// it leaves the steady course of those before it, and the rest of a run go as far.
func (s *Series) isOnset(y []float64, place int, miss float64) bool {
	lo, hi := s.around(place, 2*Run)
	if place-lo < Run || hi-place < Run {
		return false
	}
	slope := s.slope(y, lo, place)
	level := func(other int) float64 {
		return y[s.row(other)] - slope*(s.times[other]-s.times[place])
	}
	var recent [Run]float64
	for k := range recent {
		recent[k] = level(place - 1 - k)
	}
	before := order.Quantile(recent[:], 0.5)
	own := level(place) - before
	for next := place + 1; next < place+Run; next++ {
		if !((level(next)-before)/own >= 1) {
			return false
		}
	}
	return math.Abs(own) > max(math.Abs(miss)/2, s.width(y, place-Run, slope))
}

// slope returns the median slope between successive places from lo up to hi.
func (s *Series) slope(y []float64, lo, hi int) float64 {
	slopes := make([]float64, 0, 6*Run)
	for place := lo + 1; place < hi; place++ {
		if slope := (y[s.row(place)] - y[s.row(place-1)]) / (s.times[place] - s.times[place-1]); math.Abs(slope) <= math.MaxFloat64 {
			slopes = append(slopes, slope)
		}
	}
	return order.Quantile(slopes, 0.5)
}

// width returns the range of a run of readings about a line of a given slope.
func (s *Series) width(y []float64, first int, slope float64) float64 {
	lo, hi := math.Inf(1), math.Inf(-1)
	for place := first; place < first+Run; place++ {
		v := y[s.row(place)] - slope*(s.times[place]-s.times[first])
		lo, hi = min(lo, v), max(hi, v)
	}
	return hi - lo
}

// localScale returns the scale by which to judge a row: the given one, or the spread
// of the standardised misses nearby if that is clearly more. A noisy stretch is
// no crowd of outliers.
func (s *Series) localScale(p *pass, row int, scale float64) float64 {
	lo, hi := s.around(s.place(row), 3*Run)
	var nearby []float64
	for place := lo; place < hi; place++ {
		if other := s.row(place); other != row && !p.holds(other) {
			nearby = append(nearby, p.z[other])
		}
	}
	if local := robustSD(nearby); local > 1.5*scale {
		return local
	}
	return scale
}
