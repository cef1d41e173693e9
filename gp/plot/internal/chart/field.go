package chart

import "math"

// A Field is a surface, sampled on an even grid from corner to corner of its panel.
type Field struct {
	Name       string
	Cols, Rows int       // at least 2 each
	Values     []float64 // column by column from the left, each from the bottom
	Palette    Palette
}

// A Palette is a scale of colours from low to high.
type Palette [5]color

// Cool runs from indigo through teal to yellow, growing lighter throughout.
func Cool() Palette {
	return Palette{{58, 42, 120}, {44, 100, 160}, {36, 154, 150}, {122, 200, 104}, {246, 232, 96}}
}

// Warm runs from cream through orange to plum, growing darker throughout.
func Warm() Palette {
	return Palette{{253, 240, 206}, {249, 188, 120}, {232, 122, 88}, {178, 66, 104}, {100, 40, 104}}
}

// at returns the colour at a share of the scale.
func (p Palette) at(share float64) (rgb color) {
	place := share * float64(len(p)-1)
	i := min(int(place), len(p)-2)
	for c := range rgb {
		rgb[c] = uint8(math.Round(lerp(float64(p[i][c]), float64(p[i+1][c]), place-float64(i))))
	}
	return rgb
}

func lerp(a, b, t float64) float64 { return a + t*(b-a) }

// scale returns the axis of the colour bar.
func (f *Field) scale() Axis {
	lo, hi := Range(f.Values)
	return Axis{Label: f.Name, Lo: lo, Hi: hi}.Padded(0)
}

// levels returns those of the contours, for a colour bar of the given height in pixels.
func (f *Field) levels(height float64) ruler {
	const leastGap, most = 16, 17
	return f.scale().ruler(height, max(leastGap, height/most), 0)
}

// classColor returns the colour of the values that reach so many of the ticks of levels.
func (f *Field) classColor(class int, levels ruler) string {
	return hexColor(f.Palette.at(float64(class) / float64(len(levels.ticks))))
}

// A node is a place of the grid, or of the ring just outside it.
type node struct{ col, row int }

// value returns that of the field at n, or −∞ where it has none.
func (f *Field) value(n node) float64 {
	if n.col < 0 || n.col >= f.Cols || n.row < 0 || n.row >= f.Rows || !finite(f.Values[n.col*f.Rows+n.row]) {
		return math.Inf(-1)
	}
	return f.Values[n.col*f.Rows+n.row]
}

// nearest returns the value at shares of the panel's width and height.
func (f *Field) nearest(across, up float64) float64 {
	return f.value(node{int(across*float64(f.Cols-1) + 0.5), int(up*float64(f.Rows-1) + 0.5)})
}

// outlines returns the loops that enclose the values from level up, placed in b.
// It walks along each, keeping a node inside on one hand and a node outside on
// the other (marching squares).
func (f *Field) outlines(level float64, b box) [][]point {
	inside := func(n node) bool { return f.value(n) >= level }
	crossing := func(in, out node) point {
		t := (f.value(in)/2 - level/2) / (f.value(in)/2 - f.value(out)/2)
		return point{
			b.left + b.width*lerp(float64(in.col), float64(out.col), t)/float64(f.Cols-1),
			b.bottom() - b.height*lerp(float64(in.row), float64(out.row), t)/float64(f.Rows-1),
		}
	}
	var loops [][]point
	seen := make([]bool, len(f.Values)) // whether a loop has passed just under each node, as every loop does somewhere
	for i := range seen {
		in := node{i / f.Rows, i % f.Rows}
		out := node{in.col, in.row - 1}
		if seen[i] || !inside(in) || inside(out) {
			continue
		}
		var loop []point
		for {
			loop = append(loop, crossing(in, out))
			if out.row < in.row {
				under := &seen[in.col*f.Rows+in.row]
				if *under {
					break
				}
				*under = true
			}
			ahead := node{in.row - out.row, out.col - in.col}
			nextIn := node{in.col + ahead.col, in.row + ahead.row}
			nextOut := node{out.col + ahead.col, out.row + ahead.row}
			switch {
			case !inside(nextIn):
				out = nextIn
			case inside(nextOut):
				in = nextOut
			default:
				in, out = nextIn, nextOut
			}
		}
		loops = append(loops, loop)
	}
	return loops
}
