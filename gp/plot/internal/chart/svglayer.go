package chart

import (
	"fmt"
	"math"
	"slices"
	"sort"
	"strconv"
)

const (
	tolerance = 0.08 // pixels by which a curve may stray
	crowd     = 3000 // more points than this are merged
)

const rounded = ` stroke-linecap="round" stroke-linejoin="round"`

// layer draws l in a panel that has so many dots in all.
func (s *svg) layer(l Layer, v view, dots int) {
	paint, size, crowded := hexColor(l.color()), dotSize(dots), dots > crowd
	switch l.Kind {
	case OuterBand:
		s.fill(v.band(l), paint, ` fill-opacity=".12"`)
	case Band:
		s.fill(v.band(l), paint, ` fill-opacity=".22"`)
	case Draw:
		s.stroke(v.curve(l), paint, 1.1, rounded+` stroke-opacity=".85"`)
	case Points:
		if l.Lower != nil {
			s.stroke(upright(v.marks(l, true, crowded)), paint, size/5, ` stroke-opacity=".5"`)
		}
		marks := v.marks(l, false, crowded)
		s.stroke(upright(marks), paint, size, rounded)
		if crowded { // the dots of a crowd are too small to be seen alone
			s.stroke(upright(isolated(marks, 8)), paint, 4, rounded)
		}
	case Reference:
		s.stroke(v.curve(l), paint, 1.8, ` stroke-dasharray="6 4"`)
	case Mean:
		s.stroke(v.curve(l), paint, v.lineWidth(l), rounded)
	case Sites:
		if crowded {
			s.crowdedSites(l, v)
			return
		}
		marks := upright(v.marks(l, false, false))
		s.stroke(marks, "#fff", size, rounded)
		s.stroke(marks, "#222", 0.65*size, rounded)
	case Outliers:
		crosses, arrowheads := v.outliers(l)
		s.stroke(crosses, paint, 1.8, rounded)
		s.fill(arrowheads, paint, "")
	}
}

// crowdedSites faintly shades the small squares that hold any site, so that the field shows through.
func (s *svg) crowdedSites(l Layer, v view) {
	const side = 2
	squares := v
	squares.box = box{width: v.width / side, height: v.height / side}
	s.stroke(upright(squares.marks(l, false, true)), "#222", 0.8,
		fmt.Sprintf(` stroke-linecap="square" stroke-opacity=".13" transform="translate(%.1f %.1f) scale(%d)"`, v.left, v.top, side))
}

// coloredSites draws each site in the colour that the field has for its value.
func (s *svg) coloredSites(l Layer, v view, f *Field, levels ruler) {
	size := 1.5 * dotSize(len(l.X))
	rims := upright(v.marks(l, false, false))
	s.stroke(rims, "#222", 1.45*size, rounded+` stroke-opacity=".6"`)
	s.stroke(rims, "#fff", 1.25*size, rounded)
	classes := make([]path, len(levels.ticks)+1)
	for i, value := range l.Values {
		if l.drawable(i) {
			class := sort.Search(len(levels.ticks), func(k int) bool { return levels.ticks[k].value > value })
			y := v.y(l.Y[i])
			classes[class] = append(classes[class], upright([]stroke{{v.x(l.X[i]), y, y}})...)
		}
	}
	for class, dots := range classes {
		s.stroke(dots, f.classColor(class, levels), size, rounded)
	}
}

func (v view) band(l Layer) path {
	var area path
	for part := range l.stretches() {
		top, bottom := envelope(v.trace(part.X, part.Lower), v.trace(part.X, part.Upper))
		slices.Reverse(bottom)
		area.line(append(simplified(top, tolerance), simplified(bottom, tolerance)...)...)
	}
	return area
}

// outliers returns a cross for each point of l in the view, and for each beyond
// it an arrowhead that points there. Of marks that nearly coincide it keeps one.
func (v view) outliers(l Layer) (crosses, arrowheads path) {
	const r = 3.5
	taken := map[[2]int]bool{}
	for i := range l.X {
		if !l.drawable(i) {
			continue
		}
		x, y := v.x(l.X[i]), v.y(l.Y[i])
		square := [2]int{int(x / r), int(y / r)}
		if taken[square] {
			continue
		}
		taken[square] = true
		if d := v.beyond(l.X[i], l.Y[i]); d != (point{}) {
			dx, dy := 1.3*r*d.x, 1.3*r*d.y
			arrowheads.line(point{x + dx, y + dy}, point{x - dx - dy, y - dy + dx}, point{x - dx + dy, y - dy - dx})
		} else {
			crosses.line(point{x - r, y - r}, point{x + r, y + r})
			crosses.line(point{x - r, y + r}, point{x + r, y - r})
		}
	}
	return crosses, arrowheads
}

// dotSize shrinks the dots as they grow in number.
func dotSize(count int) float64 {
	return min(max(12*math.Pow(float64(count), -0.2), 2.2), 6.5)
}

// lineWidth thins a curve that winds so much that it would hide what is under it.
func (v view) lineWidth(l Layer) float64 {
	climb := 0.0
	for part := range l.stretches() {
		for i := 1; i < len(part.Y); i++ {
			climb += math.Abs(v.y(part.Y[i]) - v.y(part.Y[i-1]))
		}
	}
	return max(2/math.Sqrt(max(climb/(3*v.width), 1)), 0.5)
}

func (v view) curve(l Layer) path {
	var p path
	for part := range l.stretches() {
		p.line(simplified(v.trace(part.X, part.Y), tolerance)...)
	}
	return p
}

// marks returns the dots of l, or its bars. Those of a crowd are merged.
func (v view) marks(l Layer, bars, crowded bool) []stroke {
	strokes := v.strokes(l, bars)
	if crowded {
		strokes = v.merged(strokes, 2)
	}
	return slices.Collect(strokes)
}

// upright returns the path of some strokes.
func upright(strokes []stroke) path {
	var p path
	for _, s := range strokes {
		p.line(point{s.x, s.top})
		p.number('v', s.bottom-s.top)
	}
	return p
}

func (s *svg) stroke(p path, paint string, width float64, attributes string) {
	if len(p) > 0 {
		s.printf(`<path fill="none" stroke="%s" stroke-width="%.2g"%s d="%s"/>`+"\n", paint, width, attributes, p)
	}
}

func (s *svg) fill(p path, paint, attributes string) {
	if len(p) > 0 {
		s.printf(`<path fill="%s"%s d="%s"/>`+"\n", paint, attributes, p)
	}
}

// A path is the data of a path element.
type path []byte

// line adds a line through the points.
func (p *path) line(points ...point) {
	prefix := byte('M')
	for _, q := range points {
		p.number(prefix, q.x)
		p.number(',', q.y)
		prefix = ' '
	}
}

func (p *path) number(prefix byte, v float64) {
	*p = strconv.AppendFloat(append(*p, prefix), math.Round(10*v)/10, 'f', -1, 64)
}
