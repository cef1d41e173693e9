package statespace

import (
	"sort"

	"github.com/krige/krige/linalg"
	"github.com/krige/krige/linalg/simd"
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
	t := timeline{times: make([]float64, len(x)), rows: new(sorter).sort(x)}
	t.gather(t.times, x, 0)
	return t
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
	time float64
	row  int // among the points
	rank int // how many of the problem's rows come before it
}

// A queue is storage for putting queries in order.
type queue struct {
	sorter  sorter
	times   []float64
	queries []query
}

// place returns rows lo to hi of x as queries in order of time, each after
// the rows of its own time. They lie in q.
func (t *timeline) place(q *queue, x linalg.Matrix, lo, hi int) []query {
	q.times, q.queries = resize(q.times, hi-lo), resize(q.queries, hi-lo)
	for i := range q.times {
		q.times[i] = x.Data[(lo+i)*x.Stride]
	}
	rank := 0
	for i, row := range q.sorter.sort(q.times) {
		rank = t.rankAfter(q.times[row], rank)
		q.queries[i] = query{q.times[row], lo + row, rank}
	}
	return q.queries
}

// rankAfter returns the number of rows up to a time, known to be at least lo.
func (t *timeline) rankAfter(time float64, lo int) int {
	later := t.times[lo:]
	if len(later) == 0 || time >= later[len(later)-1] {
		return len(t.times)
	}
	// A query that follows another is likely to be close to it.
	if near := simd.Lanes; near < len(later) && time < later[near] {
		later = later[:near]
	}
	return lo + sort.Search(len(later), func(i int) bool { return later[i] > time })
}
