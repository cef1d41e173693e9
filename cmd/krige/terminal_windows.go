package main

import (
	"os"
	"syscall"
)

// terminalWidth reports whether f is a console. Its width is given as 0, for
// unknown, since the standard library cannot ask for it.
func terminalWidth(f *os.File) (width int, ok bool) {
	// Stat cannot tell a console from NUL, but only a console has a mode.
	var mode uint32
	return 0, syscall.GetConsoleMode(syscall.Handle(f.Fd()), &mode) == nil
}
