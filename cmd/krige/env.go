package main

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// An env is what a command sees of the process round it.
type env struct {
	stdin          io.Reader
	stdout, stderr io.Writer

	color    bool // stdout takes colour codes
	progress bool // stderr is a terminal, where a line can be redrawn
	width    int  // of the terminal, in cells
}

func processEnv() *env {
	term := os.Getenv("TERM")
	width, err := strconv.Atoi(os.Getenv("COLUMNS"))
	if err != nil {
		width = 80
	}
	return &env{
		stdin:    os.Stdin,
		stdout:   os.Stdout,
		stderr:   os.Stderr,
		color:    isTerminal(os.Stdout) && term != "" && term != "dumb" && os.Getenv("NO_COLOR") == "",
		progress: isTerminal(os.Stderr) && term != "dumb",
		width:    min(max(width, 40), 160),
	}
}

// notef writes a message on standard error.
func (e *env) notef(format string, args ...any) {
	lines := strings.Split(fmt.Sprintf(format, args...), "\n")
	for i, line := range lines {
		lines[i] = printable(line)
	}
	fmt.Fprintln(e.stderr, "krige:", strings.Join(lines, "\n"))
}

// streamInfo describes the file behind a standard stream, or returns nil.
func streamInfo(stream any) fs.FileInfo {
	if f, ok := stream.(*os.File); ok {
		if info, err := f.Stat(); err == nil {
			return info
		}
	}
	return nil
}

func isTerminal(stream any) bool {
	info := streamInfo(stream)
	return info != nil && info.Mode()&fs.ModeCharDevice != 0
}

// printable spells out the control characters of a user's text, as \x1b, so
// that they cannot steer a terminal. All other bytes pass through.
func printable(s string) string {
	var b strings.Builder
	for {
		i := strings.IndexFunc(s, unicode.IsControl)
		if i < 0 {
			return b.String() + s
		}
		r, size := utf8.DecodeRuneInString(s[i:])
		b.WriteString(s[:i])
		b.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		s = s[i+size:]
	}
}
