package packed

import (
	"context"
	"sync/atomic"

	"github.com/krige/krige/linalg/simd"
)

// A Workspace forms products and inverses in row-major matrices. The zero value
// is ready to use, and keeps its scratch from one call to the next.
//
// Shapes must fit, no operand may be empty, and dst must overlap none. The
// methods that set dst report whether all of it is finite.
type Workspace struct {
	out     output
	a       Matrix // the slice of Mul's left operand that is being worked on
	b       Panels // the transpose of the same slice of its right operand
	operand Buffer
	bands   []struct{ a, c Buffer } // for each worker of Mul
	gram    Gram
	inverse Inverse
	vector  []float64
}

// sliceDepth is how much of a product's inner dimension is packed at a time, so
// that long operands need little scratch and stay in the cache.
const sliceDepth = 1152

// Mul sets dst to a·b.
func (w *Workspace) Mul(dst, a, b Matrix) (finite bool) {
	if b.Cols == 1 {
		return w.mulVec(dst, a, b)
	}
	w.out.start(dst, false)
	for k := 0; k < b.Rows; k += sliceDepth {
		depth := w.packSlice(&b, k)
		w.a = Matrix{Rows: a.Rows, Cols: depth, Data: a.Data[k:], Stride: a.Stride}
		workers := Workers(2 * float64(depth) * float64(dst.Rows) * float64(dst.Cols))
		w.bands = Lengthen(w.bands, workers)
		_ = Run(context.Background(), (*mulJob)(w), Bands(a.Rows), workers) // only a context can fail it
	}
	w.a = Matrix{}
	return w.out.finish()
}

// mulVec runs along the one column of b, where a panel would be ⅞ padding.
func (w *Workspace) mulVec(dst, a, b Matrix) (finite bool) {
	w.vector = Resize(w.vector, b.Rows+a.Rows)
	x, y := w.vector[:b.Rows], w.vector[b.Rows:]
	for k := range x {
		x[k] = b.Data[k*b.Stride]
	}
	for i := range y {
		y[i] = simd.Dot(x, a.from(i, 0))
		dst.Data[i*dst.Stride] = y[i]
	}
	return simd.Finite(y)
}

// packSlice sets w.b to the transpose of a slice of m's rows, from k on, and
// returns their count. It tells the output which slice it is about to get.
func (w *Workspace) packSlice(m *Matrix, k int) (depth int) {
	depth = min(sliceDepth, m.Rows-k)
	w.b = w.operand.Panels(m.Cols, depth)
	w.b.SetColumns(m.from(k, 0), m.Stride, m.Cols, depth)
	w.out.first, w.out.last = k == 0, k+depth == m.Rows
	return depth
}

// A mulJob has a task for each band of the product.
type mulJob Workspace

func (w *mulJob) Do(worker, task int) error {
	i, scratch := task*BandRows, &w.bands[worker]
	rows := min(BandRows, w.a.Rows-i)
	a := scratch.a.Panels(rows, w.a.Cols)
	for p, panel := range a {
		w.a.pack(panel, i+lanes*p, 0)
	}
	for j0 := 0; j0 < len(w.b); j0 += sweepBlocks {
		j1 := min(j0+sweepBlocks, len(w.b))
		c := scratch.c.Panels(rows, lanes*(j1-j0))
		for p, piece := range c {
			w.out.Fill(worker, piece, i+lanes*p, lanes*j0)
		}
		update := product{c: c, origin: j0, b: w.b, j0: j0, j1: j1, depth: blocks(w.a.Cols)}
		update.subtract(band{panels: a})
		for p, piece := range c {
			w.out.Visit(worker, piece, i+lanes*p, lanes*j0)
		}
	}
	return nil
}

// Gram sets dst to aᵀ·a.
func (w *Workspace) Gram(dst, a Matrix) (finite bool) {
	w.out.start(dst, true)
	for k := 0; k < a.Rows; k += sliceDepth {
		depth := w.packSlice(&a, k)
		workers := Workers(float64(depth) * float64(a.Cols) * float64(a.Cols))
		_ = w.gram.Subtract(context.Background(), &w.out, w.b, a.Cols, workers) // only a context can fail it
	}
	return w.out.finish()
}

// Inverse sets dst to the inverse of the matrix that t factorises.
func (w *Workspace) Inverse(dst Matrix, t *Triangle) (finite bool) {
	w.out.start(dst, true)
	ctx, workers := context.Background(), Workers(ExtendFlops(0, t.n))
	_ = w.inverse.Compute(ctx, t, Grain(1/t.LargestPivot()), workers) // only a context can fail these
	_ = w.gram.SubtractInverse(ctx, &w.out, &w.inverse, workers)
	return w.out.finish()
}

// An output is a [Visitor] that sums products in a row-major matrix. The tiles
// subtract, so the matrix holds minus the sum until the last product comes.
type output struct {
	dst         Matrix
	symmetric   bool // each piece stands for its mirror image too
	first, last bool // the place in the sum of the product that is coming
	notFinite   atomic.Bool
}

// start makes o ready for a sum of one product.
func (o *output) start(dst Matrix, symmetric bool) {
	*o = output{dst: dst, symmetric: symmetric, first: true, last: true}
}

// finish lets go of the matrix, and reports whether all of it is finite.
func (o *output) finish() (finite bool) {
	o.dst = Matrix{}
	return !o.notFinite.Load()
}

func (o *output) Fill(_ int, piece []float64, i, j int) {
	if o.first {
		clear(piece)
	} else {
		o.dst.pack(piece, i, j)
	}
}

func (o *output) Visit(_ int, piece []float64, i, j int) {
	if o.last {
		Panels{piece}.Negate()
		if !simd.Finite(piece) {
			o.notFinite.Store(true)
		}
		if cols := min(len(piece)/lanes, i-j); o.symmetric && cols > 0 {
			Panels{piece}.Columns(o.dst.from(j, i), o.dst.Stride, min(lanes, o.dst.Rows-i), cols)
		}
	}
	o.dst.unpack(piece, i, j)
}
