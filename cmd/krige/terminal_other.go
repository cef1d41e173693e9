//go:build !unix

package main

import (
	"io/fs"
	"os"
)

// terminalWidth reports whether f is a terminal, whose width is unknown here.
// The null device passes for one, which does no harm.
func terminalWidth(f *os.File) (cells int, ok bool) {
	info, err := f.Stat()
	return 0, err == nil && info.Mode()&fs.ModeCharDevice != 0
}
