package packed

import "github.com/krige/krige/linalg/simd"

// A Matrix is a view of Data in row-major order. It has the fields of linalg's.
//
// Where functions take these, shapes must fit, no operand of a product may be
// empty, and dst must overlap none.
type Matrix struct {
	Rows, Cols int
	Data       []float64
	Stride     int
}

// from returns the data from the element in row i and column j on.
func (m *Matrix) from(i, j int) []float64 { return m.Data[i*m.Stride+j:] }

// Column copies column j of m to the start of x.
func (m *Matrix) Column(x []float64, j int) {
	if m.Stride == 1 {
		copy(x, m.Data[:m.Rows])
		return
	}
	data, at, stride := m.Data, j, m.Stride
	for i := range x[:m.Rows] {
		x[i], at = data[at], at+stride
	}
}

// setColumn copies the start of x to column j of m.
func (m *Matrix) setColumn(x []float64, j int) {
	if m.Stride == 1 {
		copy(m.Data[:m.Rows], x)
		return
	}
	data, at, stride := m.Data, j, m.Stride
	for _, v := range x[:m.Rows] {
		data[at], at = v, at+stride
	}
}

// mirror copies the blocks below the diagonal of a square matrix to above it.
func (m *Matrix) mirror() {
	for i := lanes; i < m.Rows; i += lanes {
		transpose(m.from(0, i), m.Stride, m.from(i, 0), m.Stride, min(lanes, m.Rows-i), i)
	}
}

// transpose writes the transpose of src, which has the given size, to dst. Both
// are stored row by row.
func transpose(dst []float64, dstStride int, src []float64, srcStride, rows, cols int) {
	if rows < lanes || cols < lanes {
		for i := range rows {
			for j, v := range src[i*srcStride:][:cols] {
				dst[j*dstStride+i] = v
			}
		}
		return
	}
	// In either direction, a last block that is not whole overlaps the one before.
	for next := 0; next < rows; next += lanes {
		i := min(next, rows-lanes)
		simd.Transpose(dst[i:], dstStride, src[i*srcStride:], srcStride, cols/lanes)
		if j := cols - lanes; j%lanes != 0 {
			simd.Transpose(dst[j*dstStride+i:], dstStride, src[i*srcStride+j:], srcStride, 1)
		}
	}
}

// Unpack copies the first rows of one panel to a matrix stored row by row.
func Unpack(data []float64, stride, rows int, panel []float64) {
	cols := len(panel) / lanes
	if rows == lanes && cols >= lanes {
		simd.Unpack(data, stride, panel[:cols/lanes*block])
		if cols%lanes != 0 { // a last block overlaps the one before
			simd.Unpack(data[cols-lanes:], stride, panel[len(panel)-block:])
		}
		return
	}
	for r := range rows {
		row := data[r*stride:][:cols]
		for c := range row {
			row[c] = panel[lanes*c+r]
		}
	}
}

// Rows is a [Source] that reads a square row-major matrix.
type Rows struct {
	N, Stride int
	Data      []float64
}

// Fill implements [Source].
func (m *Rows) Fill(_ int, dst []float64, i, j int) {
	if m.N-i >= lanes && len(dst)%block == 0 {
		simd.Pack(dst, m.Data[i*m.Stride+j:], m.Stride)
		return
	}
	// A last panel that is not whole is packed with the rows before it, and
	// then moved up past those, unless it has too few to repay that.
	rows, early := min(lanes, m.N-i), 0
	if rows > 2 {
		early = min(i, lanes-rows)
	}
	transpose(dst, lanes, m.Data[(i-early)*m.Stride+j:], m.Stride, early+rows, len(dst)/lanes)
	if early > 0 && len(dst) > 0 {
		copy(dst, dst[early:])
	}
}

// Transposed is a [Source] that reads the transpose of a square row-major matrix.
type Transposed Rows

// Fill implements [Source].
func (m *Transposed) Fill(_ int, dst []float64, i, j int) {
	Panels{dst}.setColumns(m.Data[j*m.Stride+i:], m.Stride, min(lanes, m.N-i), len(dst)/lanes)
}
