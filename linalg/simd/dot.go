package simd

import "math"

// longestDot keeps a call of the assembly short.
const longestDot = 8192

// DotRows is how many rows [Dots] takes at a time.
const DotRows = 4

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
			count = (most / len(piece)) &^ (DotRows - 1)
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

// DotLanes adds Σ x·y to the line sum, each lane on its own.
func DotLanes(sum, x, y []float64) { active.dotLanes(sum[:Lanes], x, y[:lines(x)]) }

func dotLanesGo(sum, x, y []float64) {
	for lane := 0; lane < Lanes; lane += 4 {
		var s0, s1, s2, s3 float64
		for i := lane; i < len(x); i += Lanes {
			u, v := (*[4]float64)(x[i:]), (*[4]float64)(y[i:])
			s0, s1, s2, s3 = s0+u[0]*v[0], s1+u[1]*v[1], s2+u[2]*v[2], s3+u[3]*v[3]
		}
		s := (*[4]float64)(sum[lane:])
		s[0], s[1], s[2], s[3] = s[0]+s0, s[1]+s1, s[2]+s2, s[3]+s3
	}
}

// Finite reports whether no value of x, of any length, is infinite or NaN.
func Finite(x []float64) bool {
	// The sum of squares settles it at vector speed, unless it overflows.
	if len(x) >= 2*Lanes && Dot(x, x) <= math.MaxFloat64 {
		return true
	}
	for _, v := range x {
		if !(math.Abs(v) <= math.MaxFloat64) {
			return false
		}
	}
	return true
}
