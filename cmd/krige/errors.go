package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/krige/krige/cmd/krige/internal/table"
	"github.com/krige/krige/gp"
)

// A usageError is a fault in the command line, not in the files it names.
type usageError struct{ error }

func (e usageError) Unwrap() error { return e.error }

func usagef(format string, args ...any) error {
	return usageError{fmt.Errorf(format, args...)}
}

// isUsage reports whether the command line is at fault for err.
func isUsage(err error) bool {
	return errors.As(err, new(usageError)) || errors.As(err, new(*table.ColumnError)) || errors.Is(err, gp.ErrConfig)
}

// A placedError says in which file, or on which line of it, an error arose.
type placedError struct {
	place string
	err   error
}

func (e *placedError) Error() string { return e.place + ": " + e.err.Error() }
func (e *placedError) Unwrap() error { return e.err }

// atLine puts the line of a table in place of the row that an error of the
// library names. It returns any other error as it is.
func atLine(err error, source string, lines []int32) error {
	var fault *gp.Error
	if !errors.As(err, &fault) || fault.Row < 0 || fault.Row >= len(lines) {
		return err
	}
	return &placedError{fmt.Sprintf("%s: line %d", source, lines[fault.Row]), withRow(fault, -1)}
}

// shiftRow makes an error about a block of rows count them from where that block starts.
func shiftRow(err error, from int) error {
	var fault *gp.Error
	if errors.As(err, &fault) && fault.Row >= 0 {
		return withRow(fault, from+fault.Row)
	}
	return err
}

func withRow(fault *gp.Error, row int) error {
	moved := *fault
	moved.Row = row
	return &moved
}

// explain words an error for users of the command, who know flags and count
// from 1, and to whom the names of packages mean nothing.
func explain(err error) string {
	var causes []error
	switch e := err.(type) { //nolint:errorlint // each link of the chain is worded in its turn
	case *placedError:
		return e.place + ": " + explain(e.err)
	case *gp.SizeError:
		return e.Explain("--neighbours 30", "--max-memory")
	case *gp.Error:
		if e.Row >= 0 {
			return fmt.Sprintf("row %d: %s", e.Row+1, e.Reason)
		}
		return e.Reason
	case interface{ Unwrap() error }:
		causes = []error{e.Unwrap()}
	case interface{ Unwrap() []error }:
		causes = e.Unwrap()
	}
	text := err.Error()
	for _, name := range []string{"kernels: ", "modelfile: ", "plot: "} {
		text = strings.TrimPrefix(text, name)
	}
	for _, cause := range causes {
		if cause != nil {
			text = strings.Replace(text, cause.Error(), explain(cause), 1)
		}
	}
	return text
}
