package table

import (
	"fmt"
	"slices"

	"github.com/krige/krige/linalg"
)

// table returns what has been read.
func (r *reader) table() *Table {
	groups, rows := r.countGroups()
	t := &Table{FirstLine: r.firstLine, Warnings: r.warnings}
	if r.swallower != 0 {
		t.Warnings = append(t.Warnings, fmt.Sprintf("line %d: a quote runs on into a line that looks like a row of data, "+
			"which is then not read as one; remove the quote if it is a stray", r.swallower))
	}
	starts, kept := make([]int, len(groups)), 0
	for g := range groups {
		starts[g] = kept
		kept += groups[g].X.Rows
	}
	t.X, t.Skipped = linalg.NewMatrix(kept, len(r.x)), rows-kept
	gather := func(j int, dst []float64, stride int) Column {
		r.gather(dst, stride, j, starts)
		t.Warnings = append(t.Warnings, suspectCodes(r.columns[j].Column, dst, stride)...)
		return r.columns[j].Column
	}
	for j := range r.x {
		t.Inputs = append(t.Inputs, gather(j, t.X.Data[min(j, len(t.X.Data)):], t.X.Stride))
	}
	if r.y != 0 {
		t.Y = make([]float64, kept)
		t.Target = gather(len(r.x), t.Y, 1)
	}
	if r.yErr != 0 {
		t.YErr = make([]float64, kept)
		t.Error = gather(len(r.columns)-1, t.YErr, 1)
	}
	if r.groups != nil {
		t.By, t.Groups = r.groups.Column, groups
		for g, start := range starts {
			groups[g].Name = r.groups.names[g]
			groups[g].view(t.Rows, start, start+groups[g].X.Rows)
		}
	}
	return t
}

// countGroups returns the groups with nothing but their counts of rows, and the
// count of all rows, skipped or not. Without By, all rows are one group.
func (r *reader) countGroups() (groups []Group, rows int) {
	groups = make([]Group, 1)
	if r.groups != nil {
		groups = make([]Group, len(r.groups.names))
	}
	for _, b := range r.blocks {
		if !r.options.KeepMissing {
			b.skipIncomplete(groups)
		}
		for _, run := range b.runs {
			if rows += int(run.rows); run.group != noGroup {
				groups[run.group].X.Rows += int(run.rows)
			}
		}
	}
	return groups, rows
}

// gather copies column j to dst, with each group's rows from its start on.
func (r *reader) gather(dst []float64, stride, j int, starts []int) {
	next := slices.Clone(starts)
	for _, b := range r.blocks {
		values := b.columns[j].values
		for _, run := range b.runs {
			if run.group != noGroup {
				at := next[run.group]
				for i, v := range values[:run.rows] {
					dst[(at+i)*stride] = v
				}
				next[run.group] += int(run.rows)
			}
			values = values[run.rows:]
		}
	}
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
