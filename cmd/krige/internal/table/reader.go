package table

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"runtime"
	"slices"

	"github.com/krige/krige/linalg/phrase"
)

// A reader collects the chosen columns from the rows of data.
type reader struct {
	choice
	layout  *layout
	options Options
	columns []column // in the order of choice.all
	needed  int      // the position of the last column that is used
	unused  unusedColumns

	lines      []int32 // on which each row starts
	hasMissing bool
	warnings   []string
	// Each of these warnings is given once, for the first such row.
	shortRow, strayQuote string
}

func newReader(l *layout, c choice, o Options) *reader {
	positions := c.all()
	r := &reader{choice: c, layout: l, options: o, needed: slices.Max(positions), unused: slices.Repeat(unusedColumns{bothWays}, l.header.width)}
	if o.KeepMissing {
		l.includeMissing(positions)
	}
	r.warnings = []string{l.warningAboveData()}
	for j, position := range positions {
		col := column{Column: l.header.column(position), parser: l.parser, ways: cmp.Or(decimalWays[o.Decimal], bothWays)}
		if j < len(c.inputs) {
			col.Drift, col.Category, col.Levels = c.inputs[j].Drift, c.inputs[j].Category, slices.Clone(c.inputs[j].Levels)
			col.fixedLevels, col.offerCategory = c.fixedLevels, c.fromFlags
		}
		if col.Category || position == c.by {
			col.expectLabels()
		}
		r.columns, r.unused[position-1] = append(r.columns, col), 0
	}
	return r
}

// readAll reads the data, and settles how each column is read.
func (r *reader) readAll() error {
	const mostThreads = 8 // more would wait for the file
	in, threads := r.layout.startData(), min(runtime.GOMAXPROCS(0), mostThreads)
	for read := 1.0; ; {
		if err := r.readBuffer(in); err != nil {
			return err
		}
		if limit := r.options.MaxBytes; limit > 0 && r.bytes() > limit {
			return fmt.Errorf("by line %d the table needs more memory than the limit of %d MiB: use fewer rows, or raise the limit with --max-memory",
				in.next.line-1, limit>>20)
		}
		if in.eof {
			return r.settle()
		}
		// The rows so far tell how many to expect. Room for them all spares the columns from moving.
		read += float64(in.next.offset)
		if rows := float64(len(r.lines)); rows*(1+float64(threads*blockSize)/read) > float64(cap(r.lines)) {
			all := min(1.5*float64(r.options.Size)/read, float64(r.options.MaxBytes)/float64(r.bytes()))
			r.reserve(int(rows * max(2, all)))
		}
		if err := in.fill(threads * blockSize); err != nil {
			return err
		}
	}
}

// readBlock reads the rows that are whole in the scanner's buffer, on this thread.
func (r *reader) readBlock(in *scanner) error {
	fast := fastPath{reader: r, slots: make([]slot, r.layout.header.width)}
	for ; in.next.offset < in.end && in.splitRow(in.buf[in.next.offset:in.end]); fast.addRows(in) {
		var err error
		switch filled := in.filled(); {
		case len(in.text) > maxRowBytes:
			err = rowTooLong(in.at.line)
		case in.comment:
			err = r.checkComment(in)
		case filled == 0:
		case !r.layout.fits(len(in.cells), filled, r.needed):
			err = r.widthError(in)
		default:
			r.warnOfRow(in)
			err = r.addRow(in.cells, in.at.line)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) addRow(cells [][]byte, line int) error {
	for j := range r.columns {
		c := &r.columns[j]
		v, err := c.read(cells[c.Position-1], line)
		if err != nil {
			return err
		}
		c.values, r.hasMissing = append(c.values, v), r.hasMissing || math.IsNaN(v)
	}
	if len(r.unused) > len(r.columns) && r.isMarkOpen() {
		r.unused.add(cells)
	}
	if r.yErr != 0 {
		if c, row := &r.columns[r.yErrIndex()], len(r.lines); (c.values[row] < 0 || c.Date) && r.isComplete(row) {
			cell := cells[c.Position-1]
			return errorAt(c.Column, place{line, string(cell)}, "is no error bar, which is a number that is not negative"+missingHint(cell))
		}
	}
	r.addLine(line)
	return nil
}

func (r *reader) widthError(in *scanner) error {
	l := r.layout
	cells, column := len(in.cells), l.header.column(min(len(in.cells)+1, l.header.width))
	problem := "it ends before " + column.String()
	if cells > l.header.width {
		extra := l.header.width + slices.IndexFunc(in.cells[l.header.width:], func(cell []byte) bool { return len(cell) > 0 })
		problem = fmt.Sprintf("column %d holds %s", extra+1, phrase.Quote(string(in.cells[extra])))
	}
	separators := map[byte]string{'\t': "tabs", ';': "semicolons", ',': "commas", '|': "bars", ' ': "spaces"}
	shape := phrase.Plural(l.header.width, "column")
	if l.header.width > 1 {
		shape += " separated by " + separators[l.separator]
	}
	return fmt.Errorf("line %d: the table has %s, but the row is %s: %s; correct it, or put # before it",
		in.at.line, shape, phrase.Quote(string(in.text)), problem)
}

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

// settle decides the columns that can still be read both ways, and records in
// r.options what a later table should follow.
func (r *reader) settle() error {
	way, points, commas := r.decimalMark()
	read := map[bool]ways{} // the ways of the columns, where it mattered, by whether they hold dates
	for _, c := range r.columns {
		switch {
		case c.ways != bothWays || !c.isAmbiguous():
		case c.Date:
			return errorAt(c.Column, c.firstAmbiguous, ambiguousDate)
		case way == 0:
			return errorAt(c.Column, c.firstAmbiguous, "could have a decimal mark or a thousands mark, and the other columns do not settle which; "+
				"pass --decimal point or --decimal comma")
		default:
			if c.ways = way; points > 0 && commas > 0 {
				cell := c.firstAmbiguous
				r.warnings = append(r.warnings, fmt.Sprintf("%s: %s on line %d is read as %g, but the file has both decimal points and decimal commas",
					c.Column, phrase.Quote(cell.text), cell.line, parseNumber([]byte(cell.text)).in(way)))
			}
		}
		if c.ways != bothWays {
			read[c.Date] |= c.ways
		}
		if c.ways == decimalComma {
			copy(c.values, c.second)
			r.hasMissing = r.hasMissing || slices.ContainsFunc(c.second, math.IsNaN)
		}
	}
	if read[false] == 0 && points+commas > 0 {
		read[false] = way
	}
	r.options.Decimal = cmp.Or(r.options.Decimal, map[ways]string{decimalPoint: Point, decimalComma: Comma}[read[false]])
	r.options.Dates = cmp.Or(r.options.Dates, map[ways]string{dayFirst: DMY, monthFirst: MDY}[read[true]])
	return nil
}
