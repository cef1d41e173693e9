package packed

import "github.com/krige/krige/linalg/simd"

// The solves take rows or vectors of t's order padded with zeros, and keep those
// zeros. Rows are best given BandRows at a time. For grain, see Grain.

// Solve replaces each row x of a matrix with L⁻¹x.
func (t *Triangle) Solve(x Panels, grain float64) { t.solveBand(&band{panels: x}, grain) }

// solveBandBack sets a ← a·L⁻¹. It reads L down its columns, where blocks lie far
// apart and crowd each other in the cache, so it takes only a band's square at a time.
func (t *Triangle) solveBandBack(a *band) {
	l, rows, pad := t.panels, a.panels, simd.Padding{Rows: a.padding}
	for j1 := len(l); j1 > 0; j1 -= bandPanels {
		j0 := max(j1-bandPanels, 0)
		pad.Columns = 0
		for k := j1; k < len(l); k += bandPanels {
			for j := j0; j < j1; j++ {
				pad.TileBack(rows, block*j, rows, block*k, l[k:min(k+bandPanels, len(l))], nil)
			}
		}
		for j := j1 - 1; j >= j0; j-- {
			pad.Columns = t.paddingOf(j)
			pad.TileBack(rows, block*j, rows, block*(j+1), l[j+1:j1], l[j][block*j:])
		}
	}
}

// SolveVec replaces x with L⁻¹x. Its first from values, a multiple of 8, are
// taken to be solved already.
func (t *Triangle) SolveVec(x []float64, from int, grain float64) {
	for p := from / lanes; p < len(t.panels); p++ {
		var s [lanes]float64
		if p > 0 {
			simd.MulVec(s[:], t.panels[p], x[:lanes*p])
		}
		d, y := (*[simd.Diagonal]float64)(t.panels[p][block*p:]), (*[lanes]float64)(x[lanes*p:])
		// Written out, the substitution stays in registers.
		y0 := (y[0] - s[0]) * d[64]
		y1 := (y[1] - s[1] - d[1]*y0) * d[65]
		y2 := (y[2] - s[2] - d[2]*y0 - d[10]*y1) * d[66]
		y3 := (y[3] - s[3] - d[3]*y0 - d[11]*y1 - d[19]*y2) * d[67]
		y4 := (y[4] - s[4] - d[4]*y0 - d[12]*y1 - d[20]*y2 - d[28]*y3) * d[68]
		y5 := (y[5] - s[5] - d[5]*y0 - d[13]*y1 - d[21]*y2 - d[29]*y3 - d[37]*y4) * d[69]
		y6 := (y[6] - s[6] - d[6]*y0 - d[14]*y1 - d[22]*y2 - d[30]*y3 - d[38]*y4 - d[46]*y5) * d[70]
		y7 := (y[7] - s[7] - d[7]*y0 - d[15]*y1 - d[23]*y2 - d[31]*y3 - d[39]*y4 - d[47]*y5 - d[55]*y6) * d[71]
		y[0], y[1], y[2], y[3] = (y0+grain)-grain, (y1+grain)-grain, (y2+grain)-grain, (y3+grain)-grain
		y[4], y[5], y[6], y[7] = (y4+grain)-grain, (y5+grain)-grain, (y6+grain)-grain, (y7+grain)-grain
	}
}

// SolveBackVec replaces x with L⁻ᵀx.
func (t *Triangle) SolveBackVec(x []float64) {
	for p := len(t.panels) - 1; p >= 0; p-- {
		d, y := (*[simd.Diagonal]float64)(t.panels[p][block*p:]), (*[lanes]float64)(x[lanes*p:])
		y7 := y[7] * d[71]
		y6 := (y[6] - d[55]*y7) * d[70]
		y5 := (y[5] - d[47]*y7 - d[46]*y6) * d[69]
		y4 := (y[4] - d[39]*y7 - d[38]*y6 - d[37]*y5) * d[68]
		y3 := (y[3] - d[31]*y7 - d[30]*y6 - d[29]*y5 - d[28]*y4) * d[67]
		y2 := (y[2] - d[23]*y7 - d[22]*y6 - d[21]*y5 - d[20]*y4 - d[19]*y3) * d[66]
		y1 := (y[1] - d[15]*y7 - d[14]*y6 - d[13]*y5 - d[12]*y4 - d[11]*y3 - d[10]*y2) * d[65]
		y0 := (y[0] - d[7]*y7 - d[6]*y6 - d[5]*y5 - d[4]*y4 - d[3]*y3 - d[2]*y2 - d[1]*y1) * d[64]
		y[0], y[1], y[2], y[3], y[4], y[5], y[6], y[7] = y0, y1, y2, y3, y4, y5, y6, y7
		if p > 0 {
			simd.MulVecBack(x[:lanes*p], t.panels[p], y[:])
		}
	}
}
