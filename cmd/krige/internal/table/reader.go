package table

import (
	"bytes"
	"cmp"
	"fmt"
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

	blocks   []*block
	warnings []string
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
	for held, counted := int64(0), 0; ; {
		if err := r.readBuffer(in); err != nil {
			return err
		}
		for ; counted < len(r.blocks); counted++ {
			held += r.blocks[counted].bytes()
		}
		if limit := r.options.MaxBytes; limit > 0 && held > limit {
			return fmt.Errorf("by line %d the table needs more memory than the limit of %d MiB: use fewer rows, or raise the limit with --max-memory",
				in.next.line-1, limit>>20)
		}
		if in.eof {
			return r.settle()
		}
		if err := in.fill(threads * blockSize); err != nil {
			return err
		}
	}
}

// readBlock reads the rows that are whole in the scanner's buffer, on this thread.
func (r *reader) readBlock(in *scanner) error {
	text := in.buf[in.next.offset:max(in.end, in.next.offset)]
	b := newBlock(len(r.columns), min(bytes.Count(text, []byte("\n")), len(text)/len(r.columns)))
	r.blocks = append(r.blocks, b)
	fast := fastPath{reader: r, slots: make([]slot, r.layout.header.width), row: make([]reading, len(r.columns))}
	for ; in.next.offset < in.end && in.splitRow(in.buf[in.next.offset:in.end]); fast.addRows(b, in) {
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
			err = r.addRow(b, in.cells, in.at.line)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) addRow(b *block, cells [][]byte, line int) error {
	for j := range r.columns {
		c := &r.columns[j]
		if err := c.add(&b.columns[j], cells[c.Position-1], line); err != nil {
			return err
		}
	}
	if len(r.unused) > len(r.columns) && r.isMarkOpen() {
		r.unused.add(cells)
	}
	if r.yErr != 0 {
		j, row := r.yErrIndex(), len(b.lines)
		if c := &r.columns[j]; (b.columns[j].values[row] < 0 || c.Date) && b.isComplete(row) {
			cell := cells[c.Position-1]
			return errorAt(c.Column, place{line, string(cell)}, "is no error bar, which is a number that is not negative"+missingHint(cell))
		}
	}
	b.addLine(line)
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

// settle decides the columns that can still be read both ways, and records in
// r.options what a later table should follow.
func (r *reader) settle() error {
	way, points, commas := r.decimalMark()
	read := map[bool]ways{} // the ways of the columns, where it mattered, by whether they hold dates
	for j, c := range r.columns {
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
			for _, b := range r.blocks {
				copy(b.columns[j].values, b.columns[j].second)
			}
		}
	}
	if read[false] == 0 && points+commas > 0 {
		read[false] = way
	}
	n := &r.options.Notation
	n.Decimal = cmp.Or(n.Decimal, map[ways]string{decimalPoint: Point, decimalComma: Comma}[read[false]])
	n.Dates = cmp.Or(n.Dates, map[ways]string{dayFirst: DMY, monthFirst: MDY}[read[true]])
	return nil
}
