package table

import (
	"bytes"
	"slices"
)

// A survey watches the columns that are not used for their decimal marks, in
// case one that is used can be read both ways.
type survey struct {
	watched []witness
	points  int // columns that have shown a decimal point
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
		} else if w.ways == decimalPoint {
			s.points++
		}
	}
	s.watched = kept
}

// A tally is what the columns of a file say about its decimal mark.
type tally struct {
	points, commas int  // columns that need this mark
	hasComma       bool // a number that can be read both ways has a comma
}

// tally counts the watched columns and those that are used.
func (s *survey) tally(used []column) tally {
	t := tally{points: s.points}
	for _, w := range s.watched {
		t.add(w.ways, w.hasComma)
	}
	for _, c := range used {
		if !c.Date {
			t.add(c.ways, c.hasComma)
		}
	}
	return t
}

func (t *tally) add(w ways, hasComma bool) {
	switch w {
	case decimalPoint:
		t.points++
	case decimalComma:
		t.commas++
	}
	t.hasComma = t.hasComma || hasComma
}

// verdict returns the way to read a column that fits both, or 0 if there is
// no telling. Columns that disagree decide only by more than two to one.
func (t tally) verdict(separator byte) ways {
	switch {
	case t.commas > 2*t.points:
		return decimalComma
	case t.points > 2*t.commas, separator == ',', t.commas == 0 && !t.hasComma:
		return decimalPoint
	}
	return 0
}
