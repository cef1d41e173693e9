package simd

// Columns is two sets of 8 columns, each in a row-major matrix of N rows. For a small N
// they are done sooner where they lie than they could be packed.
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

// Mul replaces each column x with L·x.
func (c *Columns) Mul(l [][]float64) {
	x, y := c.bounded(l)
	active.mulColumns(x, y, l, c.N, c.XStride, c.YStride)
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
	for c := range 2 * Lanes {
		column, stride := pickColumn(x, y, xStride, yStride, c)
		for i := range n {
			row := l[i/Lanes][i%Lanes:]
			column[i*stride] = (column[i*stride] - rowTimes(row, column, stride, i)) * row[Block*(i/Lanes+1)]
		}
	}
}

func substituteBackGo(x, y []float64, l [][]float64, n, xStride, yStride int) {
	for c := range 2 * Lanes {
		column, stride := pickColumn(x, y, xStride, yStride, c)
		for i := n - 1; i >= 0; i-- {
			row := l[i/Lanes][i%Lanes:]
			column[i*stride] *= row[Block*(i/Lanes+1)]
			for k := range i {
				column[k*stride] -= row[Lanes*k] * column[i*stride]
			}
		}
	}
}

func mulColumnsGo(x, y []float64, l [][]float64, n, xStride, yStride int) {
	for c := range 2 * Lanes {
		column, stride := pickColumn(x, y, xStride, yStride, c)
		for i := n - 1; i >= 0; i-- {
			column[i*stride] = rowTimes(l[i/Lanes][i%Lanes:], column, stride, i+1)
		}
	}
}

// pickColumn returns column c of the 16, and its stride.
func pickColumn(x, y []float64, xStride, yStride, c int) ([]float64, int) {
	if c < Lanes {
		return x[c:], xStride
	}
	return y[c-Lanes:], yStride
}

// rowTimes returns the product of the first count elements of a row of a panel and of a column.
func rowTimes(row, column []float64, stride, count int) (sum float64) {
	for k := range count {
		sum += row[Lanes*k] * column[k*stride]
	}
	return sum
}
