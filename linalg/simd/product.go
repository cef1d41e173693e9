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
			var s, t quad
			for k := range depth {
				v, x := a[i*aStride+k*aStep], line(b, j*bStep+k*bStride)
				s, t = s.plus(x[:], v), t.plus(x[4:], v)
			}
			dst := line(c, i*cStride+Lanes*j)
			if keep == 0 {
				clear(dst[:])
			}
			subtractLine(dst, &[Lanes]float64{s.a, s.b, s.c, s.d, t.a, t.b, t.c, t.d}, -1)
		}
	}
	if overlap > 0 {
		productGo(c[Lanes*lines-overlap:], a, b[bStep*lines-overlap:], rows, 1, depth, cStride, aStride, aStep, bStride, 0, 0, keep)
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
// Only the first lanes of each come from src, and the others become 0.
func CopyLines(dst []float64, dstStride int, src []float64, srcStride, count, lanes int) {
	if (count-1)|(lanes-1)|(Lanes-lanes)|dstStride|srcStride < 0 {
		panic("simd: copy of an impossible shape")
	}
	_ = dst[(count-1)*dstStride+Lanes-1]
	// The assembly reads whole lines, so the last few may be left to its twin.
	whole := count
	for whole > 0 && (whole-1)*srcStride+Lanes > len(src) {
		whole--
	}
	active.copyLines(dst, src, whole, dstStride, 0, srcStride, Lanes-lanes)
	if whole < count {
		copyLinesGo(dst[whole*dstStride:], src, count-whole, dstStride, whole*srcStride, srcStride, Lanes-lanes)
	}
}

// ReverseLines sets dst to the lines of src in reverse order. They must not overlap.
func ReverseLines(dst, src []float64) {
	n := lines(dst)
	active.copyLines(dst, src[:n], n/Lanes, Lanes, n-Lanes, -Lanes, 0)
}

func copyLinesGo(dst, src []float64, count, dstStride, srcFirst, srcStride, zeros int) {
	for i := range count {
		from, to := src[srcFirst+i*srcStride:], line(dst, i*dstStride)
		if zeros == 0 {
			values := *line(from, 0) // by way of a variable, this is moves and not a call
			*to = values
			continue
		}
		for lane, v := range from[:Lanes-zeros] {
			to[lane] = v
		}
		for lane := Lanes - zeros; lane < Lanes; lane++ {
			to[lane] = 0
		}
	}
}

// longestDot keeps a call of the assembly short.
const longestDot = 8192

// Dots adds to each of sums the product of x with a row of a row-major matrix.
// Unlike the other routines it takes any lengths.
func Dots(sums, rows []float64, stride int, x []float64) {
	const most = 4 * longestDot // values in a call
	if stride < 0 {
		panic("simd: rows of a negative stride")
	}
	for k := 0; k < len(x); k += longestDot {
		piece, count := x[k:min(k+longestDot, len(x))], len(sums)
		if count*len(piece) > most {
			count = (most / len(piece)) &^ 3 // the assembly goes by fours
		}
		for i := 0; i < len(sums); i += count {
			end := min(i+count, len(sums))
			active.dots(sums[i:end], rows[i*stride+k:(end-1)*stride+k+len(piece)], piece, stride)
		}
	}
}

// Dot returns Σ x·y, for any length of x.
func Dot(x, y []float64) float64 {
	var sum [1]float64
	if len(x) <= longestDot {
		active.dots(sum[:], y[:len(x)], x, 0)
	} else {
		Dots(sum[:], y, 0, x)
	}
	return sum[0]
}

func dotsGo(sums, rows, x []float64, stride int) {
	for i := range sums {
		var s quad
		u, v := x, rows[i*stride:][:len(x)]
		for ; len(u) >= 4 && len(v) >= 4; u, v = u[4:], v[4:] {
			s = quad{s.a + u[0]*v[0], s.b + u[1]*v[1], s.c + u[2]*v[2], s.d + u[3]*v[3]}
		}
		sum := (s.a + s.b) + (s.c + s.d)
		for k, t := range u {
			sum += t * v[k]
		}
		sums[i] += sum
	}
}
