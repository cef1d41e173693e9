package table

import (
	"slices"

	"github.com/krige/krige/linalg"
)

// table returns what has been read.
func (r *reader) table() *Table {
	groups := r.countGroups()
	t := &Table{FirstLine: r.firstLine, Warnings: r.warnings}
	starts, kept := make([]int, len(groups)), 0
	for g := range groups {
		starts[g] = kept
		kept += groups[g].X.Rows
	}
	t.X, t.Skipped = linalg.NewMatrix(kept, len(r.x)), r.groupOf.len()-kept
	gather := func(c *column, dst []float64, stride int) Column {
		r.gather(dst, stride, c, starts)
		t.Warnings = append(t.Warnings, suspectCodes(c.Column, dst, stride)...)
		return c.Column
	}
	for j, c := range r.x {
		t.Inputs = append(t.Inputs, gather(c, t.X.Data[min(j, len(t.X.Data)):], t.X.Stride))
	}
	if r.y != nil {
		t.Y = make([]float64, kept)
		t.Target = gather(r.y, t.Y, 1)
	}
	if r.yErr != nil {
		t.YErr = make([]float64, kept)
		t.Error = gather(r.yErr, t.YErr, 1)
	}
	if r.by != nil {
		t.By, t.Groups = r.by.Column, groups
		for g, start := range starts {
			groups[g].Name = r.by.names[g]
			groups[g].view(t.Rows, start, start+groups[g].X.Rows)
		}
	}
	return t
}

// countGroups returns the groups with nothing but their counts of rows, and
// takes the rows to be skipped out of them. Without By, all rows are one group.
func (r *reader) countGroups() []Group {
	groups := make([]Group, 1)
	if r.by != nil {
		groups = make([]Group, len(r.by.names))
	}
	for i := range r.groupOf.len() {
		switch g := r.groupOf.at(i); {
		case *g == noGroup:
		case r.keepMissing || r.isComplete(i):
			groups[*g].X.Rows++
		default:
			groups[*g].Skipped++
			*g = noGroup
		}
	}
	return groups
}

// gather copies a column to dst, with each group's rows from its start on.
func (r *reader) gather(dst []float64, stride int, c *column, starts []int) {
	next := slices.Clone(starts)
	for i := range r.groupOf.len() {
		if g := *r.groupOf.at(i); g != noGroup {
			dst[next[g]*stride] = *c.values.at(i)
			next[g]++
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
