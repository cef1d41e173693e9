package table

import (
	"bytes"
	"fmt"
	"runtime"
	"slices"
)

// A reader collects the chosen columns from the rows of data.
type reader struct {
	choice
	layout  *layout
	options Options
	columns []column // x, then y and yErr if they are chosen
	groups  *grouper // nil without by
	others  survey

	blocks    []*block
	held      int64 // the bytes of the blocks
	firstLine int
	warnings  []string
	swallower int // the line of the first row whose quotes enclose another, or 0
}

func newReader(l *layout, c choice, parser *cellParser, o Options) *reader {
	r := &reader{choice: c, layout: l, options: o, others: newSurvey(l.header.width, c.all())}
	if o.KeepMissing {
		l.includeMissing(c.all())
	}
	if warning := l.doubtAboveData(); warning != "" {
		r.warnings = []string{warning}
	}
	if l.firstRow < len(l.rows) {
		r.firstLine = l.rows[l.firstRow].line
	}
	for _, position := range (choice{x: c.x, y: c.y, yErr: c.yErr}).all() {
		r.columns = append(r.columns, column{Column: l.header.column(position), parser: parser, ways: bothWays})
	}
	if c.by != 0 {
		r.groups = newGrouper(l.header.column(c.by), parser)
	}
	return r
}

// readAll reads the data, a piece of the given size for each thread at a time,
// and settles how each column is read.
func (r *reader) readAll(pieceSize int) error {
	const mostThreads = 8 // more would wait for the file
	in, threads := r.layout.startData(), min(runtime.GOMAXPROCS(0), mostThreads)
	for {
		if err := r.readBuffer(in, max(pieceSize, (in.end-in.next.offset)/threads)); err != nil {
			return err
		}
		if err := r.checkMemory(in.next.line - 1); err != nil {
			return err
		}
		if in.eof {
			return r.settle()
		}
		if err := in.fill(threads * pieceSize); err != nil {
			return err
		}
	}
}

// readPiece reads the whole rows that start before the given offset.
func (r *reader) readPiece(in *scanner, end int) error {
	text := in.buf[in.next.offset:max(end, in.next.offset)]
	b := newBlock(len(r.columns), min(bytes.Count(text, []byte("\n")), len(text)/len(r.columns)))
	usual := newShortcut(r)
	for ; in.next.offset < end && in.splitRow(in.buf[in.next.offset:in.end]); usual.addRows(b, in, end) {
		switch filled := in.filled(); {
		case len(in.text) > maxRowBytes:
			return rowTooLong(in.at.line)
		case filled == 0:
		case !r.layout.fits(len(in.cells), filled):
			return r.widthError(in)
		default:
			if err := r.addRow(b, in.cells, in.at.line); err != nil {
				return err
			}
			if in.next.line > in.at.line+1 && r.swallower == 0 && r.swallowsRow(in) {
				r.swallower = in.at.line
			}
		}
	}
	if b.runs != nil {
		r.keep(b)
	}
	return nil
}

func (r *reader) keep(b *block) {
	r.blocks, r.held = append(r.blocks, b), r.held+b.bytes()
}

// checkMemory refuses a table that has outgrown the limit by the given line.
func (r *reader) checkMemory(line int) error {
	held := r.held
	if r.groups != nil {
		held += r.groups.bytes
	}
	if limit := r.options.MaxBytes; limit > 0 && held > limit {
		return fmt.Errorf("by line %d the table needs more memory than the limit of %d MiB: use fewer rows, or raise the limit with --max-memory",
			line, limit>>20)
	}
	return nil
}

func (r *reader) addRow(b *block, cells [][]byte, line int) error {
	undecided := false
	for j := range r.columns {
		c := &r.columns[j]
		if err := c.add(&b.columns[j], cells[c.Position-1], line); err != nil {
			return err
		}
		undecided = undecided || c.ways == bothWays && !c.Date
	}
	if undecided && len(r.others.watched) > 0 {
		r.others.add(cells)
	}
	if r.yErr != 0 {
		c, values := &r.columns[len(r.columns)-1], b.columns[len(r.columns)-1].values
		if row := len(values) - 1; (values[row] < 0 || c.Date) && b.isComplete(row) {
			cell := cells[c.Position-1]
			return errorAt(c.Column, place{line, string(cell)}, "is no error bar, which is a number that is not negative"+missingHint(cell))
		}
	}
	var group int32
	if r.groups != nil {
		cell := cells[r.by-1]
		if len(cell) > maxCellBytes {
			return cellTooLong(r.groups.Column, cell, line)
		}
		group = r.groups.find(cell)
	}
	b.addRow(group)
	return nil
}

func (r *reader) widthError(in *scanner) error {
	l := r.layout
	cells, column := len(in.cells), l.header.column(min(len(in.cells)+1, l.header.width))
	problem := "it ends before " + column.String()
	if cells > l.header.width {
		extra := l.header.width + slices.IndexFunc(in.cells[l.header.width:], func(cell []byte) bool { return len(cell) > 0 })
		problem = fmt.Sprintf("column %d holds %s", extra+1, quote(string(in.cells[extra])))
	}
	separators := map[byte]string{'\t': "tabs", ';': "semicolons", ',': "commas", '|': "bars", ' ': "spaces"}
	shape := count(l.header.width, "column")
	if l.header.width > 1 {
		shape += " separated by " + separators[l.separator]
	}
	return fmt.Errorf("line %d: the table has %s, but the row is %s: %s; correct it, or put # before it",
		in.at.line, shape, quote(string(in.text)), problem)
}

// settle decides the columns that can still be read both ways.
func (r *reader) settle() error {
	t := r.others.tally(r.columns)
	way := t.verdict(r.layout.separator)
	for j, c := range r.columns {
		switch {
		case c.ways != bothWays || !c.doubted():
		case c.Date:
			return errorAt(c.Column, c.firstDoubt, ambiguousDate)
		case way == 0:
			return errorAt(c.Column, c.firstDoubt, "could have a decimal mark or a thousands mark, and the other columns do not settle which; "+
				"save the table without thousands marks, or with four decimals")
		case t.points > 0 && t.commas > 0:
			r.warnings = append(r.warnings, fmt.Sprintf("%s: %s on line %d is read as %g, but the file has both decimal points and decimal commas",
				c.Column, quote(c.firstDoubt.text), c.firstDoubt.line, parseNumber([]byte(c.firstDoubt.text)).in(way)))
		}
		if c.ways == decimalComma || c.ways == bothWays && way == decimalComma {
			for _, b := range r.blocks {
				copy(b.columns[j].values, b.columns[j].second)
			}
		}
	}
	return nil
}
