package table

import (
	"bytes"
	"slices"
)

// decimalWays gives the way to read numbers for each [Notation.Decimal].
var decimalWays = map[string]ways{Point: decimalPoint, Comma: decimalComma}

// isMarkOpen reports whether some column of numbers has not yet shown its decimal mark.
func (r *reader) isMarkOpen() bool {
	for j := range r.columns {
		if c := &r.columns[j]; c.ways == bothWays && !c.Date && c.codes == nil {
			return true
		}
	}
	return false
}

// unusedColumns watches the columns that are not used for their decimal marks,
// in case one that is used can be read both ways.
type unusedColumns struct {
	watched []watchedColumn // those of numbers that have shown no decimal point
	points  int             // those that have shown one
}

type watchedColumn struct {
	index    int
	ways     ways
	hasComma bool
}

func watchUnused(width int, used []int) (u unusedColumns) {
	used = slices.Sorted(slices.Values(used))
	for j := range width {
		if _, isUsed := slices.BinarySearch(used, j+1); !isUsed {
			u.watched = append(u.watched, watchedColumn{index: j, ways: bothWays})
		}
	}
	return u
}

// add looks at a row. A column that shows text or a decimal point, or that the
// row lacks, is watched no longer, so in most files this soon costs nothing.
func (u *unusedColumns) add(cells [][]byte) {
	kept := u.watched[:0]
	for _, w := range u.watched {
		if w.index >= len(cells) {
			break
		}
		cell := cells[w.index]
		if r := parseNumber(cell); r.ways != 0 || !isMissing(cell) {
			w.ways &= r.ways
			w.hasComma = w.hasComma || r.first != r.second && bytes.IndexByte(cell, ',') >= 0
		}
		if w.ways&decimalComma != 0 {
			kept = append(kept, w)
		} else if w.ways == decimalPoint {
			u.points++
		}
	}
	u.watched = kept
}

// markCounts are what the columns of a file say about its decimal mark.
type markCounts struct {
	points, commas int  // columns that need this mark
	hasComma       bool // a number that can be read both ways has a comma
}

// countMarks counts the watched columns and those that are used.
func (u *unusedColumns) countMarks(used []column) markCounts {
	columns, hasComma := map[ways]int{decimalPoint: u.points}, false
	for _, w := range u.watched {
		columns[w.ways], hasComma = columns[w.ways]+1, hasComma || w.hasComma
	}
	for _, c := range used {
		if !c.Date {
			columns[c.ways], hasComma = columns[c.ways]+1, hasComma || c.hasComma
		}
	}
	return markCounts{columns[decimalPoint], columns[decimalComma], hasComma}
}

// winner returns the way to read a column that fits both, or 0 if there is
// no telling. Columns that disagree decide only by more than two to one.
func (m markCounts) winner(separator byte, remembered ways) ways {
	switch {
	case m.commas > 2*m.points:
		return decimalComma
	case m.points > 2*m.commas:
		return decimalPoint
	case remembered == decimalComma && separator == ',' && !m.hasComma:
		return 0 // the separator speaks for points, and the model for commas
	case remembered != 0:
		return remembered
	case separator == ',', separator != ';' && m.commas == 0 && !m.hasComma:
		return decimalPoint
	}
	return 0
}
