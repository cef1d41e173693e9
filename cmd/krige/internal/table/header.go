package table

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/krige/krige/linalg/phrase"
)

// headingLines is the most lines that a heading has: names, types, units and
// marks of missing values.
const headingLines = 4

// findHeader looks for the header, given the index of the first clean row.
func (l *layout) findHeader(clean int, s Selection) {
	if i, h := l.rowNamedBy(s, clean); i >= 0 {
		l.headerRow, l.header, l.named = i, h, true
	} else if l.headerRow = l.likeliestHeader(clean); l.headerRow >= 0 {
		l.header = l.headerAt(l.rows[l.headerRow])
	}
}

// headerAt returns the header that a row would make.
func (l *layout) headerAt(r row) header {
	width := min(len(r.kinds), max(r.filled, l.header.width))
	return newHeader(l.cells(r)[:width], r.comment)
}

// rowNamedBy returns the row that has the names asked for, or the index -1.
// It takes the first such row, or else the last such comment. The first clean
// row is tried too, since a header such as "land,2019,2020" looks like data.
func (l *layout) rowNamedBy(s Selection, clean int) (found int, h header) {
	found = -1
	for i, r := range l.rows[:min(clean+1, len(l.rows))] {
		if r.onlyDigits || l.length < min(s.fewest(), 2) { // under a wrong separator every line would be tried
			continue
		}
		if plain := l.headerAt(r); l.isFullWidth(r) && s.isNamedBy(plain) {
			found, h = i, plain
		} else if resplit, ok := l.resplitHeader(r, clean); ok && s.isNamedBy(resplit) {
			found, h = i, resplit
		}
		if found == i && !r.comment {
			break
		}
	}
	return found, h
}

// likeliestHeader returns the index of the header among the rows before
// clean, or -1. It prefers a line of names to a comment of names, and those to
// a line in which some names are numbers. A line above prose is prose itself.
func (l *layout) likeliestHeader(clean int) int {
	if i := l.lineOfNames(clean); i >= 0 && !slices.ContainsFunc(l.rows[i:clean], l.isProse) {
		return i
	}
	comments, mixed := 0, -1
	for i, r := range slices.Backward(l.rows[:clean]) {
		switch {
		case l.isProse(r):
			return mixed
		case r.comment:
			if comments++; comments <= headingLines && r.values == 0 && l.countNames(r) > 0 && !l.isUnitsUnderNames(i) {
				return i
			}
		case mixed < 0 && l.countNames(r) > 0:
			mixed = i
		}
	}
	return mixed
}

// isUnitsUnderNames reports whether row i is all in brackets, like "[d] [mag]",
// and the row above it could be the header.
func (l *layout) isUnitsUnderNames(i int) bool {
	isBare := func(cell string) bool { return cell != "" && !strings.ContainsAny(cell[:1], "[(-") }
	return i > 0 && l.rows[i-1].values == 0 && l.countNames(l.rows[i-1]) > 0 && !slices.ContainsFunc(l.cells(l.rows[i]), isBare)
}

// lineOfNames returns the index of the line with the most names in the
// heading nearest to the data, or -1. Names stand above their units and types,
// so the upper line wins a tie.
func (l *layout) lineOfNames(clean int) int {
	best, most, lines := -1, 1, 0
	for i, r := range slices.Backward(l.rows[:clean]) {
		if r.comment {
			continue
		}
		if best >= 0 && clean < len(l.rows) && (r.values > 0 || r.hasWord && !l.isFullWidth(r) || l.rows[i+1].afterBlank || lines >= headingLines) {
			break
		}
		if n := l.countNames(r); r.values == 0 && n >= most {
			best, most = i, n
		}
		// Cells such as $12 may be unreadable data, with the header further up.
		if best >= 0 && r.hasWord {
			lines++
		}
	}
	return best
}

// countNames returns the count of distinct names in a row, or 0 if it is no
// header: too narrow or wide, mostly empty, or a label such as "Source:".
func (l *layout) countNames(r row) int {
	if r.texts == 0 || !l.isFullWidth(r) {
		return 0
	}
	cells := l.cells(r)
	if strings.HasSuffix(cells[0], ":") {
		return 0
	}
	enough := l.minLength/2 + 1
	if cells[0] == "" { // a column of row names has none of its own
		enough = min(enough, l.minLength-1)
	}
	names := slices.DeleteFunc(cells, func(cell string) bool {
		return !strings.ContainsFunc(cell, func(c rune) bool { return c > unicode.MaxASCII || unicode.IsLetter(c) || unicode.IsDigit(c) })
	})
	if len(names) < enough {
		return 0
	}
	slices.Sort(names)
	return len(slices.Compact(names))
}

// warningAboveData returns a warning if a line above the data may have been
// misjudged, or else "".
func (l *layout) warningAboveData() string {
	if l.headerRow >= 0 && !l.named && l.rows[l.headerRow].values > 0 {
		return fmt.Sprintf("line %d is taken as the header, though it has values", l.rows[l.headerRow].line)
	}
	for _, r := range slices.Backward(l.rows[min(l.headerRow+1, l.firstRow):l.firstRow]) {
		switch {
		case r.comment || r.texts == 0:
		case l.headerRow < 0 || !l.isFullWidth(r) || r.values > 0:
			return fmt.Sprintf("line %d is passed over: it is neither data nor a header for %s", r.line, phrase.Plural(l.header.width, "column"))
		case r.texts == 1:
			if cell := l.cells(r)[slices.Index(r.kinds, textCell)]; strings.ContainsFunc(cell, unicode.IsDigit) {
				return fmt.Sprintf("line %d is passed over: %s is taken for a unit", r.line, phrase.Quote(cell))
			}
		}
	}
	return ""
}
