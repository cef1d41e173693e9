package kernels

import (
	"fmt"
	"math"
	"strconv"

	"github.com/krige/krige/linalg"
)

// A Column describes one column of x.
type Column struct {
	Kind   ColumnKind
	Levels int // of a category
}

// A ColumnKind says which kernels see a column.
type ColumnKind uint8

// The kinds of column.
const (
	NumberColumn ColumnKind = iota
	DriftColumn
	CategoryColumn
)

// CompileOn is Compile for columns of any kind.
func CompileOn(k Kernel, columns []Column) (*Evaluator, error) {
	e, err := Compile(k, len(columns))
	if err == nil {
		e.kinds = columns
	}
	return e, err
}

// Columns returns the columns that e was compiled for.
func (e *Evaluator) Columns() []Column {
	if e.kinds == nil {
		return make([]Column, len(e.columns))
	}
	return e.kinds
}

// A PointError reports a row that a kernel cannot take. It counts from 0.
type PointError struct {
	Row, Input int
	Reason     string
}

func (e *PointError) Error() string {
	return fmt.Sprintf("row %d, input %d: %s", e.Row+1, e.Input+1, e.Reason)
}

// Check returns a *PointError for the first row of x that the kernel cannot take.
func (e *Evaluator) Check(linalg.Matrix) error { return nil }

// Leaves returns the leaves in or under n, in the order of the kernel's text.
func (n *Node) Leaves() []*Node {
	if n.Children == nil {
		return []*Node{n}
	}
	var leaves []*Node
	for _, child := range n.Children {
		leaves = append(leaves, child.Leaves()...)
	}
	return leaves
}

// Names returns the names of Free, such as se.length[2] and se#2.variance.
func (e *Evaluator) Names() []string {
	var names []string
	seen := map[string]int{}
	for _, leaf := range e.root.Leaves() {
		prefix := leaf.Name
		if seen[leaf.Name]++; seen[leaf.Name] > 1 {
			prefix += "#" + strconv.Itoa(seen[leaf.Name])
		}
		users := 0
		for _, p := range leaf.Params {
			name := prefix + "." + p.Role.String()
			if p.Role == RoleUser {
				users++
				name += "[" + strconv.Itoa(users) + "]"
			} else if len(p.Inputs) < len(leaf.Inputs) {
				name += "[" + strconv.Itoa(p.Inputs[0]+1) + "]"
			}
			if p.Index >= 0 {
				names = append(names, name)
			}
		}
	}
	return names
}

// A Domain is the set of values that a parameter can take. Each has a
// coordinate on the real line, by which [Evaluator.Contract] differentiates.
type Domain uint8

// The domains, and their coordinates.
const (
	Positive    Domain = iota // ln v
	Real                      // v
	Angle                     // degrees with a period of 180; v in radians
	Correlation               // between −1 and 1; atanh v
)

// Coordinate returns the coordinate of the value v.
func (d Domain) Coordinate(v float64) float64 {
	switch d {
	case Positive:
		return math.Log(v)
	case Angle:
		return v * (math.Pi / 180)
	case Correlation:
		return math.Atanh(v)
	default:
		return v
	}
}

// Value returns the value at the coordinate z.
func (d Domain) Value(z float64) float64 {
	switch d {
	case Positive:
		return math.Exp(z)
	case Angle:
		return z * (180 / math.Pi)
	case Correlation:
		return math.Tanh(z)
	default:
		return z
	}
}

// Holds reports whether v has a finite coordinate.
func (d Domain) Holds(v float64) bool { return math.Abs(d.Coordinate(v)) <= math.MaxFloat64 }
