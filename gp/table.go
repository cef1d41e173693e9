package gp

import (
	"slices"
	"sync"

	"github.com/krige/krige/gp/internal/mean"
	"github.com/krige/krige/gp/internal/noise"
	"github.com/krige/krige/gp/internal/order"
	"github.com/krige/krige/linalg"
	"github.com/krige/krige/linalg/packed"
	"github.com/krige/krige/linalg/phrase"
)

// A table is a model's rows as one form sees them: all that follows from the
// data, the transform, the mean and the outliers, and from no learned value.
// The members of that form share it, and it never changes.
type table struct {
	Data        // Y and YErr are transformed
	inputs      inputs
	log         bool
	logJacobian float64 // of the transform, summed over the rows

	mean   Mean
	target []float64   // Y, less the mean where that is a MeanFunc
	offset float64     // the constant to take from target
	basis  mean.Basis  // the functions whose coefficients are estimated
	design [][]float64 // their values at the rows
	levels [][]bool    // for each category that the basis covers, the levels that have rows

	bars       []float64 // YErr²
	outliers   []Outlier
	typicalBar func() float64 // the median of YErr; nil without any
}

// newTable describes d, whose X has no gaps. It shares the storage of d.
func newTable(d *Data, in inputs, form *Form) (*table, error) {
	t := new(table)
	return t, t.resetTable(d, in, form)
}

// resetTable is newTable in place, for a table that nothing shares.
func (t *table) resetTable(d *Data, in inputs, form *Form) error {
	*t = table{inputs: in, log: form.Transform == Log, mean: form.Mean}
	if err := t.fill(d, 0); err != nil {
		return err
	}
	return t.checkBasis()
}

// fill works out all that depends on the rows of d from a given one on.
func (t *table) fill(d *Data, from int) error {
	if err := t.transform(d, from); err != nil {
		return err
	}
	if t.YErr != nil {
		bars := packed.Lengthen(t.bars, t.X.Rows)
		for i := from; i < t.X.Rows; i++ {
			bars[i] = t.YErr[i] * t.YErr[i]
		}
		yErr := t.YErr
		t.bars, t.typicalBar = bars, sync.OnceValue(func() float64 { return order.Median(yErr) })
	}
	if err := t.mean.subtract(t, from); err != nil {
		return err
	}
	if !finite(t.offset) {
		return errOverflow
	}
	if from == 0 {
		t.basis, t.levels = t.mean.basis(t), nil
		for j, input := range t.inputs {
			if input.Kind == Category && t.basis != nil {
				t.levels = packed.Lengthen(t.levels, t.X.Cols)
				t.levels[j] = t.inputs.levelsIn(t.X, j)
			}
		}
	}
	t.design = t.basis.Extend(t.design, t.X, from)
	return nil
}

// checkBasis refuses a mean whose coefficients the rows cannot settle.
func (t *table) checkBasis() error {
	if t.X.Rows < len(t.basis) {
		return errorf("the %v mean needs at least %s of data, not %d", t.mean, phrase.Plural(len(t.basis), "row"), t.X.Rows)
	}
	if input, found := t.basis.Dependent(t.design); found {
		return errorf("the %v mean cannot be estimated: %s of %d is constant, or collinear with those before it",
			t.mean, t.inputs.name(input), t.X.Cols)
	}
	return nil
}

// checkCovered refuses points of a level that no row has, so that its mean is unknown.
func (t *table) checkCovered(x linalg.Matrix) error {
	for j, present := range t.levels {
		for i := 0; present != nil && i < x.Rows; i++ {
			if level := int(x.Row(i)[j]); !present[level] {
				return rowError(i, "%s has the level %d, of which the model holds no row to estimate a mean from", t.inputs.name(j), level)
			}
		}
	}
	return nil
}

// rebuilt returns a table of the same form for other data, without outliers.
func (t *table) rebuilt(d *Data) (*table, error) {
	form := Form{Mean: t.mean}
	if t.log {
		form.Transform = Log
	}
	return newTable(d, t.inputs, &form)
}

// spareTables holds zero tables, which spare a stream of readings an allocation for each.
var spareTables = sync.Pool{New: func() any { return new(table) }}

// discard gives up a table that nothing refers to any more.
func (t *table) discard() {
	*t = table{}
	spareTables.Put(t)
}

// extended returns the table of d, which holds the rows of t and then more. If
// continues is true, the earlier rows keep their targets and basis. The new
// table shares the storage of t, and writes only past its end.
func (t *table) extended(d *Data) (next *table, continues bool, err error) {
	from, longer := t.X.Rows, spareTables.Get().(*table)
	*longer = *t
	if err := longer.fill(d, from); err != nil {
		return nil, false, err
	}
	if from == 0 {
		return longer, longer.basis == nil, longer.checkBasis()
	}
	if t.checkCovered(rowsOf(d.X, from, d.X.Rows)) == nil && !mean.Outgrown(longer.design, from) {
		return longer, true, nil
	}
	if next, err = t.rebuilt(d); err != nil {
		return nil, false, err
	}
	return next.withOutliers(t.outliers), false, nil
}

// shortened returns the table of d, which lacks the given rows of t. They ascend.
func (t *table) shortened(d *Data, removed []int) (*table, error) {
	next, err := t.rebuilt(d)
	if err != nil {
		return nil, err
	}
	return next.withOutliers(withoutRows(t.outliers, removed)), nil
}

// withoutRows returns the outliers that are left, and their new rows, once the
// given rows are removed. Those ascend.
func withoutRows(outliers []Outlier, removed []int) (left []Outlier) {
	for _, o := range outliers {
		if before, gone := slices.BinarySearch(removed, o.Row); !gone {
			left = append(left, Outlier{Row: o.Row - before, Variance: o.Variance})
		}
	}
	return left
}

// withOutliers returns t with the given outliers in place of its own.
func (t *table) withOutliers(outliers []Outlier) *table {
	next := *t
	next.setOutliers(outliers)
	return &next
}

// setOutliers is withOutliers for a table that nothing shares yet.
func (t *table) setOutliers(outliers []Outlier) {
	some := len(t.outliers)+len(outliers) > 0
	if t.outliers = outliers; some && t.mean == Average {
		t.offset = average(t.without(t.outlierRows()).Y)
	}
}

// outliersAmong is outliersIn for the outliers of t.
func (t *table) outliersAmong(rows []int) []Outlier { return outliersIn(t.outliers, rows) }

// outliersIn returns the outliers that lie in the given rows, which ascend, each
// numbered by its place in that list.
func outliersIn(all []Outlier, rows []int) (outliers []Outlier) {
	for _, o := range all {
		if place, ok := slices.BinarySearch(rows, o.Row); ok {
			outliers = append(outliers, Outlier{Row: place, Variance: o.Variance})
		}
	}
	return outliers
}

// outlierRows returns the rows of the outliers.
func (t *table) outlierRows() []int {
	var rows []int
	for _, o := range t.outliers {
		rows = append(rows, o.Row)
	}
	return rows
}

// clipped returns t without spare room, so that extending it leaves t's storage alone.
func (t *table) clipped() *table {
	c := *t
	c.Data, c.design = t.Data.clipped(), slices.Clone(t.design)
	c.target, c.bars, c.outliers = slices.Clip(t.target), slices.Clip(t.bars), slices.Clip(t.outliers)
	for j, column := range c.design {
		c.design[j] = slices.Clip(column)
	}
	return &c
}

// residuals returns y less its mean. An estimated mean is fitted by ordinary
// least squares, without the outliers.
func (t *table) residuals() []float64 {
	r := make([]float64, t.X.Rows)
	for i, y := range t.target {
		r[i] = y - t.offset
	}
	if len(t.basis) > 0 && varies(r) {
		mean.Detrend(r, t.design, t.outlierRows())
	}
	return r
}

func (t *table) noiseRows() noise.Rows { return noise.Rows{X: t.X, Bars: t.bars, Outliers: t.outliers} }
