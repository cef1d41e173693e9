package simd

// A run is the lines of a batch of [Pairs] that lie in one row, in which one
// panel meets successive ones.
type run struct {
	row, col int // of its first line
	from, to int // its values
}

// firstRun returns the first run of the given lines.
func (p *Pairs) firstRun(dst []float64, inputs int) run {
	if inputs < 1 || p.BStep < 0 || p.Col < 0 || p.Col > p.Row {
		panic("simd: pairs outside their batch")
	}
	return run{p.Row, p.Col, 0, min(Lanes*(p.Row+1-p.Col), lines(dst))}
}

// next returns the run that follows r in the given lines, which is empty at their end.
func (r run) next(dst []float64) run {
	return run{r.row + 1, 0, r.to, min(r.to+Lanes*(r.row+2), len(dst))}
}

// panels returns the inputs that a run reads.
func (p *Pairs) panels(r run, inputs int) (a, b []float64) {
	first, last := r.col*p.BStep, (r.col+(r.to-r.from)/Lanes-1)*p.BStep
	return p.A[r.row*p.BStep:][:Lanes*inputs], p.B[first : last+Lanes*inputs]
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
