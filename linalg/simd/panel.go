package simd

// MulVec adds panel·x to the line y. The length of x is a multiple of 8.
func MulVec(y, panel, x []float64) { active.mulVec(y[:Lanes], panel[:Lanes*lines(x)], x) }

func mulVecGo(y, panel, x []float64) {
	var s0, s1, s2, s3, s4, s5, s6, s7 float64
	for k, t := range x {
		c := line(panel, Lanes*k)
		s0, s1, s2, s3 = s0+c[0]*t, s1+c[1]*t, s2+c[2]*t, s3+c[3]*t
		s4, s5, s6, s7 = s4+c[4]*t, s5+c[5]*t, s6+c[6]*t, s7+c[7]*t
	}
	subtractLine(line(y, 0), &[Lanes]float64{s0, s1, s2, s3, s4, s5, s6, s7}, -1)
}

// MulVecBack subtracts panelᵀ·y from x, for a line y. The length of x is a
// multiple of 8.
func MulVecBack(x, panel, y []float64) { active.mulVecBack(x, panel[:Lanes*lines(x)], y[:Lanes]) }

func mulVecBackGo(x, panel, y []float64) {
	y0, y1, y2, y3, y4, y5, y6, y7 := y[0], y[1], y[2], y[3], y[4], y[5], y[6], y[7]
	for k := range x {
		c := line(panel, Lanes*k)
		x[k] -= (c[0]*y0 + c[1]*y1 + c[2]*y2 + c[3]*y3) + (c[4]*y4 + c[5]*y5 + c[6]*y6 + c[7]*y7)
	}
}

// Rotate turns each column of panel in order with the line v, by the plane
// rotation whose cosine and sine stand in that column's place in cos and sin:
//
//	column, v ← cos·column + sin·v, cos·v − sin·column
func Rotate(panel, v, cos, sin []float64) {
	active.rotate(panel[:Lanes*len(cos)], v[:Lanes], cos, sin[:len(cos)])
}

func rotateGo(panel, v, cos, sin []float64) {
	rest := line(v, 0)
	for k, c := range cos {
		column, s := line(panel, Lanes*k), sin[k]
		for i, x := range column {
			column[i], rest[i] = c*x+s*rest[i], c*rest[i]-s*x
		}
	}
}
