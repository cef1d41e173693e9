package main

import (
	"errors"
	"math"
	"slices"

	"github.com/krige/krige/gp"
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
		if v := l.Data[i*l.Stride+input]; !math.IsNaN(v) && hasTimeOfDay(v) {
			return true
		}
	}
	return false
}

// tablePoints are a list that was read from a table.
type tablePoints struct {
	list
	bars   []float64 // nil if it has no error bars, and NaN for a blank one
	lines  []int32
	source string
}

// ofComplete returns those values from ≤ i < to that belong to the complete points of l.
func ofComplete[T any](l list, values []T, from, to int) (kept []T) {
	for i := from; i < to && values != nil; i++ {
		if !isIncomplete(linalg.Matrix(l).Row(i)) {
			kept = append(kept, values[i])
		}
	}
	return kept
}

// errorBarsAt returns those of the complete points from ≤ i < to, or nil if p has none.
func errorBarsAt(p points, from, to int) []float64 {
	if t, ok := p.(tablePoints); ok {
		return ofComplete(t.list, t.bars, from, to)
	}
	return nil
}

// atPoint says where the point comes from that an error of the library names,
// among the complete points from ≤ i < to.
func atPoint(err error, p points, from, to int) error {
	if t, ok := p.(tablePoints); ok {
		return atLine(err, t.source, ofComplete(t.list, t.lines, from, to))
	}
	if fault := new(gp.Error); errors.As(err, &fault) && fault.Row >= 0 {
		return usagef("--grid: %w", withRow(fault, -1))
	}
	return err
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
