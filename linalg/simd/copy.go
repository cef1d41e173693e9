package simd

// Transpose copies 8 rows of so many lines from src to 8 columns of dst. Both
// are row-major.
func Transpose(dst []float64, dstStride int, src []float64, srcStride, lines int) {
	if lines < 1 || min(dstStride, srcStride) < 0 {
		panic("simd: transpose of an impossible shape")
	}
	_, _ = dst[(Lanes*lines-1)*dstStride+Lanes-1], src[(Lanes-1)*srcStride+Lanes*lines-1]
	active.transpose(dst, src, lines, dstStride, Lanes*dstStride, srcStride, Lanes)
}

// Pack copies 8 rows of a row-major matrix into panel, which is whole blocks.
func Pack(panel, rows []float64, stride int) {
	if count := blocks(panel); count > 0 {
		Transpose(panel, Lanes, rows, stride, count)
	}
}

// Unpack undoes [Pack].
func Unpack(rows []float64, stride int, panel []float64) {
	if count := blocks(panel); count > 0 {
		_ = rows[(Lanes-1)*stride:][Lanes*count-1]
		active.transpose(rows, panel, count, stride, Lanes, Lanes, Block)
	}
}

// transposeGo transposes 8×8 blocks. A stride leads from one line of a block to
// the next, and a step from one block to the next.
func transposeGo(dst, src []float64, blocks, dstStride, dstStep, srcStride, srcStep int) {
	for b := range blocks {
		from := src[b*srcStep:]
		for i := range Lanes {
			to := line(dst, b*dstStep+i*dstStride)
			for j := range to {
				to[j] = from[j*srcStride+i]
			}
		}
	}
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
		clear(to[copy(to[:], from[:Lanes-zeros]):])
	}
}
