package kernels

import (
	"slices"

	"github.com/krige/krige/internal/message"
)

// Inputs chooses the columns of x that a kernel sees. The zero value is all of
// them. Like a [Param] it is immutable and comparable.
type Inputs struct {
	chosen  bool
	numbers numbers
}

// On chooses the given columns, counted from 0. Lengths and periods follow
// their order.
func On(columns ...int) Inputs {
	values := make([]float64, len(columns))
	for i, c := range columns {
		values[i] = float64(c)
	}
	return Inputs{true, pack(values)}
}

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
	if !in.chosen {
		return nil
	}
	sorted := in.numbers.values()
	if len(sorted) == 0 {
		return message.Error("inputs is empty")
	}
	slices.Sort(sorted)
	for i, c := range sorted {
		var fault string
		switch {
		case c < 0:
			fault = ", which cannot exist"
		case columns != unknownInputs && c >= float64(columns):
			fault = message.Format(", but the data has %v input(s)", columns)
		case i > 0 && c == sorted[i-1]:
			fault = " twice"
		default:
			continue
		}
		return message.Error("inputs names input %v (counted from 1)%v", formatInput(c), fault)
	}
	return nil
}
