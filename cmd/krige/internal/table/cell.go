package table

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strconv"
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

// A cellParser reads cells under the user's options.
type cellParser struct {
	order         DateOrder
	missingTexts  []string
	missingValues []float64
}

func newCellParser(o Options) *cellParser {
	p := &cellParser{order: o.Dates}
	for _, mark := range o.Missing {
		text := trim([]byte(mark))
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
	case parseDate(cell, "").ways != 0 || parseDate(cell, MDY).ways != 0:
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
	for _, text := range p.missingTexts {
		if string(cell) == text {
			return true
		}
	}
	return false
}

// unlessMissing returns v, or NaN if it equals a --missing value.
func (p *cellParser) unlessMissing(v float64) float64 {
	if slices.Contains(p.missingValues, v) {
		return math.NaN()
	}
	return v
}

// isMissing reports whether the cell is a usual mark of a missing value.
func isMissing(cell []byte) bool {
	return len(bytes.TrimLeft(cell, "*-.?")) == 0 || isOneOf(cell, "NA", "N/A", "#N/A", "NaN", "-NaN", "null", "None")
}

func isInfinity(cell []byte) bool {
	_, body := cutSign(cell)
	return isOneOf(body, "inf", "infinity", "∞")
}

// isOneOf reports whether the cell is one of the words, in any letter case.
func isOneOf(cell []byte, words ...string) bool {
	for _, word := range words {
		if len(cell) == len(word) && bytes.EqualFold(cell, []byte(word)) {
			return true
		}
	}
	return false
}

// isSpreadsheetError reports whether text starts with what a spreadsheet
// leaves in place of a value.
func isSpreadsheetError(text []byte) bool {
	for _, code := range [...]string{"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!", "#ERROR!"} {
		if len(text) >= len(code) && isOneOf(text[:len(code)], code) {
			return true
		}
	}
	return false
}

const ambiguousDate = "could have the day or the month first; pass --dates dmy or --dates mdy"

// ParseValue reads a finite number as strconv does, or else a date as days
// since 1970.
func ParseValue(text string, order DateOrder) (v float64, date bool, err error) {
	cell := trim([]byte(text))
	if v, err := strconv.ParseFloat(string(cell), 64); err == nil && !math.IsInf(v, 0) && !math.IsNaN(v) {
		return v, false, nil
	}
	r := parseDate(cell, order)
	switch {
	case r.ways == 0:
		return 0, false, fmt.Errorf("%s is neither a finite number nor a date such as 2019-11-25", quote(text))
	case r.first != r.second:
		return 0, false, fmt.Errorf("%s %s", quote(text), ambiguousDate)
	}
	return r.first, true, nil
}
