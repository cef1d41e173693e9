package main

import (
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strconv"
	"strings"

	"github.com/krige/krige/linalg/phrase"
)

// An env is a command's environment: the standard streams and the terminal.
type env struct {
	stdin          io.Reader
	stdout, stderr io.Writer

	stdinFile, stdoutFile fs.FileInfo // nil if unknown

	color         bool      // stdout takes colour codes
	width         int       // of a text plot, in characters
	terminalWidth int       // of stdout; 0 if it is unknown or no terminal
	progress      *progress // nil unless stderr is a terminal

	// catchSignals must be called before any file is made, so that a signal leaves time to remove it.
	catchSignals func()
}

// Widths in characters. A plot that filled a wider terminal would look flat.
const usualWidth, widestPlot = 80, 120

// processEnv returns the environment of this process.
func processEnv() *env {
	e := &env{stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr}
	e.stdinFile, _ = os.Stdin.Stat()
	e.stdoutFile, _ = os.Stdout.Stat()
	width, onTerminal := terminalWidth(os.Stdout)
	given, _ := strconv.Atoi(os.Getenv("COLUMNS"))
	e.width, e.terminalWidth = cmp.Or(given, min(width, widestPlot), usualWidth), width

	term := os.Getenv("TERM")
	e.color = onTerminal && term != "" && term != "dumb" && os.Getenv("NO_COLOR") == ""
	if width, ok := terminalWidth(os.Stderr); ok && term != "dumb" {
		e.progress = &progress{terminal: os.Stderr, width: cmp.Or(width, usualWidth)}
		e.stderr = e.progress.above(e.stderr)
		if onTerminal {
			e.stdout = e.progress.above(e.stdout)
		}
	}
	return e
}

// notef writes a message on standard error.
func (e *env) notef(format string, args ...any) {
	lines := strings.Split(fmt.Sprintf(format, args...), "\n")
	for i, line := range lines {
		lines[i] = phrase.Printable(line)
	}
	fmt.Fprintln(e.stderr, "krige:", strings.Join(lines, "\n"))
}

// warn passes warnings on to standard error.
func (e *env) warn(warnings []string) {
	for _, w := range warnings {
		e.notef("warning: %s", w)
	}
}
