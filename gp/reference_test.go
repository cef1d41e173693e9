package gp_test

import (
	"math"
	"slices"

	"github.com/krige/krige/gp"
	"github.com/krige/krige/linalg"
)

// A covariance is a kernel written out from its formula.
type covariance func(a, b []float64) float64

func distance(a, b []float64, lengths ...float64) float64 {
	sum := 0.0
	for d := range a {
		sum += math.Pow((a[d]-b[d])/lengths[d%len(lengths)], 2)
	}
	return math.Sqrt(sum)
}

func squaredExp(variance float64, lengths ...float64) covariance {
	return func(a, b []float64) float64 { return variance * math.Exp(-math.Pow(distance(a, b, lengths...), 2)/2) }
}

func matern32(variance float64, lengths ...float64) covariance {
	return func(a, b []float64) float64 {
		r := math.Sqrt(3) * distance(a, b, lengths...)
		return variance * (1 + r) * math.Exp(-r)
	}
}

func linear(variance float64) covariance {
	return func(a, b []float64) float64 { return variance * dot(a, b) }
}

func sum(terms ...covariance) covariance {
	return func(a, b []float64) (total float64) {
		for _, k := range terms {
			total += k(a, b)
		}
		return total
	}
}

func dot(a, b []float64) (total float64) {
	for i, v := range a {
		total += v * b[i]
	}
	return total
}

// A reference is the model as the textbooks of kriging have it. It shares no
// method with the package: it inverts the bordered matrix [C H; Hᵀ 0] by
// Gauss-Jordan elimination.
type reference struct {
	k       covariance
	data    gp.Data
	mean    gp.Mean
	inverse [][]float64
	weights []float64 // C⁻¹(y − Hβ), then β

	logLikelihood float64
}

func newReference(k covariance, noise float64, mean gp.Mean, d gp.Data) *reference {
	r, n := &reference{k: k, data: d, mean: mean}, d.X.Rows
	if n == 0 && mean == gp.Constant {
		r.mean = gp.Zero
	}
	size := n + len(r.basis(make([]float64, d.X.Cols)))
	bordered, y := make([][]float64, size), make([]float64, size)
	for i := range n {
		bordered[i] = r.column(d.X.Row(i))
		bordered[i][i] += noise
		if d.YErr != nil {
			bordered[i][i] += d.YErr[i] * d.YErr[i]
		}
		y[i] = d.Y[i] - r.fixedMean(d.X.Row(i))
	}
	for j := n; j < size; j++ {
		bordered[j] = make([]float64, size)
		for i := range n {
			bordered[j][i] = bordered[i][j]
		}
	}
	pivots := invert(bordered)
	r.inverse, r.weights = bordered, apply(bordered, y)
	r.logLikelihood = -dot(y, r.weights) / 2
	for _, pivot := range pivots[:n] {
		r.logLikelihood -= math.Log(2*math.Pi*pivot) / 2
	}
	return r
}

// invert works in place, and returns the pivots. It needs no exchanges, since C
// and its Schur complement are both definite.
func invert(a [][]float64) (pivots []float64) {
	for k, pivotRow := range a {
		pivot := pivotRow[k]
		pivots, pivotRow[k] = append(pivots, pivot), 1
		for j := range pivotRow {
			pivotRow[j] /= pivot
		}
		for i, row := range a {
			if factor := row[k]; i != k {
				row[k] = 0
				for j, v := range pivotRow {
					row[j] -= factor * v
				}
			}
		}
	}
	return pivots
}

func apply(a [][]float64, v []float64) []float64 {
	product := make([]float64, len(a))
	for i, row := range a {
		product[i] = dot(row, v)
	}
	return product
}

func (r *reference) basis(x []float64) []float64 {
	switch r.mean {
	case gp.Constant:
		return []float64{1}
	case gp.Linear:
		return append([]float64{1}, x...)
	}
	return nil
}

func (r *reference) fixedMean(x []float64) float64 {
	switch mean := r.mean.(type) {
	case gp.Level:
		return float64(mean)
	case gp.MeanFunc:
		return mean(x)
	}
	y, n := r.data.Y, len(r.data.Y)
	switch {
	case n > 0 && r.mean == gp.Average:
		return dot(y, slices.Repeat([]float64{1}, n)) / float64(n)
	case n > 0 && r.mean == gp.Median:
		y = slices.Sorted(slices.Values(y))
		return (y[(n-1)/2] + y[n/2]) / 2
	}
	return 0
}

// column returns the kernel between x and the rows, then the basis at x.
func (r *reference) column(x []float64) []float64 {
	column := make([]float64, r.data.X.Rows)
	for i := range column {
		column[i] = r.k(x, r.data.X.Row(i))
	}
	return append(column, r.basis(x)...)
}

func (r *reference) at(x []float64) (mean, variance float64) {
	return r.fixedMean(x) + dot(r.column(x), r.weights), r.covariance(x, x)
}

func (r *reference) covariance(a, b []float64) float64 {
	return r.k(a, b) - dot(r.column(a), apply(r.inverse, r.column(b)))
}

// share returns one term's part of the predicted mean.
func (r *reference) share(term covariance, x []float64) (total float64) {
	for i := range r.data.X.Rows {
		total += term(x, r.data.X.Row(i)) * r.weights[i]
	}
	return total
}

// pick returns the rows of d that keep accepts.
func pick(d gp.Data, keep func(row int) bool) gp.Data {
	p := gp.Data{X: linalg.Matrix{Cols: d.X.Cols, Stride: d.X.Cols}}
	if d.YErr != nil {
		p.YErr = []float64{}
	}
	for i, y := range d.Y {
		if keep(i) {
			p.X.Rows, p.X.Data, p.Y = p.X.Rows+1, append(p.X.Data, d.X.Row(i)...), append(p.Y, y)
			if d.YErr != nil {
				p.YErr = append(p.YErr, d.YErr[i])
			}
		}
	}
	return p
}
