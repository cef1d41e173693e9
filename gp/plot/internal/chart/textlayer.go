package chart

import (
	"math"
	"slices"
)

// A look is how a layer appears in a terminal.
type look struct {
	glyph  rune
	sample string // in the legend
	style  style
}

// seriesGlyphs tell the points of the series apart without colour.
var seriesGlyphs = [MaxSeries]rune{'•', 'o', '*', '#', '@', '%', '&', '=', '$', '~'}

func (l Layer) look() look {
	lk := [...]look{
		OuterBand: {glyph: '-', sample: "--"},
		Band:      {glyph: '░', sample: "░░"},
		Draw:      {glyph: '·', sample: "··"},
		Points:    {glyph: '•', sample: "•"},
		Reference: {glyph: '+', sample: "++"},
		Mean:      {sample: "⠶⠶"},
		Sites:     {glyph: 'o', sample: "o"},
		Outliers:  {glyph: 'x', sample: "x"},
	}[l.Kind]
	if l.Kind == Points && l.Series > 0 {
		lk.glyph = seriesGlyphs[l.Series-1]
		lk.sample = string(lk.glyph)
	}
	if l.Kind != Sites {
		lk.style = nearestStyle(l.color())
	}
	return lk
}

func (s sheet) layers(p Panel, v view) {
	withBars := p.count(Points) <= int(v.width)/2 // more would merge into a wall
	type scatter struct {
		dots []point
		look look
	}
	var drawn []scatter
	for _, l := range p.paintOrder(0) {
		switch l.Kind {
		case OuterBand:
			s.bandEdge(l, l.Lower, v)
			s.bandEdge(l, l.Upper, v)
		case Band:
			s.band(l, v)
		case Draw, Reference:
			s.curve(l, v)
		case Mean:
			s.brailleCurve(l, v)
		case Points, Sites:
			if l.Lower != nil && withBars {
				s.marks(v.cells(l, true), look{glyph: '│', style: l.look().style})
			}
			dots := v.cells(l, false)
			if s.marks(dots, l.look()); l.Kind == Points {
				drawn = append(drawn, scatter{dots, l.look()})
			}
		}
	}
	for _, points := range drawn {
		s.uncover(points.dots, points.look, v)
	}
	for _, l := range p.Layers {
		if l.Kind == Outliers {
			s.outliers(l, v)
		}
	}
}

// uncover draws dots again over the curves, if they are too few to
// bury those or if most are hidden. A cell holds only one character.
func (s sheet) uncover(dots []point, look look, v view) {
	hidden := 0
	for _, dot := range dots {
		if s.glyph(int(dot.x), int(dot.y)) != look.glyph {
			hidden++
		}
	}
	if len(dots) <= int(v.width) || 3*hidden > 2*len(dots) {
		s.marks(dots, look)
	}
}

// outliers marks the points of l. Those beyond the view get an arrow at its edge.
func (s sheet) outliers(l Layer, v view) {
	look := l.look()
	glyphs := map[point]rune{{}: look.glyph, {0, -1}: '↑', {0, 1}: '↓', {-1, 0}: '←', {1, 0}: '→'}
	for i, x := range l.X {
		if l.drawable(i) {
			s.set(nearest(v.x(x)), nearest(v.y(l.Y[i])), glyphs[v.beyond(x, l.Y[i])], look.style)
		}
	}
}

// cells returns those that the dots of l cover, or its bars.
func (v view) cells(l Layer, bars bool) []point {
	var cells []point
	for m := range v.merged(v.strokes(l, bars), 0) {
		for row := m.top; row <= m.bottom; row++ {
			cells = append(cells, point{m.x, row})
		}
	}
	return cells
}

func (s sheet) marks(cells []point, look look) {
	for _, c := range cells {
		s.set(int(c.x), int(c.y), look.glyph, look.style)
	}
}

// band shades the cells whose middles it covers.
func (s sheet) band(l Layer, v view) {
	look := l.look()
	for part := range l.stretches() {
		lower := columns(v.trace(part.X, part.Lower))
		for i, upper := range columns(v.trace(part.X, part.Upper)) {
			top, bottom := min(upper.top, lower[i].top), max(upper.bottom, lower[i].bottom)
			for row := math.Ceil(top); row <= bottom; row++ {
				s.set(int(upper.x), int(row), look.glyph, look.style)
			}
		}
	}
}

// bandEdge draws one edge of a band, where it is a row or more from the middle.
// Any nearer, it would only blur the curve there.
func (s sheet) bandEdge(band Layer, edge []float64, v view) {
	l := Layer{Kind: band.Kind, Series: band.Series, X: band.X, Y: slices.Clone(edge)}
	for i, y := range edge {
		if !(math.Abs(v.y(y)-v.y(band.Y[i])) >= 1) {
			l.Y[i] = math.NaN()
		}
	}
	s.curve(l, v)
}

// curve marks one cell of each column.
func (s sheet) curve(l Layer, v view) {
	look := l.look()
	for part := range l.stretches() {
		for _, c := range columns(v.trace(part.X, part.Y)) {
			s.set(int(c.x), nearest((c.top+c.bottom)/2), look.glyph, look.style)
		}
	}
}

// brailleCurve draws a line two dots thick, with 2 × 4 dots to a cell.
func (s sheet) brailleCurve(l Layer, v view) {
	const blank = '⠀'
	st := l.look().style
	bits := [2][4]rune{{0x01, 0x02, 0x04, 0x40}, {0x08, 0x10, 0x20, 0x80}}
	dots := v
	dots.box = box{2 * v.left, 4*v.top + 1, 2*v.width + 1, 4 * v.height}
	for part := range l.stretches() {
		for _, c := range columns(dots.trace(part.X, part.Y)) {
			x, top := int(c.x), nearest(c.top)
			for y := top; y <= max(nearest(c.bottom), top+1); y++ {
				glyph := s.glyph(x/2, y/4)
				if glyph&^0xff != blank {
					glyph = blank
				}
				s.set(x/2, y/4, glyph|bits[x%2][y%4], st)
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
