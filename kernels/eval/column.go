package eval

import (
	"fmt"
	"math"

	"github.com/krige/krige/linalg"
)

// A Column describes one column of x.
type Column struct {
	Kind   ColumnKind
	Levels int // of a category; if 0, as many as the kernel's lists have
}

// A ColumnKind says which leaves see a column.
type ColumnKind uint8

// The kinds of column.
const (
	Number   ColumnKind = iota // seen by every leaf but category
	Drift                      // seen by no leaf
	Category                   // holds the levels 0, 1, 2…, and is seen by category alone
)

// Numbers returns n columns of numbers. If that is more than a kernel may have,
// it returns just enough for [Compile] to refuse.
func Numbers(n int) []Column { return make([]Column, min(max(n, 0), maxWidth+1)) }

// columnsOf returns the places of the columns of one kind.
func columnsOf(kind ColumnKind, columns []Column) []int {
	places := make([]int, 0, len(columns))
	for i, c := range columns {
		if c.Kind == kind {
			places = append(places, i)
		}
	}
	return places
}

// Infer returns columns for matrices of one width that come with no description.
// The inputs of a category leaf are categories, and if it names none, the last
// column is. Their levels follow from the leaf's lists, or else from the data.
func Infer(k Kernel, x ...linalg.Matrix) []Column {
	columns := Numbers(x[0].Cols)
	specOf(k).eachLeaf(func(s *Spec) {
		if s.Sees != Category {
			return
		}
		inputs := s.Inputs
		if inputs == nil {
			inputs = []int{len(columns) - 1}
		}
		for _, input := range inputs {
			if input < 0 || input >= len(columns) {
				continue // Compile reports it
			}
			c := &columns[input]
			if listed := listedLevels(s); listed > 0 && len(inputs) == 1 {
				*c = Column{Category, listed}
			} else if c.Kind != Category {
				*c = Column{Category, levelsIn(x, input)}
			}
		}
	})
	return columns
}

// levelsIn returns one more than the highest level in a column.
func levelsIn(x []linalg.Matrix, input int) int {
	highest := 0.0
	for _, m := range x {
		for i := range m.Rows {
			highest = max(highest, m.Row(i)[input])
		}
	}
	return int(min(highest, maxLevels)) + 1
}

// Check returns a *[PointError] for the first row of x that the kernel cannot
// take: one with a latitude past a pole, or a level that does not exist.
func (e *Evaluator) Check(x linalg.Matrix) error {
	if e.features.limits == nil {
		return nil
	}
	for i := range x.Rows {
		for _, l := range e.features.limits {
			switch v := x.Row(i)[l.input]; {
			case l.levels == 0 && !(math.Abs(v) <= 90):
				return &PointError{i, l.input, fmt.Sprintf("the latitude %v lies past a pole; sphere takes longitude, then latitude, in degrees", v)}
			case l.levels > 0 && (v != math.Trunc(v) || v < 0 || v >= float64(l.levels)):
				return &PointError{i, l.input, fmt.Sprintf("a level is a whole number from 0 to %d, not %v", l.levels-1, v)}
			}
		}
	}
	return nil
}

// A limit holds an input to a count of levels, or if that is 0, to latitudes.
type limit struct{ input, levels int }
