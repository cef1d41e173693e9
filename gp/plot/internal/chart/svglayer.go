package chart

import (
	"math"
	"slices"
	"strconv"
)

const (
	tolerance = 0.08 // pixels by which a curve may stray
	crowd     = 3000 // more points than this are merged
)

const rounded = ` stroke-linecap="round" stroke-linejoin="round"`

func (s *svg) layer(l Layer, v view) {
	switch l.Kind {
	case Band:
		var area path
		for part := range l.stretches() {
			back := simplified(v.trace(part, -1), tolerance)
			slices.Reverse(back)
			area.line(append(simplified(v.trace(part, +1), tolerance), back...)...)
		}
		s.fill(area, meanColor, ` fill-opacity=".27"`)
	case Draw:
		s.stroke(v.curve(l), drawColor, 1.1, rounded+` stroke-opacity=".85"`)
	case Points:
		size := dotSize(len(l.X))
		if l.Err != nil {
			s.stroke(upright(v.marks(l, 1)), pointColor, size/5, ` stroke-opacity=".5"`)
		}
		dots := v.marks(l, 0)
		s.stroke(upright(dots), pointColor, size, rounded)
		if len(l.X) > crowd { // the dots of a crowd are too small to be seen alone
			s.stroke(upright(lone(dots, 8)), pointColor, 4, rounded)
		}
	case Reference:
		s.stroke(v.curve(l), referenceColor, 1.8, ` stroke-dasharray="6 4"`)
	case Mean:
		s.stroke(v.curve(l), meanColor, v.lineWidth(l), rounded)
	case Sites:
		dots, size := upright(v.marks(l, 0)), 0.7*dotSize(len(l.X))
		s.stroke(dots, "#fff", 1.5*size, rounded)
		s.stroke(dots, "#222", size, rounded)
	}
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
		p.line(simplified(v.trace(part, 0), tolerance)...)
	}
	return p
}

// marks returns the dots of l if reach is 0, and its error bars if it is 1.
func (v view) marks(l Layer, reach float64) []stroke {
	strokes := v.strokes(l, reach)
	if len(l.X) > crowd {
		strokes = v.merged(strokes, 2)
	}
	return slices.Collect(strokes)
}

func upright(strokes []stroke) path {
	var p path
	for _, s := range strokes {
		p.line(point{s.x, s.top})
		p.number('v', s.bottom-s.top)
	}
	return p
}

func (s *svg) stroke(p path, color string, width float64, attributes string) {
	if len(p) > 0 {
		s.printf(`<path fill="none" stroke="%s" stroke-width="%.2g"%s d="%s"/>`+"\n", color, width, attributes, p)
	}
}

func (s *svg) fill(p path, color, attributes string) {
	if len(p) > 0 {
		s.printf(`<path fill="%s"%s d="%s"/>`+"\n", color, attributes, p)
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
