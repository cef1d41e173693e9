package gp

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/krige/krige/linalg/phrase"
)

// The errors of this package wrap one of these where it applies.
var (
	// ErrConfig marks a [Config] that is wrong in itself, or for the number of inputs.
	ErrConfig = errors.New("gp: wrong configuration")
	// ErrNotFinite marks data or points that hold a NaN or an infinity.
	ErrNotFinite = errors.New("gp: a value is not finite")
)

// An Error is any error of this package but a [SizeError].
type Error struct {
	Row    int    // of the data or points at fault, counted from 0, or −1
	Reason string // the message, without the package's name and the row

	causes []error
}

// Error gives the row, if there is one, and the reason.
func (e *Error) Error() string {
	if e.Row >= 0 {
		return fmt.Sprintf("gp: row %d: %s", e.Row, e.Reason)
	}
	return "gp: " + e.Reason
}

// Unwrap returns the errors that caused e.
func (e *Error) Unwrap() []error { return e.causes }

var (
	errNoModel         = errorf("the model is not fitted: use the one that Fit returns")
	errNoContext       = errorf("the context is nil")
	errOverflow        = errorf("the result overflows: rescale the data or the kernel")
	errKernelNotFinite = errorf("the kernel overflows or is not a number on these inputs")
	errCollinear       = errorf("the mean cannot be estimated: its inputs are collinear in the rows that carry weight")
	errSingular        = errorf("the covariance matrix is not positive definite, even with jitter of " +
		"1e-4 of its mean diagonal: give more noise, or check that the kernel is a covariance")
)

func errorf(format string, args ...any) error { return rowError(-1, format, args...) }

// rowError returns an error about one row.
// Inlined, it would be a large part of every check.
//
//go:noinline
func rowError(row int, format string, args ...any) error {
	return &Error{Row: row, Reason: fmt.Sprintf(format, args...)}
}

// shiftRow adds by to the row that err names, if any, to count it as the caller
// does. A row that this would make negative is not the caller's, and is left out.
func shiftRow(err error, by int) error {
	var e *Error
	if !errors.As(err, &e) || e.Row < 0 {
		return err
	}
	return &Error{max(e.Row+by, -1), e.Reason, e.causes}
}

// configError is errorf for an error that wraps ErrConfig.
// Inlined, it would be a large part of every check.
//
//go:noinline
func configError(format string, args ...any) error {
	return &Error{Row: -1, Reason: fmt.Sprintf(format, args...), causes: []error{ErrConfig}}
}

// wrap says what an error of another package is about.
func wrap(subject string, err error) error {
	return &Error{Row: -1, Reason: subject + ": " + reasonOf(err), causes: []error{err}}
}

// reasonOf returns the text of an error without the name of its package.
func reasonOf(err error) string {
	text := err.Error()
	for _, name := range []string{"gp: ", "linalg: ", "kernels: "} {
		text = strings.TrimPrefix(text, name)
	}
	return text
}

// solverError words an error of a solver, or returns nil if there is none.
func solverError(ctx context.Context, err error) error {
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return checkContext(ctx)
	}
	return wrap("the solver failed", err)
}

func checkContext(ctx context.Context) error {
	if ctx == nil {
		return errNoContext
	}
	if err := ctx.Err(); err != nil {
		return wrap("interrupted", err)
	}
	return nil
}

// checkLength refuses a slice whose length is not want. thing is what each value
// is for, such as "row".
func checkLength(name string, s []float64, want int, thing string) error {
	if len(s) == want {
		return nil
	}
	return errorf("%s has %s for %s", name, phrase.Plural(len(s), "value"), phrase.Plural(want, thing))
}

// checkOptional is checkLength for a slice that may be nil.
func checkOptional(name string, s []float64, want int, thing string) error {
	if s == nil {
		return nil
	}
	return checkLength(name, s, want, thing)
}
