package simd

// Columns is two sets of 8 columns, each in a row-major matrix of N rows. For a small N
// they are solved sooner where they lie than they could be packed for [Tile].
//
// The argument l of its methods is a Cholesky factor L of order N: a list of
// panels, each of which ends with its [Diagonal].
type Columns struct {
	N                int
	X, Y             []float64
	XStride, YStride int
}

// Solve replaces each column x with L⁻¹x.
func (c *Columns) Solve(l [][]float64) {
	x, y := c.bounded(l)
	active.substitute(x, y, l, c.N, c.XStride, c.YStride)
}

// SolveBack replaces each column x with L⁻ᵀx.
func (c *Columns) SolveBack(l [][]float64) {
	x, y := c.bounded(l)
	active.substituteBack(x, y, l, c.N, c.XStride, c.YStride)
}

// bounded checks l, and returns X and Y up to the end of their last lines.
func (c *Columns) bounded(l [][]float64) (x, y []float64) {
	if c.N < 1 || min(c.XStride, c.YStride) < Lanes {
		panic("simd: columns of an impossible shape")
	}
	for p := range Pad(c.N) / Lanes {
		_ = l[p][Block*p+Diagonal-1]
	}
	return c.X[:(c.N-1)*c.XStride+Lanes], c.Y[:(c.N-1)*c.YStride+Lanes]
}

func substituteGo(x, y []float64, l [][]float64, n, xStride, yStride int) {
	for i := range n {
		row, u, v := l[i/Lanes][i%Lanes:], line(x, i*xStride), line(y, i*yStride)
		for k := range i {
			subtractLine(u, line(x, k*xStride), row[Lanes*k])
			subtractLine(v, line(y, k*yStride), row[Lanes*k])
		}
		scaleLines(u, v, row[Block*(i/Lanes+1)])
	}
}

func substituteBackGo(x, y []float64, l [][]float64, n, xStride, yStride int) {
	for i := n - 1; i >= 0; i-- {
		row, u, v := l[i/Lanes][i%Lanes:], line(x, i*xStride), line(y, i*yStride)
		scaleLines(u, v, row[Block*(i/Lanes+1)])
		for k := range i {
			subtractLine(line(x, k*xStride), u, row[Lanes*k])
			subtractLine(line(y, k*yStride), v, row[Lanes*k])
		}
	}
}

func scaleLines(u, v *[Lanes]float64, s float64) {
	for lane := range Lanes {
		u[lane] *= s
		v[lane] *= s
	}
}
