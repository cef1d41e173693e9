// Package phrase puts counts and users' text into words that are safe to print.
// It is exported because every layer of krige needs it, and is not for users.
package phrase

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Plural gives a count with its noun: "1 row", "2 rows".
func Plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// Printable spells out control characters as JSON would, so that they cannot
// steer a terminal. All other bytes pass through.
func Printable(text string) string {
	var b strings.Builder
	for {
		i := strings.IndexFunc(text, unicode.IsControl)
		if i < 0 {
			return b.String() + text
		}
		r, size := utf8.DecodeRuneInString(text[i:])
		fmt.Fprintf(&b, `%s\u%04x`, text[:i], r)
		text = text[i+size:]
	}
}

// ValidUTF8 spells out each byte that is not UTF-8, as \xe4. Unlike U+FFFD, that
// keeps two Latin-1 names apart.
func ValidUTF8(text string) string {
	var b strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		if r == utf8.RuneError && size == 1 {
			fmt.Fprintf(&b, `\x%02x`, text[0])
		} else {
			b.WriteRune(r)
		}
		text = text[size:]
	}
	return b.String()
}

// Abridge cuts a text to so many characters, and marks the cut.
func Abridge(text string, most int) string {
	for i := range text {
		if most--; most < 0 {
			return text[:i] + "…"
		}
	}
	return text
}

// longest is the most characters of a user's text that a message repeats.
const longest = 120

// Quote returns a user's text in quotes, cut short if it is long.
func Quote(text string) string { return strconv.Quote(Abridge(text, longest)) }

// Name is like [Quote], but without the quotes.
func Name(text string) string { return Printable(ValidUTF8(Abridge(text, longest))) }
