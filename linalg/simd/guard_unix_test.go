//go:build linux || darwin

package simd

import (
	"syscall"
	"testing"
	"unsafe"
)

// guarded returns n values that end where an unreadable page starts, or else
// start where one ends, and a function that frees them.
func guarded(t testing.TB, n int, atEnd bool) ([]float64, func()) {
	page := syscall.Getpagesize()
	size := (8*n + page) / page * page
	memory, err := syscall.Mmap(-1, 0, size+2*page, syscall.PROT_NONE, syscall.MAP_ANON|syscall.MAP_PRIVATE)
	if err != nil {
		t.Fatal(err)
	}
	if err := syscall.Mprotect(memory[page:page+size], syscall.PROT_READ|syscall.PROT_WRITE); err != nil {
		t.Fatal(err)
	}
	start := page
	if atEnd {
		start += size - 8*n
	}
	return unsafe.Slice((*float64)(unsafe.Pointer(&memory[start])), n), func() {
		if err := syscall.Munmap(memory); err != nil {
			t.Error(err)
		}
	}
}
