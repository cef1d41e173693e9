package gp

import (
	"math"

	"github.com/krige/krige/linalg/packed"
	"github.com/krige/krige/linalg/simd"
)

// A triangle is R of the QR factorisation of a tall matrix. It takes the matrix
// a block of rows at a time, by Householder reflections, and keeps no Q.
type triangle struct {
	order int
	r     []float64 // row-major
}

func (q *triangle) reset(order int) {
	q.order, q.r = order, packed.Resize(q.r, order*order)
	clear(q.r)
}

func (q *triangle) row(i int) []float64 { return q.r[i*q.order:][:q.order] }

// absorb takes in the rows of a matrix from a given one on.
func (q *triangle) absorb(columns [][]float64, from int) {
	const blockRows = 512
	if q.order == 1 { // nothing to reflect
		tail := columns[0][from:]
		q.r[0] = math.Sqrt(q.r[0]*q.r[0] + simd.Dot(tail, tail))
		return
	}
	s := borrow()
	defer s.release()
	for n := len(columns[0]); from < n; from += blockRows {
		rows := min(blockRows, n-from)
		height := simd.Pad(rows)
		block := s.numbers(q.order * height)
		for j, column := range columns {
			copy(block[j*height:], column[from:from+rows])
			clear(block[j*height+rows : (j+1)*height])
		}
		for j := range q.order {
			q.reflect(j, block[j*height:], height)
		}
	}
}

// reflect folds the first column of a block into row j of R, and applies the
// same reflection to the columns that follow it.
func (q *triangle) reflect(j int, block []float64, height int) {
	r, column := q.row(j), block[:height]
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

// solve sets v ← R⁻¹v, for the leading part of R that is as long as v.
func (q *triangle) solve(v []float64) {
	for i := len(v) - 1; i >= 0; i-- {
		r := q.row(i)
		v[i] = (v[i] - simd.Dot(r[i+1:len(v)], v[i+1:])) / r[i]
	}
}

// solveTransposed sets v ← R⁻ᵀv, likewise.
func (q *triangle) solveTransposed(v []float64) {
	for i := range v {
		r := q.row(i)
		v[i] /= r[i]
		for k := i + 1; k < len(v); k++ {
			v[k] -= r[k] * v[i]
		}
	}
}

// singular reports whether one of the first k columns is, but for rounding, a
// combination of those before it.
func (q *triangle) singular(k int) bool {
	for j := 1; j < k; j++ {
		for i := range j {
			if q.row(j)[j] < 0x1p-46*math.Abs(q.row(i)[j]) {
				return true
			}
		}
	}
	return false
}

// leastSquares minimises |z − Hβ|². If the errors of z have unit variance, then
// β has the covariance (RᵀR)⁻¹, with the leading part of R.
type leastSquares struct {
	triangle
	columns [][]float64 // those of H, then z
	beta    []float64
}

// solve works out beta and returns the minimum. The rows before a given one are
// those of the last call.
func (l *leastSquares) solve(from int) float64 {
	k := len(l.columns) - 1
	if from == 0 {
		l.reset(k + 1)
	}
	l.absorb(l.columns, from)
	l.beta = packed.Resize(l.beta, k)
	for j := range l.beta {
		l.beta[j] = l.row(j)[k]
	}
	l.triangle.solve(l.beta)
	return l.row(k)[k] * l.row(k)[k]
}
