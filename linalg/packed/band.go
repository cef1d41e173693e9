package packed

import (
	"math"

	"github.com/krige/krige/linalg/simd"
)

// A band is the panels that one task works on. Columns are counted in blocks.
type band struct {
	panels Panels
	first  int  // the index of panels[0] in its matrix
	upper  bool // the matrix is upper triangular
	start  int  // the columns before it are zero in every panel
}

// Bands returns how many bands of [BandRows] hold so many rows.
func Bands(rows int) int { return ceilDiv(rows, BandRows) }

// bandOf returns band i of a matrix.
func bandOf(m Panels, i int, upper bool) band {
	first := i * bandPanels
	return band{panels: m[first:min(first+bandPanels, len(m))], first: first, upper: upper}
}

// tile returns the panels from p on that go through simd.Tile together, and
// the first column in which they are not zero.
func (a band) tile(p int) (panels Panels, start int) {
	if start = a.start; a.upper {
		start = a.first + p
	}
	return a.panels[p:min(p+simd.TilePanels, len(a.panels))], start
}

// skipZeros moves a.start past the columns before end that are zero in every panel.
func (a *band) skipZeros(end int) {
	for ; a.start < end; a.start++ {
		for _, panel := range a.panels {
			var bits uint64
			for _, v := range (*[block]float64)(panel[block*a.start:]) {
				bits |= math.Float64bits(v)
			}
			if bits<<1 != 0 { // the sign of a zero does not count
				return
			}
		}
	}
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

// subtract cuts the inner dimension into steps, so that a tile's rows of A stay
// in the first-level cache while B streams by from the second.
func (m *product) subtract(a band) {
	step := simd.Depth() / lanes
	// The last tiles of a step fetch the next step's operands, half a panel each.
	spare := ceilDiv(len(a.panels), simd.TilePanels)*(m.j1-m.j0) - 2*(len(a.panels)+m.j1-m.j0)
	_, first := a.tile(0)
	for k := first; k < m.depth; k += step {
		to, half := min(k+step, m.depth), -max(spare, 0)
		for p := 0; p < len(a.panels); p += simd.TilePanels {
			rows, start := a.tile(p)
			from := max(k, start)
			for j := m.j0; j < m.j1 && from < to; j, half = j+1, half+1 {
				above := 0
				if m.lower {
					above = max(0, j-a.first-p)
				}
				if above >= len(rows) {
					break
				}
				ahead := m.operand(a, half>>1)
				ahead = ahead[min(block*to+(half&1)*block*step/2, len(ahead)):]
				simd.Tile(m.c[p+above:p+len(rows)], block*(j-m.origin), rows[above:], block*from,
					m.b[j][block*from:block*to], nil, ahead, 0)
			}
		}
	}
}

// operand returns panel i of B followed by A, or nil.
func (m *product) operand(a band, i int) []float64 {
	switch count := m.j1 - m.j0; {
	case i < 0 || i >= count+len(a.panels):
		return nil
	case i < count:
		return m.b[m.j0+i]
	default:
		return a.panels[i-count]
	}
}

// solveTile finishes the columns from to to of rows ← rows·L⁻ᵀ, once the
// products of all earlier columns have been subtracted.
func solveTile(rows, l Panels, from, to int, grain float64) {
	for j := from; j < to; j++ {
		simd.Tile(rows, block*j, rows, block*from, l[j][block*from:block*j], l[j][block*j:], nil, grain)
	}
}

// solve sets a ← a·L⁻ᵀ.
func (a band) solve(l Panels, grain float64) {
	_, first := a.tile(0)
	for j0 := first; j0 < len(l); j0 += sweepBlocks {
		j1 := min(j0+sweepBlocks, len(l))
		update := product{c: a.panels, b: l, j0: j0, j1: j1, depth: j0}
		update.subtract(a)
		for p := 0; p < len(a.panels); p += simd.TilePanels {
			rows, start := a.tile(p)
			solveTile(rows, l, max(j0, start), j1, grain)
		}
	}
}
