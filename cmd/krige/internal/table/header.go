package table

import (
	"fmt"
	"slices"
	"strconv"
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

// headerMarks are what programs put before a line of names.
const headerMarks = "#!%*/;@>$&'\\"

// dropMarks makes a comment of each line of names that is one cell too wide
// because it starts with a mark, such as "% t flux".
func (l *layout) dropMarks(rows []row) {
	for i, r := range rows {
		if r.values == 0 && r.texts > 0 && r.filled == l.length+1 {
			if mark := l.cells(r)[0]; strings.Trim(mark, headerMarks) == "" && (mark != "" || r.comment) {
				rows[i].kinds, rows[i].filled, rows[i].marked, rows[i].comment = r.kinds[1:], l.length, true, true
			}
		}
	}
}

// resplitHeader returns the header that a row makes if it is split otherwise
// than the data, whose first clean row is given. That is a guess, so it serves
// only where it yields the names that are asked for.
func (l *layout) resplitHeader(r row, clean int) (h header, ok bool) {
	names := l.cells(r)
	switch {
	case r.comment || strings.IndexAny(names[0], headerMarks) == 0: // its writer need not have known the separator
		names = strings.FieldsFunc(strings.TrimLeft(strings.Join(names, " "), headerMarks), func(c rune) bool { return strings.ContainsRune(" \t,;", c) })
	case clean < len(l.rows) && l.startsWith(r, `"`) && l.startsWith(l.rows[clean], `"`):
		names = slices.Insert(names, 0, "") // R writes no name over its quoted row names
	}
	if len(names) > l.header.width && strings.HasSuffix(names[0], ":") {
		names = names[1:] // a label such as "Fields:"
	}
	return newHeader(names, r.comment), len(names) == l.header.width
}

// findWideHeader looks for a header with last columns that most rows lack. It may be a title or
// have spaces in its names, so some row must fill it, or punctuation split it into the names asked for.
func (l *layout) findWideHeader(clean int, s Selection) {
	widths := map[int]bool{}
	for i, r := range slices.Backward(l.rows) {
		if r.hasValues() && !r.hasTextIn(l.numeric) {
			widths[r.filled] = true
		} else if i < clean && r.values == 0 && r.filled > l.length {
			h := newHeader(l.cells(r)[:r.filled], r.comment)
			if named := s.isNamedBy(h); widths[h.width] && (named || l.headerRow < 0 && !r.comment) || named && l.separator != ' ' {
				l.headerRow, l.header, l.named, l.length = i, h, named, h.width
				return
			}
		}
	}
}

// findListedNames looks for a name on each line above the data. They must follow
// their count, as in a Geo-EAS file, or else be the names that are asked for.
func (l *layout) findListedNames(clean int, s Selection) bool {
	n := l.length
	for start := range min(clean+2, len(l.rows)-n) {
		counted := start > 0 && l.rows[start-1].onlyDigits && l.cells(l.rows[start-1])[0] == strconv.Itoa(n)
		if !counted && (start+n != clean || l.named) || !l.isClean(l.rows[start+n]) ||
			slices.ContainsFunc(l.rows[start:start+n], func(r row) bool { return r.texts == 0 || l.isClean(r) }) {
			continue
		}
		var names []string
		for _, r := range l.rows[start : start+n] {
			// A wide gap parts a name from its unit.
			name, _, _ := strings.Cut(strings.Trim(strings.ReplaceAll(l.line(r), "\t", "  "), " ,;\"#!"), "  ")
			names = append(names, name)
		}
		if h := newHeader(names, false); counted || s.isNamedBy(h) {
			l.headerRow, l.header, l.named = start+n-1, h, s.isNamedBy(h)
			return true
		}
	}
	return false
}

// rejectedHeaderHint says why a line that has the names asked for is not the header, or returns "".
func (l *layout) rejectedHeaderHint(s Selection) string {
	for _, r := range l.rows[:l.firstRow] {
		if !l.named && !l.isFullWidth(r) && s.isNamedBy(newHeader(l.cells(r), false)) {
			return fmt.Sprintf("; line %d has the names, but is no header: it has %s where the rows have %d",
				r.line, phrase.Plural(len(r.kinds), "cell"), l.header.width)
		}
	}
	return ""
}
