package table

import (
	"bytes"
	"slices"
)

// A survey watches the columns that are not used for their decimal marks, in
// case one that is used can be read both ways.
type survey struct {
	watched  []witness
	hasPoint bool // a column has shown a decimal point
}

// A witness is a column of numbers that has shown no decimal point.
type witness struct {
	index    int
	ways     ways
	hasComma bool
}

func newSurvey(width int, used []int) survey {
	all := make([]witness, width)
	for j := range all {
		all[j] = witness{index: j, ways: bothWays}
	}
	for _, position := range used {
		all[position-1].ways = 0
	}
	return survey{watched: slices.DeleteFunc(all, func(w witness) bool { return w.ways == 0 })}
}

// add looks at a row. Columns that show text or a decimal point have no more
// to tell, so in most files the survey soon costs nothing.
func (s *survey) add(cells [][]byte) {
	kept := s.watched[:0]
	for _, w := range s.watched {
		cell := cells[w.index]
		if r := parseNumber(cell); r.ways != 0 || !isMissing(cell) {
			w.ways &= r.ways
			w.hasComma = w.hasComma || r.first != r.second && bytes.IndexByte(cell, ',') >= 0
		}
		if w.ways&decimalComma != 0 {
			kept = append(kept, w)
		}
		s.hasPoint = s.hasPoint || w.ways == decimalPoint
	}
	s.watched = kept
}

// verdict returns the decimal marks that some column needs, and whether a
// number that can be read both ways has a comma.
func (s *survey) verdict() (needed ways, hasComma bool) {
	if s.hasPoint {
		needed = decimalPoint
	}
	for _, w := range s.watched {
		if w.ways == decimalComma {
			needed |= decimalComma
		}
		hasComma = hasComma || w.hasComma
	}
	return needed, hasComma
}
