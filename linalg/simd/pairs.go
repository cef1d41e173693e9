package simd

// MaxSquare caps squared distances, and MaxDistance differences, so that even
// the cube of a distance is finite and gives 0 when multiplied by 0.
const (
	MaxSquare   = MaxDistance * MaxDistance
	MaxDistance = 1e100
)

// Pairs lays out pairs of points, 8 to a line. In lane c of line v, input d of
// the two points is
//
//	a = A[v*AStep+d]
//	b = B[v*BStep+8*d+c]
//
// So A holds points row by row, and B in panels. With BStep 0, many points meet
// one panel; with AStep 0, one point meets many panels. One of them is 0.
//
// With Batch set, both hold panels, and the lines are the elements of a batch
// (see [BatchLen]) from the one in row Row and column Col on. Element (i, j) has
//
//	a = A[i*BStep+8*d+c]
//	b = B[j*BStep+8*d+c]
type Pairs struct {
	A, B         []float64
	AStep, BStep int
	Batch        bool
	Row, Col     int
}

// holds reports whether there is work to do, and panics unless p has the given
// number of inputs for every line of dst.
func (p *Pairs) holds(dst []float64, inputs int) bool {
	last := lines(dst)/Lanes - 1
	if last < 0 {
		return false
	}
	if inputs < 1 || min(p.AStep, p.BStep) != 0 ||
		last*p.AStep+inputs > len(p.A) || last*p.BStep+Lanes*inputs > len(p.B) {
		panic("simd: too few points")
	}
	return true
}

// SqDist sets dst = Σ ((a − b)·scale)² over the inputs, of which scale has one
// or more, capped at [MaxSquare]. It subtracts first, so that points near each
// other and far from the origin keep their distance.
func SqDist(dst []float64, p *Pairs, scale []float64) {
	if p.Batch {
		for r := p.firstRun(dst, len(scale)); r.from < r.to; r = r.next(dst) {
			a, b := p.panels(r, len(scale))
			active.batchSqDist(dst[r.from:r.to], a, b, scale, p.BStep, MaxSquare)
		}
	} else if p.holds(dst, len(scale)) {
		active.sqDist(dst, p.A, p.B, scale, p.AStep, p.BStep, MaxSquare)
	}
}

func sqDistGo(dst, a, b, scale []float64, aStep, bStep int, limit float64) {
	for i := 0; i < len(dst); i += 4 {
		v, lane := i/Lanes, i%Lanes
		point, panel := a[v*aStep:][:len(scale)], b[v*bStep+lane:]
		var s0, s1, s2, s3 float64
		for d, s := range scale {
			x, y := point[d], (*[4]float64)(panel[Lanes*d:])
			t0, t1, t2, t3 := (x-y[0])*s, (x-y[1])*s, (x-y[2])*s, (x-y[3])*s
			s0, s1, s2, s3 = s0+t0*t0, s1+t1*t1, s2+t2*t2, s3+t3*t3
		}
		out := (*[4]float64)(dst[i:])
		out[0], out[1] = clamped(s0, 0, limit), clamped(s1, 0, limit)
		out[2], out[3] = clamped(s2, 0, limit), clamped(s3, 0, limit)
	}
}

// SqDistSums adds Σ weights·((a − b)·scale)², over all pairs, to the element
// of sums for each input. Each square is capped at [MaxSquare]. Outside a
// batch it takes BStep for 0.
func SqDistSums(sums, weights []float64, p *Pairs, scale []float64) {
	if p.Batch {
		for r := p.firstRun(weights, len(scale)); r.from < r.to; r = r.next(weights) {
			a, b := p.panels(r, len(scale))
			active.batchSqDistSums(sums[:len(scale)], weights[r.from:r.to], a, b, scale, p.BStep, MaxSquare)
		}
	} else if p.holds(weights, len(scale)) {
		active.sqDistSums(sums[:len(scale)], weights, p.A, p.B, scale, p.AStep, MaxSquare)
	}
}

func sqDistSumsGo(sums, weights, a, b, scale []float64, aStep int, limit float64) {
	for d, s := range scale {
		var even, odd float64
		for v := range len(weights) / Lanes {
			x, y, w := a[v*aStep+d], line(b, Lanes*d), line(weights, Lanes*v)
			for c := 0; c < Lanes-1; c += 2 {
				t, u := (x-y[c])*s, (x-y[c+1])*s
				even += w[c] * clamped(t*t, 0, limit)
				odd += w[c+1] * clamped(u*u, 0, limit)
			}
		}
		sums[d] += even + odd
	}
}

// Inner sets dst = offset + scale·Σ a·b over one or more inputs.
func Inner(dst []float64, p *Pairs, inputs int, scale, offset float64) {
	switch {
	case p.Batch:
		for r := p.firstRun(dst, inputs); r.from < r.to; r = r.next(dst) {
			a, b := p.panels(r, inputs)
			active.batchInner(dst[r.from:r.to], a, b, inputs, p.BStep, scale, offset)
		}
	case p.AStep > 0 && inputs >= 3*Lanes && traits[active].width < Lanes:
		// Where a line takes several vectors, a product holds more lines in registers.
		// Over so many inputs, that repays a second pass.
		product := Product{Lines: 1, Depth: inputs, CStride: Lanes, AStride: p.AStep, AStep: 1, B: p.B, BStride: Lanes}
		for v, count := 0, lines(dst)/Lanes; v < count; v += ProductRows {
			product.Rows, product.C, product.A = min(ProductRows, count-v), dst[Lanes*v:], p.A[v*p.AStep:]
			product.Compute()
		}
		Affine(dst, dst, scale, offset)
	case p.holds(dst, inputs):
		active.inner(dst, p.A, p.B, inputs, p.AStep, p.BStep, scale, offset)
	}
}

func innerGo(dst, a, b []float64, inputs, aStep, bStep int, scale, offset float64) {
	for v := range len(dst) / Lanes {
		var sums [Lanes]float64
		mulVecGo(sums[:], b[v*bStep:], a[v*aStep:][:inputs])
		for c, sum := range sums {
			dst[Lanes*v+c] = scale*sum + offset
		}
	}
}

// Diff sets dst = (a − b)·scale for the first input, capped at ±[MaxDistance].
func Diff(dst []float64, p *Pairs, scale float64) {
	if p.Batch {
		for r := p.firstRun(dst, 1); r.from < r.to; r = r.next(dst) {
			a, b := p.panels(r, 1)
			active.batchDiff(dst[r.from:r.to], a, b, p.BStep, scale, -MaxDistance, MaxDistance)
		}
	} else if p.holds(dst, 1) {
		active.diff(dst, p.A, p.B, p.AStep, p.BStep, scale, -MaxDistance, MaxDistance)
	}
}

func diffGo(dst, a, b []float64, aStep, bStep int, scale, lo, hi float64) {
	for v := range len(dst) / Lanes {
		x, out := a[v*aStep], line(dst, Lanes*v)
		for c, y := range line(b, v*bStep) {
			out[c] = clamped((x-y)*scale, lo, hi)
		}
	}
}

// line returns the 8 values of x from i on, free of further bounds checks.
func line(x []float64, i int) *[Lanes]float64 { return (*[Lanes]float64)(x[i:]) }
