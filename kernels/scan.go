package kernels

import (
	"strings"
	"unicode/utf8"

	"github.com/krige/krige/linalg/phrase"
)

// A scanner splits a kernel's text into tokens: words, which are names and
// numbers, and single characters.
type scanner struct {
	text  string
	at    int    // where token starts
	token string // "" at the end of the text
}

const spaces = " \t\r\n"

// next moves on by one token.
func (s *scanner) next() {
	rest := strings.TrimLeft(s.text[s.at+len(s.token):], spaces)
	s.at = len(s.text) - len(rest)
	n := 0
	for n < len(rest) && isWordByte(rest[n]) {
		n++
	}
	if n == 0 {
		_, n = utf8.DecodeRuneInString(rest)
	}
	s.token = rest[:n]
}

// widenToNumber extends the token over the signs that a number may hold, which
// elsewhere are tokens of their own.
func (s *scanner) widenToNumber() {
	rest, n := s.text[s.at:], 0
	for ; n < len(rest); n++ {
		signMayStand := n == 0 || rest[n-1] == 'e' || rest[n-1] == 'E'
		if c := rest[n]; !isWordByte(c) && (!signMayStand || c != '+' && c != '-') {
			break
		}
	}
	s.token = rest[:max(n, len(s.token))]
}

func isWordByte(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' || c == '_' || c == '.'
}

func (s *scanner) atWord() bool { return s.token != "" && isWordByte(s.token[0]) }

// accept moves on if the token is the given one.
func (s *scanner) accept(token string) bool {
	if s.token != token {
		return false
	}
	s.next()
	return true
}

// name reads the name of a column: what stands between two quotes, or else all
// up to the next comma or closing bracket. It reports false if there is none.
func (s *scanner) name() (name string, ok bool) {
	rest := s.text[s.at:]
	if s.token == `"` || s.token == "'" {
		if name, _, ok = strings.Cut(rest[1:], s.token); !ok {
			return "", false
		}
		s.token = rest[:len(name)+2]
	} else {
		if end := strings.IndexAny(rest, ",])"); end >= 0 {
			rest = rest[:end]
		}
		if name = strings.TrimRight(rest, spaces); name == "" {
			return "", false
		}
		s.token = name
	}
	s.next()
	return name, true
}

// expected returns the error that something else should stand at the token.
func (s *scanner) expected(what string) error {
	found := "the end of the text"
	if s.token != "" {
		found = phrase.Quote(s.token)
	}
	return s.errorAt(s.at, "expected "+what+", found "+found)
}

// errorAt returns an error at an offset in the text.
// Inlined, it would be a large part of the parser.
//
//go:noinline
func (s *scanner) errorAt(offset int, reason string) error {
	return &ParseError{utf8.RuneCountInString(s.text[:offset]) + 1, reason}
}
