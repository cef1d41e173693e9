package kernels

import (
	"cmp"
	"errors"
	"slices"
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
	if in.numbers.len() == 0 {
		return errors.New("inputs is empty")
	}
	fault := func(column float64, text string) error {
		return errors.New("inputs names input " + formatNumber(column+1) + " (counted from 1)" + text)
	}
	for i := range in.numbers.len() {
		switch c := in.numbers.at(i); {
		case c < 0:
			return fault(c, ", which cannot exist")
		case columns != unknownInputs && c >= float64(columns):
			return fault(c, ", but the data has "+plural(columns, "input"))
		}
	}
	sorted := in.Columns()
	slices.SortFunc(sorted, cmp.Compare)
	for i, c := range sorted[1:] {
		if c == sorted[i] {
			return fault(float64(c), " twice")
		}
	}
	return nil
}
