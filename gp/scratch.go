package gp

import (
	"sync"

	"github.com/krige/krige/linalg/packed"
)

// scratch is the working storage of one call. It is pooled, so that concurrent
// readers of a model share nothing and still do not allocate.
type scratch struct{ floats []float64 }

var scratches = sync.Pool{New: func() any { return new(scratch) }}

func borrow() *scratch { return scratches.Get().(*scratch) }

func (s *scratch) release() { scratches.Put(s) }

// numbers returns n values of undefined content, valid until the next call.
func (s *scratch) numbers(n int) []float64 {
	s.floats = packed.Resize(s.floats, n)
	return s.floats
}

// cut takes the first n values off a slice.
func cut[T any](from *[]T, n int) []T {
	head := (*from)[:n:n]
	*from = (*from)[n:]
	return head
}
