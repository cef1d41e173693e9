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

// A columnSet is X or Y of [Columns].
type columnSet struct {
	data   []float64
	stride int
}

func substituteGo(x, y []float64, l [][]float64, n, xStride, yStride int) {
	for _, c := range [...]columnSet{{x, xStride}, {y, yStride}} {
		for i := range n {
			row, solved := l[i/Lanes][i%Lanes:], line(c.data, i*c.stride)
			for lane, sum := range sumLines(row, Lanes, c.data, c.stride, i) {
				solved[lane] = (solved[lane] - sum) * row[Block*(i/Lanes+1)]
			}
		}
	}
}

func substituteBackGo(x, y []float64, l [][]float64, n, xStride, yStride int) {
	for _, c := range [...]columnSet{{x, xStride}, {y, yStride}} {
		for i := n - 1; i >= 0; i-- {
			row, solved := l[i/Lanes][i%Lanes:], line(c.data, i*c.stride)
			for lane := range solved {
				solved[lane] *= row[Block*(i/Lanes+1)]
			}
			for k := range i {
				subtractLine(line(c.data, k*c.stride), solved, row[Lanes*k])
			}
		}
	}
}

func mulColumnsGo(x, y []float64, l [][]float64, n, xStride, yStride int) {
	for _, c := range [...]columnSet{{x, xStride}, {y, yStride}} {
		for i := n - 1; i >= 0; i-- {
			*line(c.data, i*c.stride) = sumLines(l[i/Lanes][i%Lanes:], Lanes, c.data, c.stride, i+1)
		}
	}
}
