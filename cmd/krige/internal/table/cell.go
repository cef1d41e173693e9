package table

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/krige/krige/linalg/phrase"
)

// A kind is what a cell looks like, taken alone.
type kind uint8

const (
	missingCell kind = iota
	textCell
	numberCell
	dateCell
	brokenCell // meant as a value, but none: infinity, or a spreadsheet's error
)

func (k kind) isValue() bool { return k >= numberCell }

// A cellParser reads cells under the user's notation.
type cellParser struct {
	Notation
	missingTexts  []string
	missingValues []float64
}

func newCellParser(n Notation) *cellParser {
	p := &cellParser{Notation: n}
	for _, mark := range slices.DeleteFunc(slices.Clone(n.Missing), func(mark string) bool { return mark == None }) {
		text := bytes.TrimSpace([]byte(mark))
		p.missingTexts = append(p.missingTexts, string(text))
		if r := parseNumber(text); r.ways != 0 {
			p.missingValues = append(p.missingValues, r.first)
		}
	}
	return p
}

func (p *cellParser) kind(cell []byte) kind {
	switch {
	case parseNumber(cell).ways != 0:
		return numberCell
	case parseDate(cell, DMY).ways != 0 || parseDate(cell, MDY).ways != 0 || parseDate(cell, YMD).ways != 0:
		return dateCell
	case isMissing(cell) || p.isMarkedMissing(cell):
		return missingCell
	case isInfinity(cell) || isSpreadsheetError(cell):
		return brokenCell
	}
	return textCell
}

// isMarkedMissing reports whether the cell is spelled like a --missing value.
func (p *cellParser) isMarkedMissing(cell []byte) bool {
	return slices.ContainsFunc(p.missingTexts, func(text string) bool { return text == string(cell) })
}

// isMissing reports whether the cell is a usual mark of a missing value.
func isMissing(cell []byte) bool {
	if len(cell) > 0 && isDigit(cell[len(cell)-1]) {
		return false // the usual case, at once
	}
	return len(bytes.TrimLeft(cell, "*-.?")) == 0 || isOneOf(cell, "NA", "N/A", "#N/A", "NaN", "-NaN", "null", "None")
}

func isInfinity(cell []byte) bool {
	_, body := cutSign(cell)
	return isOneOf(body, "inf", "infinity", "∞")
}

// isOneOf reports whether the cell is one of the words, in any letter case.
func isOneOf(cell []byte, words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return len(cell) == len(word) && bytes.EqualFold(cell, []byte(word)) })
}

// isSpreadsheetError reports whether text starts with what a spreadsheet
// leaves in place of a value.
func isSpreadsheetError(text []byte) bool {
	codes := []string{"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!", "#ERROR!"}
	return slices.ContainsFunc(codes, func(code string) bool { return hasPrefixFold(text, code) })
}

// hasPrefixFold reports whether text starts with the word, in any letter case.
func hasPrefixFold(text []byte, word string) bool {
	return len(text) >= len(word) && bytes.EqualFold(text[:len(word)], []byte(word))
}

const ambiguousDate = "could have the day or the month first; pass --dates dmy or --dates mdy"

// ParseValue reads a finite number as strconv does, or else a date as days
// since 1970. The order is a [Notation.Dates].
func ParseValue(text, order string) (v float64, date bool, err error) {
	cell := bytes.TrimSpace([]byte(text))
	if v, err := strconv.ParseFloat(string(cell), 64); err == nil && !math.IsInf(v, 0) && !math.IsNaN(v) {
		if days, ok := unpackDate(v); ok && order == YMD {
			return days, true, nil
		}
		return v, false, nil
	}
	r := parseDate(cell, order)
	switch {
	case r.ways == 0:
		return 0, false, fmt.Errorf("%s is neither a finite number nor a date such as 2019-11-25", phrase.Quote(text))
	case r.first != r.second:
		return 0, false, fmt.Errorf("%s %s", phrase.Quote(text), ambiguousDate)
	}
	return r.first, true, nil
}
