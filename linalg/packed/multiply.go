package packed

import "github.com/krige/krige/linalg/simd"

// SubtractMul subtracts L·x from each row of dst, where x is the same row of
// src. It zeroes the unused part of t's diagonal blocks, and so changes t.
func (t *Triangle) SubtractMul(dst, src Panels) {
	a := band{panels: src}
	for j, panel := range t.panels {
		for c := range lanes {
			clear(panel[block*j+lanes*c:][:c])
		}
	}
	for j0 := 0; j0 < len(t.panels); j0 += sweepBlocks {
		j1 := min(j0+sweepBlocks, len(t.panels))
		update := product{c: dst, b: t.panels, j0: j0, j1: j1, depth: j0}
		update.subtract(a)
		for p := 0; p < len(src); p += simd.TilePanels {
			rows, _ := a.tile(p)
			for j := j0; j < j1; j++ {
				simd.Tile(dst[p:p+len(rows)], block*j, rows, block*j0, t.panels[j][block*j0:block*(j+1)], nil, nil, 0)
			}
		}
	}
}
