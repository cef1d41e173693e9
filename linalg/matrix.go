package linalg

import (
	"fmt"
	"math"
	"math/bits"
	"reflect"
	"slices"

	"github.com/krige/krige/linalg/simd"
)

// A Matrix is a view of Data in row-major order: the element in row i and
// column j is Data[i*Stride+j].
//
// Its fields are those of gonum's blas64.General, so
// linalg.Matrix(dense.RawMatrix()) converts without a copy.
type Matrix struct {
	Rows, Cols int
	Data       []float64
	Stride     int
}

// NewMatrix returns a matrix of zeros. If no matrix can have the given shape,
// the result holds no data and fails [Matrix.Check].
func NewMatrix(rows, cols int) Matrix {
	m := Matrix{Rows: rows, Cols: cols, Stride: cols}
	if rows > 0 && cols > 0 && rows <= maxElements/cols {
		m.Data = make([]float64, rows*cols)
	}
	return m
}

// maxElements bounds the length of a slice that make accepts.
const maxElements = min(math.MaxInt/8, 1<<45)

// Column returns a matrix of one column that shares its storage with v.
func Column(v []float64) Matrix {
	return Matrix{Rows: len(v), Cols: 1, Data: v, Stride: 1}
}

// Row returns row i, which shares its storage with m. Like indexing a slice,
// it panics if there is no such row.
func (m Matrix) Row(i int) []float64 {
	if m.Cols == 0 {
		return nil
	}
	return m.Data[i*m.Stride:][:m.Cols:m.Cols]
}

// Col returns a copy of column j, which must exist.
func (m Matrix) Col(j int) []float64 {
	column := make([]float64, m.Rows)
	for i := range column {
		column[i] = m.Data[i*m.Stride+j]
	}
	return column
}

// Check returns an error unless Data and Stride can hold the shape of m.
func (m Matrix) Check() error { return checkShape(&m) }

// checkShape and the other helpers take pointers, since copying a matrix's fields
// from call to call would take as long as a small product does.
func checkShape(m *Matrix) error {
	switch overflow, lastRow := bits.Mul(uint(m.Rows-1), uint(m.Stride)); {
	case m.Rows < 0 || m.Cols < 0:
		return fmt.Errorf("linalg: a %v×%v matrix has a negative size", m.Rows, m.Cols)
	case m.Rows == 0 || m.Cols == 0:
		return nil
	case m.Stride < m.Cols:
		return fmt.Errorf("linalg: a %v×%v matrix has a stride of only %v", m.Rows, m.Cols, m.Stride)
	case overflow != 0 || len(m.Data) < m.Cols || lastRow > uint(len(m.Data)-m.Cols):
		return fmt.Errorf("linalg: a %v×%v matrix with stride %v does not fit data of length %v", m.Rows, m.Cols, m.Stride, len(m.Data))
	}
	return nil
}

// CheckFinite is like [Matrix.Check], and also refuses an element that is
// infinite or NaN.
func (m Matrix) CheckFinite() error {
	if err := checkShape(&m); err != nil || finite(&m) {
		return err
	}
	for i := 0; ; i++ {
		if j := slices.IndexFunc(m.Row(i), func(v float64) bool { return math.IsNaN(v) || math.IsInf(v, 0) }); j >= 0 {
			return fmt.Errorf("linalg: the value in row %v, column %v is %v", i, j, m.Row(i)[j])
		}
	}
}

// finite reports whether no element of m is infinite or NaN.
func finite(m *Matrix) bool {
	if m.Rows == 0 || m.Cols == 0 || m.Stride == m.Cols {
		return simd.Finite(m.Data[:m.Rows*m.Cols])
	}
	for i := range m.Rows {
		if !simd.Finite(m.Data[i*m.Stride:][:m.Cols]) {
			return false
		}
	}
	return true
}

// checkResult checks a matrix that is to receive a result of the given shape.
func checkResult(m *Matrix, rows, cols int) error {
	if m.Rows != rows || m.Cols != cols {
		return fmt.Errorf("linalg: the result is %v×%v, but its destination is %v×%v", rows, cols, m.Rows, m.Cols)
	}
	return checkShape(m)
}

// separate replaces m with a copy if it spans some of the memory that other
// does. Neither may be empty.
func separate(m, other *Matrix) {
	first, last := span(m)
	if otherFirst, otherLast := span(other); last < otherFirst || otherLast < first {
		return
	}
	apart := NewMatrix(m.Rows, m.Cols)
	for i := range m.Rows {
		copy(apart.Row(i), m.Row(i))
	}
	*m = apart
}

// span returns the addresses of m's first and last elements.
func span(m *Matrix) (first, last uintptr) {
	first = reflect.ValueOf(&m.Data[0]).Pointer()
	return first, first + 8*uintptr((m.Rows-1)*m.Stride+m.Cols-1)
}
