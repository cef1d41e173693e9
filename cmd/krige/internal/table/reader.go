package table

import (
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
)

// A reader collects the chosen columns from the rows of data.
type reader struct {
	layout      *layout
	columns     []*column // x, then y and yErr
	x           []*column
	y, yErr     *column  // nil if not chosen
	by          *grouper // nil if not chosen
	others      survey
	keepMissing bool

	groupOf   list[int32] // for each row
	firstLine int
	warnings  []string
}

func newReader(l *layout, c choice, parser *cellParser, keepMissing bool) *reader {
	r := &reader{layout: l, others: newSurvey(l.header.width, c.all()), keepMissing: keepMissing}
	if keepMissing {
		l.includeMissing(c.all())
	}
	if warning := l.doubtAboveData(); warning != "" {
		r.warnings = []string{warning}
	}
	add := func(position int) *column {
		if position == 0 {
			return nil
		}
		c := &column{Column: l.header.column(position), parser: parser, ways: bothWays}
		r.columns = append(r.columns, c)
		return c
	}
	for _, position := range c.x {
		r.x = append(r.x, add(position))
	}
	r.y, r.yErr = add(c.y), add(c.yErr)
	if c.by != 0 {
		r.by = &grouper{Column: l.header.column(c.by), parser: parser, index: map[string]int32{}}
	}
	return r
}

// readAll reads the data and settles how each column is read.
func (r *reader) readAll() error {
	in := r.layout.startData()
	for {
		if err := in.scan(); err != nil {
			if errors.Is(err, io.EOF) {
				return r.settle()
			}
			return err
		}
		if filled := in.filled(); filled > 0 {
			if !r.layout.fits(len(in.cells), filled) {
				return r.widthError(in)
			}
			if err := r.addRow(in.cells, in.at.line); err != nil {
				return err
			}
		}
	}
}

func (r *reader) addRow(cells [][]byte, line int) error {
	row := r.groupOf.len()
	if row == 0 {
		r.firstLine = line
	}
	undecided := false
	for _, c := range r.columns {
		if err := c.add(cells[c.Position-1], line); err != nil {
			return err
		}
		undecided = undecided || c.ways == bothWays && !c.Date
	}
	if undecided {
		r.others.add(cells)
	}
	if c := r.yErr; c != nil && (*c.values.at(row) < 0 || c.Date) && r.isComplete(row) {
		cell := cells[c.Position-1]
		return errorAt(c.Column, place{line, string(cell)}, "is no error bar, which is a number that is not negative"+missingHint(cell))
	}
	var group int32
	if r.by != nil {
		cell := cells[r.by.Position-1]
		if len(cell) > maxCellBytes {
			return cellTooLong(r.by.Column, cell, line)
		}
		group = r.by.find(cell)
	}
	r.groupOf.add(group)
	return nil
}

// isComplete reports whether row i has all its values.
func (r *reader) isComplete(i int) bool {
	for _, c := range r.columns {
		if math.IsNaN(*c.values.at(i)) {
			return false
		}
	}
	return true
}

func (r *reader) widthError(in *scanner) error {
	l := r.layout
	cells, column := len(in.cells), l.header.column(min(len(in.cells)+1, l.header.width))
	problem := "it ends before " + column.String()
	if cells > l.header.width {
		extra := l.header.width + slices.IndexFunc(in.cells[l.header.width:], func(cell []byte) bool { return len(cell) > 0 })
		problem = fmt.Sprintf("column %d holds %s", extra+1, quote(string(in.cells[extra])))
	}
	separators := map[byte]string{'\t': "tabs", ';': "semicolons", ',': "commas", ' ': "spaces"}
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
	for _, c := range r.columns {
		switch {
		case c.doubts.len() == 0:
			continue
		case c.Date:
			return errorAt(c.Column, c.firstDoubt, ambiguousDate)
		case way == 0:
			return errorAt(c.Column, c.firstDoubt, "could have a decimal mark or a thousands mark, and the other columns do not settle which; "+
				"save the table without thousands marks, or with four decimals")
		}
		row := c.doubts.at(0).row
		c.settle(way)
		if t.points > 0 && t.commas > 0 {
			r.warnings = append(r.warnings, fmt.Sprintf("%s: %s on line %d is read as %g, but the file has both decimal points and decimal commas",
				c.Column, quote(c.firstDoubt.text), c.firstDoubt.line, *c.values.at(row)))
		}
	}
	return nil
}
