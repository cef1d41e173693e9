// Package table reads columns of numbers and dates from delimited text.
//
// [Read] works in three steps. It samples the top of the file to find the
// separator, the header and the first row of data (layout.go, header.go). It
// matches the caller's selection against that header (select.go). Then it
// streams the rows and keeps the selected cells (reader.go), on several threads
// (ahead.go) and with a shortcut for the usual row (shortcut.go). A cell such as
// 1.234 or 01/02/2020 can be read in two ways; both are kept until the rest of
// the file settles the matter (column.go).
//
// docs/tables.md gives the rules as a user sees them.
package table

import (
	"context"
	"fmt"
	"io"
	"strconv"

	"github.com/krige/krige/linalg"
)

// Limits on the input.
const (
	maxCellBytes = 64 << 10 // in a column that is used
	maxRowBytes  = 16 << 20
	maxColumns   = 100_000
)

// Options settle what a file cannot say for itself.
type Options struct {
	Missing []string // further marks of a missing value; a number matches by value
	Dates   DateOrder
	// KeepMissing keeps the rows that have a missing value, with NaN for it.
	KeepMissing bool
	// MaxBytes limits the memory of what is kept, unless it is 0.
	MaxBytes int64
}

// A Column identifies a column of a table.
type Column struct {
	Name     string // "" without a header; not necessarily UTF-8
	Position int    // from 1
	Date     bool   // the values are days since 1970-01-01 UTC
}

// String returns the column's name in a form safe to print, or its position
// if it has no name.
func (c Column) String() string {
	if c.Name == "" {
		return "column " + strconv.Itoa(c.Position)
	}
	return printable(c.Name)
}

// A Table holds the selected columns of a file. Those that were not selected
// have position 0.
type Table struct {
	Inputs            []Column
	Target, Error, By Column

	// Rows are in the file's order, or with By in the order of Groups.
	Rows
	// Groups are in order of first appearance, and share storage with Rows.
	Groups []Group

	FirstLine int // of the data, from 1; 0 if there is none
	Warnings  []string
}

// Rows holds rows of values. These are finite, but for [Options.KeepMissing].
type Rows struct {
	X       linalg.Matrix // contiguous, with a column per input
	Y, YErr []float64     // nil if not selected; YErr is never negative
	Skipped int           // rows left out for a missing value
}

// A Group is the rows that have the same text in the By column.
type Group struct {
	Name string
	Rows
}

// Read reads the selected columns of r. Errors start with the given name of
// the file; a wrong selection is a [*ColumnError]. The context is checked
// between reads of r.
func Read(ctx context.Context, r io.Reader, name string, s Selection, o Options) (*Table, error) {
	t, err := read(ctx, r, s, o, pieceSize)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return t, nil
}

func read(ctx context.Context, r io.Reader, s Selection, o Options, pieceSize int) (*Table, error) {
	in, err := newScanner(ctx, r)
	if err != nil {
		return nil, err
	}
	cells := newCellParser(o)
	l, err := findLayout(in, cells, s)
	if err != nil {
		return nil, err
	}
	chosen, err := s.choose(l.header)
	if err != nil {
		if hint := l.nearHeader(s); hint != "" {
			err = fmt.Errorf("%w; %s", err, hint)
		}
		return nil, err
	}
	rows := newReader(l, chosen, cells, o)
	if err := rows.readAll(pieceSize); err != nil {
		return nil, err
	}
	t := rows.table()
	if err := s.check(t); err != nil {
		return nil, err
	}
	return t, nil
}
