// Package message words errors and warnings. It stands in for package fmt,
// which would add much to a small program. It is exported because linalg, kernels
// and gp all need it, and is no stable API.
package message

import (
	"errors"
	"strconv"
	"strings"
)

// Format returns format with these marks replaced:
//
//	%v   the next argument: a string, an int, or a float64 in full
//	%r   the same, with a float64 rounded to three digits
//	(s)  s, unless the last int was 1
func Format(format string, args ...any) string {
	var text []byte
	for count := 0; format != ""; {
		piece, length := format[:1], 1
		switch format[:min(2, len(format))] {
		case "%v", "%r":
			switch arg := args[0].(type) {
			case string:
				piece = arg
			case int:
				piece, count = strconv.Itoa(arg), arg
			case float64:
				digits := -1
				if format[1] == 'r' {
					digits = 3
				}
				piece = strconv.FormatFloat(arg, 'g', digits, 64)
			}
			length, args = 2, args[1:]
		case "(s":
			if strings.HasPrefix(format, "(s)") {
				if piece, length = "s", 3; count == 1 {
					piece = ""
				}
			}
		}
		text, format = append(text, piece...), format[length:]
	}
	return string(text)
}

// Error returns an error with the text that [Format] gives. Its callers are
// many and seldom run, so none should hold a copy of it.
//
//go:noinline
func Error(format string, args ...any) error { return errors.New(Format(format, args...)) }

// Quote quotes a user's text, cut to a length that suits a message.
func Quote(text string) string {
	const most = 40
	if len(text) > most {
		text = text[:most] + "..."
	}
	return strconv.Quote(text)
}
