package chart

import (
	"math"
	"slices"
)

// A look is how a kind of layer appears in a terminal.
type look struct {
	glyph  rune
	sample string // in the legend
	style  style
}

func (k Kind) look() look {
	return [...]look{
		Band:      {'░', "░░", blue},
		Draw:      {'·', "··", violet},
		Points:    {'•', "•", orange},
		Reference: {'+', "++", green},
		Mean:      {0, "⠶⠶", blue},
		Sites:     {'o', "o", plain},
	}[k]
}

func (s sheet) layers(p Panel, v view) {
	var dots []point
	for _, l := range p.painted(func(Layer) bool { return false }) {
		switch l.Kind {
		case Band:
			s.band(l, v)
		case Draw, Reference:
			s.curve(l, v)
		case Mean:
			s.brailleCurve(l, v)
		case Points:
			if l.Err != nil && len(l.X) <= int(v.width)/2 { // more bars would merge into a wall
				s.marks(v.cells(l, 1), '│', l.Kind.look().style)
			}
			dots = v.cells(l, 0)
			s.marks(dots, l.Kind.look().glyph, l.Kind.look().style)
		case Sites:
			s.marks(v.cells(l, 0), l.Kind.look().glyph, l.Kind.look().style)
		}
	}
	// A cell holds one character. Points go over the curves if they are too few
	// to bury them, or if most would otherwise be hidden.
	look, hidden := Points.look(), 0
	for _, dot := range dots {
		if s.glyph(int(dot.x), int(dot.y)) != look.glyph {
			hidden++
		}
	}
	if len(dots) <= int(v.width) || 3*hidden > 2*len(dots) {
		s.marks(dots, look.glyph, look.style)
	}
}

// cells returns those of the dots of l if reach is 0, and of its error bars if it is 1.
func (v view) cells(l Layer, reach float64) []point {
	var cells []point
	for m := range v.merged(v.strokes(l, reach), 0) {
		for row := m.top; row <= m.bottom; row++ {
			cells = append(cells, point{m.x, row})
		}
	}
	return cells
}

func (s sheet) marks(cells []point, glyph rune, st style) {
	for _, c := range cells {
		s.set(int(c.x), int(c.y), glyph, st)
	}
}

// band shades the cells whose middles it covers.
func (s sheet) band(l Layer, v view) {
	look := l.Kind.look()
	for part := range l.stretches() {
		lower := columns(v.trace(part, -1))
		for i, upper := range columns(v.trace(part, +1)) {
			top, bottom := min(upper.top, lower[i].top), max(upper.bottom, lower[i].bottom)
			for row := math.Ceil(top); row <= bottom; row++ {
				s.set(int(upper.x), int(row), look.glyph, look.style)
			}
		}
	}
}

// curve marks one cell of each column.
func (s sheet) curve(l Layer, v view) {
	look := l.Kind.look()
	for part := range l.stretches() {
		for _, c := range columns(v.trace(part, 0)) {
			s.set(int(c.x), nearest((c.top+c.bottom)/2), look.glyph, look.style)
		}
	}
}

// brailleCurve draws a line two dots thick, with 2 × 4 dots to a cell.
func (s sheet) brailleCurve(l Layer, v view) {
	const blank = '⠀'
	bits := [2][4]rune{{0x01, 0x02, 0x04, 0x40}, {0x08, 0x10, 0x20, 0x80}}
	dots := v
	dots.box = box{2 * v.left, 4*v.top + 1, 2*v.width + 1, 4 * v.height}
	for part := range l.stretches() {
		for _, c := range columns(dots.trace(part, 0)) {
			x, top := int(c.x), nearest(c.top)
			for y := top; y <= max(nearest(c.bottom), top+1); y++ {
				glyph := s.glyph(x/2, y/4)
				if glyph&^0xff != blank {
					glyph = blank
				}
				s.set(x/2, y/4, glyph|bits[x%2][y%4], l.Kind.look().style)
			}
		}
	}
}

// columns returns how high and low a curve goes in each column that it crosses.
func columns(curve []point) []stroke {
	if curve[0].x > curve[len(curve)-1].x {
		slices.Reverse(curve)
	}
	from := curve[0]
	spans := []stroke{{float64(nearest(from.x)), from.y, from.y}}
	reach := func(y float64) {
		last := &spans[len(spans)-1]
		last.top, last.bottom = min(last.top, y), max(last.bottom, y)
	}
	for _, to := range curve[1:] {
		for edge := spans[len(spans)-1].x + 0.5; edge <= to.x; edge++ {
			y := lerp(from.y, to.y, (edge-from.x)/(to.x-from.x))
			reach(y)
			spans = append(spans, stroke{edge + 0.5, y, y})
		}
		reach(to.y)
		from = to
	}
	return spans
}
