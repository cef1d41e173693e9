package table

import "github.com/krige/krige/linalg"

// table returns what has been read.
func (r *reader) table(keepMissing bool) *Table {
	t := &Table{FirstLine: r.firstLine, Warnings: r.warnings}
	if r.groups != nil {
		t.By, t.Groups = r.groups.Column, r.sortByGroup(keepMissing)
	} else if !keepMissing {
		r.dropIncomplete()
	}
	t.X = interleave(r.x)
	t.Skipped = r.rows - t.X.Rows
	for _, c := range r.x {
		t.Inputs = append(t.Inputs, c.Column)
	}
	if r.y != nil {
		t.Target, t.Y = r.y.Column, r.y.values
	}
	if r.yErr != nil {
		t.Error, t.YErr = r.yErr.Column, r.yErr.values
	}
	start := 0
	for i := range t.Groups {
		g := &t.Groups[i]
		g.view(t.Rows, start, start+g.X.Rows)
		start += g.X.Rows
	}
	for _, c := range r.columns {
		t.Warnings = append(t.Warnings, c.suspectCodes()...)
	}
	return t
}

func (r *reader) dropIncomplete() {
	kept := 0
	for i := range r.rows {
		if !r.isComplete(i) {
			continue
		}
		if kept < i {
			for _, c := range r.columns {
				c.values[kept] = c.values[i]
			}
		}
		kept++
	}
	for _, c := range r.columns {
		c.values = c.values[:kept]
	}
}

// sortByGroup sorts the rows that are kept by group, stably. It returns the
// groups with their names and counts alone.
func (r *reader) sortByGroup(keepMissing bool) []Group {
	groups, ofRow := make([]Group, len(r.groups.names)), r.groups.ofRow
	for i, g := range ofRow {
		switch {
		case g == noGroup:
		case keepMissing || r.isComplete(i):
			groups[g].X.Rows++
		default:
			groups[g].Skipped++
			ofRow[i] = noGroup
		}
	}
	starts, total := make([]int, len(groups)), 0
	for g := range groups {
		groups[g].Name, starts[g] = r.groups.names[g], total
		total += groups[g].X.Rows
	}
	spare, next := make([]float64, total), make([]int, len(groups))
	for _, c := range r.columns {
		copy(next, starts)
		for i, g := range ofRow {
			if g != noGroup {
				spare[next[g]] = c.values[i]
				next[g]++
			}
		}
		c.values, spare = spare, c.values[:total]
	}
	return groups
}

// interleave returns the columns as a matrix.
func interleave(columns []*column) linalg.Matrix {
	if len(columns) == 1 {
		return linalg.Column(columns[0].values)
	}
	m := linalg.NewMatrix(len(columns[0].values), len(columns))
	for j, c := range columns {
		for i, v := range c.values {
			m.Data[i*m.Stride+j] = v
		}
	}
	return m
}

// view makes r refer to the rows of all from lo up to hi.
func (r *Rows) view(all Rows, lo, hi int) {
	r.X = all.X
	r.X.Rows, r.X.Data = hi-lo, all.X.Data[lo*r.X.Stride:hi*r.X.Stride:hi*r.X.Stride]
	if all.Y != nil {
		r.Y = all.Y[lo:hi:hi]
	}
	if all.YErr != nil {
		r.YErr = all.YErr[lo:hi:hi]
	}
}
