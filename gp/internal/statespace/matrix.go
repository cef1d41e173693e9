package statespace

import "github.com/krige/krige/linalg/simd"

// A line has a value for each row of a chunk.
type line = [simd.Lanes]float64

// A matrix is stored as package simd multiplies it: in panels of 8 rows, each a
// line per column. Both of its sizes are multiples of 8.
type matrix struct {
	panels [][]float64
	data   []float64 // the panels, end to end
}

// shape gives x so many blocks of 8×8 down and across, of undefined content.
func (x *matrix) shape(down, across int) {
	length := simd.Block * across
	if len(x.panels) == down && len(x.data) == down*length {
		return
	}
	x.panels, x.data = resize(x.panels, down), resize(x.data, down*length)
	for i := range x.panels {
		x.panels[i] = x.data[i*length:][:length]
	}
}

func (x *matrix) at(row, column int) *float64 {
	return &x.panels[uint(row)/simd.Lanes][simd.Lanes*uint(column)+uint(row)%simd.Lanes]
}

// column returns a column of the first panel.
func (x *matrix) column(j int) *line { return (*line)(x.data[simd.Lanes*j:]) }

// block returns one block of 8×8.
func (x *matrix) block(i, j int) []float64 { return x.panels[i][simd.Block*j:][:simd.Block] }

// setTransposed sets x to the transpose of y, or of as much of y as x has room for.
func (x *matrix) setTransposed(y *matrix) {
	for i, panel := range x.panels {
		for j := range len(panel) / simd.Block {
			simd.Pack(x.block(i, j), y.block(j, i), simd.Lanes)
		}
	}
}

// mirror copies the blocks below the diagonal to those above.
func (x *matrix) mirror() {
	for i := range x.panels {
		for j := range i {
			simd.Pack(x.block(j, i), x.block(i, j), simd.Lanes)
		}
	}
}

// symmetrize is mirror, and also evens out the rounding within each block on the diagonal.
func (x *matrix) symmetrize() {
	x.mirror()
	var transposed [simd.Block]float64
	for i := range x.panels {
		block := x.block(i, i)
		simd.Pack(transposed[:], block, simd.Lanes)
		simd.Combine(block, block, transposed[:], 0.5, 0.5, 0)
	}
}

// unpack sets x to a symmetric matrix of order n that is given as its lower
// triangle, and pads it with zeros.
func (x *matrix) unpack(triangle []float64, n int) {
	clear(x.data)
	for i := range n {
		panel := x.panels[i/simd.Lanes][i%simd.Lanes:]
		for j, v := range cut(&triangle, i+1) {
			panel[simd.Lanes*j], *x.at(j, i) = v, v
		}
	}
}

// pack is the reverse of unpack.
func (x *matrix) pack(triangle []float64, n int) {
	for i := range n {
		panel, row := x.panels[i/simd.Lanes][i%simd.Lanes:], cut(&triangle, i+1)
		for j := range row {
			row[j] = panel[simd.Lanes*j]
		}
	}
}

// subtractProduct sets x −= y·z.
func (x *matrix) subtractProduct(y, z *matrix) {
	for at := 0; at < len(x.panels[0]); at += simd.Block {
		simd.TileBack(x.panels, at, y.panels, 0, z.panels, nil)
	}
}

// subtractByTransposed sets x −= y·zᵀ.
func (x *matrix) subtractByTransposed(y, z *matrix) {
	for j := range len(x.panels[0]) / simd.Block {
		simd.Tile(x.panels, simd.Block*j, y.panels, 0, z.panels[j], nil, nil, 0)
	}
}

// setOuter sets a panel to x·yᵀ.
func setOuter(panel []float64, x *line, y []float64) {
	simd.Inner(panel, &simd.Pairs{A: y, B: x[:], AStep: 1}, 1, 1, 0)
}

// A band is, for each panel of a block-diagonal matrix, the blocks of 8×8 from lo
// up to hi that are not all zero. The rest of such a matrix is never touched.
type band []struct{ lo, hi int }

// set makes b the band of a model's A.
func (b *band) set(m *model) {
	*b = resize(*b, simd.Pad(m.states)/simd.Lanes)
	for i := range *b {
		(*b)[i].lo, (*b)[i].hi = i, i+1
	}
	for t, at := range m.copies {
		lo, hi := at/simd.Lanes, (at+t.size-1)/simd.Lanes+1
		for i := lo; i < hi; i++ {
			(*b)[i].lo, (*b)[i].hi = min((*b)[i].lo, lo), max((*b)[i].hi, hi)
		}
	}
}

// of returns the part of a panel of a that lies in the band.
func (b band) of(a *matrix, panel int) []float64 {
	return a.panels[panel][simd.Block*b[panel].lo : simd.Block*b[panel].hi]
}

// subtractByTransposed sets x −= y·aᵀ, where a is banded. With lower, it does
// only the blocks in and below the band, which are all that subtractProduct reads.
func (b band) subtractByTransposed(x, y, a *matrix, lower bool) {
	for j, span := range b {
		first := 0
		if lower {
			first = span.lo
		}
		simd.Tile(x.panels[first:], simd.Block*j, y.panels[first:], simd.Block*span.lo, b.of(a, j), nil, nil, 0)
	}
}

// subtractProduct sets x −= a·y, where a is banded. Of a square x, it does only
// the blocks on and below the diagonal.
func (b band) subtractProduct(x, a, y *matrix) {
	for i, span := range b {
		for j := range min(i+1, len(y.panels[0])/simd.Block) {
			simd.TileBack(x.panels[i:i+1], simd.Block*j, a.panels[i:], simd.Block*span.lo, y.panels[span.lo:span.hi], nil)
		}
	}
}

// addProduct sets the vector x += a·y, where a is banded.
func (b band) addProduct(x []float64, a *matrix, y []float64) {
	for i, span := range b {
		simd.MulVec(x[simd.Lanes*i:], b.of(a, i), y[simd.Lanes*span.lo:simd.Lanes*span.hi])
	}
}
