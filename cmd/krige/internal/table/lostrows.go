package table

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/krige/krige/linalg/phrase"
)

// checkComment refuses a comment that may be a row of data.
func (r *reader) checkComment(in *scanner) error {
	cells := r.cellsIfRow(in.text, in, 2)
	if cells == nil {
		return nil
	}
	first, declared := cells[0], r.options.Comment == Hash
	// Between spaces, a few # before a number are more likely a heading.
	overflow := len(bytes.TrimLeft(first, "#")) == 0 && (in.separator != ' ' || len(first) > 2 && !declared)
	switch at := (place{in.at.line, string(first)}); {
	case overflow:
		return errorAt(r.layout.header.column(1), at, "is what a spreadsheet shows in a column too narrow; widen it and save the table again")
	case !declared && !r.layout.numeric[0] && r.cellsIfRow(in.text, in, 1) != nil:
		return errorAt(r.layout.header.column(1), at, "could start a comment or be the label of a row; "+
			"pass --comment '#' if such lines are comments, or --comment none if they are rows")
	}
	return nil
}

// warnOfRow notes what is doubtful about the scanner's row, which is read.
func (r *reader) warnOfRow(in *scanner) {
	// Spaces do not show which cell is absent, and a rare short row may have been cut off.
	if n := len(in.cells); r.shortRow == "" && n < r.layout.header.width && (in.separator == ' ' || n < r.layout.minLength) {
		r.shortRow = fmt.Sprintf("line %d has only %s: those absent are taken to be the last, which are not used", in.at.line, phrase.Plural(n, "cell"))
	}
	if r.strayQuote != "" || in.next.line == in.at.line+1 {
		return
	}
	// Two ditto marks make valid CSV in which the rows between them are one cell.
	lines := bytes.FieldsFunc(in.text, func(c rune) bool { return c == '\r' || c == '\n' })
	if len(lines) > 1 && r.cellsIfRow(lines[0], in, 1) != nil && r.cellsIfRow(lines[1], in, 1) != nil {
		r.strayQuote = fmt.Sprintf("line %d: a quote runs on into a line that looks like a row of data, "+
			"which is then not read as one; remove the quote if it is a mistake", in.at.line)
	}
}

// cellsIfRow splits a line as in would if there were no comments. It returns nil unless the line
// has the table's width, and values but no text in the numeric columns used from a position on.
func (r *reader) cellsIfRow(line []byte, in *scanner, from int) [][]byte {
	alone := scanner{eof: true, separator: in.separator, class: in.class}
	alone.splitCells(slices.Concat(line, []byte("\n")), true)
	if !r.layout.fits(len(alone.cells), alone.filled(), max(r.needed, r.layout.minLength)) {
		return nil
	}
	var row [][]byte
	for _, c := range r.columns {
		switch kind := c.parser.kind(alone.cells[c.Position-1]); {
		case c.codes != nil || c.Position < from:
		case kind == textCell:
			return nil
		case kind.isValue():
			row = alone.cells
		}
	}
	return row
}
