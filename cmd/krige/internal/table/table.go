// Package table reads columns of numbers, dates and labels from delimited text.
//
// [Read] works in four steps. It samples the top of the file to find the
// separator, the header and the first row of data (layout.go, header.go). It
// matches the caller's selection against that header (select.go). It streams
// the rows and keeps the selected cells (reader.go). A cell such as 1.234 or
// 01/02/2020 can be read in two ways; both are kept until the rest of the file
// settles the matter (column.go, decimal.go). Last, it looks for numbers that
// stand for a date or a missing value (codes.go).
//
// docs/tables.md gives the rules as a user sees them.
package table

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/krige/krige/linalg"
	"github.com/krige/krige/linalg/phrase"
)

// Limits on the input.
const (
	maxCellBytes = 64 << 10 // in a column that is used
	maxRowBytes  = 16 << 20
	maxColumns   = 100_000
)

// Notation says how a table is written. What is empty is left to the file.
type Notation struct {
	Decimal string   // Point or Comma
	Dates   string   // DMY, MDY, YMD or Number
	Comment string   // Hash or None
	Missing []string // further marks of a missing value, or None; a number matches by value
}

// The values in a [Notation], spelt as for the command's flags.
const (
	Point  = "point"
	Comma  = "comma"
	DMY    = "dmy"
	MDY    = "mdy"
	YMD    = "ymd"
	Number = "number"
	Hash   = "#"
	None   = "none"
)

// Options settle what a file cannot say for itself.
type Options struct {
	Notation
	// Remembered is the notation of a model's own table. It fills the gaps in
	// Notation, but its decimal mark yields to a file that shows the other.
	Remembered Notation
	// KeepMissing keeps the rows that have a missing value, with NaN for it.
	KeepMissing bool
	// MaxBytes limits the memory of what is kept, unless it is 0.
	MaxBytes int64
	// Size is the length of the file, or 0 if it is unknown. It is only a hint.
	Size int64
}

// A Column describes a column of a table.
type Column struct {
	Name     string // "" without a header; not necessarily UTF-8
	Position int    // from 1, or 0 for a column that is not selected
	Date     bool   // the values are days since 1970-01-01 UTC

	Drift    bool     // it is an input that only the mean sees
	Category bool     // the values are indexes into Levels
	Levels   []string // the labels, in order of first appearance
}

// String returns the column's name, safe to print, or else its position.
func (c Column) String() string {
	return cmp.Or(phrase.Name(c.Name), "column "+strconv.Itoa(c.Position))
}

// A Table holds the selected columns of a file.
type Table struct {
	Inputs            []Column
	Target, Error, By Column

	// Rows are in the file's order, or with By in the order of Groups.
	Rows
	// Groups are in order of first appearance, and share storage with Rows.
	Groups []Group

	Notation  Notation // as it was given, or as the file settled it
	FirstLine int      // of the data, from 1; 0 if there is none
	Warnings  []string
}

// Rows holds rows of values. These are finite, but for [Options.KeepMissing].
type Rows struct {
	X       linalg.Matrix // contiguous, with a column per input
	Y, YErr []float64     // nil if not selected; YErr is never negative
	Lines   []int32       // on which each row starts, from 1
	Skipped int           // rows left out for a missing value
}

// A Group is the rows that have the same text in the By column.
type Group struct {
	Name string
	Rows
}

// Read reads the selected columns of r. Its errors are worded for the user, and wrap
// a [*ColumnError] if the selection is at fault. The context is checked between reads of r.
func Read(ctx context.Context, r io.Reader, s Selection, o Options) (*Table, error) {
	o.Dates, o.Comment = cmp.Or(o.Dates, o.Remembered.Dates), cmp.Or(o.Comment, o.Remembered.Comment)
	o.Missing = slices.Concat(o.Remembered.Missing, o.Missing)
	in, err := newScanner(ctx, r, o.Comment != None)
	if err != nil {
		return nil, err
	}
	l, err := findLayout(in, newCellParser(o.Notation), s)
	if err != nil {
		return nil, err
	}
	chosen, err := s.choose(l.header)
	if err != nil {
		return nil, fmt.Errorf("%w%s", err, l.rejectedHeaderHint(s))
	}
	rows := newReader(l, chosen, o)
	if err := rows.readAll(); err != nil {
		return nil, err
	}
	t := rows.table()
	return t, s.finish(t)
}
