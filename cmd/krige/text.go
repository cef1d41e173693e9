package main

import (
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/krige/krige/cmd/krige/internal/phrase"
)

func printable(text string) string     { return phrase.Printable(text) }
func plural(n int, noun string) string { return phrase.Plural(n, noun) }

// shorten cuts a user's text to a length that suits a message.
func shorten(text string) string { return phrase.Abridge(text, 60) }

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
