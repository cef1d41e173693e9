package kernels

import (
	"math"

	"github.com/krige/krige/kernels/eval"
)

// Inputs chooses the columns of x that a kernel sees. The zero value is all of
// them that are numbers, or for a [Category], all that are categories. Like a
// [Param] it is immutable and comparable.
type Inputs struct {
	chosen  bool
	columns eval.List
}

// On chooses the given columns, counted from 0. Lengths and periods follow
// their order.
func On(columns ...int) Inputs {
	values := make([]float64, len(columns))
	for i, c := range columns {
		// No data is this wide, and an int of any size can hold the result.
		values[i] = float64(min(max(c, math.MinInt32), math.MaxInt32-1))
	}
	return Inputs{true, eval.NewList(values...)}
}

// Columns returns a copy of the chosen columns, or nil for all.
func (in Inputs) Columns() []int {
	if !in.chosen {
		return nil
	}
	columns := make([]int, in.columns.Len())
	for i := range columns {
		columns[i] = int(in.columns.At(i))
	}
	return columns
}

func inputsOf(s *eval.Spec) Inputs {
	if s.Inputs == nil {
		return Inputs{}
	}
	return On(s.Inputs...)
}
