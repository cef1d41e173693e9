package chart

import (
	"iter"
	"math"
)

// A point is a place on the page: x to the right, y down.
type point struct{ x, y float64 }

// A box is a panel's place on the page.
type box struct{ left, top, width, height float64 }

func (b box) right() float64  { return b.left + b.width }
func (b box) bottom() float64 { return b.top + b.height }

// A view maps the units of the data to a box.
type view struct {
	box
	xAxis, yAxis Axis
}

func (v *view) x(x float64) float64 { return v.left + v.width*v.xAxis.Share(x) }
func (v *view) y(y float64) float64 { return v.bottom() - v.height*v.yAxis.Share(y) }

// trace returns the curve through points that are all finite.
func (v view) trace(x, y []float64) []point {
	curve := make([]point, len(x))
	for i := range curve {
		curve[i] = point{v.x(x[i]), v.y(y[i])}
	}
	return curve
}

// beyond returns the direction on the page in which a point has left the view,
// or zero if it has not.
func (v view) beyond(x, y float64) point {
	if up := v.yAxis.side(y); up != 0 {
		return point{0, -up}
	}
	return point{v.xAxis.side(x), 0}
}

// A stroke is a vertical line; a dot is one of no length.
type stroke struct{ x, top, bottom float64 }

// strokes yields the dots of l, or its bars.
func (v view) strokes(l Layer, bars bool) iter.Seq[stroke] {
	lower, upper := l.Y, l.Y
	if bars {
		lower, upper = l.span()
	}
	return func(yield func(stroke) bool) {
		for i, x := range l.X {
			if !l.drawable(i) {
				continue
			}
			top := v.y(upper[i])
			s := stroke{v.x(x), top, top}
			if bars {
				bottom := v.y(lower[i])
				s.top, s.bottom = min(top, bottom), max(top, bottom)
			}
			if !yield(s) {
				return
			}
		}
	}
}

// merged rounds strokes to whole pixels or cells, and joins those of a column that
// are at most gap apart. The size of the box then bounds their count, and unlike
// a random sample this loses no isolated point.
func (b box) merged(strokes iter.Seq[stroke], gap int) iter.Seq[stroke] {
	cols, rows := int(b.width)+2, int(b.height)+2
	ends := make([]int32, cols*rows) // one past the longest stroke that starts here
	for s := range strokes {
		end := &ends[int(s.x-b.left+0.5)*rows+int(s.top-b.top+0.5)]
		*end = max(*end, int32(s.bottom-b.top+0.5)+1)
	}
	return func(yield func(stroke) bool) {
		for col := range cols {
			column := ends[col*rows:][:rows]
			for row := 0; row < rows; row++ {
				if column[row] == 0 {
					continue
				}
				top, bottom := row, int(column[row])-1
				for row+1 < rows && row < bottom+gap {
					row++
					bottom = max(bottom, int(column[row])-1)
				}
				if !yield(stroke{b.left + float64(col), b.top + float64(top), b.top + float64(bottom)}) {
					return
				}
			}
		}
	}
}

// isolated returns the dots that have no other stroke within reach, on a grid of
// squares of that size.
func isolated(strokes []stroke, reach float64) []stroke {
	square := func(x, y float64) [2]int { return [2]int{int(x / reach), int(y / reach)} }
	counts := map[[2]int]int{}
	for _, s := range strokes {
		for at, last := square(s.x, s.top), square(s.x, s.bottom); at[1] <= last[1]; at[1]++ {
			counts[at]++
		}
	}
	var dots []stroke
	for _, s := range strokes {
		at, near := square(s.x, s.top), 0
		for i := range 9 {
			near += counts[[2]int{at[0] + i/3 - 1, at[1] + i%3 - 1}]
		}
		if near == 1 && s.top == s.bottom {
			dots = append(dots, s)
		}
	}
	return dots
}

// envelope returns the outline of the area between two curves through the same
// x, with one point of each edge for all that lie within a pixel.
func envelope(a, b []point) (top, bottom []point) {
	for i, p := range a {
		high, low := min(p.y, b[i].y), max(p.y, b[i].y)
		if last := len(top) - 1; last >= 0 && math.Abs(p.x-top[last].x) < 1 {
			top[last].y, bottom[last].y = min(top[last].y, high), max(bottom[last].y, low)
		} else {
			top, bottom = append(top, point{p.x, high}), append(bottom, point{p.x, low})
		}
	}
	return top, bottom
}

// simplified drops the points of a curve that lie within tolerance of the line
// through those that it keeps (Ramer, Douglas and Peucker).
func simplified(curve []point, tolerance float64) []point {
	kept := []point{curve[0]}
	var split func(from, to int)
	split = func(from, to int) {
		farthest, distance := 0, tolerance*tolerance
		for i := from + 1; i < to; i++ {
			if d := squaredDistance(curve[i], curve[from], curve[to]); d > distance {
				farthest, distance = i, d
			}
		}
		if farthest == 0 {
			kept = append(kept, curve[to])
			return
		}
		split(from, farthest)
		split(farthest, to)
	}
	split(0, len(curve)-1)
	return kept
}

// squaredDistance is that of p from the segment between a and b.
func squaredDistance(p, a, b point) float64 {
	dx, dy, px, py := b.x-a.x, b.y-a.y, p.x-a.x, p.y-a.y
	t := min(max((px*dx+py*dy)/(dx*dx+dy*dy+math.SmallestNonzeroFloat64), 0), 1)
	px, py = px-t*dx, py-t*dy
	return px*px + py*py
}
