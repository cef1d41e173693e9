package gp

import (
	"context"
	"errors"
	"strings"

	"github.com/krige/krige/linalg/message"
)

// ErrConfig is wrapped by the error for a [Config] that is wrong in itself, or
// for the number of inputs.
var ErrConfig = errors.New("gp: wrong configuration")

var (
	errNoModel    = errors.New("gp: the model is not fitted: use the one that Fit returns")
	errNoContext  = errors.New("gp: the context is nil")
	errOverflow   = errors.New("gp: the result overflows: rescale the data or the kernel")
	errNoDiagonal = errors.New("gp: the kernel overflows or is not a number on these inputs")
	errWeights    = errors.New("gp: the linear mean cannot be estimated: its inputs are collinear in the rows that carry weight")
	errSingular   = errors.New("gp: the covariance matrix is not positive definite, even with jitter of " +
		"1e-4 of its mean diagonal: give more noise, or check that the kernel is a covariance")
)

// A wrapped error has a text of its own, and matches each of its causes.
type wrapped struct {
	text   string
	causes []error
}

func (e *wrapped) Error() string   { return e.text }
func (e *wrapped) Unwrap() []error { return e.causes }

// wrap says what an error is about.
func wrap(subject string, err error) error {
	cause := strings.TrimPrefix(strings.TrimPrefix(err.Error(), "linalg: "), "gp: ")
	return &wrapped{message.Format("gp: %v: %v", subject, cause), []error{err}}
}

// interrupted wraps the error of a context.
func interrupted(err error) error { return wrap("interrupted", err) }

func checkContext(ctx context.Context) error {
	if ctx == nil {
		return errNoContext
	}
	if err := ctx.Err(); err != nil {
		return interrupted(err)
	}
	return nil
}

// configError is [message.Error] for an error that wraps ErrConfig.
//
//go:noinline
func configError(format string, args ...any) error {
	return &wrapped{message.Format("gp: "+format, args...), []error{ErrConfig}}
}

// checkLength refuses a slice that has not one value for each of some things.
func checkLength(name string, s []float64, want int, thing string) error {
	if len(s) == want {
		return nil
	}
	return message.Error("gp: %v has %v value(s) for %v %v(s)", name, len(s), want, thing)
}

// checkOptional is checkLength for a slice that may be nil.
func checkOptional(name string, s []float64, want int, thing string) error {
	if s == nil {
		return nil
	}
	return checkLength(name, s, want, thing)
}
