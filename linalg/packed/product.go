package packed

import (
	"context"

	"github.com/krige/krige/linalg/simd"
)

const (
	// A product takes its right operand in square slices of this order. One stays
	// in the second-level cache while the rows of the left operand go by.
	sliceSize = 256

	// A slice is read where it lies if it spans no more values than that cache
	// surely holds, or if too few rows go by to repay packing it.
	cachedValues = 48 << 10
	fewRows      = 2 * simd.ProductRows

	// A Gram matrix's left operand is transposed so many rows at a time, which
	// make both whole panels and whole calls of [simd.Product].
	transposedRows = 24
)

// Mul sets dst to a·b.
func (w *Workspace) Mul(dst, a, b *Matrix) {
	if b.Cols == 1 {
		w.mulVec(dst, a, b)
		return
	}
	p := &w.product
	p.dst, p.a, p.b, p.gram = *dst, *a, *b, false
	p.run()
}

// mulVec runs along the one column of b, where a line would be ⅞ padding.
func (w *Workspace) mulVec(dst, a, b *Matrix) {
	w.vector = Resize(w.vector, b.Rows)
	for k := range w.vector {
		w.vector[k] = b.Data[k*b.Stride]
	}
	for i := range dst.Rows {
		dst.Data[i*dst.Stride] = simd.Dot(w.vector, a.from(i, 0))
	}
}

// Gram sets dst to aᵀ·a.
func (w *Workspace) Gram(dst, a *Matrix) {
	p := &w.product
	p.dst, p.b, p.gram = *dst, *a, true
	p.run()
	for i := 0; i+lanes < dst.Rows; i += lanes {
		transpose(dst.from(i+lanes, i), dst.Stride, dst.from(i, i+lanes), dst.Stride, lanes, dst.Cols-i-lanes)
	}
}

// A productJob has a task for each rectangle of taskRows by sliceSize in dst.
// Only the slices set the order of a sum, so the bits do not depend on taskRows.
type productJob struct {
	dst, a, b Matrix
	gram      bool // a is bᵀ, and the blocks below the diagonal are left out
	taskRows  int
	scratch   []productScratch // for each worker
}

type productScratch struct {
	right Buffer    // a slice of b, as panels of its transpose
	left  []float64 // some rows of bᵀ
	edge  [simd.ProductRows * lanes]float64
}

func (p *productJob) run() {
	workers := Workers(2 * float64(p.dst.Rows) * float64(p.dst.Cols) * float64(p.b.Rows))
	if len(p.scratch) < workers {
		p.scratch = Lengthen(p.scratch, workers)
	}
	tasks := ceilDiv(p.dst.Cols, sliceSize)
	if p.taskRows = p.dst.Rows; workers > 1 {
		p.taskRows = BandRows * ceilDiv(Bands(p.dst.Rows), workers)
		tasks *= ceilDiv(p.dst.Rows, p.taskRows)
	}
	_ = Run(context.Background(), p, tasks, workers) // only a context can fail it
	p.dst.Data, p.a.Data, p.b.Data = nil, nil, nil
}

func (p *productJob) Do(worker, task int) error {
	s, across := &p.scratch[worker], ceilDiv(p.dst.Cols, sliceSize)
	first, j := task/across*p.taskRows, task%across*sliceSize
	end, cols := min(first+p.taskRows, p.dst.Rows), min(sliceSize, p.dst.Cols-j)
	if p.gram {
		end = min(end, j+cols)
	}
	var step productStep
	step.whole.CStride, step.cols, step.scratch = p.dst.Stride, cols, s
	for k := 0; k < p.b.Rows && first < end; k += sliceSize {
		depth := min(sliceSize, p.b.Rows-k)
		step.whole.Depth, step.whole.Add = depth, k > 0
		step.setRight(p.b.from(k, j), p.b.Stride, depth*p.b.Stride <= cachedValues || end-first <= fewRows)
		if !p.gram {
			step.multiply(p.dst.from(first, j), p.a.from(first, k), p.a.Stride, end-first, first-end)
			continue
		}
		stride := simd.Pad(depth) + lanes // the extra line keeps rows in different cache sets
		for i := first; i < end; i += transposedRows {
			rows := min(transposedRows, end-i)
			s.left = Resize(s.left, rows*stride)
			transpose(s.left, stride, p.b.from(k, i), p.b.Stride, depth, rows)
			step.multiply(p.dst.from(i, j), s.left, stride, rows, i-j)
		}
	}
	return nil
}

// A productStep multiplies rows by one slice of the right operand.
type productStep struct {
	cols    int
	whole   simd.Product // for the columns that make whole lines
	right   []float64    // those lines
	edge    []float64    // a panel of the other columns, unless there are none or they are read in place
	scratch *productScratch
}

// setRight takes the slice from a row-major matrix, and packs it unless it is to
// be read in place. A last line that is not whole can be read in place only by
// overlapping the one before, which must then not be added to dst twice.
func (s *productStep) setRight(data []float64, stride int, inPlace bool) {
	from := 0
	if inPlace {
		s.right, s.whole.BStride, s.whole.BStep = data, stride, lanes
		if from = s.cols / lanes * lanes; from == s.cols || from > 0 && !s.whole.Add {
			s.edge = nil
			return
		}
	}
	buffer := &s.scratch.right
	panels := buffer.Panels(s.cols-from, s.whole.Depth)
	panels.SetColumns(data[from:], stride, s.cols-from, s.whole.Depth)
	s.edge = panels[len(panels)-1]
	if !inPlace {
		s.right, s.whole.BStride, s.whole.BStep = buffer.values, lanes, len(buffer.values)/len(panels)
	}
}

// multiply sets rows of dst to those of a times the slice, or adds that to them.
// In row i it may leave out the lines before the one with column i+diagonal.
func (s *productStep) multiply(dst, a []float64, aStride, rows, diagonal int) {
	p, lines := &s.whole, s.cols/lanes
	for i := 0; i < rows; i += simd.ProductRows {
		p.Rows, p.A, p.AStride = min(simd.ProductRows, rows-i), a[i*aStride:], aStride
		if skipped := max(0, i+diagonal) / lanes; skipped < lines {
			p.C, p.B, p.Lines = dst[i*p.CStride+lanes*skipped:], s.right[skipped*p.BStep:], lines-skipped
			p.Compute()
		}
		switch last := s.cols - lanes; {
		case s.cols%lanes == 0:
		case s.edge == nil:
			p.C, p.B, p.Lines = dst[i*p.CStride+last:], s.right[last:], 1
			p.Compute()
		default:
			s.multiplyEdge(dst[i*p.CStride+lanes*lines:])
		}
	}
}

// multiplyEdge finishes the rows that s.whole is at, by way of scratch, since a
// whole line would not fit dst.
func (s *productStep) multiplyEdge(dst []float64) {
	p, sums := &s.whole, s.scratch.edge[:]
	edge := simd.Product{
		Rows: p.Rows, Lines: 1, Depth: p.Depth,
		C: sums, CStride: lanes, A: p.A, AStride: p.AStride, B: s.edge, BStride: lanes,
	}
	edge.Compute()
	for r := range p.Rows {
		row := dst[r*p.CStride:][:s.cols%lanes]
		for c, sum := range sums[lanes*r:][:len(row)] {
			if p.Add {
				sum += row[c]
			}
			row[c] = sum
		}
	}
}
