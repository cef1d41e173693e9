package table

import (
	"math"
	"slices"

	"github.com/krige/krige/linalg"
)

// withRoom is like [slices.Grow] to a given capacity, but touches none of the new room, which so costs nothing yet.
func withRoom[T any](s []T, room int) []T {
	if room <= cap(s) {
		return s
	}
	return append(make([]T, 0, room), s...)
}

// reserve makes room for so many rows in all.
func (r *reader) reserve(rows int) {
	r.lines = withRoom(r.lines, rows)
	for j := range r.columns {
		r.columns[j].values = withRoom(r.columns[j].values, rows)
	}
}

func (r *reader) addLine(line int) { r.lines = append(r.lines, int32(min(line, math.MaxInt32))) }

// isComplete reports whether row i has all its values.
func (r *reader) isComplete(i int) bool {
	for j := range r.columns {
		if math.IsNaN(r.columns[j].values[i]) {
			return false
		}
	}
	return true
}

// bytes returns the memory that the rows take, together with a copy of them.
func (r *reader) bytes() int64 {
	n := 2 * 4 * int64(len(r.lines))
	for _, c := range r.columns {
		n += 8*int64(2*len(c.values)+len(c.second)) + int64(c.labelBytes)
	}
	return n
}

// table returns what has been read.
func (r *reader) table() *Table {
	t := &Table{Notation: r.options.Notation}
	t.Warnings = append(t.Warnings, slices.DeleteFunc(append(r.warnings, r.shortRow, r.strayQuote), func(w string) bool { return w == "" })...)
	if l := r.layout; l.firstRow < len(l.rows) {
		t.FirstLine = l.rows[l.firstRow].line
	}
	if r.by != 0 {
		t.By = r.columns[len(r.columns)-1].Column
	}
	groups := make([]Group, max(1, len(t.By.Levels))) // without By, all rows are one group
	inOrder, last := true, 0
	r.eachRun(func(from, to, group int, kept bool) {
		if kept {
			groups[group].X.Rows += to - from
			inOrder, last = inOrder && group >= last, group
		} else if t.Skipped += to - from; group >= 0 {
			groups[group].Skipped += to - from
		}
	})
	next, rows := make([]int, len(groups)), 0 // the row of t that each group fills next
	for g := range groups {
		next[g], rows = rows, rows+groups[g].X.Rows
	}

	if rows == 0 && t.Skipped > 0 {
		t.Warnings = append(t.Warnings, r.emptyColumns()...)
	}

	inputs := len(r.x)
	t.X = linalg.Matrix{Rows: rows, Cols: inputs, Stride: inputs, Data: storage(r.columns[0].values, rows*inputs, inOrder && inputs == 1)}
	t.Lines = storage(r.lines, rows, inOrder)
	if r.y != 0 {
		t.Target, t.Y = r.columns[inputs].Column, storage(r.columns[inputs].values, rows, inOrder)
	}
	if r.yErr != 0 {
		t.Error, t.YErr = r.columns[r.yErrIndex()].Column, storage(r.columns[r.yErrIndex()].values, rows, inOrder)
	}
	outputs := slices.DeleteFunc([][]float64{t.Y, t.YErr}, func(v []float64) bool { return v == nil })
	for g, name := range t.By.Levels {
		t.Groups = append(t.Groups, Group{name, t.slice(next[g], next[g]+groups[g].X.Rows, groups[g].Skipped)})
	}
	r.eachRun(func(from, to, group int, kept bool) {
		if !kept || inOrder && inputs == 1 && t.Skipped == 0 { // or each row is in its place already
			return
		}
		row := next[group]
		next[group] += copy(t.Lines[row:], r.lines[from:to])
		for j := range inputs {
			for i, v := range r.columns[j].values[from:to] {
				t.X.Data[(row+i)*inputs+j] = v
			}
		}
		for k, output := range outputs {
			copy(output[row:], r.columns[inputs+k].values[from:to])
		}
	})
	for j, c := range r.columns[:inputs] {
		if t.Inputs = append(t.Inputs, c.Column); c.Category {
			t.renumberLevels(j, len(r.inputs[j].Levels))
		}
	}
	return t
}

// emptyColumns returns a warning for each column in which every value is missing.
func (r *reader) emptyColumns() (warnings []string) {
	for _, c := range r.columns {
		if !slices.ContainsFunc(c.values, func(v float64) bool { return !math.IsNaN(v) }) {
			warnings = append(warnings, c.String()+" has no values")
		}
	}
	return warnings
}

// storage returns n elements for a column of the table. Rows that keep their order
// only ever move up, so they can stay in the storage that they were read into.
func storage[T any](read []T, n int, inPlace bool) []T {
	if inPlace && n > 0 {
		return read[:n:n]
	}
	return make([]T, n)
}

// eachRun visits, in the file's order, runs of rows that are alike in their group and in whether they
// are kept. A row's group is -1 if its label is missing.
func (r *reader) eachRun(visit func(from, to, group int, kept bool)) {
	labels := r.columns[len(r.columns)-1].values
	isKept := func(i int) bool { return !r.hasMissing || r.options.KeepMissing || r.isComplete(i) }
	for from, to := 0, 0; from < len(r.lines); from = to {
		group, kept := 0, isKept(from)
		if r.by != 0 && math.IsNaN(labels[from]) {
			group, kept = -1, false
		} else if r.by != 0 {
			group = int(labels[from])
		}
		if to++; !r.hasMissing && r.by == 0 {
			to = len(r.lines)
		}
		for to < len(r.lines) && (r.by == 0 || labels[to] == labels[from]) && isKept(to) == kept {
			to++
		}
		visit(from, to, group, kept)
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
