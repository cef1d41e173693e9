package eval

import (
	"errors"
	"fmt"
)

// ErrInvalid matches every error that a kernel is at fault for.
var ErrInvalid = errors.New("kernels: invalid kernel")

// A KernelError says why a kernel is invalid, in itself or for the columns of x.
type KernelError struct {
	Leaf   string // the name of the leaf at fault, or ""
	Reason string
}

func (e *KernelError) Error() string { return "kernels: " + e.Text() }

// Text returns the message without the name of the package.
func (e *KernelError) Text() string {
	if e.Leaf == "" {
		return e.Reason
	}
	return e.Leaf + ": " + e.Reason
}

// Unwrap returns [ErrInvalid].
func (e *KernelError) Unwrap() error { return ErrInvalid }

// invalid returns an error about a kernel.
// Inlined, it would be a large part of every check.
//
//go:noinline
func invalid(format string, args ...any) *KernelError {
	return &KernelError{Reason: fmt.Sprintf(format, args...)}
}

// A PointError reports a row of x that a kernel cannot take.
type PointError struct {
	Row, Input int // counted from 0, though from 1 in the message
	Reason     string
}

func (e *PointError) Error() string {
	return fmt.Sprintf("row %d, input %d: %s", e.Row+1, e.Input+1, e.Reason)
}
