package statespace

import (
	"context"
	"sort"

	"github.com/krige/krige/gp/internal/order"
	"github.com/krige/krige/linalg"
)

// A timeline puts the rows of a problem, or some queries, in order of time, and
// those of one time in their own order. A row's place in it is its rank.
type timeline struct {
	times []float64 // ascending
	rows  []int     // the row of each rank, or nil if that is the rank itself
}

// timelineOf returns the timeline of x.
func timelineOf(x []float64) (t timeline) {
	t.times, t.rows, _ = order.Sort(context.Background(), x) // only ctx can fail it
	return t
}

// queriesAt returns the timeline of up to n rows of x, counted from row lo.
func queriesAt(x linalg.Matrix, lo, n int) timeline {
	n = min(n, x.Rows-lo)
	times := x.Data[lo*x.Stride:][:n]
	if n == 1 {
		return timeline{times: times}
	}
	if x.Stride > 1 {
		times = make([]float64, n)
		for i := range times {
			times[i] = x.Data[(lo+i)*x.Stride]
		}
	}
	return timelineOf(times)
}

// extended returns the timeline of x, which is that of t with more rows, if
// they all come after those of t and in order. It leaves t valid.
func (t timeline) extended(x []float64) (_ timeline, ok bool) {
	n := len(t.times)
	added := x[n:]
	if !order.Ascending(added) || n > 0 && len(added) > 0 && added[0] < t.times[n-1] {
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
	if t.rows == nil {
		copy(column[rank:], src)
		return
	}
	for i, row := range t.rows[rank:][:len(src)] {
		column[row] = src[i]
	}
}

// rankAfter returns the number of rows up to a time, those at it included.
func (t *timeline) rankAfter(time float64) int {
	n := len(t.times)
	if n == 0 || time >= t.times[n-1] { // a forecast takes no search
		return n
	}
	return sort.Search(n, func(i int) bool { return t.times[i] > time })
}
