package main

import (
	"context"
	"flag"
	"math"
	"slices"

	"github.com/krige/krige/cmd/krige/internal/table"
	"github.com/krige/krige/linalg"
)

// points are the places where a model is asked: a grid or a list.
type points interface {
	size() int
	// slice returns a row for each of the points from ≤ i < to.
	slice(from, to int) linalg.Matrix
	// needsTime reports whether an input, as dates, is not all at midnight.
	needsTime(input int) bool
}

// A list has a row for each point, with NaN for a missing value.
type list linalg.Matrix

func (l list) size() int { return l.Rows }

func (l list) slice(from, to int) linalg.Matrix {
	return linalg.Matrix{Rows: to - from, Cols: l.Cols, Data: l.Data[from*l.Stride:], Stride: l.Stride}
}

func (l list) needsTime(input int) bool {
	for i := range l.Rows {
		if v := l.Data[i*l.Stride+input]; !math.IsNaN(v) && table.NeedsTime(v) {
			return true
		}
	}
	return false
}

func isIncomplete(point []float64) bool { return slices.ContainsFunc(point, math.IsNaN) }

// complete returns the rows of x that have no missing value.
func complete(x linalg.Matrix) linalg.Matrix {
	if !isIncomplete(x.Data[:x.Rows*x.Stride]) {
		return x
	}
	kept := linalg.Matrix{Cols: x.Cols, Stride: x.Cols}
	for i := range x.Rows {
		if row := x.Row(i); !isIncomplete(row) {
			kept.Data = append(kept.Data, row...)
			kept.Rows++
		}
	}
	return kept
}

// queryFlags are the flags of the commands that ask a saved model at points.
type queryFlags struct {
	readFlags
	grid gridFlag
}

func (q *queryFlags) declare(flags *flag.FlagSet) {
	q.readFlags.declare(flags)
	q.grid.declare(flags)
}

// load returns the model and the points of "MODEL (POINTS | --grid)".
func (q *queryFlags) load(ctx context.Context, env *env, args []string) (*model, points, error) {
	g, err := q.grid.parse(q.Dates)
	switch {
	case err != nil:
		return nil, nil, err
	case (g != nil) == (len(args) == 2):
		return nil, nil, usagef("after the model, give either a table of points or --grid LO:HI:N")
	case g == nil && args[0] == standardStream && args[1] == standardStream:
		return nil, nil, usagef("the model and the points cannot both come from standard input")
	}
	m, err := loadModel(ctx, env, args[0], q.maxBytes)
	if err != nil {
		return nil, nil, err
	}
	if g != nil {
		return m, g, g.check(m.columns)
	}
	q.KeepMissing = true
	t, err := q.read(ctx, env, args[1], table.Fitted{X: m.x})
	if err != nil {
		return nil, nil, err
	}
	if n := t.X.Rows - complete(t.X).Rows; n > 0 {
		env.notef("%s: the results are left empty for %s with a missing value", sourceName(args[1]), plural(n, "point"))
	}
	return m, list(t.X), nil
}
