// Package qr solves least-squares problems that have many rows and few columns.
package qr

import (
	"math"
	"sync"

	"github.com/krige/krige/linalg/packed"
	"github.com/krige/krige/linalg/simd"
)

// A Triangle is R of the QR factorisation of a tall matrix. It takes the matrix
// a block of rows at a time, by Householder reflections, and keeps no Q. Its
// diagonal is never negative.
type Triangle struct {
	order int
	r     []float64 // row-major
}

// blockRows is the most rows that are reflected together.
const blockRows = 512

// blocks holds the working storage of Absorb.
var blocks = sync.Pool{New: func() any { return new([]float64) }}

// Bytes returns the memory that a Triangle of the given order needs to absorb
// so many rows in one call.
func Bytes(order, rows int) float64 {
	return 8 * float64(order) * float64(order+simd.Pad(min(rows, blockRows)))
}

// Reset makes q the triangle of a matrix with so many columns and no rows.
func (q *Triangle) Reset(order int) {
	q.order, q.r = order, packed.Resize(q.r, order*order)
	clear(q.r)
}

// Set makes q a copy of src.
func (q *Triangle) Set(src *Triangle) { q.order, q.r = src.order, append(q.r[:0], src.r...) }

// Order returns the number of columns.
func (q *Triangle) Order() int { return q.order }

// Row returns row i of R, the zeros before the diagonal included.
func (q *Triangle) Row(i int) []float64 { return q.r[i*q.order:][:q.order] }

// Absorb adds to the matrix the rows of the given columns, from row from on.
func (q *Triangle) Absorb(columns [][]float64, from int) {
	if q.order == 1 { // There is nothing to reflect.
		tail := columns[0][from:]
		q.r[0] = math.Sqrt(q.r[0]*q.r[0] + simd.Dot(tail, tail))
		return
	}
	storage := blocks.Get().(*[]float64)
	for n := len(columns[0]); from < n; from += blockRows {
		rows := min(blockRows, n-from)
		height := simd.Pad(rows)
		*storage = packed.Resize(*storage, q.order*height)
		block := *storage
		for j, column := range columns {
			copy(block[j*height:], column[from:from+rows])
			clear(block[j*height+rows : (j+1)*height])
		}
		for j := range q.order {
			q.reflect(j, block[j*height:], height)
		}
	}
	blocks.Put(storage)
}

// reflect folds the first column of a block into row j of R, and applies the
// same reflection to the columns that follow it.
func (q *Triangle) reflect(j int, block []float64, height int) {
	r, column := q.Row(j), block[:height]
	norm := math.Sqrt(r[j]*r[j] + simd.Dot(column, column))
	if norm == 0 {
		return
	}
	head := r[j] + norm // of the reflection's vector, whose tail is the column
	r[j] = norm
	for k := j + 1; k < q.order; k++ {
		other := block[(k-j)*height:][:height]
		s := (r[k] + simd.Dot(column, other)/head) / norm
		r[k] = s*head - r[k]
		simd.Combine(other, other, column, 1, -s, 0)
	}
}

// Solve sets v ← R⁻¹v, for the leading part of R that is as long as v.
func (q *Triangle) Solve(v []float64) {
	for i := len(v) - 1; i >= 0; i-- {
		r, sum := q.Row(i), v[i]
		if i+1 < len(v) {
			sum -= simd.Dot(r[i+1:len(v)], v[i+1:])
		}
		v[i] = sum / r[i]
	}
}

// SolveTransposed sets v ← R⁻ᵀv, for the leading part of R that is as long as v.
func (q *Triangle) SolveTransposed(v []float64) {
	for i := range v {
		r := q.Row(i)
		v[i] /= r[i]
		for k := i + 1; k < len(v); k++ {
			v[k] -= r[k] * v[i]
		}
	}
}

// Singular reports whether one of the first k columns is, but for rounding, a
// combination of those before it.
func (q *Triangle) Singular(k int) bool {
	for j := 1; j < k; j++ {
		for i := range j {
			if q.Row(j)[j] < 0x1p-46*math.Abs(q.Row(i)[j]) {
				return true
			}
		}
	}
	return false
}

// LeastSquares takes the matrix for [H z], sets beta, of length Order()−1, to
// the β that minimises |z − Hβ|², and returns that minimum. If the errors of z
// have unit variance, β has the covariance (RᵀR)⁻¹, with the leading part of R.
func (q *Triangle) LeastSquares(beta []float64) (misfit float64) {
	k := q.order - 1
	for j := range beta {
		beta[j] = q.Row(j)[k]
	}
	q.Solve(beta)
	return q.Row(k)[k] * q.Row(k)[k]
}
