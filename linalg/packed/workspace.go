package packed

import "context"

// A Workspace forms products and inverses in row-major matrices. The zero value
// is ready to use, and keeps its scratch from one call to the next.
//
// Shapes must fit, no operand of a product may be empty, and dst must overlap none.
type Workspace struct {
	product productJob
	inverse Inverse
	gram    Gram
	out     negated
	vector  []float64
}

// Inverse sets dst to the inverse of the matrix that t factorises.
func (w *Workspace) Inverse(dst *Matrix, t *Triangle) {
	ctx, workers := context.Background(), Workers(ExtendFlops(0, t.n))
	w.out.dst = *dst
	_ = w.inverse.Compute(ctx, t, Grain(1/t.largestPivot()), workers) // only a context can fail these
	_ = w.gram.SubtractInverse(ctx, &w.out, &w.inverse, workers)
	w.out.dst = Matrix{}
}

// negated is a [Visitor] that starts from zeros, and writes minus what it takes
// to both triangles of a matrix.
type negated struct{ dst Matrix }

func (*negated) Fill(_ int, piece []float64, _, _ int) { clear(piece) }

func (o *negated) Visit(_ int, piece []float64, i, j int) {
	rows := min(lanes, o.dst.Rows-i)
	Panels{piece}.Negate()
	Unpack(o.dst.from(i, j), o.dst.Stride, rows, piece)
	Panels{piece}.Columns(o.dst.from(j, i), o.dst.Stride, rows, min(len(piece)/lanes, i-j))
}
