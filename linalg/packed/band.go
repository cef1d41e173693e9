package packed

import (
	"math"

	"github.com/krige/krige/linalg/simd"
)

// A band is the panels that one task works on. Columns are counted in blocks.
type band struct {
	panels  Panels
	first   int   // the index of panels[0] in its matrix
	upper   bool  // the matrix is upper triangular
	start   int   // the columns before it are zero in every panel
	padding uint8 // how many rows of the last panel are known to be padding
}

// Bands returns how many bands of [BandRows] hold so many rows.
func Bands(rows int) int { return ceilDiv(rows, BandRows) }

// bandOf returns band i of a matrix of so many rows.
func bandOf(m Panels, rows, i int, upper bool) band {
	first, end := i*bandPanels, min((i+1)*BandRows, rows)
	return band{panels: m[first:blocks(end)], first: first, upper: upper, padding: padding(end)}
}

// tile returns the panels from p on that go through simd.Tile together for the columns
// from from on, the first of those columns in which they are not zero, and their padding.
func (a *band) tile(p, from int) (panels Panels, start int, pad simd.Padding) {
	start, end := max(from, a.start), p+bandPanels
	if a.upper && from < a.first+bandPanels { // the panels that are stored from the same column on
		start, end = max(from, a.first+tileStart(p)), tileStart(p)+simd.TilePanels
	}
	if end < len(a.panels) {
		return a.panels[p:end], start, pad
	}
	return a.panels[p:], start, simd.Padding{Rows: a.padding}
}

// skipZeros moves a.start past the columns before end that are zero in every panel.
func (a *band) skipZeros(end int) {
	for ; a.start < end; a.start++ {
		for _, panel := range a.panels {
			if !isZero(panel[block*a.start:]) {
				return
			}
		}
	}
}

// isZero reports whether the first block of some values holds only zeros, of either sign.
func isZero(values []float64) bool {
	var bits uint64
	for _, v := range (*[block]float64)(values) {
		bits |= math.Float64bits(v)
	}
	return bits<<1 == 0
}

// A product subtracts A·Bᵀ from C, where B is the panels j0 to j1 of b, and
// both are taken up to column depth.
type product struct {
	c      Panels
	origin int // the column of the whole result that c starts at
	b      Panels
	j0, j1 int
	depth  int
	lower  bool // leave out the blocks above the diagonal
}

// subtract cuts the inner dimension into steps, so that a panel of B stays in the
// first-level cache while A streams by from the second.
func (m *product) subtract(a *band) {
	step := simd.Depth() / lanes
	_, first, _ := a.tile(0, 0)
	for k := first; k < m.depth; k += step {
		to := min(k+step, m.depth)
		for j := m.j0; j < m.j1; j++ {
			ahead := m.b[m.j0][block*to:]
			if j+1 < m.j1 {
				ahead = m.b[j+1][block*k:]
			}
			p := 0
			if m.lower {
				p = max(0, j-a.first)
			}
			for p < len(a.panels) {
				rows, from, pad := a.tile(p, k)
				if from < to {
					pad.Tile(m.c[p:p+len(rows)], block*(j-m.origin), rows, block*from, m.b[j][block*from:block*to], nil, ahead, 0)
				}
				p += len(rows)
			}
		}
	}
}

// solveTile finishes the columns from to to of rows ← rows·L⁻ᵀ, once the
// products of all earlier columns have been subtracted.
func (t *Triangle) solveTile(rows Panels, pad simd.Padding, from, to int, grain float64) {
	for j := from; j < to; j++ {
		pad.Columns = t.paddingOf(j)
		pad.Tile(rows, block*j, rows, block*from, t.panels[j][block*from:block*j], t.panels[j][block*j:], nil, grain)
	}
}

// paddingOf returns how many rows of panel p are padding.
func (t *Triangle) paddingOf(p int) uint8 { return padding(min(lanes*(p+1), t.n)) }

// solveBand sets a ← a·L⁻ᵀ.
func (t *Triangle) solveBand(a *band, grain float64) {
	_, first, _ := a.tile(0, 0)
	for j0 := first; j0 < len(t.panels); j0 += sweepBlocks {
		j1 := min(j0+sweepBlocks, len(t.panels))
		if j0 > first {
			update := product{c: a.panels, b: t.panels, j0: j0, j1: j1, depth: j0}
			update.subtract(a)
		}
		for p := 0; p < len(a.panels); {
			rows, start, pad := a.tile(p, j0)
			t.solveTile(rows, pad, start, j1, grain)
			p += len(rows)
		}
	}
}
