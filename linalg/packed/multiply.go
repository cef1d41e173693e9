package packed

import "github.com/krige/krige/linalg/simd"

// SubtractMul subtracts L·x from each row of dst, where x is the same row of
// src, which has at most [BandRows] rows.
func (t *Triangle) SubtractMul(dst, src Panels) {
	a := band{panels: src}
	for j0 := 0; j0 < len(t.panels); j0 += sweepBlocks {
		j1 := min(j0+sweepBlocks, len(t.panels))
		update := product{c: dst, b: t.panels, j0: j0, j1: j1, depth: j0}
		update.subtract(&a)
		for j := j0; j < j1; j++ {
			simd.Tile(dst, block*j, src, block*j0, t.panels[j][block*j0:block*(j+1)], nil, nil, 0)
		}
	}
}

// mulVec replaces x, which is padded with zeros, with L·x.
func (t *Triangle) mulVec(x []float64) {
	for p := len(t.panels) - 1; p >= 0; p-- {
		var sum [lanes]float64
		simd.MulVec(sum[:], t.panels[p], x[:lanes*(p+1)])
		copyLine(x[lanes*p:], sum[:])
	}
}

// mulBackVec replaces x, which is padded with zeros, with Lᵀ·x.
func (t *Triangle) mulBackVec(x []float64) {
	for p, panel := range t.panels {
		var minus [lanes]float64
		for r, v := range (*[lanes]float64)(x[lanes*p:]) {
			minus[r], x[lanes*p+r] = -v, 0
		}
		simd.MulVecBack(x[:lanes*(p+1)], panel, minus[:])
	}
}
