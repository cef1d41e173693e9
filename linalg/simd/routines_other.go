package simd

func (backend) mul(dst, x, y []float64) {
	mulGo(dst, x, y)
}

func (backend) mulAdd(dst, x, y []float64) {
	mulAddGo(dst, x, y)
}

func (backend) div(dst, x, y []float64) {
	divGo(dst, x, y)
}

func (backend) combine(dst, x, y []float64, a, b, c float64) {
	combineGo(dst, x, y, a, b, c)
}

func (backend) mulCubic(dst, x, y []float64, c0, c1, c2, c3 float64) {
	mulCubicGo(dst, x, y, c0, c1, c2, c3)
}

func (backend) clamp(dst, x []float64, lo, hi float64) {
	clampGo(dst, x, lo, hi)
}

func (backend) sqrt(dst, x []float64) {
	sqrtGo(dst, x)
}

func (backend) dotLanes(sum, x, y []float64) {
	dotLanesGo(sum, x, y)
}

func (backend) exp(dst, x []float64, a, c, cutoff float64) {
	expGo(dst, x, a, c, cutoff)
}

func (backend) log1p(dst, x []float64, a, limit float64) {
	log1pGo(dst, x, a, limit)
}

func (backend) sinCos(sin, cos, x []float64, a float64) {
	sinCosGo(sin, cos, x, a)
}

func (backend) sqDist(dst, a, b, scale []float64, aStep, bStep int, limit float64) {
	sqDistGo(dst, a, b, scale, aStep, bStep, limit)
}

func (backend) sqDistSums(sums, weights, a, b, scale []float64, aStep, bStep int, limit float64) {
	sqDistSumsGo(sums, weights, a, b, scale, aStep, bStep, limit)
}

func (backend) inner(dst, a, b, scale []float64, aStep, bStep int) {
	innerGo(dst, a, b, scale, aStep, bStep)
}

func (backend) diff(dst, a, b []float64, aStep, bStep int, scale, lo, hi float64) {
	diffGo(dst, a, b, aStep, bStep, scale, lo, hi)
}

func (backend) mulVec(y, panel, x []float64) {
	mulVecGo(y, panel, x)
}

func (backend) mulVecBack(x, panel, y []float64) {
	mulVecBackGo(x, panel, y)
}

func (backend) rotate(panel, v, cos, sin []float64) {
	rotateGo(panel, v, cos, sin)
}

func (backend) transpose(dst, src []float64, blocks, dstStride, dstStep, srcStride, srcStep int) {
	transposeGo(dst, src, blocks, dstStride, dstStep, srcStride, srcStep)
}

func (backend) peak(sink []float64, rounds int, x float64) {
	peakGo(sink, rounds, x)
}

func (backend) tile(c [][]float64, at int, a [][]float64, from int, b, diagonal []float64, grain float64) {
	tileGo(c, at, a, from, b, diagonal, grain)
}

func (backend) tileBack(c [][]float64, at int, a [][]float64, from int, b [][]float64, diagonal []float64, grain float64) {
	tileBackGo(c, at, a, from, b, diagonal, grain)
}

func (backend) factor(diagonal []float64, grain float64) {
	factorGo(diagonal, grain)
}
