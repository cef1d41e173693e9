package packed

import "github.com/krige/krige/linalg/simd"

const (
	// A product takes its right operand in slices of at most this order. One stays
	// in the second-level cache while the rows of the left operand go by.
	sliceSize = 256

	// A slice is read where it lies if it spans no more values than that cache
	// surely holds.
	cachedValues = 48 << 10

	// A left operand that is packed goes half a panel at a time, since a whole one
	// has more than [simd.ProductRows] rows.
	halfPanel = lanes / 2
)

// A slice is some rows of the right operand of a product. Its user says how the
// left operand and the result lie, and whether to add to the result, in the
// fields of call.
type slice struct {
	call  simd.Product
	cols  int
	lines []float64 // the columns that make whole lines, laid out as call says
	edge  []float64 // a panel of the other columns, or nil if they are read in place

	buffer Buffer
	sums   [simd.ProductRows * lanes]float64 // of the edge
}

// set takes the slice from a row-major matrix, and packs it unless it is to be
// read in place. A last line that is not whole can be read in place only by
// overlapping the one before, which must then not be added to the result twice.
func (s *slice) set(data []float64, stride, rows, cols int, inPlace bool) {
	s.call.Depth, s.cols, s.edge = rows, cols, nil
	from := 0
	if inPlace {
		s.lines, s.call.BStride, s.call.BStep = data, stride, lanes
		if from = cols &^ (lanes - 1); from == cols || from > 0 && !s.call.Add {
			return
		}
	}
	panels := s.buffer.Panels(cols-from, rows)
	panels.setColumns(data[from:], stride, cols-from, rows)
	s.edge = panels[len(panels)-1]
	if !inPlace {
		s.lines, s.call.BStride, s.call.BStep = s.buffer.values, lanes, len(s.edge)+lanes
	}
}

// release drops the caller's matrices, so that a pooled slice does not keep them alive.
func (s *slice) release() { s.call.A, s.call.B, s.call.C, s.lines = nil, nil, nil, nil }

// multiply forms up to [simd.ProductRows] rows of a times the slice, in dst. It does
// the columns from to to, and the rest of the last line; from is a multiple of 8.
func (s *slice) multiply(dst, a []float64, rows, from, to int) {
	p, whole := &s.call, s.cols/lanes
	p.Rows, p.A, p.Overlap = rows, a, 0
	edge := to > lanes*whole
	if edge && s.edge == nil {
		from, p.Overlap, edge = min(from, lanes*(whole-1)), int(padding(s.cols)), false
	}
	if p.Lines = min(blocks(to), whole) - from/lanes; p.Lines > 0 {
		p.C, p.B = dst[from:], s.lines[from/lanes*p.BStep:]
		p.Compute()
	}
	if edge {
		s.multiplyEdge(dst[lanes*whole:])
	}
}

// multiplyEdge finishes the rows that s.call is at, by way of scratch, since a
// whole line would not fit dst.
func (s *slice) multiplyEdge(dst []float64) {
	p := &s.call
	cStride, bStride, add := p.CStride, p.BStride, p.Add
	p.C, p.CStride, p.B, p.BStride, p.Lines, p.Add = s.sums[:], lanes, s.edge, lanes, 1, false
	p.Compute()
	p.CStride, p.BStride, p.Add = cStride, bStride, add
	for r := range p.Rows {
		row := dst[r*cStride:][:s.cols%lanes]
		for c, sum := range s.sums[lanes*r:][:len(row)] {
			if add {
				sum += row[c]
			}
			row[c] = sum
		}
	}
}
