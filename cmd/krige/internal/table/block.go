package table

import (
	"math"
	"slices"

	"github.com/krige/krige/linalg/simd"
)

// A block holds the rows of one piece of the file. Blocks spare a long column
// the copying that growth would take, and can be filled in parallel.
type block struct {
	columns []cells // as in reader.columns
	runs    []run
}

// cells are the values of one column in a block.
type cells struct {
	values []float64 // NaN where missing; read the first way while both fit
	second []float64 // the first so many values, read the second way
}

// A run is a count of consecutive rows of one group.
type run struct{ group, rows int32 }

func newBlock(columns, rows int) *block {
	b := &block{columns: make([]cells, columns)}
	for j := range b.columns {
		b.columns[j].values = make([]float64, 0, rows)
	}
	return b
}

// doubt gives the second reading of the value that is added next.
func (c *cells) doubt(second float64) {
	if c.second == nil {
		c.second = make([]float64, 0, cap(c.values))
	}
	if len(c.second) < len(c.values) {
		c.second = append(c.second, c.values[len(c.second):]...)
	}
	c.second = append(c.second, second)
}

// addRow counts a row, whose values have been added, to a group.
func (b *block) addRow(group int32) {
	if last := len(b.runs) - 1; last >= 0 && b.runs[last].group == group {
		b.runs[last].rows++
	} else {
		b.runs = append(b.runs, run{group, 1})
	}
}

// isComplete reports whether row i has all its values.
func (b *block) isComplete(i int) bool {
	return !slices.ContainsFunc(b.columns, func(c cells) bool { return math.IsNaN(c.values[i]) })
}

// skipIncomplete takes the rows with a missing value out of their groups, and
// counts them there as skipped.
func (b *block) skipIncomplete(groups []Group) {
	if !slices.ContainsFunc(b.columns, func(c cells) bool { return !simd.Finite(c.values) }) {
		return
	}
	runs, i := b.runs, 0
	b.runs = nil
	for _, r := range runs {
		for range r.rows {
			if r.group == noGroup || b.isComplete(i) {
				b.addRow(r.group)
			} else {
				groups[r.group].Skipped++
				b.addRow(noGroup)
			}
			i++
		}
	}
}

// bytes returns the memory that b takes, together with its copy in a Table.
func (b *block) bytes() int64 {
	words := cap(b.runs)
	for _, c := range b.columns {
		words += cap(c.values) + cap(c.second) + len(c.values)
	}
	return 8 * int64(words)
}
