package learn

import (
	"cmp"
	"context"
	"math"
	"sync"

	"github.com/krige/krige/kernels/eval"
	"github.com/krige/krige/linalg"
)

// Data holds the scales of some rows. Every start, bound and prior is a multiple
// of one of them, so the units of x and y change nothing. It also remembers its
// scans for periods, so that many kernels can share them.
//
// Its methods may run concurrently.
type Data struct {
	*inputs
	y, yErr []float64
	ignored []int // outliers, which set no scale
	kept    []int // the other rows
	scatter       // of the kept rows

	scans memo[scanKey, []Period]
}

// inputs is the part of Data that does not depend on y.
type inputs struct {
	x       linalg.Matrix
	columns []eval.Column
	numbers []int    // the columns that are neither drift nor category
	spreads []spread // of each column
	groups  *grouping
	subsets memo[int, []int]
	spheres memo[[2]int, spread] // by the columns of longitude and latitude
}

// NewData returns the scales of at least one row. The readings y are less their
// mean, or less its least-squares fit if it is estimated. Their standard
// deviations yErr may be nil. The ignored rows, which ascend, are outliers and
// set no scale. It keeps the slices, and its result is of no use if ctx ends.
func NewData(ctx context.Context, x linalg.Matrix, columns []eval.Column, y, yErr []float64, ignored []int) *Data {
	in := &inputs{x: x, columns: columns, spreads: make([]spread, x.Cols), groups: newGrouping(x, columns)}
	for input, column := range columns {
		if column.Kind == eval.Number {
			in.numbers = append(in.numbers, input)
			in.spreads[input] = newSpread(ctx, x.Col(input), in.groups)
		}
	}
	return (&Data{inputs: in}).With(y, yErr, ignored)
}

// With returns the data of other readings at the same x.
func (d *Data) With(y, yErr []float64, ignored []int) *Data {
	if len(ignored) == len(y) {
		ignored = nil
	}
	d = &Data{inputs: d.inputs, y: y, yErr: yErr, ignored: ignored, kept: make([]int, 0, len(y))}
	for i := range y {
		if len(ignored) > 0 && ignored[0] == i {
			ignored = ignored[1:]
		} else {
			d.kept = append(d.kept, i)
		}
	}
	d.scatter = d.scatterOf(d.kept)
	return d
}

// A scatter holds the scales of y.
type scatter struct {
	// The mean square of y is what a kernel must explain; its variance, which
	// is less if a given mean is far off, is the most that noise can.
	meanSquare, variance float64
	offLine              float64 // the share of the variance that the best straight line leaves
	constant             bool    // y does not vary
	inRange              bool    // its variance is neither too large nor too small for a float64
}

func (d *Data) scatterOf(rows []int) scatter {
	mean, sd := moments(pick(d.y, rows))
	s := scatter{constant: sd == 0, meanSquare: cmp.Or(mean*mean+sd*sd, 1), offLine: d.offLineShare(sample(rows))}
	s.inRange = s.constant || sd*sd >= 0x1p-1022 && sd*sd <= math.MaxFloat64
	s.variance = cmp.Or(sd*sd, s.meanSquare)
	return s
}

// floor returns the least variance that a term or the noise may have, as a share
// of y's. It is lower where y is fine detail on a steep line, but stays clear of
// the rounding errors of a covariance matrix.
func (s *scatter) floor() float64 { return clamp(1e-6*s.offLine, 1e-15, 1e-8) }

// offLineShare returns the share of the variance of y that its regression on the
// inputs leaves, by Gram-Schmidt. It is 1 where that would say nothing: with too
// few rows or too many inputs, or where only rounding errors are left.
func (d *Data) offLineShare(rows []int) float64 {
	const maxInputs, rounding = 32, 1e-20
	if len(d.numbers) > maxInputs || len(rows) < 2*(len(d.numbers)+2) {
		return 1
	}
	var basis [][]float64
	// leftOf makes v a unit vector that is orthogonal to the basis, and returns the
	// share of its variance that was.
	leftOf := func(v []float64) float64 {
		standardize(v)
		for _, b := range basis {
			var dot float64
			for i := range v {
				dot += v[i] * b[i]
			}
			for i := range v {
				v[i] -= dot / float64(len(v)) * b[i]
			}
		}
		sd := standardize(v)
		return sd * sd
	}
	for _, input := range d.numbers {
		if column := d.column(input, rows); leftOf(column) > rounding {
			basis = append(basis, column)
		}
	}
	if left := leftOf(pick(d.y, rows)); left > rounding {
		return min(left, 1)
	}
	return 1
}

// standardize gives v the mean 0 and, if it varies, the sd 1. It returns the sd that it had.
func standardize(v []float64) (sd float64) {
	mean, sd := moments(v)
	for i := range v {
		v[i] = (v[i] - mean) / cmp.Or(sd, 1)
	}
	return sd
}

// levelScatter returns the scales of the kept rows of one level. With too few rows
// to have any, it takes those of all.
func (d *Data) levelScatter(rows []int) scatter {
	if 2 < len(rows) && len(rows) < len(d.kept) {
		if own := d.scatterOf(rows); !own.constant && own.inRange {
			return own
		}
	}
	return d.scatter
}

// spreadOf describes the given columns together.
func (in *inputs) spreadOf(columns []int) spread { return joint(pick(in.spreads, columns)...) }

// spreadFor describes the inputs that a parameter applies to, as its leaf sees them.
func (in *inputs) spreadFor(p *eval.Parameter) spread {
	if p.Node.Param(eval.KindAngle) != nil {
		return in.spreadOf(p.Node.Inputs) // the axes of a rotated kernel cross both
	}
	if p.Kind != eval.KindLength || !p.Node.Sphere {
		return in.spreadOf(p.Inputs)
	}
	s, _ := in.spheres.get([2]int(p.Node.Inputs), func() (spread, error) {
		places, _ := p.Node.Measure(in.x)
		spreads := make([]spread, places.Cols)
		for j := range spreads {
			spreads[j] = newSpread(context.Background(), sample(places.Col(j)), nil)
		}
		return joint(spreads...), nil
	})
	return s
}

// column returns a copy of one input of the given rows.
func (in *inputs) column(input int, rows []int) []float64 {
	column := make([]float64, len(rows))
	for k, i := range rows {
		column[k] = in.x.Data[i*in.x.Stride+input]
	}
	return column
}

func pick[T any](v []T, places []int) []T {
	picked := make([]T, len(places))
	for k, i := range places {
		picked[k] = v[i]
	}
	return picked
}

// A memo remembers the results of a costly function.
type memo[K comparable, V any] struct {
	mutex   sync.Mutex
	results map[K]V
}

// get returns the result for a key, which it computes unless that has succeeded before.
func (m *memo[K, V]) get(key K, compute func() (V, error)) (V, error) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if result, ok := m.results[key]; ok {
		return result, nil
	}
	result, err := compute()
	if err == nil {
		if m.results == nil {
			m.results = map[K]V{}
		}
		m.results[key] = result
	}
	return result, err
}
