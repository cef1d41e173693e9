package eval

import (
	"encoding/binary"
	"math"
)

// Given is what a user says about a parameter. It is comparable.
type Given struct {
	Mode Mode
	List List // the values or starts, or the two ends of a range
}

// A Mode says whether a parameter is kept or learned.
type Mode uint8

// The modes.
const (
	LeftOut Mode = iota // learned from a start that suits the data
	Fixed               // kept
	Started             // learned from the user's start
	Ranged              // learned within the user's range
)

// count returns the number of values or starts.
func (g Given) count() int {
	if g.Mode == Ranged {
		return 0
	}
	return g.List.Len()
}

// A List holds numbers, 8 bytes each. Unlike a slice, a string is immutable and
// lets the structs that hold it be compared.
type List string

// NewList returns the list of the values.
func NewList(values ...float64) List {
	b := make([]byte, 0, 32)
	for _, v := range values {
		b = binary.LittleEndian.AppendUint64(b, math.Float64bits(v))
	}
	return List(b)
}

// Len returns the number of values.
func (l List) Len() int { return len(l) / 8 }

// At returns value i.
func (l List) At(i int) float64 {
	return math.Float64frombits(binary.LittleEndian.Uint64([]byte(l[8*i:][:8])))
}

// Values returns a copy of the values.
func (l List) Values() []float64 {
	values := make([]float64, l.Len())
	for i := range values {
		values[i] = l.At(i)
	}
	return values
}
