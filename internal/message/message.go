// Package message words errors and warnings. It stands in for package fmt,
// which would add much to a small program.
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
		switch {
		case strings.HasPrefix(format, "%v"), strings.HasPrefix(format, "%r"):
			switch arg := args[0].(type) {
			case string:
				text = append(text, arg...)
			case int:
				text, count = strconv.AppendInt(text, int64(arg), 10), arg
			case float64:
				digits := -1
				if format[1] == 'r' {
					digits = 3
				}
				text = strconv.AppendFloat(text, arg, 'g', digits, 64)
			default:
				text = append(text, '?')
			}
			format, args = format[2:], args[1:]
		case strings.HasPrefix(format, "(s)"):
			if format = format[3:]; count != 1 {
				text = append(text, 's')
			}
		default:
			text, format = append(text, format[0]), format[1:]
		}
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
