package table

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// A layout is the shape of a file under one separator.
type layout struct {
	*sample
	length    int    // the usual count of cells in a row of data
	minLength int    // the usual count without the empty last ones
	numeric   []bool // for each column
	typical   row    // of the data
	header    header
	headerRow int  // index in rows, or -1
	named     bool // the header has the names that are asked for
	firstRow  int  // index in rows of the data's start, or len(rows)

	fitting, ragged int // sampled rows of data
}

// findLayout samples the file with each separator and returns the best
// layout.
func findLayout(in *scanner, parser *cellParser, s Selection) (*layout, error) {
	var layouts []*layout
	start, triedAbsent := in.next, false // separators that the text lacks all give the same layout
	for _, marks := range []string{"\t", ";", ",", " \t|", "|"} {
		// Bars count as spaces, unless cells between them are empty or hold spaces.
		separator, isAbsent := marks[0], func() bool { return !bytes.ContainsAny(in.buf, marks) }
		if triedAbsent && isAbsent() || separator == '|' && layouts[len(layouts)-1].isTidy() {
			continue
		}
		top, err := takeSample(in, start, separator, parser)
		if err != nil {
			return nil, err
		}
		triedAbsent = triedAbsent || isAbsent()
		if l := newLayout(top, s); separator != '|' {
			layouts = append(layouts, l)
		} else if l.isTidy() {
			layouts[len(layouts)-1] = l
		}
	}
	most := slices.MaxFunc(layouts, func(a, b *layout) int { return a.fitting - b.fitting }).fitting
	// A separator that finds few rows has split only titles or odd lines of text.
	layouts = slices.DeleteFunc(layouts, func(l *layout) bool { return 2*l.fitting < most })
	l := slices.MaxFunc(layouts, func(a, b *layout) int { return a.rank(s) - b.rank(s) })
	switch {
	case l.length > maxColumns:
		return nil, fmt.Errorf("the table has more than the limit of %d columns", maxColumns)
	case l.errIfNoData != nil && (l.firstRow == len(l.rows) || !slices.ContainsFunc(l.rows, row.hasValues)):
		return nil, l.errIfNoData
	case l.header.width == 0:
		return nil, errors.New("the file is empty: it has no header and no rows")
	}
	return l, nil
}

// isTidy reports whether a header and all sampled data are split into the same columns.
func (l *layout) isTidy() bool {
	return l.headerRow >= 0 && l.length > 1 && l.fitting > 0 && l.ragged == 0
}

// startData ends the sampling and returns the scanner, at the start of the data.
// That includes the comments just above its first row, since they may be rows too.
func (l *layout) startData() *scanner {
	l.in.setSeparator(l.separator)
	l.in.next, l.in.sampling = mark{offset: l.in.end}, false
	start := l.firstRow
	for start > l.headerRow+1 && l.rows[start-1].comment && !l.rows[start-1].marked {
		start--
	}
	if start < len(l.rows) {
		l.in.next = l.rows[start].mark
	}
	return l.in
}

// rank orders layouts; among equals the first separator wins.
func (l *layout) rank(s Selection) int {
	// Punctuation that also splits a header is the separator even if a row is
	// ragged, so the error points at that row. Tabs may just be white space.
	even := l.ragged == 0 || l.headerRow >= 0 && l.length > 1 && (l.separator == ';' || l.separator == ',')
	// Spaces are not to split a lone date from its time.
	splits := l.length > 1 || l.firstRow < len(l.rows) && l.rows[l.firstRow].kinds[0] == dateCell
	// Each criterion outweighs all that follow it.
	one := map[bool]int{true: 1}
	return 8*one[l.named] + 4*one[l.length >= min(s.fewest(), 2)] + 2*one[even] + one[splits]
}

func newLayout(top *sample, s Selection) *layout {
	l := &layout{sample: top, length: top.usualLength()}
	usual, filled := make([]row, 0, len(l.rows)), make([]int, 0, len(l.rows))
	for _, r := range l.rows {
		if r.hasValues() && len(r.kinds) == l.length {
			usual, filled = append(usual, r), append(filled, r.filled)
		}
	}
	if len(usual) > 0 {
		l.typical = usual[len(usual)-1]
		slices.Sort(filled)
		l.minLength, l.header.width = filled[len(filled)/2], filled[len(filled)-1]
	}
	l.numeric = numericColumns(usual, l.length)
	clean := slices.IndexFunc(l.rows, l.isClean)
	if clean < 0 {
		clean = len(l.rows)
	}
	l.dropMarks(l.rows[:clean])
	l.findHeader(clean, s)
	if l.findListedNames(clean, s) {
		clean = l.headerRow + 1
	} else if !l.named {
		l.findWideHeader(clean, s)
	}
	l.firstRow = l.findData(clean)
	for _, r := range l.rows[l.firstRow:] {
		switch {
		case r.comment:
		case !l.fits(len(r.kinds), r.filled, l.minLength):
			l.ragged++
		case r.values > 0:
			l.fitting++
		}
	}
	return l
}

// isClean reports whether a row is surely data: it has values, and no text in the numeric columns.
func (l *layout) isClean(r row) bool {
	return r.hasValues() && l.isFullWidth(r) && !r.hasTextIn(l.numeric)
}

// isFullWidth reports whether a row is about as wide as the data.
func (l *layout) isFullWidth(r row) bool {
	return r.filled <= l.length && len(r.kinds) >= l.minLength
}

// isProse reports whether a row with values is a note rather than faulty data:
// a sentence, one of MATLAB's comments, or a label with a date among numbers.
func (l *layout) isProse(r row) bool {
	if !r.hasValues() || !r.hasTextIn(l.numeric) {
		return false
	}
	misfit := true
	for j, k := range r.kinds[:min(len(r.kinds), len(l.typical.kinds))] {
		misfit = misfit && (!k.isValue() || k == dateCell && l.typical.kinds[j] == numberCell)
	}
	return r.texts > r.values && !l.isFullWidth(r) || l.startsWith(r, "% ") || misfit && l.isFullWidth(r)
}

// fits reports whether a row of data has the table's width. Under a header it may
// end after the needed columns. Without one, a last column may be empty throughout
// the sample and yet exist.
func (l *layout) fits(length, filled, needed int) bool {
	if l.headerRow >= 0 {
		return filled <= l.header.width && needed <= length
	}
	return filled <= l.header.width && l.header.width <= length || length == l.length
}

// findData returns the index of the first row of data, given that of the
// first clean one. A faulty row above the clean one is data too, so that it
// is reported rather than passed over as a title or as units.
func (l *layout) findData(clean int) int {
	below := l.headerRow + 1
	texts := 0
	for i, r := range l.rows {
		switch {
		case r.comment || i < below && !l.header.inComment:
		case i >= clean, r.onlyDigits:
			return i
		case i < below || l.headerRow < 0 || l.isProse(r):
		case r.values > 0 && (!l.header.inComment || l.isFullWidth(r)):
			return i
		case clean == len(l.rows):
			return below // units without data are more likely unreadable data
		case r.texts > 0 && l.isFullWidth(r):
			if texts++; texts >= headingLines {
				return below
			}
		}
	}
	return len(l.rows)
}

// includeMissing moves the start of the data up over rows below the header
// that are missing in all the given columns, unless by a dash, which is how a
// line of units says "none".
func (l *layout) includeMissing(positions []int) {
	for i := l.firstRow - 1; i > l.headerRow; i-- {
		r := l.rows[i]
		if r.comment {
			continue
		}
		if !l.fits(len(r.kinds), r.filled, l.header.width) {
			return
		}
		cells := l.cells(r)
		if slices.ContainsFunc(positions, func(p int) bool { return r.kinds[p-1] != missingCell || strings.HasSuffix(cells[p-1], "-") }) {
			return
		}
		l.firstRow = i
	}
}
