package table

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/krige/krige/linalg/phrase"
)

// A column reads labels, or else numbers or dates one way throughout.
type column struct {
	Column
	parser *cellParser

	values     []float64 // NaN where missing; read the first way while both fit
	second     []float64 // the first so many values, read the second way
	labelBytes int       // the memory of the labels

	typed     bool  // a value has been seen, so Date is known
	ways      ways  // that fit every cell so far
	settledBy place // the cell that left one way

	// While both ways fit, a cell is ambiguous if its value differs between them.
	firstAmbiguous place
	hasComma       bool // in an ambiguous cell

	codes         map[string]float64 // the index of each of Levels; nil unless the column holds labels
	fixedLevels   bool               // any other label is an error
	offerCategory bool               // the error for text names --category
}

// expectLabels makes c a column of labels, which starts with those in Levels.
func (c *column) expectLabels() {
	c.codes, c.ways = map[string]float64{}, bothWays
	for i, label := range c.Levels {
		c.codes[label] = float64(i)
	}
}

// label returns the code of a label, which may be new. Only an empty one is missing: NA may be Namibia.
func (c *column) label(cell []byte, line int) (float64, error) {
	const overhead = 250 // bytes for a label's entries here and for its Group
	code, known := c.codes[string(cell)]
	switch r := parseNumber(cell); {
	case known:
	case len(cell) == 0, r.ways != 0 && slices.Contains(c.parser.missingValues, r.first):
		code = math.NaN()
	case c.fixedLevels:
		return 0, errorAt(c.Column, place{line, string(cell)}, "is a label that the model has not seen")
	default:
		label := string(cell)
		code, c.Levels = float64(len(c.Levels)), append(c.Levels, label)
		c.codes[label], c.labelBytes = code, c.labelBytes+len(label)+overhead
	}
	return code, nil
}

// read returns the value of the cell on the given line, which is the next to be added.
func (c *column) read(cell []byte, line int) (float64, error) {
	if len(cell) > maxCellBytes {
		return 0, errorAt(c.Column, place{line, string(cell)}, fmt.Sprintf("is longer than the limit of %d KiB", maxCellBytes>>10))
	}
	if c.parser.isMarkedMissing(cell) || c.codes == nil && isMissing(cell) {
		return math.NaN(), nil
	}
	if c.codes != nil {
		return c.label(cell, line)
	}
	r := c.parse(cell)
	if r.ways&c.ways == 0 || math.IsInf(r.first, 0) {
		return 0, errorAt(c.Column, place{line, string(cell)}, c.complaint(cell, r))
	}
	for _, v := range []*float64{&r.first, &r.second} {
		if !c.Date && slices.Contains(c.parser.missingValues, *v) {
			*v = math.NaN()
		}
	}
	if c.ways == bothWays {
		c.narrow(r, cell, line)
	}
	return r.in(c.ways), nil
}

// addSecond gives the second reading of the value that is added next.
func (c *column) addSecond(v float64) {
	c.second = append(append(withRoom(c.second, cap(c.values)), c.values[len(c.second):]...), v)
}

// parse reads a cell as the type of the column's first value.
func (c *column) parse(cell []byte) reading {
	if c.Date {
		return parseDate(cell, c.parser.Dates)
	}
	r := parseNumber(cell)
	if !c.typed && r.ways == 0 {
		if r = parseDate(cell, c.parser.Dates); r.ways != 0 {
			c.Date, c.ways = true, bothWays // a given decimal mark says nothing of dates
		}
	}
	c.typed = c.typed || r.ways != 0
	return r
}

// narrow rules out a way of reading that the next cell does not fit, or else keeps both values.
func (c *column) narrow(r reading, cell []byte, line int) {
	switch {
	case r.ways != bothWays:
		c.ways, c.settledBy = r.ways, place{line, string(cell)}
	case math.Float64bits(r.first) != math.Float64bits(r.second):
		if !c.isAmbiguous() {
			c.firstAmbiguous = place{line, string(cell)}
		}
		c.addSecond(r.second)
		c.hasComma = c.hasComma || slices.Contains(cell, ',')
	}
}

func (c *column) isAmbiguous() bool { return c.firstAmbiguous.line > 0 }

// complaint says what is wrong with a cell that add refuses.
func (c *column) complaint(cell []byte, r reading) string {
	other := fmt.Sprintf("%s on line %d", phrase.Quote(c.settledBy.text), c.settledBy.line)
	k := c.parser.kind(cell)
	switch {
	case math.IsInf(r.first, 0) || isInfinity(cell):
		return "is infinite" + missingHint(cell)
	case r.ways != 0 && c.Date:
		return "has day and month in another order than " + other + "; write all dates one way"
	case r.ways != 0 && c.parser.Decimal != "":
		return "does not fit --decimal " + c.parser.Decimal
	case r.ways != 0:
		return "has another decimal mark than " + other + "; write all numbers one way"
	case k == dateCell && c.typed && !c.Date:
		return "is a date in a column of numbers"
	case k == dateCell && c.parser.Dates != "":
		return "does not fit --dates " + c.parser.Dates
	case k == dateCell:
		return "has the month first, or a year of two digits; pass --dates mdy, dmy or ymd"
	case c.Date:
		return "is not a date such as 2019-11-25" + missingHint(cell)
	}
	text := map[bool]string{true: "is not a number", false: "is neither a number nor a date such as 2019-11-25"}[c.typed] + missingHint(cell)
	if c.offerCategory && k == textCell {
		text += "; if the column holds labels, choose it with --category"
	}
	return text
}

// missingHint offers --missing as the way out for a cell.
func missingHint(cell []byte) string {
	const hint = "; if it marks a missing value, pass "
	text := string(cell)
	switch {
	case phrase.Name(text) != text || strings.Contains(text, "'"):
		return hint + "it to --missing"
	case parseNumber(cell).ways == 0 || strings.Contains(text, " "):
		text = "'" + text + "'"
	}
	return hint + "--missing " + text
}
