package plot

import (
	"cmp"
	"math"
	"strconv"

	"github.com/krige/krige/gp"
	"github.com/krige/krige/gp/plot/internal/chart"
	"github.com/krige/krige/kernels/eval"
	"github.com/krige/krige/linalg"
)

// z95 is the half-width of a normal distribution's central 95%, in standard deviations.
const z95 = 1.959963984540054

// A subject is what a picture is made from.
type subject struct {
	model  *gp.Model
	data   gp.Data // a copy, free to change
	detail int     // dots across the picture
	Options
}

// affordable returns how many predictions a picture may ask for. With the dense
// solver each costs rows² flops, and together they should not dwarf the fit.
func (s subject) affordable() int {
	const (
		flops  = 1e10 // a fraction of a second
		plenty = 1 << 20
	)
	rows := float64(s.data.X.Rows)
	if s.model.Solver() != "dense" {
		return plenty
	}
	return int(min(flops/(rows*rows)+rows/6, plenty))
}

// given returns the options for an input, with a label.
func (s subject) given(input int) Axis {
	var a Axis
	if input < len(s.X) {
		a = s.X[input]
	}
	name := "x"
	if s.data.X.Cols > 1 {
		name += strconv.Itoa(input + 1)
	}
	a.Label = cmp.Or(a.Label, name)
	return a
}

// axis returns the range that is shown of an input with the given values,
// widened by a share of it at each end unless the user chose it.
func (s subject) axis(input int, values []float64, margin float64) (chart.Axis, error) {
	given := s.given(input)
	a := chart.Axis{Label: given.Label, Date: given.Date, Lo: min(given.Lo, given.Hi), Hi: max(given.Lo, given.Hi)}
	if a.Lo != 0 || a.Hi != 0 {
		return a.Padded(0), nil
	}
	a.Lo, a.Hi = chart.Range(values)
	if a.Lo < a.Hi {
		return a.Padded(margin), nil
	}
	kernel, err := eval.Compile(s.model.Kernel(), eval.Numbers(s.data.X.Cols))
	if err != nil {
		return a, err
	}
	reach := reach(kernel.Root(), input)
	a.Lo, a.Hi = a.Lo-reach, a.Hi+reach
	return a.Padded(0), nil
}

// yAxis returns an axis that shows all the layers.
func (s subject) yAxis(label string, layers []chart.Layer) chart.Axis {
	lo, hi := chart.Extent(layers)
	return chart.Axis{Label: label, Lo: lo, Hi: hi, Reversed: s.ReverseY}.Padded(0.03)
}

// predict returns the mean and the standard deviation of the function at the rows of x.
func (s subject) predict(x linalg.Matrix) (mean, sd []float64, err error) {
	mean, sd = make([]float64, x.Rows), make([]float64, x.Rows)
	if err := s.model.Predict(mean, sd, x); err != nil {
		return nil, nil, err
	}
	for i, variance := range sd {
		sd[i] = math.Sqrt(variance)
	}
	return mean, sd, nil
}

// steps returns count even steps along a.
func steps(a chart.Axis, count int) []float64 {
	values := make([]float64, count)
	for i := range values {
		values[i] = a.At(float64(i) / float64(count-1))
	}
	return values
}

// within returns the points of l inside the given axes, in the storage of l.
func within(l chart.Layer, x, y chart.Axis) chart.Layer {
	n := 0
	for i := range l.X {
		if l.X[i] < x.Lo || l.X[i] > x.Hi || l.Y[i] < y.Lo || l.Y[i] > y.Hi {
			continue
		}
		l.X[n], l.Y[n] = l.X[i], l.Y[i]
		if l.Err != nil {
			l.Err[n] = l.Err[i]
		}
		n++
	}
	l.X, l.Y = l.X[:n], l.Y[:n]
	return l
}
