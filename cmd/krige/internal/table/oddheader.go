package table

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/krige/krige/linalg/phrase"
)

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
