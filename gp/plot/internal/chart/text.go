package chart

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"
)

// Text draws c for a terminal, in at most the given columns and lines. Each
// kind of layer has characters of its own, so colour only adds to them.
func (c Chart) Text(width, height int, colored bool) []byte {
	const gutter = 2
	c = c.forText(width * height)
	page := newSheet(width, height)
	top := 0
	if c.Title != "" {
		page.write(0, top, Printable(c.Title, width), bold)
		top++
	}
	legend := newSheet(width, height/2)
	legend.legend(c)
	legend.trim()

	bottom := top
	each := (width + gutter) / len(c.Panels)
	for i, p := range c.Panels {
		panel := newSheet(each-gutter, max(height-top-len(legend), 0))
		panel.panel(p, colored)
		panel.trim()
		page.paste(i*each, top, panel)
		bottom = max(bottom, top+len(panel))
	}
	page.paste(0, bottom, legend)
	page.trim()
	return page.bytes(colored)
}

// forText returns c without the sites, where they would hide a field on a page of so many cells.
func (c Chart) forText(cells int) Chart {
	const cellsPerSite = 12
	c.Panels = slices.Clone(c.Panels)
	for i, p := range c.Panels {
		if p.count(Sites) > cells/cellsPerSite {
			c.Panels[i].Layers = slices.DeleteFunc(slices.Clone(p.Layers), func(l Layer) bool { return l.Kind == Sites })
		}
	}
	return c
}

func (s sheet) legend(c Chart) {
	const gap = 3
	col, row := 0, 0
	add := func(sample string, st style, text string) {
		if col > 0 && col+utf8.RuneCountInString(sample+text) > s.width() {
			col, row = 0, row+1
		}
		col = s.write(s.write(col, row, sample, st), row, text, plain) + gap
	}
	for _, l := range c.legend() {
		look := l.look()
		add(look.sample, look.style, " "+l.Name)
	}
	for _, note := range c.Notes {
		add("", plain, Printable(note, s.width()))
	}
}

// panel fills s with p: a heading, the plot, its x axis, and a colour bar if it has a field.
func (s sheet) panel(p Panel, colored bool) {
	const (
		fewest      = 3 // rows of the plot, and columns
		rowsPerTick = 3
		cellAspect  = 2 // a character is twice as high as it is wide
	)
	top, under := 1, 3
	if p.Field != nil {
		top, under = 2, 5
	}
	rows := max(len(s)-top-under, fewest)
	yRuler := p.Y.ruler(float64(rows-1), rowsPerTick, 0)
	if p.Field == nil {
		p.Y, rows = alignedToRows(p.Y, yRuler, rows)
	}
	left := yRuler.widest() + 2
	cols := max(s.width()-left, fewest)
	if p.Aspect > 0 {
		cols = max(min(cols, nearest(float64(rows)*cellAspect/p.Aspect)), fewest)
		rows = max(min(rows, nearest(float64(cols)*p.Aspect/cellAspect)), fewest)
		// The first ruler is the finest that can occur, so its labels set the margin.
		yRuler = p.Y.ruler(float64(rows-1), rowsPerTick, 0)
	}
	// Whole coordinates are the middles of cells.
	v := view{box{float64(left), float64(top), float64(cols - 1), float64(rows - 1)}, p.X, p.Y}

	s.write(0, top-1, yRuler.caption(p.Y, s.width()), plain)
	for row := range rows {
		s.set(left-1, top+row, '│', faint)
	}
	for _, t := range yRuler.ticks {
		row := nearest(v.y(t.value))
		s.write(left-2-len(t.label), row, t.label, plain)
		s.set(left-1, row, '┤', faint)
	}

	axis := top + rows
	xRuler := p.X.ruler(v.width, 4, 1)
	s.write(left-1, axis, "└"+strings.Repeat("─", cols), faint)
	for _, t := range xRuler.ticks {
		s.set(nearest(v.x(t.value)), axis, '┬', faint)
	}
	s.labels(v, xRuler, axis+1)
	caption := xRuler.caption(p.X, cols)
	s.write(max(left+(cols-utf8.RuneCountInString(caption))/2, 0), axis+2, caption, plain)

	if p.Field != nil {
		s.field(p.Field, v, axis+3, colored)
	}
	s.layers(p, v)
}

// alignedToRows returns a slightly changed axis, and at most so many rows for it,
// such that each tick of r falls on the middle of a row. Ticks that were only
// rounded to the nearest row would look unevenly spaced.
func alignedToRows(a Axis, r ruler, rows int) (Axis, int) {
	origin := r.ticks[0].value
	for perStep := math.Floor(r.step / 2 / a.halfRange() * float64(rows)); perStep >= 1; perStep-- {
		unit := r.step / perStep
		below, above := math.Round((origin-a.Lo)/unit), math.Round(a.Hi/unit-origin/unit)
		lo, hi := origin-below*unit, origin+above*unit
		if needed := int(below+above) + 1; needed <= rows && finite(lo) && finite(hi) {
			a.Lo, a.Hi = lo, hi
			return a, needed
		}
	}
	return a, rows
}

// labels writes the labels of r centred under their ticks, and leaves out any that would touch another.
func (s sheet) labels(v view, r ruler, row int) {
	from, to := 0, 0 // the columns of the last label, which is on either side
	for _, t := range r.ticks {
		col := max(min(nearest(v.x(t.value))-len(t.label)/2, s.width()-len(t.label)), 0)
		if to == 0 || col > to || col+len(t.label) < from {
			from, to = col, s.write(col, row, t.label, plain)
		}
	}
}

// field shades the cells of v, and draws the colour bar on the given row.
func (s sheet) field(f *Field, v view, barRow int, colored bool) {
	shades := []rune("·░▒▓█")
	shade := func(col, row int, share float64) {
		if colored {
			s.set(col, row, '█', nearestStyle(f.Palette.at(share)))
		} else {
			s.set(col, row, shades[min(int(share*float64(len(shades))), len(shades)-1)], plain)
		}
	}
	scale := f.scale()
	for col := v.left; col <= v.right(); col++ {
		across := (col - v.left) / v.width
		for row := v.top; row <= v.bottom(); row++ {
			shade(int(col), int(row), scale.Share(f.nearest(across, (v.bottom()-row)/v.height)))
		}
		shade(int(col), barRow, across)
	}
	levels := scale.ruler(v.width, 2, 1)
	s.write(0, 0, levels.caption(scale, s.width()), bold)
	s.labels(view{box: v.box, xAxis: scale}, levels, barRow+1)
}

func nearest(v float64) int { return int(math.Floor(v + 0.5)) }
