package simd

// ProductRows is the most rows that a [Product] has. Their sums fill the registers.
const ProductRows = 6

// A Product is a few rows of C = A·B. Unlike [Tile], it reads A and writes C in
// row-major order, so that a product needs no packing but that of B, and a small
// one none at all.
type Product struct {
	Rows, Lines, Depth int // C has Rows rows of Lines lines, and A has Depth columns
	C, A               []float64
	CStride, AStride   int // from one row to the next

	// Line j of row k starts at B[k*BStride+j*BStep]. That suits both a row-major
	// matrix, and panels of its transpose.
	B              []float64
	BStride, BStep int

	Add bool // C ← C + A·B
}

// Compute sets C, which must not overlap A or B. No size may be 0.
func (p *Product) Compute() {
	if p.Rows > ProductRows || min(p.Rows, p.Lines, p.Depth) < 1 || min(p.CStride, p.AStride, p.BStride, p.BStep) < 0 {
		panic("simd: product of an impossible shape")
	}
	_ = p.C[(p.Rows-1)*p.CStride+Lanes*p.Lines-1]
	_ = p.A[(p.Rows-1)*p.AStride+p.Depth-1]
	_ = p.B[(p.Depth-1)*p.BStride+(p.Lines-1)*p.BStep+Lanes-1]
	keep := 0
	if p.Add {
		keep = 1
	}
	active.product(p.C, p.A, p.B, p.Rows, p.Lines, p.Depth, p.CStride, p.AStride, p.BStride, p.BStep, keep)
}

func productGo(c, a, b []float64, rows, lines, depth, cStride, aStride, bStride, bStep, keep int) {
	for j := range lines {
		for i := range rows {
			var s, t quad
			at := j * bStep
			for _, v := range a[i*aStride:][:depth] {
				x := line(b, at)
				s, t, at = s.plus(x[:], v), t.plus(x[4:], v), at+bStride
			}
			dst := line(c, i*cStride+Lanes*j)
			if keep == 0 {
				clear(dst[:])
			}
			subtractLine(dst, &[Lanes]float64{s.a, s.b, s.c, s.d, t.a, t.b, t.c, t.d}, -1)
		}
	}
}

// Transpose copies 8 rows of so many lines from src to 8 columns of dst. Both
// are row-major.
func Transpose(dst []float64, dstStride int, src []float64, srcStride, lines int) {
	if lines < 1 || min(dstStride, srcStride) < 0 {
		panic("simd: transpose of an impossible shape")
	}
	_, _ = dst[(Lanes*lines-1)*dstStride+Lanes-1], src[(Lanes-1)*srcStride+Lanes*lines-1]
	active.transpose(dst, src, lines, dstStride, Lanes*dstStride, srcStride, Lanes)
}

// CopyLines copies so many lines, which start a stride apart in dst and in src.
func CopyLines(dst []float64, dstStride int, src []float64, srcStride, count int) {
	if count < 1 || min(dstStride, srcStride) < 0 {
		panic("simd: copy of an impossible shape")
	}
	_, _ = dst[(count-1)*dstStride+Lanes-1], src[(count-1)*srcStride+Lanes-1]
	active.copyLines(dst, src, count, dstStride, 0, srcStride)
}

// ReverseLines sets dst to the lines of src in reverse order. They must not overlap.
func ReverseLines(dst, src []float64) {
	n := lines(dst)
	active.copyLines(dst, src[:n], n/Lanes, Lanes, n-Lanes, -Lanes)
}

func copyLinesGo(dst, src []float64, count, dstStride, srcFirst, srcStride int) {
	for i := range count {
		values := *line(src, srcFirst+i*srcStride) // by way of a variable, this is moves and not a call
		*line(dst, i*dstStride) = values
	}
}
