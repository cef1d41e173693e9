package main

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/krige/krige/linalg/message"
)

// printable spells out the control characters of a user's text, as JSON would,
// so that they cannot steer a terminal. All other bytes pass through.
func printable(s string) string {
	var b strings.Builder
	for {
		i := strings.IndexFunc(s, unicode.IsControl)
		if i < 0 {
			return b.String() + s
		}
		r, size := utf8.DecodeRuneInString(s[i:])
		fmt.Fprintf(&b, `%s\u%04x`, s[:i], r)
		s = s[i+size:]
	}
}

// plural gives a count with its noun: "1 row", "2 rows".
func plural(n int, noun string) string { return message.Format("%v %v(s)", n, noun) }

// shorten cuts a user's text to a length that suits a message.
func shorten(text string) string { return abridge(text, 60) }

// abridge cuts a text to so many characters.
func abridge(text string, most int) string {
	if runes := []rune(text); len(runes) > most {
		return string(runes[:most]) + "…"
	}
	return text
}

// wrap breaks text at spaces into lines of at most so many characters, where
// its words allow. With too little room it leaves the text whole.
func wrap(text string, room int) (lines []string) {
	const leastRoom = 16
	line := ""
	for word := range strings.SplitAfterSeq(text, " ") {
		if room >= leastRoom && line != "" && utf8.RuneCountInString(line+strings.TrimSpace(word)) > room {
			lines, line = append(lines, strings.TrimSpace(line)), ""
		}
		line += word
	}
	return append(lines, line)
}

// rounded gives v to so many digits, without an exponent where that is short.
func rounded(v float64, digits int) string {
	text := strconv.FormatFloat(v, 'g', digits, 64)
	if size := math.Abs(v); 1 <= size && size < 1e7 {
		v, _ = strconv.ParseFloat(text, 64)
		return strconv.FormatFloat(v, 'f', -1, 64)
	}
	return text
}

// lazyRegexp compiles an expression on first use, which most runs never make.
func lazyRegexp(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}
