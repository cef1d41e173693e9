// Package noise gives the variance of each observation about the function, and
// its derivatives by the values that are learned. That variance is
//
//	scatter(x) + (scale · error bar)² + what an outlier has of its own
package noise

import (
	"github.com/krige/krige/gp/internal/param"
	"github.com/krige/krige/kernels"
	"github.com/krige/krige/kernels/eval"
	"github.com/krige/krige/linalg"
	"github.com/krige/krige/linalg/packed"
	"github.com/krige/krige/linalg/simd"
)

// A Scatter is the part of the noise that depends on the inputs alone. It is
// immutable: its methods take the learned values, in the order of Requests.
type Scatter interface {
	// Requests lists the values to learn.
	Requests() []param.Request
	// At returns the variance at x.
	At(values, x []float64) float64
	// Contract adds to grad weight times the derivatives of At by the values' coordinates.
	Contract(grad, values, x []float64, weight float64)
	// AddSlope adds to dst weight times the gradient of At by x.
	AddSlope(dst, values, x []float64, weight float64)
}

// An Outlier is a row with a further variance of its own.
type Outlier struct {
	Row      int
	Variance float64
}

// Rows are what the noise of a table depends on.
type Rows struct {
	X        linalg.Matrix
	Bars     []float64 // the squares of the error bars, or nil
	Outliers []Outlier // by ascending row
}

// A Model is the whole noise. Its values are those of the scatter, then the
// scale of the error bars if that is learned.
type Model struct {
	Scatter
	scale       float64 // of the error bars, unless it is learned
	learnsScale bool
	uniform     bool // the scatter is the same at every x
	requests    []param.Request
}

// New returns the noise of a scatter, and of error bars times a scale.
func New(scatter Scatter, barScale kernels.Param) Model {
	m := Model{Scatter: scatter, requests: scatter.Requests()}
	switch scatter.(type) {
	case givenEven, learnedEven:
		m.uniform = true
	}
	if m.learnsScale = !barScale.IsFixed(); m.learnsScale {
		m.requests = append(m.requests, param.Request{Name: "yerr_scale", Kind: param.BarScale, Given: barScale})
	} else {
		m.scale = barScale.Values()[0]
	}
	return m
}

// Requests lists the values to learn.
func (m *Model) Requests() []param.Request { return m.requests }

// Domain returns the set of numbers that value i may take.
func (m *Model) Domain(i int) eval.Domain {
	if m.requests[i].Kind == param.NoiseShape {
		return eval.Real
	}
	return eval.Positive
}

// Uniform reports whether the scatter is the same at every x.
func (m *Model) Uniform() bool { return m.uniform }

// BarScale returns the factor of the error bars.
func (m *Model) BarScale(values []float64) float64 {
	if m.learnsScale {
		return values[len(values)-1]
	}
	return m.scale
}

// Variances returns a variance that all rows have, and a further one for each row,
// which is nil if none has any. The latter reuses the storage of byRow, whose
// elements before from are taken to be right already.
func (m *Model) Variances(byRow, values []float64, rows *Rows, from int) (common float64, _ []float64) {
	if m.uniform {
		common = m.At(values, nil)
		if rows.Bars == nil && len(rows.Outliers) == 0 {
			return common, nil
		}
	}
	from = min(from, len(byRow))
	byRow = packed.Lengthen(byRow[:from], rows.X.Rows)
	if rows.Bars == nil {
		clear(byRow[from:])
	} else {
		scale := m.BarScale(values)
		for i, bar := range rows.Bars[from:] {
			byRow[from+i] = scale * scale * bar
		}
	}
	for i := from; !m.uniform && i < len(byRow); i++ {
		byRow[i] += m.At(values, rows.X.Row(i))
	}
	for k := len(rows.Outliers) - 1; k >= 0 && rows.Outliers[k].Row >= from; k-- {
		byRow[rows.Outliers[k].Row] += rows.Outliers[k].Variance
	}
	return common, byRow
}

// NeedsRows reports whether Gradient reads the derivative by each row's variance.
func (m *Model) NeedsRows() bool { return !m.uniform || m.learnsScale }

// Gradient sets grad to the derivatives of some function by the coordinates of
// the values, given its derivative by each row's variance, and the sum of those.
func (m *Model) Gradient(grad, values []float64, rows *Rows, byRow []float64, sum float64) {
	clear(grad)
	if m.learnsScale {
		scale := m.BarScale(values)
		grad[len(grad)-1] = 2 * scale * scale * simd.Dot(byRow, rows.Bars)
	}
	if m.uniform {
		m.Contract(grad, values, nil, sum)
		return
	}
	for i, weight := range byRow {
		m.Contract(grad, values, rows.X.Row(i), weight)
	}
}
