package chart

import (
	"fmt"
	"html"
	"math"
	"unicode/utf8"
)

// Sizes in pixels.
const (
	fontSize   = 13
	titleSize  = 16
	charWidth  = 0.64 * fontSize // of a digit in a wide font; the viewer picks the font
	lineHeight = 20
	margin     = 12
	tickLength = 4
	barWidth   = 12 // of a colour bar
)

// An svg is a document being written.
type svg struct{ out []byte }

func (s *svg) printf(format string, args ...any) { s.out = fmt.Appendf(s.out, format, args...) }

// SVG draws c as an svg element of the given size in pixels. A height of 0 picks
// one to suit the panels. The element has no ids, styles or scripts, so any
// number of them can stand in one document.
func (c Chart) SVG(width, height int) []byte {
	const usualHeight, mapHeight, stackHeight = 460, 620, 1100
	var body svg
	page := box{margin, margin, float64(width) - 2*margin, 0}
	top := page.top
	if c.Title != "" {
		title := Printable(c.Title, int(page.width/(0.55*titleSize)))
		body.printf("<title>%s</title>\n", html.EscapeString(title))
		body.text(point{page.left, top + 8}, fmt.Sprintf(` font-size="%d" font-weight="600"`, titleSize), title)
		top += lineHeight + 6
	}
	top = body.legend(c, page, top)

	// Wide panels are larger one above the other, if the height is free.
	aspect := c.Panels[0].Aspect
	stacked, limit := false, float64(height)
	switch {
	case height > 0:
	case aspect == 0:
		limit = max(usualHeight, top+usualHeight*3/4)
	case aspect < 0.75:
		stacked, limit = true, stackHeight
	default:
		limit = mapHeight
	}
	bottom := body.panels(c.Panels, box{page.left, top, page.width, limit - margin - top}, stacked)
	if height == 0 {
		height = int(math.Ceil(bottom + margin))
	}

	var s svg
	s.printf(`<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" role="img"`+
		` font-family="system-ui, Helvetica, Arial, sans-serif" font-size="%d" fill="%s">`+"\n%s</svg>\n",
		width, height, fontSize, hexColor(inkColor), body.out)
	return s.out
}

// panels shares out area among the panels, and returns how far down they reach.
func (s *svg) panels(panels []Panel, area box, stacked bool) (bottom float64) {
	const gutter = 2 * margin
	count := float64(len(panels))
	if stacked {
		area.height /= count
	} else {
		area.width = (area.width+gutter)/count - gutter
	}
	// All leave the same room for a colour bar, so that they come out alike in size.
	barRoom := 0.0
	for _, p := range panels {
		if p.Field != nil {
			barRoom = max(barRoom, margin+barWidth+labelWidth(p.Field.levels(area.height)))
		}
	}
	for _, p := range panels {
		bottom = s.panel(p, area, barRoom)
		if stacked {
			area.top = bottom + margin
		} else {
			area.left += area.width + gutter
		}
	}
	return bottom
}

// Attributes that place text relative to its point.
const (
	centered     = ` text-anchor="middle"`
	rightAligned = ` text-anchor="end"`
)

// text writes a printable line whose middle is at the height of p.
func (s *svg) text(p point, attributes, text string) {
	if text != "" {
		s.printf(`<text x="%.1f" y="%.1f"%s>%s</text>`+"\n", p.x, p.y+0.35*fontSize, attributes, html.EscapeString(text))
	}
}

// legend writes rows of entries and notes from top down, and returns the height under them.
func (s *svg) legend(c Chart, page box, top float64) float64 {
	const swatch, gap, letterWidth = 22, 6, 0.9 * charWidth
	left := page.left
	place := func(indent float64, text string) point {
		width := indent + 3*gap + letterWidth*float64(utf8.RuneCountInString(text))
		if left > page.left && left+width > page.right()+3*gap {
			left, top = page.left, top+lineHeight
		}
		left += width
		return point{left - width, top + 8}
	}
	for _, l := range c.legend() {
		at := place(swatch+gap, l.Name)
		s.swatch(l, box{at.x, at.y - 7, swatch, 14})
		s.text(point{at.x + swatch + gap, at.y}, "", l.Name)
	}
	for _, note := range c.Notes {
		note = Printable(note, int(page.width/letterWidth))
		s.text(place(0, note), ` font-style="italic"`, note)
	}
	return top + lineHeight + 8
}

// swatch draws a sample of l in b.
func (s *svg) swatch(l Layer, b box) {
	sample := Layer{Kind: l.Kind, Series: l.Series, X: []float64{0, 1}, Y: []float64{0.5, 0.5}}
	if l.Kind == Points || l.Kind == Sites || l.Kind == Outliers {
		sample.X, sample.Y = []float64{0.7}, sample.Y[:1]
	}
	if l.Lower != nil {
		sample.Lower, sample.Upper = []float64{0, 0}, []float64{1, 1}
	}
	s.layer(sample, view{b, Axis{Hi: 1}, Axis{Hi: 1}}, 1)
}

// panel draws p and its labels at the top of area, and returns how far down they
// reach. It leaves barRoom on the right for a colour bar.
func (s *svg) panel(p Panel, area box, barRoom float64) (bottom float64) {
	const under = 2*lineHeight + tickLength
	b := area
	if p.Field != nil {
		b.top += lineHeight
	}
	b.height = max(area.bottom()-under-b.top, lineHeight)
	indent := lineHeight + labelWidth(p.Y.ruler(b.height, 2*lineHeight, 0))
	b.left, b.width = b.left+indent, max(b.width-indent-barRoom, lineHeight)
	if p.Aspect > 0 {
		b.width, b.height = min(b.width, b.height/p.Aspect), min(b.height, b.width*p.Aspect)
	}
	xRuler, yRuler := p.X.ruler(b.width, 28, charWidth), p.Y.ruler(b.height, 2*lineHeight, 0)
	v := view{b, p.X, p.Y}

	var levels ruler
	if p.Field != nil {
		levels = p.Field.levels(b.height)
		s.field(p.Field, levels, b, area.right()-b.left)
	} else {
		s.grid(v, xRuler, yRuler)
	}
	dots := p.count(Points) + p.count(Sites)
	for _, l := range p.paintOrder(int(b.width)) {
		if l.Values != nil && dots <= crowd {
			s.coloredSites(l, v, p.Field, levels)
		} else {
			s.layer(l, v, dots)
		}
	}
	s.frame(v, xRuler, yRuler, area.right()+margin)
	bottom = b.bottom() + under
	s.text(point{b.left + b.width/2, bottom - 6}, centered, xRuler.caption(p.X, int(max(b.width, area.width/2)/charWidth)))
	s.text(point{-b.top - b.height/2, area.left + 6}, centered+` transform="rotate(-90)"`,
		yRuler.caption(p.Y, int((b.height+under)/charWidth)))
	return bottom
}

// labelWidth returns the room that the labels of r take beside a vertical axis.
func labelWidth(r ruler) float64 {
	return float64(int(2*tickLength + charWidth*float64(r.widest())))
}

func (s *svg) grid(v view, xRuler, yRuler ruler) {
	var lines path
	for _, t := range xRuler.ticks {
		lines.line(point{v.x(t.value), v.top}, point{v.x(t.value), v.bottom()})
	}
	for _, t := range yRuler.ticks {
		lines.line(point{v.left, v.y(t.value)}, point{v.right(), v.y(t.value)})
	}
	s.stroke(lines, hexColor(inkColor), 1, ` stroke-opacity=".16"`)
}

// frame draws both axes with their ticks. No label passes the edge on the right.
func (s *svg) frame(v view, xRuler, yRuler ruler, edge float64) {
	var lines path
	lines.line(point{v.left, v.top}, point{v.left, v.bottom()}, point{v.right(), v.bottom()})
	for _, t := range xRuler.ticks {
		x := v.x(t.value)
		lines.line(point{x, v.bottom()}, point{x, v.bottom() + tickLength})
		x = min(x, edge-2-charWidth*float64(len(t.label))/2)
		s.text(point{x, v.bottom() + tickLength + lineHeight/2}, centered, t.label)
	}
	for _, t := range yRuler.ticks {
		y := v.y(t.value)
		lines.line(point{v.left - tickLength, y}, point{v.left, y})
		s.text(point{v.left - 2*tickLength, y}, rightAligned, t.label)
	}
	s.stroke(lines, hexColor(inkColor), 1, "")
}

// field fills b with the contours of f at the ticks of levels, each painted
// over the one below, and puts their colour bar beside it. Its heading may
// be headingWidth wide.
func (s *svg) field(f *Field, levels ruler, b box, headingWidth float64) {
	scale := f.scale()
	bar := view{box: box{b.right() + margin, b.top, barWidth, b.height}, yAxis: scale}
	s.text(point{b.left, b.top - lineHeight/2 - 2}, ` font-weight="600"`, levels.caption(scale, int(headingWidth/charWidth)))
	for i, t := range append([]tick{{value: scale.Lo}}, levels.ticks...) {
		var area path
		for _, loop := range f.outlines(t.value, b) {
			area.line(simplified(loop, tolerance)...)
		}
		y := bar.y(t.value)
		area.line(point{bar.left, y}, point{bar.right(), y}, point{bar.right(), bar.top}, point{bar.left, bar.top})
		s.fill(area, f.classColor(i, levels), ` fill-rule="evenodd"`)
		s.text(point{bar.right() + tickLength, y}, "", t.label)
	}
}
