package gp

import (
	"math"

	"github.com/krige/krige/linalg"
	"github.com/krige/krige/linalg/message"
)

// Data are observations, one for each row of X.
type Data struct {
	X    linalg.Matrix // a column for each input; Cols counts even without rows
	Y    []float64
	YErr []float64 // error bars, as standard deviations, or nil
}

func (d *Data) check() error {
	if err := d.X.CheckFinite(); err != nil {
		return wrap("X", err)
	}
	if d.X.Cols == 0 {
		return message.Error("gp: X has no columns: even without rows, X.Cols must count the inputs")
	}
	if err := checkLength("Y", d.Y, d.X.Rows, "row"); err != nil {
		return err
	}
	if err := checkOptional("YErr", d.YErr, d.X.Rows, "row"); err != nil {
		return err
	}
	if err := linalg.Column(d.Y).CheckFinite(); err != nil {
		return wrap("Y", err)
	}
	for i, bar := range d.YErr {
		if !(bar >= 0 && bar*bar <= math.MaxFloat64) {
			return message.Error("gp: the error bar in row %v is %v, but must not be negative, and its square must be finite", i, bar)
		}
	}
	return nil
}

// push appends the rows of src from lo up to hi. The X of d has no gaps. Copies
// of d that were made earlier stay as they were.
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

// rowsOf returns a view of up to n rows of x, from a row that x has.
func rowsOf(x linalg.Matrix, from, n int) linalg.Matrix {
	x.Rows, x.Data = min(n, x.Rows-from), x.Data[from*x.Stride:]
	return x
}

func oneRow(x []float64) linalg.Matrix {
	return linalg.Matrix{Rows: 1, Cols: len(x), Data: x, Stride: len(x)}
}
