//go:build !windows

package main

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
)

// terminalWidth reports whether f is a terminal, and its width in characters,
// or 0 if that is unknown.
//
// The standard library cannot ask for the width, and krige takes no dependency
// for it, so it runs stty.
func terminalWidth(f *os.File) (width int, ok bool) {
	info, err := f.Stat()
	null, _ := os.Stat(os.DevNull)
	if err != nil || info.Mode()&fs.ModeCharDevice == 0 || os.SameFile(info, null) {
		return 0, false
	}
	stty := exec.Command("stty", "size")
	stty.Stdin = f
	size, _ := stty.Output()
	var rows int
	_, _ = fmt.Sscan(string(size), &rows, &width) // Without an answer, width stays 0.
	return width, true
}
