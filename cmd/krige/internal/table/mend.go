package table

import (
	"fmt"
	"slices"
	"strings"
)

// mendedHeader returns the header that a row makes if it is split otherwise
// than the data, whose first clean row is given. That is a guess, so it serves
// only where it yields the names that are asked for.
func (l *layout) mendedHeader(r row, clean int) (h header, ok bool) {
	names := l.cells(r)
	switch {
	case r.comment || l.startsWith(r, "%"): // its writer need not have known the separator
		names = strings.FieldsFunc(strings.TrimLeft(strings.Join(names, " "), "%"), func(c rune) bool { return strings.ContainsRune(" \t,;", c) })
	case clean < len(l.rows) && l.startsWith(r, `"`) && l.startsWith(l.rows[clean], `"`):
		names = slices.Insert(names, 0, "") // R writes no name over its quoted row names
	}
	return header{width: len(names), names: names, inComment: r.comment}, len(names) == l.header.width
}

// nearHeader says why a line that has the names asked for is not the header,
// or returns "".
func (l *layout) nearHeader(s Selection) string {
	for _, r := range l.rows[:l.firstRow] {
		if !l.named && !l.isFullWidth(r) && s.isNamedBy(header{width: len(r.kinds), names: l.cells(r)}) {
			return fmt.Sprintf("line %d has the names, but is no header: it has %s where the rows have %d",
				r.line, count(len(r.kinds), "cell"), l.header.width)
		}
	}
	return ""
}
