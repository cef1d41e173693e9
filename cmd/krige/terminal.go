package main

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
)

// terminalWidth reports whether f is a terminal, and its width in cells, or 0
// if that is unknown.
//
// The standard library cannot ask for the width, and krige takes no dependency
// for it, so stty does.
func terminalWidth(f *os.File) (cells int, ok bool) {
	info, err := f.Stat()
	null, _ := os.Stat(os.DevNull)
	if err != nil || info.Mode()&fs.ModeCharDevice == 0 || os.SameFile(info, null) {
		return 0, false
	}
	stty := exec.Command("stty", "size")
	stty.Stdin = f
	size, _ := stty.Output()
	var rows int
	_, _ = fmt.Sscan(string(size), &rows, &cells) // without an answer, cells stays 0
	return cells, true
}
