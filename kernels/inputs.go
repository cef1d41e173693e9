package kernels

import (
	"slices"

	"github.com/krige/krige/linalg/message"
)

// Inputs chooses the columns of x that a kernel sees. The zero value is all of
// them. Like a [Param] it is immutable and comparable.
type Inputs struct {
	chosen  bool
	numbers numbers
	last    int    // the greatest column
	fault   string // why the choice suits no data
}

// On chooses the given columns, counted from 0. Lengths and periods follow
// their order.
func On(columns ...int) Inputs {
	if len(columns) == 0 {
		return Inputs{chosen: true, fault: "inputs is empty"}
	}
	values := make([]float64, len(columns))
	for i, c := range columns {
		values[i] = float64(c)
	}
	in := Inputs{chosen: true, numbers: pack(values), last: slices.Max(columns)}
	slices.Sort(values)
	for i, c := range values {
		if i > 0 && c == values[i-1] {
			in.fault = message.Format(namesInput+" twice", formatInput(c))
		}
	}
	if values[0] < 0 {
		in.fault = message.Format(namesInput+", which cannot exist", formatInput(values[0]))
	}
	return in
}

const namesInput = "inputs names input %v (counted from 1)"

// Columns returns a copy of the chosen columns, or nil for all.
func (in Inputs) Columns() []int {
	if !in.chosen {
		return nil
	}
	columns := make([]int, in.numbers.len())
	for i := range columns {
		columns[i] = int(in.numbers.at(i))
	}
	return columns
}

// count returns how many of the given number of columns are chosen.
func (in Inputs) count(columns int) int {
	if in.chosen {
		return in.numbers.len()
	}
	return columns
}

// check returns an error unless in suits an x of the given number of columns,
// which may be unknownInputs.
func (in Inputs) check(columns int) error {
	switch {
	case in.fault != "":
		return message.Error("%v", in.fault)
	case in.chosen && columns != unknownInputs && in.last >= columns:
		return message.Error(namesInput+", but the data has %v input(s)", formatInput(float64(in.last)), columns)
	}
	return nil
}
