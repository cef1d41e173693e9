package gp

import (
	"fmt"
	"math"
	"slices"

	"github.com/krige/krige/kernels/eval"
	"github.com/krige/krige/linalg"
	"github.com/krige/krige/linalg/phrase"
)

// An Input describes one column of X.
type Input struct {
	// Name is what messages call it, and may be empty. With the kernel left out,
	// inputs named lon (or long, lng, longitude) and lat (or latitude) are a
	// place on the Earth, in degrees.
	Name string
	Kind InputKind
	// Levels is the number of levels of a Category. It is raised to what the data hold.
	Levels int
}

// An InputKind says which parts of the model see an input.
type InputKind int

// The kinds of input.
const (
	// Number is what kernels measure distances along.
	Number = InputKind(eval.Number)
	// Drift has a slope in the mean, which must be a [Trend]. No kernel sees it.
	Drift = InputKind(eval.Drift)
	// Category holds the levels 0, 1, 2 …. Each has its own level in a [Trend],
	// and each of the first such input its own learned noise. Only
	// kernels.Category sees it.
	Category = InputKind(eval.Category)
)

// maxInputs is the most that any kernel can be compiled for.
const maxInputs = 1_000_000

// maxLevels bounds the levels of a category, each of which adds a column to the
// mean and a value to the noise.
const maxLevels = 1000

// inputs are those of a model. A nil list stands for numbers without names.
type inputs []Input

// describeInputs checks the inputs against x, and returns a copy that counts the levels.
func describeInputs(given []Input, x linalg.Matrix) (inputs, error) {
	if len(given) == 0 {
		return nil, nil
	}
	if len(given) != x.Cols {
		return nil, configError("Inputs describes %s, but X has %d", phrase.Plural(len(given), "column"), x.Cols)
	}
	in := inputs(slices.Clone(given))
	for j := range in {
		switch input := &in[j]; {
		case input.Kind != Number && input.Kind != Drift && input.Kind != Category:
			return nil, configError("%s has an unknown kind", in.name(j))
		case input.Kind != Category:
			input.Levels = 0
		case input.Levels < 0 || input.Levels > maxLevels:
			return nil, configError("%s has %d levels, but may have at most %d", in.name(j), input.Levels, maxLevels)
		default:
			for i := range x.Rows {
				level := x.Row(i)[j]
				if level != math.Trunc(level) || level < 0 || level >= maxLevels {
					return nil, rowError(i, "%s has the level %v, but levels are whole numbers from 0, and at most %d in all", in.name(j), level, maxLevels)
				}
				input.Levels = max(input.Levels, int(level)+1)
			}
			input.Levels = max(input.Levels, 1)
		}
	}
	return in, nil
}

// name returns what messages call an input, such as "input 2 (depth)".
func (in inputs) name(j int) string {
	if j < len(in) && in[j].Name != "" {
		return fmt.Sprintf("input %d (%s)", j+1, phrase.Name(in[j].Name))
	}
	return fmt.Sprintf("input %d", j+1)
}

// ofKind returns the columns of one kind, among so many.
func (in inputs) ofKind(kind InputKind, count int) (columns []int) {
	for j := range count {
		if in == nil && kind == Number || in != nil && in[j].Kind == kind {
			columns = append(columns, j)
		}
	}
	return columns
}

// columns describes so many inputs to a kernel.
func (in inputs) columns(count int) []eval.Column {
	columns := eval.Numbers(count)
	for j, input := range in {
		columns[j] = input.column()
	}
	return columns
}

func (input Input) column() eval.Column {
	return eval.Column{Kind: eval.ColumnKind(input.Kind), Levels: input.Levels}
}

// areSeenAs reports whether a kernel sees so many inputs as the given columns.
func (in inputs) areSeenAs(columns []eval.Column, count int) bool {
	for j, column := range columns {
		if j < len(in) && column != in[j].column() || j >= len(in) && column != (eval.Column{}) {
			return false
		}
	}
	return len(columns) == count
}

// checkLevels refuses points with a level that the inputs do not have.
func (in inputs) checkLevels(x linalg.Matrix) error {
	for j, input := range in {
		for i := 0; input.Kind == Category && i < x.Rows; i++ {
			if level := x.Row(i)[j]; level != math.Trunc(level) || level < 0 || level >= float64(input.Levels) {
				return rowError(i, "%s has the level %v, but the model knows only 0 to %d", in.name(j), level, input.Levels-1)
			}
		}
	}
	return nil
}

// levelsIn reports for each level of an input whether a row of x has it.
func (in inputs) levelsIn(x linalg.Matrix, input int) []bool {
	present := make([]bool, in[input].Levels)
	for i := range x.Rows {
		present[int(x.Row(i)[input])] = true
	}
	return present
}
