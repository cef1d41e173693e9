package packed

import "github.com/krige/krige/linalg/simd"

// A Matrix is a view of Data in row-major order. It has the fields of linalg's.
type Matrix struct {
	Rows, Cols int
	Data       []float64
	Stride     int
}

// from returns the data from the element in row i and column j on.
func (m *Matrix) from(i, j int) []float64 { return m.Data[i*m.Stride+j:] }

// pack sets panel to the rows from i on and the columns from j on, with zeros
// where m has no such element.
func (m *Matrix) pack(panel []float64, i, j int) {
	rows, length := min(lanes, m.Rows-i), min(len(panel), lanes*(m.Cols-j))
	if rows < lanes {
		clear(panel)
	} else if length < len(panel) {
		clear(panel[length:])
	}
	pack(panel[:length], m.from(i, j), m.Stride, rows)
}

// unpack undoes [Matrix.pack].
func (m *Matrix) unpack(panel []float64, i, j int) {
	Unpack(m.from(i, j), m.Stride, min(lanes, m.Rows-i), panel[:min(len(panel), lanes*(m.Cols-j))])
}

// pack sets the first rows of one panel from a matrix stored row by row.
func pack(panel, data []float64, stride, rows int) {
	cols := len(panel) / lanes
	if rows == lanes && cols >= lanes {
		simd.Pack(panel[:cols/lanes*block], data, stride)
		if cols%lanes != 0 { // a last block overlaps the one before
			simd.Pack(panel[len(panel)-block:], data[cols-lanes:], stride)
		}
		return
	}
	for r := range rows {
		for c, v := range data[r*stride:][:cols] {
			panel[lanes*c+r] = v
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
	pack(dst, m.Data[i*m.Stride+j:], m.Stride, min(lanes, m.N-i))
}

// Transposed is a [Source] that reads the transpose of a square row-major matrix.
type Transposed Rows

// Fill implements [Source].
func (m *Transposed) Fill(_ int, dst []float64, i, j int) {
	Panels{dst}.SetColumns(m.Data[j*m.Stride+i:], m.Stride, min(lanes, m.N-i), len(dst)/lanes)
}
