package table

import (
	"math"
	"slices"

	"github.com/krige/krige/linalg"
	"github.com/krige/krige/linalg/simd"
)

// A block holds the rows of one part of the file. Blocks spare a long column
// the copying that growth would take.
type block struct {
	columns  []cells // as in reader.columns
	lines    []int32
	complete bool // it is known to have no missing value
}

// cells are the values of one column in a block.
type cells struct {
	values     []float64 // NaN where missing; read the first way while both fit
	second     []float64 // the first so many values, read the second way
	labelBytes int       // the memory of the labels that first appear here
}

func newBlock(columns, rows int) *block {
	b := &block{columns: make([]cells, columns), lines: make([]int32, 0, rows)}
	for j := range b.columns {
		b.columns[j].values = make([]float64, 0, rows)
	}
	return b
}

// addSecond gives the second reading of the value that is added next.
func (c *cells) addSecond(v float64) {
	if len(c.second) < len(c.values) || c.second == nil {
		c.second = append(slices.Grow(c.second, cap(c.values)-len(c.second)), c.values[len(c.second):]...)
	}
	c.second = append(c.second, v)
}

func (b *block) addLine(line int) { b.lines = append(b.lines, int32(min(line, math.MaxInt32))) }

// isComplete reports whether row i has all its values.
func (b *block) isComplete(i int) bool {
	return !slices.ContainsFunc(b.columns, func(c cells) bool { return math.IsNaN(c.values[i]) })
}

// bytes returns the memory that b takes, together with its copy in a Table.
func (b *block) bytes() int64 {
	n := 4 * (cap(b.lines) + len(b.lines))
	for _, c := range b.columns {
		n += 8*(cap(c.values)+cap(c.second)+len(c.values)) + c.labelBytes
	}
	return int64(n)
}

// table returns what has been read.
func (r *reader) table() *Table {
	t := &Table{Notation: r.options.Notation}
	t.Warnings = append(t.Warnings, slices.DeleteFunc(append(r.warnings, r.shortRow, r.strayQuote), func(w string) bool { return w == "" })...)
	if l := r.layout; l.firstRow < len(l.rows) {
		t.FirstLine = l.rows[l.firstRow].line
	}
	groups := make([]Group, 1) // without By, all rows are one group
	if r.by != 0 {
		t.By = r.columns[len(r.columns)-1].Column
		groups = make([]Group, len(t.By.Levels))
	}
	r.eachRun(func(_ *block, from, to, group int, kept bool) {
		if kept {
			groups[group].X.Rows += to - from
		} else if t.Skipped += to - from; group >= 0 {
			groups[group].Skipped += to - from
		}
	})
	next, rows := make([]int, len(groups)), 0 // the row of t that each group fills next
	for g := range groups {
		next[g], rows = rows, rows+groups[g].X.Rows
	}

	inputs := len(r.x)
	t.X, t.Lines = linalg.NewMatrix(rows, inputs), make([]int32, rows)
	if r.y != 0 {
		t.Target, t.Y = r.columns[inputs].Column, make([]float64, rows)
	}
	if r.yErr != 0 {
		t.Error, t.YErr = r.columns[r.yErrIndex()].Column, make([]float64, rows)
	}
	outputs := slices.DeleteFunc([][]float64{t.Y, t.YErr}, func(v []float64) bool { return v == nil })
	for g, name := range t.By.Levels {
		t.Groups = append(t.Groups, Group{name, t.slice(next[g], next[g]+groups[g].X.Rows, groups[g].Skipped)})
	}
	r.eachRun(func(b *block, from, to, group int, kept bool) {
		if !kept {
			return
		}
		row := next[group]
		next[group] += copy(t.Lines[row:], b.lines[from:to])
		for j := range inputs {
			for i, v := range b.columns[j].values[from:to] {
				t.X.Data[(row+i)*inputs+j] = v
			}
		}
		for k, output := range outputs {
			copy(output[row:], b.columns[inputs+k].values[from:to])
		}
	})
	for j, c := range r.columns[:inputs] {
		if t.Inputs = append(t.Inputs, c.Column); c.Category {
			t.renumberLevels(j, len(r.inputs[j].Levels))
		}
	}
	return t
}

// eachRun visits, in the file's order, runs of rows that are alike in their group and
// in whether they are kept. A row's group is -1 if its label is missing.
func (r *reader) eachRun(visit func(b *block, from, to, group int, kept bool)) {
	for _, b := range r.blocks {
		labels := b.columns[len(b.columns)-1].values
		b.complete = b.complete || !slices.ContainsFunc(b.columns, func(c cells) bool { return !simd.Finite(c.values) })
		for from, to := 0, 0; from < len(b.lines); from = to {
			group := 0
			if r.by != 0 && math.IsNaN(labels[from]) {
				group = -1
			} else if r.by != 0 {
				group = int(labels[from])
			}
			if to++; b.complete && r.by == 0 {
				to = len(b.lines)
			}
			for b.complete && to < len(b.lines) && labels[to] == labels[from] {
				to++
			}
			visit(b, from, to, group, b.complete || group >= 0 && r.options.KeepMissing || b.isComplete(from))
		}
	}
}

// renumberLevels numbers the labels of input j by their first appearance in the
// rows that were kept, so that none is without rows. The known ones stay first.
func (t *Table) renumberLevels(j, known int) {
	c, codes := &t.Inputs[j], map[float64]float64{}
	labels := c.Levels
	c.Levels = slices.Clone(labels[:known])
	for i := range t.X.Rows {
		if v := &t.X.Row(i)[j]; *v >= float64(known) {
			if _, ok := codes[*v]; !ok {
				codes[*v], c.Levels = float64(len(c.Levels)), append(c.Levels, labels[int(*v)])
			}
			*v = codes[*v]
		}
	}
}

// slice returns a view of the rows from lo up to hi, with the given count of skipped ones.
func (r Rows) slice(lo, hi, skipped int) Rows {
	r.X.Rows, r.X.Data = hi-lo, r.X.Data[lo*r.X.Stride:hi*r.X.Stride:hi*r.X.Stride]
	r.Y, r.Lines, r.Skipped = r.Y[lo:hi:hi], r.Lines[lo:hi:hi], skipped
	if r.YErr != nil {
		r.YErr = r.YErr[lo:hi:hi]
	}
	return r
}
