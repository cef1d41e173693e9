package gp

import (
	"errors"
	"math"
	"slices"
	"strconv"
)

// A table is a model's own data, with all that follows from them and the mean
// alone. Appending to it leaves earlier copies of it as they were.
type table struct {
	Data
	mean     Mean
	rowNoise []float64 // YErr²
	target   []float64 // Y, less the mean where that is a MeanFunc
	offset   float64   // the constant to take from target

	// An estimated mean is offset plus a combination of the basis functions: 1,
	// and for Linear (x − origin)/scale for each input. Far from their origin,
	// as Unix times are, inputs would be collinear with the 1.
	basis         [][]float64 // at the rows
	origin, scale []float64
}

// newTable keeps d, whose X has no gaps.
func newTable(d Data, mean Mean) (table, error) {
	t := table{Data: d, mean: mean}
	terms := coefficients(mean, d.X.Cols)
	if d.X.Rows < terms {
		return t, errors.New("gp: the " + mean.String() + " mean needs at least " + count(terms, "row") +
			" of data, not " + strconv.Itoa(d.X.Rows))
	}
	t.basis = make([][]float64, terms)
	if mean == Linear {
		t.chooseScales()
	}
	if err := t.derive(0); err != nil || mean != Linear {
		return t, err
	}
	return t, t.checkIndependent()
}

// with returns a table that has the rows of d as well.
func (t table) with(d *Data) (table, error) {
	from := t.X.Rows
	t.push(d, 0, d.X.Rows)
	t.basis = slices.Clone(t.basis)
	err := t.derive(from)
	return t, err
}

// derive works out all that depends on the rows from a given one on.
func (t *table) derive(from int) error {
	n := t.X.Rows
	if t.YErr != nil {
		t.rowNoise = slices.Grow(t.rowNoise, n-from)[:n]
		for i := from; i < n; i++ {
			t.rowNoise[i] = t.YErr[i] * t.YErr[i]
		}
	}
	for j, column := range t.basis {
		column = slices.Grow(column, n-from)[:n]
		for i := from; i < n; i++ {
			column[i] = t.basisAt(j, t.X.Row(i))
		}
		t.basis[j] = column
	}
	if f, ok := t.mean.(MeanFunc); ok {
		return t.subtract(f, from)
	}
	t.target = t.Y
	switch level, given := t.mean.(Level); {
	case given:
		t.offset = float64(level)
	case t.mean == Median:
		t.offset = median(t.Y)
	case t.mean == Average, len(t.basis) > 0 && from == 0:
		t.offset = average(t.Y)
	}
	if !finite(t.offset) {
		return errOverflow
	}
	return nil
}

func (t *table) subtract(f MeanFunc, from int) error {
	t.target = slices.Grow(t.target, t.X.Rows-from)[:t.X.Rows]
	x := make([]float64, t.X.Cols) // f could change the model's own row
	for i := from; i < t.X.Rows; i++ {
		copy(x, t.X.Row(i))
		m := f(x)
		if t.target[i] = t.Y[i] - m; !finite(t.target[i]) {
			return meanFuncError(m, i-from)
		}
	}
	return nil
}

func meanFuncError(value float64, row int) error {
	return errors.New("gp: the MeanFunc gives " + formatFloat(value) + " in row " + strconv.Itoa(row))
}

// basisAt returns basis function j at x.
func (t *table) basisAt(j int, x []float64) float64 {
	if j == 0 {
		return 1
	}
	return (x[j-1] - t.origin[j-1]) / t.scale[j-1]
}

// chooseScales brings the basis functions within ±1. With a row as the origin,
// an input that never varies comes out as exactly 0.
func (t *table) chooseScales() {
	t.origin, t.scale = t.X.Row(t.X.Rows/2), make([]float64, t.X.Cols)
	for i := range t.X.Rows {
		for j, v := range t.X.Row(i) {
			if d := math.Abs(v - t.origin[j]); d > t.scale[j] {
				t.scale[j] = d
			}
		}
	}
	for j, s := range t.scale {
		if s == 0 {
			t.scale[j] = 1
		}
	}
}

// checkIndependent refuses inputs that are collinear, to within their rounding.
func (t *table) checkIndependent() error {
	var q triangle
	q.reset(len(t.basis))
	q.absorb(t.basis, 0)
	rounding := 1e-11
	for j := range t.X.Cols {
		rounding += 0x1p-52 * math.Abs(t.origin[j]) / t.scale[j]
		unexplained := q.row(j + 1)[j+1] / math.Sqrt(float64(t.X.Rows))
		if !finite(unexplained) {
			return errOverflow
		}
		if unexplained <= rounding {
			return errors.New("gp: the linear mean cannot be estimated: input " + strconv.Itoa(j+1) + " of " +
				strconv.Itoa(t.X.Cols) + " is constant, or collinear with those before it")
		}
	}
	return nil
}

// residuals returns Y less the mean, at its ordinary least-squares fit if it
// has coefficients.
func (t *table) residuals() []float64 {
	r := make([]float64, t.X.Rows)
	for i, y := range t.target {
		r[i] = y - t.offset
	}
	var fit leastSquares
	fit.columns = append(slices.Clone(t.basis), r)
	fit.solve(0)
	for j, column := range t.basis {
		for i, h := range column {
			r[i] -= fit.beta[j] * h
		}
	}
	return r
}
