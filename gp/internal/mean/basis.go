// Package mean holds the basis functions of a mean whose coefficients are
// estimated: h(x) in section 2.7 of Rasmussen and Williams, Gaussian Processes
// for Machine Learning.
package mean

import (
	"math"
	"slices"

	"github.com/krige/krige/gp/internal/qr"
	"github.com/krige/krige/linalg"
	"github.com/krige/krige/linalg/packed"
)

// A Function is one function of a basis. On the rows that it was made for, it
// stays within ±1.
type Function interface {
	// At returns the value at x.
	At(x []float64) float64
	// AddSlope adds weight times the gradient at x to dst.
	AddSlope(dst, x []float64, weight float64)
	// Term states the function in the units of the data.
	Term() Term
}

// A Term says that a function is (u − Origin)/Scale, where u is an input or, if
// Level is not negative, whether that input has the level. For the intercept,
// Input is −1 and u is 1.
type Term struct {
	Input, Level  int
	Origin, Scale float64
}

// A Basis is a list of functions, of which the first is the [Intercept].
type Basis []Function

// Extend returns the values of each function at the rows of x, given those at
// the rows before from. It writes only past the ends of the given columns.
func (b Basis) Extend(columns [][]float64, x linalg.Matrix, from int) [][]float64 {
	longer := make([][]float64, len(b))
	copy(longer, columns)
	for j, f := range b {
		column := packed.Lengthen(longer[j], x.Rows)
		for i := from; i < x.Rows; i++ {
			column[i] = f.At(x.Data[i*x.Stride:][:x.Cols]) // x.Row would copy x each time
		}
		longer[j] = column
	}
	return longer
}

// Outgrown reports whether a row of columns, from a given one on, lies far beyond
// those that the basis was made for. Beside it the others lose their digits, and
// may turn collinear, so the basis must be made and checked again.
func Outgrown(columns [][]float64, from int) bool {
	const far = 1 << 10
	return slices.ContainsFunc(columns, func(column []float64) bool {
		return slices.ContainsFunc(column[from:], func(h float64) bool { return math.Abs(h) > far })
	})
}

// Dependent looks for a function whose values in columns are, but for rounding, a
// combination of those before it, and returns its input.
func (b Basis) Dependent(columns [][]float64) (input int, found bool) {
	if len(b) < 2 {
		return 0, false
	}
	var r qr.Triangle
	r.Reset(len(b))
	r.Absorb(columns, 0)
	rounding := 1e-11
	for j := 1; j < len(b); j++ {
		t := b[j].Term()
		rounding += 0x1p-52 * math.Abs(t.Origin) / t.Scale
		if unexplained := r.Row(j)[j] / math.Sqrt(float64(len(columns[j]))); unexplained <= rounding {
			return t.Input, true
		}
	}
	return 0, false
}

// Detrend takes out of y its ordinary least-squares fit on the columns. The
// ignored rows have no say in that fit.
func Detrend(y []float64, columns [][]float64, ignored []int) {
	fitted := append(slices.Clip(columns), y)
	if len(ignored) > 0 {
		for j, column := range fitted {
			fitted[j] = slices.Clone(column)
			for _, i := range ignored {
				fitted[j][i] = 0
			}
		}
	}
	var r qr.Triangle
	r.Reset(len(fitted))
	r.Absorb(fitted, 0)
	beta := make([]float64, len(columns))
	r.LeastSquares(beta)
	for j, column := range columns {
		for i, h := range column {
			y[i] -= beta[j] * h
		}
	}
}
