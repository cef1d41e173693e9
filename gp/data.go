package gp

import (
	"fmt"
	"math"
	"slices"

	"github.com/krige/krige/linalg"
)

// Data are observations, one for each row of X.
type Data struct {
	X    linalg.Matrix // a column for each input; Cols counts even without rows
	Y    []float64
	YErr []float64 // error bars, as standard deviations, or nil
}

func (d *Data) check() error {
	if err := checkFinite("X", d.X); err != nil {
		return err
	}
	if d.X.Cols == 0 {
		return errorf("X has no columns: even without rows, X.Cols must count the inputs")
	}
	if err := checkLength("Y", d.Y, d.X.Rows, "row"); err != nil {
		return err
	}
	if err := checkOptional("YErr", d.YErr, d.X.Rows, "row"); err != nil {
		return err
	}
	if err := checkFinite("Y", linalg.Column(d.Y)); err != nil {
		return err
	}
	if err := checkFinite("YErr", linalg.Column(d.YErr)); err != nil {
		return err
	}
	for i, bar := range d.YErr {
		if err := checkBar(i, bar); err != nil {
			return err
		}
	}
	return nil
}

func checkBar(row int, bar float64) error {
	if bar < 0 || bar*bar > math.MaxFloat64 {
		return rowError(row, "the error bar is %v, but must not be negative, and its square must be finite", bar)
	}
	return nil
}

// checkFinite refuses a matrix of an impossible shape, or with a value that is not finite.
func checkFinite(name string, x linalg.Matrix) error {
	if x.CheckFinite() == nil {
		return nil
	}
	if err := x.Check(); err != nil {
		return wrap(name, err)
	}
	for i := 0; ; i++ {
		if j := slices.IndexFunc(x.Row(i), func(v float64) bool { return !finite(v) }); j >= 0 {
			if x.Cols > 1 {
				name = fmt.Sprintf("column %d of %s", j, name)
			}
			return &Error{Row: i, Reason: fmt.Sprintf("%s is %v", name, x.Row(i)[j]), causes: []error{ErrNotFinite}}
		}
	}
}

// blank returns an empty Data with the columns of d, and room for so many rows.
func (d *Data) blank(room int) Data {
	b := Data{X: linalg.Matrix{Cols: d.X.Cols, Stride: d.X.Cols, Data: make([]float64, 0, room*d.X.Cols)}, Y: make([]float64, 0, room)}
	if d.YErr != nil {
		b.YErr = make([]float64, 0, room)
	}
	return b
}

// push appends the rows of src from lo up to hi. The Stride of d.X must equal its
// Cols. Copies of d that were made earlier stay as they were.
func (d *Data) push(src *Data, lo, hi int) {
	x, run := &src.X, 1 // the rows that lie end to end
	if x.Stride == x.Cols {
		run = hi - lo
	}
	for i := lo; i < hi; i += run {
		d.X.Data = append(d.X.Data, x.Data[i*x.Stride:][:run*x.Cols]...)
	}
	d.X.Rows += hi - lo
	d.Y = append(d.Y, src.Y[lo:hi]...)
	if src.YErr != nil {
		d.YErr = append(d.YErr, src.YErr[lo:hi]...)
	}
}

// clone copies all rows.
func (d *Data) clone() (c Data) {
	c.set(d)
	return c
}

// set makes d a copy of src, in its own storage where that has room.
func (d *Data) set(src *Data) {
	d.X.Rows, d.X.Cols, d.X.Stride, d.X.Data, d.Y = 0, src.X.Cols, src.X.Cols, emptied(d.X.Data), emptied(d.Y)
	if d.YErr = emptied(d.YErr); src.YErr == nil {
		d.YErr = nil
	}
	if src.X.Stride != src.X.Cols { // otherwise one append takes all rows, and need not zero what it allocates
		d.X.Data, d.Y = slices.Grow(d.X.Data, src.X.Rows*src.X.Cols), slices.Grow(d.Y, src.X.Rows)
	}
	d.push(src, 0, src.X.Rows)
}

// emptied returns the storage of v as a slice that is empty, but not nil.
func emptied(v []float64) []float64 {
	if v == nil {
		return []float64{}
	}
	return v[:0]
}

// clipped returns d without its spare room, so that pushing to it copies it first.
func (d *Data) clipped() Data {
	c := Data{d.X, slices.Clip(d.Y), slices.Clip(d.YErr)}
	c.X.Data = slices.Clip(c.X.Data)
	return c
}

// pick copies the given rows.
func (d *Data) pick(rows []int) Data {
	p := d.blank(len(rows))
	for _, i := range rows {
		p.push(d, i, i+1)
	}
	return p
}

// without copies all but the given rows, which ascend.
func (d *Data) without(rows []int) Data {
	left := d.X.Rows - len(rows)
	w := d.blank(min(d.X.Rows, 2*left)) // a sliding window fills the room again
	from := 0
	for _, i := range rows {
		w.push(d, from, i)
		from = i + 1
	}
	w.push(d, from, d.X.Rows)
	return w
}

// varies reports whether y has two different values.
func varies(y []float64) bool {
	return slices.ContainsFunc(y, func(v float64) bool { return v != y[0] })
}

// rowsOf returns a view of up to n rows of x, from a row that x has.
func rowsOf(x linalg.Matrix, from, n int) linalg.Matrix {
	x.Rows, x.Data = min(n, x.Rows-from), x.Data[from*x.Stride:]
	return x
}

// shaped returns a view of v as a matrix without gaps.
func shaped(v []float64, rows, cols int) linalg.Matrix {
	return linalg.Matrix{Rows: rows, Cols: cols, Data: v[:rows*cols], Stride: cols}
}
