package gp

import (
	"slices"

	"github.com/krige/krige/gp/internal/mean"
	"github.com/krige/krige/gp/internal/order"
)

// A Trend is a mean whose coefficients are estimated by generalised least
// squares. Predictions include the uncertainty of these. Without rows,
// Constant is 0 and certain.
//
// Each [Drift] input adds a slope to it, and each [Category] a level of its own
// for every level that has rows.
type Trend string

// The trends.
const (
	Constant Trend = "constant" // ordinary kriging; the default
	Linear   Trend = "linear"   // with a slope for each input: universal kriging
)

// String returns the name.
func (tr Trend) String() string { return string(tr) }

func (tr Trend) checked() (Mean, error) {
	return oneOf(tr, "unknown Trend: use Constant or Linear", Constant, Linear)
}

// subtract sets the offset to a typical y, so that a large level costs no digits.
// It stays the same when rows are added.
func (Trend) subtract(t *table, from int) error {
	if t.target = t.Y; from > 0 {
		return nil
	}
	// An average would follow a wild row that carries no weight. A few rows serve.
	var sample [9]float64
	count := min(len(sample), len(t.Y))
	for i := range count {
		sample[i] = t.Y[int64(i)*int64(len(t.Y))/int64(count)]
	}
	t.offset = order.Quantile(sample[:count], 0.5)
	return nil
}

func (tr Trend) basis(t *table) mean.Basis {
	if t.X.Rows == 0 && tr == Constant {
		return nil
	}
	basis := mean.Basis{mean.Intercept}
	for j := range t.X.Cols {
		kind := Number
		if t.inputs != nil {
			kind = t.inputs[j].Kind
		}
		switch {
		case kind == Drift, kind == Number && tr == Linear:
			basis = append(basis, mean.Slope(t.X, j))
		case kind == Category:
			present := t.inputs.levelsIn(t.X, j)
			// The intercept is the mean of the first level that has rows.
			for level := slices.Index(present, true) + 1; level < len(present); level++ {
				if present[level] {
					basis = append(basis, mean.Contrast(j, level))
				}
			}
		}
	}
	return basis
}

// mostFunctions returns an upper bound on the size of the basis of a mean, on so
// many rows of so many inputs.
func mostFunctions(m Mean, in inputs, rows, count int) int {
	if _, estimated := m.(Trend); !estimated {
		return 0
	}
	functions := 1
	if m == Linear {
		functions += count
	}
	for _, input := range in {
		if input.Kind != Number {
			functions += max(min(input.Levels, rows)-1, 1)
		}
	}
	return functions
}
