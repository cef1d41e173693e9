package simd

// ProductRows is the most rows that a [Product] has. Their sums fill the registers.
const ProductRows = 6

// A Product is a few rows of C = A·B. Unlike [Tile], it reads A in any order and
// writes C row by row, so that a product needs no packing but that of B, and a
// small one none at all.
type Product struct {
	Rows, Lines, Depth int // C has Rows rows of Lines lines, and A has Depth columns
	C                  []float64
	CStride            int // from one row to the next

	// Column k of row i is A[i*AStride+k*AStep].
	A              []float64
	AStride, AStep int

	// Line j of row k starts at B[k*BStride+j*BStep]. That suits both a row-major
	// matrix, and panels of its transpose.
	B              []float64
	BStride, BStep int

	// If Overlap is not 0, one more line follows, which starts so many values early in
	// both B and C. So a row need not be whole lines, if B is row-major and Add is not set.
	Overlap int

	Add bool // C ← C + A·B
}

// Compute sets C, which must not overlap A or B. No size may be 0.
func (p *Product) Compute() {
	if p.Rows > ProductRows || (p.Rows-1)|(p.Lines-1)|(p.Depth-1)|p.CStride|p.AStride|p.AStep|p.BStride|p.BStep|p.Overlap < 0 ||
		p.Overlap > 0 && (p.Overlap >= Lanes || p.BStep != Lanes) {
		panic("simd: product of an impossible shape")
	}
	lastC, lastB := Lanes*(p.Lines-1), p.BStep*(p.Lines-1) // where the last line starts
	if p.Overlap > 0 {
		lastC, lastB = lastC+Lanes-p.Overlap, lastB+Lanes-p.Overlap
	}
	_ = p.C[(p.Rows-1)*p.CStride+lastC+Lanes-1]
	_ = p.A[(p.Rows-1)*p.AStride+(p.Depth-1)*p.AStep]
	_ = p.B[(p.Depth-1)*p.BStride+lastB+Lanes-1]
	keep := 0
	if p.Add {
		keep = 1
	}
	active.product(p.C, p.A, p.B, p.Rows, p.Lines, p.Depth, p.CStride, p.AStride, p.AStep, p.BStride, p.BStep, p.Overlap, keep)
}

func productGo(c, a, b []float64, rows, lines, depth, cStride, aStride, aStep, bStride, bStep, overlap, keep int) {
	for j := range lines {
		for i := range rows {
			sum := sumLines(a[i*aStride:], aStep, b[j*bStep:], bStride, depth)
			dst := line(c, i*cStride+Lanes*j)
			if keep == 0 {
				clear(dst[:])
			}
			subtractLine(dst, &sum, -1)
		}
	}
	if overlap > 0 {
		productGo(c[Lanes*lines-overlap:], a, b[bStep*lines-overlap:], rows, 1, depth, cStride, aStride, aStep, bStride, 0, 0, keep)
	}
}

// sumLines returns Σ weight·line over so many of each, which lie a step and a stride
// apart. It takes half a line at a time, since the compiler would spill eight sums.
func sumLines(weights []float64, step int, lines []float64, stride, count int) (sum [Lanes]float64) {
	for lane := 0; lane < Lanes; lane += 4 {
		var s quad
		for k, at, left := 0, lane, count; left > 0; k, at, left = k+step, at+stride, left-1 {
			s = s.plus(lines[at:at+4:at+4], weights[k])
		}
		*(*[4]float64)(sum[lane:]) = [4]float64{s.a, s.b, s.c, s.d}
	}
	return sum
}
