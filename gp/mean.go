package gp

import (
	"reflect"
	"strconv"
	"strings"

	"github.com/krige/krige/gp/internal/mean"
	"github.com/krige/krige/gp/internal/order"
	"github.com/krige/krige/linalg/packed"
	"github.com/krige/krige/linalg/phrase"
)

// A Mean is the mean function m(x) of the model. It is one of
//
//   - a [Trend], which is estimated: [Constant] or [Linear];
//   - a [Centre]: [Average], [Median] or [Zero];
//   - a [Level], which is a given number;
//   - a [MeanFunc], which is a given function.
//
// Under [Log] it is the mean of ln y.
type Mean interface {
	// String returns the text that [ParseMean] reads, except for a MeanFunc.
	String() string

	// checked returns the mean if it is valid. That of a pointer to one is a copy.
	checked() (Mean, error)
	// subtract sets the target and the offset of t, for the rows from a given one on.
	subtract(t *table, from int) error
	// basis returns the functions whose coefficients are estimated from the rows of t.
	basis(t *table) mean.Basis
}

// checkedMean is m.checked for an m that may be nil, or a nil pointer to a mean.
func checkedMean(m Mean) (Mean, error) {
	if v := reflect.ValueOf(m); m == nil || v.Kind() == reflect.Pointer && v.IsNil() {
		return nil, configError("the mean is a nil pointer")
	}
	return m.checked()
}

// oneOf returns the known mean that equals m, which unlike m is a Mean without an allocation.
func oneOf(m Mean, complaint string, known ...Mean) (Mean, error) {
	for _, k := range known {
		if k == m {
			return k, nil
		}
	}
	return nil, configError("%s", complaint)
}

// A Centre is a constant mean that follows from y alone. Predictions take it
// for certain.
type Centre string

// The centres. That of no rows is 0.
const (
	Average Centre = "average" // of the y that the model holds, outliers apart
	Median  Centre = "median"  // of all of them; the midpoint for an even count
	Zero    Centre = "zero"
)

// String returns the name.
func (c Centre) String() string { return string(c) }

func (c Centre) checked() (Mean, error) {
	return oneOf(c, "unknown Centre: use Average, Median or Zero", Average, Median, Zero)
}

func (Centre) basis(*table) mean.Basis { return nil }

func (c Centre) subtract(t *table, _ int) error {
	t.target = t.Y
	switch c {
	case Average:
		t.offset = average(t.Y)
	case Median:
		t.offset = order.Median(t.Y)
	}
	return nil
}

// A Level is a mean that is a given number.
type Level float64

// String returns the number.
func (l Level) String() string { return strconv.FormatFloat(float64(l), 'g', -1, 64) }

func (l Level) checked() (Mean, error) {
	if !finite(float64(l)) {
		return nil, configError("the mean is %v, but must be finite", float64(l))
	}
	return l, nil
}

func (Level) basis(*table) mean.Basis { return nil }

func (l Level) subtract(t *table, _ int) error {
	t.target, t.offset = t.Y, float64(l)
	return nil
}

// A MeanFunc is a mean that is a given function of the inputs. It must not
// change or keep x, and is called concurrently if the model's methods are.
type MeanFunc func(x []float64) float64

// String returns "MeanFunc".
func (MeanFunc) String() string { return "MeanFunc" }

func (f MeanFunc) checked() (Mean, error) {
	if f == nil {
		return nil, configError("the MeanFunc is nil")
	}
	return f, nil
}

func (MeanFunc) basis(*table) mean.Basis { return nil }

func (f MeanFunc) subtract(t *table, from int) error {
	t.target = packed.Lengthen(t.target, t.X.Rows)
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
	return rowError(row, "the MeanFunc gives %v", value)
}

// ParseMean reads average, median, zero, constant, linear or a number.
func ParseMean(text string) (Mean, error) {
	text = strings.TrimSpace(text)
	if level, err := strconv.ParseFloat(text, 64); err == nil {
		return Level(level).checked()
	}
	for _, m := range []Mean{Constant, Linear, Average, Median, Zero} {
		if strings.EqualFold(text, m.String()) {
			return m, nil
		}
	}
	return nil, configError("unknown mean %s: use constant, linear, average, median, zero or a number", phrase.Quote(text))
}

// average returns the mean of y, or 0 if it is empty. It sums differences from the
// first value, so a large offset costs no digits and a constant y is exact.
func average(y []float64) float64 {
	if len(y) == 0 {
		return 0
	}
	first, n := y[0], float64(len(y))
	var a, b, c, d float64
	for ; len(y) >= 4; y = y[4:] {
		a, b, c, d = a+(y[0]-first), b+(y[1]-first), c+(y[2]-first), d+(y[3]-first)
	}
	for _, v := range y {
		a += v - first
	}
	return first + ((a+b)+(c+d))/n
}
