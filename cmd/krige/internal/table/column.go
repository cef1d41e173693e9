package table

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// A column reads numbers or dates, one way throughout.
type column struct {
	Column
	parser *cellParser

	typed     bool  // a value has been seen, so Date is known
	ways      ways  // that fit every cell so far
	settledBy place // the cell that left one way

	// While both ways fit, a cell whose value differs between them is a doubt.
	firstDoubt place
	hasComma   bool // in a doubt
}

// add appends the cell on the given line to dst.
func (c *column) add(dst *cells, cell []byte, line int) error {
	if len(cell) > maxCellBytes {
		return cellTooLong(c.Column, cell, line)
	}
	if c.parser.isMarkedMissing(cell) {
		dst.values = append(dst.values, math.NaN())
		return nil
	}
	r := c.parse(cell)
	if r.ways&c.ways == 0 || math.IsInf(r.first, 0) {
		if !isMissing(cell) {
			return errorAt(c.Column, place{line, string(cell)}, c.complaint(cell, r))
		}
		dst.values = append(dst.values, math.NaN())
		return nil
	}
	if c.parser.missingValues != nil && !c.Date {
		r.first, r.second = c.parser.unlessMissing(r.first), c.parser.unlessMissing(r.second)
	}
	if c.ways == bothWays {
		c.weigh(dst, r, cell, line)
	}
	dst.values = append(dst.values, r.in(c.ways))
	return nil
}

func cellTooLong(c Column, cell []byte, line int) error {
	return errorAt(c, place{line, string(cell)}, fmt.Sprintf("is longer than the limit of %d KiB", maxCellBytes>>10))
}

// parse reads a cell as the type of the column's first value.
func (c *column) parse(cell []byte) reading {
	if c.Date {
		return parseDate(cell, c.parser.order)
	}
	r := parseNumber(cell)
	if !c.typed {
		if r.ways == 0 {
			r = parseDate(cell, c.parser.order)
			c.Date = r.ways != 0
		}
		c.typed = r.ways != 0
	}
	return r
}

// weigh takes in what the next cell says about a column that is not settled.
func (c *column) weigh(dst *cells, r reading, cell []byte, line int) {
	switch {
	case r.ways != bothWays:
		c.ways, c.settledBy = r.ways, place{line, string(cell)}
	case math.Float64bits(r.first) != math.Float64bits(r.second):
		if !c.doubted() {
			c.firstDoubt = place{line, string(cell)}
		}
		dst.doubt(r.second)
		c.hasComma = c.hasComma || slices.Contains(cell, ',')
	}
}

func (c *column) doubted() bool { return c.firstDoubt.line > 0 }

// complaint says what is wrong with a cell that add refuses.
func (c *column) complaint(cell []byte, r reading) string {
	other := fmt.Sprintf("%s on line %d", quote(c.settledBy.text), c.settledBy.line)
	k := c.parser.kind(cell)
	switch {
	case math.IsInf(r.first, 0) || isInfinity(cell):
		return "is infinite" + missingHint(cell)
	case r.ways != 0 && c.Date:
		return "has day and month in another order than " + other + "; write all dates one way"
	case r.ways != 0:
		return "has another decimal mark than " + other + "; write all numbers one way"
	case k == dateCell && c.typed && !c.Date:
		return "is a date in a column of numbers"
	case k == dateCell && c.parser.order != "":
		return "does not fit --dates " + c.parser.order.String()
	case k == dateCell:
		return "is not a date with the day first; pass --dates mdy"
	case hasShortYear(cell):
		return "may be a date with a year of two digits; write it with four"
	case c.Date:
		return "is not a date such as 2019-11-25" + missingHint(cell)
	case c.typed:
		return "is not a number" + missingHint(cell)
	}
	return "is neither a number nor a date such as 2019-11-25" + missingHint(cell)
}

// hasShortYear reports whether a cell would be a date with a century before its third part.
func hasShortYear(cell []byte) bool {
	const marks = "-/."
	text := string(cell)
	first := strings.IndexAny(text, marks) + 1
	year := first + strings.IndexAny(text[first:], marks) + 1
	long := []byte(text[:year] + "20" + text[year:])
	return year > first && (parseDate(long, DMY).ways != 0 || parseDate(long, MDY).ways != 0)
}

// missingHint offers --missing as the way out for a cell.
func missingHint(cell []byte) string {
	const hint = "; if it marks a missing value, pass "
	text := string(cell)
	switch {
	case printable(text) != text || strings.Contains(text, "'"):
		return hint + "it to --missing"
	case parseNumber(cell).ways == 0 || strings.Contains(text, " "):
		text = "'" + text + "'"
	}
	return hint + "--missing " + text
}
