package chart

import (
	"fmt"
	"html"
	"unicode/utf8"
)

// The page shows through, so every colour is a middle tone, with a contrast of
// 3 or more against both white and near-black.
const (
	inkColor       = "#737b85"
	meanColor      = "#2b7de9"
	pointColor     = "#d9690f"
	drawColor      = "#a062e0"
	referenceColor = "#1a9a5c"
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

// SVG draws c as an svg element of the given size in pixels. It has no ids,
// styles or scripts, so any number of them can stand in one document.
func (c Chart) SVG(width, height int) []byte {
	var s svg
	s.printf(`<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" role="img"`+
		` font-family="system-ui, Helvetica, Arial, sans-serif" font-size="%d" fill="%s">`+"\n",
		width, height, fontSize, inkColor)
	page := box{margin, margin, float64(width) - 2*margin, float64(height) - 2*margin}
	top := page.top
	if c.Title != "" {
		title := printable(c.Title, int(page.width/(0.55*titleSize)))
		s.printf("<title>%s</title>\n", html.EscapeString(title))
		s.text(point{page.left, top + 8}, fmt.Sprintf(` font-size="%d" font-weight="600"`, titleSize), title)
		top += lineHeight + 6
	}
	top = s.legend(c.legend(), page, top)
	const gutter = 2 * margin
	each := (page.width + gutter) / float64(len(c.Panels))
	for i, p := range c.Panels {
		s.panel(p, box{page.left + float64(i)*each, top, each - gutter, page.bottom() - top})
	}
	s.printf("</svg>\n")
	return s.out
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

// legend writes rows of entries from top down, and returns the height under them.
func (s *svg) legend(entries []Layer, page box, top float64) float64 {
	const swatch, gap = 22, 6
	left := page.left
	for _, l := range entries {
		width := swatch + 5*gap + 0.8*charWidth*float64(utf8.RuneCountInString(l.Name))
		if left > page.left && left+width > page.right()+3*gap {
			left, top = page.left, top+lineHeight
		}
		sample := Layer{Kind: l.Kind, X: []float64{0, 1}, Y: []float64{0.5, 0.5}}
		if l.Kind == Points || l.Kind == Sites {
			sample.X = []float64{0.7}
		}
		if l.Err != nil {
			sample.Err = []float64{0.5, 0.5}
		}
		unit := Axis{Hi: 1}
		s.layer(sample, view{box{left, top + 1, swatch, 14}, unit, unit})
		s.text(point{left + swatch + gap, top + 8}, "", l.Name)
		left += width
	}
	return top + lineHeight + 8
}

// panel draws p and its labels within area.
func (s *svg) panel(p Panel, area box) {
	b := area
	b.height = max(b.height-2*lineHeight-tickLength, lineHeight)
	var levels ruler
	if p.Field != nil {
		b.top, b.height = b.top+lineHeight, max(b.height-lineHeight, lineHeight)
		levels = p.Field.scale().ruler(b.height, 1.3*lineHeight, 0)
		b.width -= margin + barWidth + labelWidth(levels)
	}
	yRuler := p.Y.ruler(b.height, 2*lineHeight, 0)
	indent := lineHeight + labelWidth(yRuler)
	b.left, b.width = b.left+indent, max(b.width-indent, lineHeight)
	xRuler := p.X.ruler(b.width, 28, charWidth)
	v := view{b, p.X, p.Y}

	if p.Field != nil {
		s.field(p.Field, levels, b)
	} else {
		s.grid(v, xRuler, yRuler)
	}
	for _, l := range p.painted(func(l Layer) bool { return len(l.X) <= int(b.width) }) {
		s.layer(l, v)
	}
	s.frame(v, xRuler, yRuler, area.right()+margin)
	s.text(point{b.left + b.width/2, area.bottom() - 6}, centered, xRuler.caption(p.X, int(b.width/charWidth)))
	s.text(point{-b.top - b.height/2, area.left + 6}, centered+` transform="rotate(-90)"`,
		yRuler.caption(p.Y, int(area.height/charWidth)))
}

// labelWidth is the room that r takes beside a vertical axis.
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
	s.stroke(lines, inkColor, 1, ` stroke-opacity=".16"`)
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
	s.stroke(lines, inkColor, 1, "")
}

// field fills b with the contours of f at the ticks of levels, each painted
// over the one below, and puts their colour bar beside it.
func (s *svg) field(f *Field, levels ruler, b box) {
	scale := f.scale()
	bar := view{box: box{b.right() + margin, b.top, barWidth, b.height}, yAxis: scale}
	s.text(point{b.left, b.top - lineHeight/2 - 2}, ` font-weight="600"`, levels.caption(scale, int(b.width/charWidth)))
	for i, t := range append([]tick{{value: scale.Lo}}, levels.ticks...) {
		var area path
		for _, loop := range f.outlines(t.value, b) {
			area.line(simplified(loop, tolerance)...)
		}
		y := bar.y(t.value)
		area.line(point{bar.left, y}, point{bar.right(), y}, point{bar.right(), bar.top}, point{bar.left, bar.top})
		rgb := f.Palette.at(float64(i) / float64(len(levels.ticks)))
		s.fill(area, fmt.Sprintf("#%x", rgb), ` fill-rule="evenodd"`)
		s.text(point{bar.right() + tickLength, y}, "", t.label)
	}
}
