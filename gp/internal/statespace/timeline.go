package statespace

import (
	"slices"
	"sort"

	"github.com/krige/krige/linalg"
)

// A timeline puts the rows of a problem in order of time, and those of one
// time in their own order. A row's place in it is its rank.
type timeline struct {
	times []float64 // ascending
	rows  []int     // the row of each rank, or nil if that is the rank itself
}

func newTimeline(x []float64) timeline {
	if ascending(x) {
		return timeline{times: x}
	}
	t := timeline{times: make([]float64, len(x)), rows: make([]int, len(x))}
	stamps := make([]stamp, len(x))
	for i, time := range x {
		stamps[i] = stamp{time, i}
	}
	slices.SortFunc(stamps, stamp.compare)
	for i, s := range stamps {
		t.times[i], t.rows[i] = s.time, s.row
	}
	return t
}

// ascending is slices.IsSorted without the cost of placing NaN.
func ascending(x []float64) bool {
	for i := 1; i < len(x); i++ {
		if x[i] < x[i-1] {
			return false
		}
	}
	return true
}

// A stamp is the time of a row of the problem, or of the query points.
type stamp struct {
	time float64
	row  int
}

func (s stamp) compare(o stamp) int {
	switch {
	case s.time < o.time:
		return -1
	case s.time > o.time:
		return 1
	}
	return s.row - o.row
}

// extended returns the timeline of x, which is that of t with more rows, if
// they all come after those of t and in order. It leaves t valid.
func (t timeline) extended(x []float64) (_ timeline, ok bool) {
	n := len(t.times)
	added := x[n:]
	if !ascending(added) || n > 0 && len(added) > 0 && added[0] < t.times[n-1] {
		return t, false
	}
	if t.rows == nil {
		return timeline{times: x}, true
	}
	t.times = append(t.times, added...)
	for row := n; row < len(x); row++ {
		t.rows = append(t.rows, row)
	}
	return t, true
}

func (t *timeline) row(rank int) int {
	if t.rows == nil {
		return rank
	}
	return t.rows[rank]
}

// gather sets dst to the values of a column from the given rank on.
func (t *timeline) gather(dst, column []float64, rank int) {
	if t.rows == nil {
		copy(dst, column[rank:])
		return
	}
	for i, row := range t.rows[rank:][:len(dst)] {
		dst[i] = column[row]
	}
}

// scatter is the reverse of gather.
func (t *timeline) scatter(column, src []float64, rank int) {
	for i, v := range src {
		column[t.row(rank+i)] = v
	}
}

// A query is a point at which f is asked for.
type query struct {
	stamp
	rank int // how many of the problem's rows come before it
}

// place returns rows lo to hi of x as queries in order of time, each after
// the rows of its own time. It reuses dst.
func (t *timeline) place(dst []query, x linalg.Matrix, lo, hi int) []query {
	dst = resize(dst, hi-lo)
	for i := range dst {
		dst[i].stamp = stamp{x.Data[(lo+i)*x.Stride], lo + i}
	}
	slices.SortFunc(dst, func(a, b query) int { return a.compare(b.stamp) })
	rank := 0
	for i := range dst {
		rank = t.rankAfter(dst[i].time, rank)
		dst[i].rank = rank
	}
	return dst
}

// rankAfter returns the number of rows up to a time, known to be at least lo.
func (t *timeline) rankAfter(time float64, lo int) int {
	later := t.times[lo:]
	switch {
	case len(later) == 0 || time < later[0]:
		return lo
	case time >= later[len(later)-1]:
		return len(t.times)
	}
	return lo + sort.Search(len(later), func(i int) bool { return later[i] > time })
}
