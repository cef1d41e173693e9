package statespace

import (
	"context"
	"sort"

	"github.com/krige/krige/gp/internal/order"
	"github.com/krige/krige/linalg"
	"github.com/krige/krige/linalg/simd"
)

// A timeline puts the rows of a problem, or some queries, in order of time, and
// those of one time in their own order. A row's place in it is its rank.
type timeline struct {
	points linalg.Matrix
	times  []float64 // ascending
	rows   []int     // the row of each rank, or nil if that is the rank itself
}

// newTimeline returns the timeline of the points, whose times are in a column.
func newTimeline(ctx context.Context, points linalg.Matrix, column int) (timeline, error) {
	var times []float64
	switch {
	case points.Rows == 0:
	case points.Rows == 1:
		return timeline{points: points, times: points.Data[column:][:1:1]}, nil
	case points.Stride == 1:
		times = points.Data[:points.Rows:points.Rows]
	default:
		times = points.Col(column)
	}
	times, rows, err := order.Sort(ctx, times)
	if err != nil {
		return timeline{}, err
	}
	return timeline{points, times, rows}, nil
}

// holds reports whether the points are the very ones that t was made from.
func (t *timeline) holds(points linalg.Matrix) bool {
	old := t.points
	return points.Rows > 0 && points.Rows == old.Rows && points.Cols == old.Cols && &points.Data[0] == &old.Data[0]
}

// extend moves t to more points, and reports whether the new ones all come after
// the old and in order. If not, t is of no further use. Earlier copies of it stay valid.
func (t *timeline) extend(points linalg.Matrix, column int) bool {
	shared := t.rows == nil && points.Stride == 1 // The points themselves are the times.
	for row := len(t.times); row < points.Rows; row++ {
		time := points.Row(row)[column]
		if row > 0 && time < t.times[row-1] {
			return false
		}
		if shared {
			t.times = points.Data[: row+1 : row+1]
		} else {
			t.times = append(t.times, time)
		}
		if t.rows != nil {
			t.rows = append(t.rows, row)
		}
	}
	t.points = points
	return true
}

func (t *timeline) point(rank int) []float64 {
	return t.points.Data[t.row(rank)*t.points.Stride:][:t.points.Cols] // Row would copy the matrix's header.
}

func (t *timeline) row(rank int) int {
	if t.rows == nil {
		return rank
	}
	return t.rows[rank]
}

// A layout gives the steps of a block their ranks. Without a stride they follow
// each other. With one, they take turns among stretches that start so far apart.
type layout struct{ first, stride int }

func (l layout) rank(step int) int {
	if l.stride == 0 {
		return l.first + step
	}
	return l.first + step%simd.Width*l.stride + step/simd.Width
}

// gather sets dst to the values of a column at the steps. rows is that of a timeline.
func (l layout) gather(dst, column []float64, rows []int) {
	switch {
	case rows != nil:
		for step := range dst {
			dst[step] = column[rows[l.rank(step)]]
		}
	case l.stride == 0:
		copy(dst, column[l.first:])
	default:
		const ahead = 2 * stepsAcross
		simd.Prefetch(column[l.first+ahead:min(l.rank(simd.Width-1)+ahead+1, len(column))], l.stride)
		for lane := 0; lane < simd.Width; lane += simd.Lanes {
			simd.Transpose(dst[lane:], simd.Width, column[l.rank(lane):], l.stride, stepsAcross/simd.Lanes)
		}
	}
}

// scatter sets the values of a column, from the given rank on, to src.
func (t *timeline) scatter(column, src []float64, rank int) {
	if t.rows == nil {
		copy(column[rank:], src)
		return
	}
	for i, row := range t.rows[rank:][:len(src)] {
		column[row] = src[i]
	}
}

// scatterColumn is scatter for a column of a matrix.
func (t *timeline) scatterColumn(dst linalg.Matrix, column int, src []float64, rank int) {
	values, stride := dst.Data[column:], dst.Stride
	for i, v := range src {
		values[t.row(rank+i)*stride] = v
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
