package table

import (
	"bytes"
	"slices"
)

// swallowsRow reports whether the first two lines of the scanner's row would
// each be a row of data alone. Two stray quotes, such as ditto marks, make valid
// CSV in which the rows between them are one cell.
func (r *reader) swallowsRow(in *scanner) bool {
	lines := 0
	for line := range bytes.FieldsFuncSeq(in.text, func(c rune) bool { return c == '\r' || c == '\n' }) {
		if !r.isRowAlone(line, in) {
			return false
		}
		if lines++; lines == 2 {
			return true
		}
	}
	return false
}

// isRowAlone reports whether a line, split as in does, has the table's width and
// values but no text in the columns that are used.
func (r *reader) isRowAlone(line []byte, in *scanner) bool {
	alone := scanner{eof: true, separator: in.separator, class: in.class}
	alone.splitRow(slices.Concat(line, []byte("\n")))
	if alone.comment || !r.layout.fits(len(alone.cells), alone.filled()) {
		return false
	}
	hasValue := false
	for _, c := range r.columns {
		kind := c.parser.kind(alone.cells[c.Position-1])
		if kind == textCell {
			return false
		}
		hasValue = hasValue || kind.isValue()
	}
	return hasValue
}
