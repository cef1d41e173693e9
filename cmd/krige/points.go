package main

import (
	"math"
	"slices"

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

// A listWithBars is a list whose points have error bars, with NaN for a blank one.
type listWithBars struct {
	list
	bars []float64
}

// errorBarsAt returns those of the complete points from ≤ i < to, or nil if p has none.
func errorBarsAt(p points, from, to int) (bars []float64) {
	if l, ok := p.(listWithBars); ok {
		for i := from; i < to; i++ {
			if !isIncomplete(linalg.Matrix(l.list).Row(i)) {
				bars = append(bars, l.bars[i])
			}
		}
	}
	return bars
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
