package packed

import (
	"math"

	"github.com/krige/krige/linalg/simd"
)

// Mul sets dst to a·b.
func Mul(dst, a, b *Matrix) {
	w := workspaces.Get().(*workspace)
	defer workspaces.Put(w)
	flops := 2 * float64(dst.Rows) * float64(dst.Cols) * float64(b.Rows)
	switch small := flops < workerFlops; {
	case b.Cols == 1:
		w.mulVec(dst, a, b, 0)
		return
	case small && b.Cols <= simd.DotRows && b.Rows >= 16*lanes:
		w.mulNarrow(dst, a, b)
		return
	case small && b.Cols == 2:
		w.mulVec(dst, a, b, 0)
		w.mulVec(dst, a, b, 1)
		return
	}
	workers := Workers(flops)
	tasks := ceilDiv(dst.Cols, sliceSize)
	if w.taskSize = dst.Rows; workers > 1 {
		w.taskSize = BandRows * ceilDiv(Bands(dst.Rows), workers)
		tasks *= ceilDiv(dst.Rows, w.taskSize)
	}
	w.dst, w.a, w.b = *dst, *a, *b
	w.run((*mulJob)(w), tasks, workers)
}

// mulVec sets column j of dst. It runs along column j of b, where a line would be mostly padding.
func (w *workspace) mulVec(dst, a, b *Matrix, j int) {
	w.vector = Resize(w.vector, b.Rows+dst.Rows)
	x, sums := w.vector[:b.Rows], w.vector[b.Rows:]
	b.Column(x, j)
	clear(sums)
	simd.Dots(sums, a.Data, a.Stride, x)
	dst.setColumn(sums, j)
}

// mulNarrow runs along the few columns of b side by side, for one row of a at a
// time. Each row ends in a sum across the lanes, which only long ones repay.
func (w *workspace) mulNarrow(dst, a, b *Matrix) {
	stride := simd.Pad(b.Rows)
	w.vector = Resize(w.vector, simd.DotRows*stride)
	clear(w.vector[b.Cols*stride:])
	for j := range b.Cols {
		b.Column(w.vector[j*stride:], j)
	}
	for i := range a.Rows {
		var sums [simd.DotRows]float64
		simd.Dots(sums[:], w.vector, stride, a.from(i, 0)[:a.Cols])
		copy(dst.from(i, 0)[:b.Cols], sums[:])
	}
}

// A mulJob has a task for each rectangle of taskSize by sliceSize in dst. Only the
// slices set the order of a sum, so the bits do not depend on taskSize.
type mulJob workspace

func (w *mulJob) Do(worker, task int) error {
	s, across := &w.slices[worker], ceilDiv(w.dst.Cols, sliceSize)
	first, j := task/across*w.taskSize, task%across*sliceSize
	end, cols := min(first+w.taskSize, w.dst.Rows), min(sliceSize, w.dst.Cols-j)
	fewRows := end-first <= 2*simd.ProductRows // which would not repay packing
	s.call.CStride, s.call.AStride, s.call.AStep = w.dst.Stride, w.a.Stride, 1
	for k := 0; k < w.b.Rows; k += sliceSize {
		depth := min(sliceSize, w.b.Rows-k)
		s.call.Add = k > 0
		s.set(w.b.from(k, j), w.b.Stride, depth, cols, fewRows || depth*w.b.Stride <= cachedValues)
		for i := first; i < end; i += simd.ProductRows {
			s.multiply(w.dst.from(i, j), w.a.from(i, k), min(simd.ProductRows, end-i), 0, cols)
		}
	}
	return nil
}

// MulTransposed sets dst to aᵀ·a.
func MulTransposed(dst, a *Matrix) {
	if a.Stride == 1 {
		dst.Data[0] = simd.Dot(a.Data[:a.Rows], a.Data)
		return
	}
	w := workspaces.Get().(*workspace)
	defer workspaces.Put(w)
	workers := min(Workers(float64(a.Rows)*float64(a.Cols)*float64(a.Cols)), blocks(a.Cols))
	w.dst, w.a = *dst, *a
	w.run((*gramJob)(w), workers, workers)
	dst.mirror()
}

// A gramJob has one task for each worker: rows with an equal share of the lower
// triangle. Tasks are so large because each packs all the columns before its last.
type gramJob workspace

func (w *gramJob) Do(worker, task int) error {
	// Read by columns, the left operand takes a cache line for each row of the slice,
	// so slices are shallow, and are soon worth packing. At some strides those lines
	// also fall in few cache sets. Half a panel of rows uses the right operand faster
	// than the second-level cache gives it, so a strip of that stays in the nearest.
	const mostRows, stripCols = 128, 32
	s, a := &w.slices[worker], &w.a
	first, end := w.firstRow(task), w.firstRow(task+1)
	for k := 0; k < a.Rows && first < end; k += mostRows {
		depth, height := min(mostRows, a.Rows-k), halfPanel
		inPlace := depth*a.Stride <= cachedValues/3 && a.Stride%(2*block) != 0
		if inPlace {
			height = simd.ProductRows
		}
		s.call.Add = k > 0
		s.set(a.from(k, 0), a.Stride, depth, end, inPlace)
		// The rows of the left operand are the columns of the slice.
		s.call.CStride, s.call.AStride, s.call.AStep = w.dst.Stride, 1, s.call.BStride
		for j := 0; j < end; j += stripCols {
			for i := max(first, j); i < end; i += height {
				rows, left := min(height, end-i), s.lines[i/lanes*s.call.BStep+i%lanes:]
				s.multiply(w.dst.from(i, 0), left, rows, j, min(i+rows, j+stripCols))
			}
		}
	}
	return nil
}

// firstRow returns where a task starts, which is at a whole panel or the end.
func (w *gramJob) firstRow(task int) int {
	switch task {
	case 0:
		return 0
	case len(w.slices):
		return w.dst.Rows
	}
	return lanes * int(float64(w.dst.Rows/lanes)*math.Sqrt(float64(task)/float64(len(w.slices))))
}
