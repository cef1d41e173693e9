package simd

// A run is the lines of a batch of [Pairs] that lie in one row, in which one
// panel meets successive ones.
type run struct {
	lines []float64
	a, b  []float64 // the first line's panels

	pairs    *Pairs
	rest     []float64
	row, col int
	panel    int // the length of the inputs that are read
}

// start puts r before the first run of the given lines.
func (r *run) start(p *Pairs, dst []float64, inputs int) {
	if inputs < 1 || p.BStep < 0 || p.Col < 0 || p.Col > p.Row {
		panic("simd: pairs outside their batch")
	}
	r.pairs, r.rest, r.row, r.col, r.panel = p, dst[:lines(dst)], p.Row, p.Col, Lanes*inputs
}

// next moves to the next run, if there is one.
func (r *run) next() bool {
	count, p := min(r.row+1-r.col, len(r.rest)/Lanes), r.pairs
	if count == 0 {
		return false
	}
	r.lines, r.rest = r.rest[:Lanes*count], r.rest[Lanes*count:]
	r.a, r.b = p.A[r.row*p.BStep:][:r.panel], p.B[r.col*p.BStep:][:(count-1)*p.BStep+r.panel]
	r.row, r.col = r.row+1, 0
	return true
}

func batchSqDistGo(dst, a, b, scale []float64, bStep int, limit float64) {
	for v := range len(dst) / Lanes {
		var sums [Lanes]float64
		for d, s := range scale {
			y := line(b, v*bStep+Lanes*d)
			for c, x := range line(a, Lanes*d) {
				t := (x - y[c]) * s
				sums[c] += t * t
			}
		}
		clampGo(dst[Lanes*v:][:Lanes], sums[:], 0, limit)
	}
}

func batchSqDistSumsGo(sums, weights, a, b, scale []float64, bStep int, limit float64) {
	for d, s := range scale {
		var sum float64
		for v := range len(weights) / Lanes {
			y, w := line(b, v*bStep+Lanes*d), line(weights, Lanes*v)
			for c, x := range line(a, Lanes*d) {
				t := (x - y[c]) * s
				sum += w[c] * clamped(t*t, 0, limit)
			}
		}
		sums[d] += sum
	}
}

func batchInnerGo(dst, a, b []float64, inputs, bStep int, scale, offset float64) {
	for v := range len(dst) / Lanes {
		var sums [Lanes]float64
		dotLanesGo(sums[:], a[:Lanes*inputs], b[v*bStep:])
		for c, sum := range sums {
			dst[Lanes*v+c] = scale*sum + offset
		}
	}
}

func batchDiffGo(dst, a, b []float64, bStep int, scale, lo, hi float64) {
	for v := range len(dst) / Lanes {
		y, out := line(b, v*bStep), line(dst, Lanes*v)
		for c, x := range line(a, 0) {
			out[c] = clamped((x-y[c])*scale, lo, hi)
		}
	}
}
