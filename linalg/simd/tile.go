package simd

import "math"

const (
	// TilePanels is the number of panels that make the best use of the registers
	// in one call of [Tile], on every back end.
	TilePanels = 3
	// BandPanels is the number that make the best use of the caches.
	BandPanels = 4 * TilePanels
)

// Diagonal is the length of a factorised diagonal block: the block, then a line
// with the reciprocals of its pivots. Values above the diagonal are 0.
const Diagonal = Block + Lanes

// Tile is the fused step of factorising and solving. For each panel of c, with
// C its block at index at, and A the columns of the same panel of a from index
// from on, it sets
//
//	C ← (C − A·Bᵀ)·L⁻ᵀ
//
// B is the panel b, of whole blocks. L is the factorised block diagonal, or
// the identity if that is empty. C must not overlap A, B or L.
//
// Solved values are rounded to multiples of the last bit of grain, by adding
// and subtracting it. A grain far below all that matters thus keeps subnormal
// numbers out of later products; 0 changes nothing.
//
// ahead is a hint: the start of memory that a later call will read. As much of it as
// b is long moves to the cache in the course of the call.
func Tile(c [][]float64, at int, a [][]float64, from int, b, diagonal, ahead []float64, grain float64) {
	Padding{}.Tile(c, at, a, from, b, diagonal, ahead, grain)
}

// Padding counts the last rows of a tile's last panel, and the last columns of its
// block, that are zero and will stay so. Each count is under 8. Its methods are
// the functions of the same names, with leave to skip those.
type Padding struct{ Rows, Columns uint8 }

// Tile is as the function [Tile].
func (p Padding) Tile(c [][]float64, at int, a [][]float64, from int, b, diagonal, ahead []float64, grain float64) {
	checkTile(c, at, a, from, blocks(b), diagonal)
	if len(ahead) == 0 {
		ahead = b
	}
	active.tile(c, at, a, from, b, diagonal, ahead, max(0, Lanes*len(c)-int(p.Rows)), Lanes-int(p.Columns), grain)
}

// TileBack is [Tile] for the other half of a solve:
//
//	C ← (C − A·B)·L⁻¹
//
// where B is a column of blocks, one at index at of each panel of b.
func TileBack(c [][]float64, at int, a [][]float64, from int, b [][]float64, diagonal []float64) {
	Padding{}.TileBack(c, at, a, from, b, diagonal)
}

// TileBack is as the function [TileBack].
func (p Padding) TileBack(c [][]float64, at int, a [][]float64, from int, b [][]float64, diagonal []float64) {
	checkTile(c, at, a, from, len(b), diagonal)
	for _, panel := range b {
		_ = panel[at : at+Block]
	}
	active.tileBack(c, at, a, from, b, diagonal, max(0, Lanes*len(c)-int(p.Rows)), Lanes-int(p.Columns))
}

func checkTile(c [][]float64, at int, a [][]float64, from, blocks int, diagonal []float64) {
	if len(diagonal) != 0 && len(diagonal) < Diagonal {
		panic("simd: diagonal block without its reciprocals")
	}
	for p := range c {
		_, _ = c[p][at:at+Block], a[p][from:from+Block*blocks]
	}
}

func tileGo(c [][]float64, at int, a [][]float64, from int, b, diagonal, _ []float64, _, _ int, grain float64) {
	for p := range c {
		block := (*[Block]float64)(c[p][at:])
		subtractProduct(block, a[p][from:from+len(b)], b)
		if len(diagonal) == 0 {
			continue
		}
		for j := range Lanes {
			solveColumn(block, diagonal, j, grain)
			for later := j + 1; later < Lanes; later++ {
				subtractLine(line(block[:], Lanes*later), line(block[:], Lanes*j), diagonal[Lanes*j+later])
			}
		}
	}
}

func tileBackGo(c [][]float64, at int, a [][]float64, from int, b [][]float64, diagonal []float64, rows, columns int) {
	const batch = 8 // blocks of B transposed at a time
	var turned [batch * Block]float64
	for q := 0; q < len(b); q += batch {
		blocks := b[q:min(q+batch, len(b))]
		for i, panel := range blocks {
			transposeGo(turned[i*Block:], panel[at:], 1, Lanes, 0, Lanes, 0)
		}
		tileGo(c, at, a, from+q*Block, turned[:len(blocks)*Block], nil, nil, rows, columns, 0)
	}
	if len(diagonal) == 0 {
		return
	}
	for p := range c {
		block := (*[Block]float64)(c[p][at:])
		for j := Lanes - 1; j >= 0; j-- {
			solveColumn(block, diagonal, j, 0)
			for earlier := range j {
				subtractLine(line(block[:], Lanes*earlier), line(block[:], Lanes*j), diagonal[Lanes*earlier+j])
			}
		}
	}
}

// subtractProduct sets c −= a·bᵀ, in pieces of 4×2 whose sums stay in registers.
func subtractProduct(c *[Block]float64, a, b []float64) {
	if len(b) == 0 {
		return
	}
	for i := 0; i < Lanes; i += 4 {
		for j := 0; j < Lanes; j += 2 {
			subtractPiece((*[Lanes + 4]float64)(c[Lanes*j+i:]), a[i:], b[j:])
		}
	}
}

func subtractPiece(c *[Lanes + 4]float64, a, b []float64) {
	var s, t quad
	for k := 0; k+Lanes < len(b); k += Block {
		a, b := (*[Block - 4]float64)(a[k:]), (*[Block - 6]float64)(b[k:])
		s, t = s.plus(a[0:], b[0]), t.plus(a[0:], b[1])
		s, t = s.plus(a[8:], b[8]), t.plus(a[8:], b[9])
		s, t = s.plus(a[16:], b[16]), t.plus(a[16:], b[17])
		s, t = s.plus(a[24:], b[24]), t.plus(a[24:], b[25])
		s, t = s.plus(a[32:], b[32]), t.plus(a[32:], b[33])
		s, t = s.plus(a[40:], b[40]), t.plus(a[40:], b[41])
		s, t = s.plus(a[48:], b[48]), t.plus(a[48:], b[49])
		s, t = s.plus(a[56:], b[56]), t.plus(a[56:], b[57])
	}
	c[0], c[1], c[2], c[3] = c[0]-s.a, c[1]-s.b, c[2]-s.c, c[3]-s.d
	c[8], c[9], c[10], c[11] = c[8]-t.a, c[9]-t.b, c[10]-t.c, c[11]-t.d
}

// A quad is a struct because the compiler keeps no array in registers.
type quad struct{ a, b, c, d float64 }

func (q quad) plus(x []float64, s float64) quad {
	return quad{q.a + x[0]*s, q.b + x[1]*s, q.c + x[2]*s, q.d + x[3]*s}
}

func solveColumn(block *[Block]float64, diagonal []float64, j int, grain float64) {
	column, reciprocal := line(block[:], Lanes*j), diagonal[Block+j]
	for i, x := range column {
		column[i] = (x*reciprocal + grain) - grain
	}
}

// subtractLine sets y −= s·x.
func subtractLine(y, x *[Lanes]float64, s float64) {
	y[0], y[1], y[2], y[3] = y[0]-s*x[0], y[1]-s*x[1], y[2]-s*x[2], y[3]-s*x[3]
	y[4], y[5], y[6], y[7] = y[4]-s*x[4], y[5]-s*x[5], y[6]-s*x[6], y[7]-s*x[7]
}

// Factor replaces a block with the Cholesky factor of its lower triangle, and
// fills the rest of a [Diagonal]. A pivot that is not positive and finite
// comes out as NaN. For grain, see [Tile].
func Factor(diagonal []float64, grain float64) { FactorAfter(diagonal, nil, Lanes, grain) }

// FactorAfter is [Factor] for the block less B·Bᵀ, where B is the panel b, of
// whole blocks. Past the first rows and columns, the block must be the identity and B zero.
func FactorAfter(diagonal, b []float64, rows int, grain float64) {
	active.factor(diagonal[:Diagonal], b[:Block*blocks(b)], rows, grain)
}

// factorGo eliminates with unscaled columns, which keeps square roots off the
// chain from one pivot to the next.
func factorGo(diagonal, b []float64, _ int, grain float64) {
	subtractProduct((*[Block]float64)(diagonal), b, b)
	for j := range Lanes {
		column := line(diagonal, Lanes*j)
		pivot, unit := column[j], [Lanes]float64{}
		for i := j; i < Lanes; i++ {
			unit[i] = column[i] / pivot
		}
		for later := j + 1; later < Lanes; later++ {
			subtractLine(line(diagonal, Lanes*later), &unit, column[later])
		}
		root := math.Sqrt(pivot)
		for i, u := range &unit {
			column[i] = (u*root + grain) - grain
		}
		clear(column[:j])
		diagonal[Block+j] = 1 / root
	}
}
