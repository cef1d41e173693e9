package eval

import (
	"math"

	"github.com/krige/krige/linalg/simd"
)

// circles wraps each input of a leaf round a circle, once per point, as the
// features cos φ and sin φ, where φ = 2π·input/period. The chord between two
// points is then 2·|sin(π d/period)|.
type circles struct {
	inputs  []int
	periods []Parameter
	first   int // feature
}

func newCircles(n *Node, features *Layout) *circles {
	c := &circles{inputs: n.Inputs, periods: n.byRole(RolePeriod)}
	c.first = features.reserve(2*len(n.Inputs), c)
	return c
}

func (c *circles) makeFeatures(p *Points, from int) {
	var turns, sin, cos [4 * simd.Lanes]float64
	for ; from < p.count; from += len(turns) {
		n := min(len(turns), p.count-from)
		for d, input := range c.inputs {
			period := forInput(c.periods, d).Value
			for i := range n {
				turns[i] = remainder(p.row(from + i)[input], period) / period
			}
			simd.SinCos(sin[:simd.Pad(n)], cos[:], turns[:], 1)
			for i := range n {
				circle := p.row(from + i)[c.first+2*d:]
				circle[0], circle[1] = cos[i], sin[i]
			}
		}
	}
}

// remainder returns x less a whole number of periods, without rounding. Dividing
// first would lose as many digits of the phase as that number has.
func remainder(x, period float64) float64 {
	whole := math.Trunc(x / period)
	if math.Abs(whole) >= 1<<26 {
		return math.Mod(x, period) // exact for any x, but slow
	}
	// Each half of the period's bits, times 26 bits, fits a float64.
	high := math.Float64frombits(math.Float64bits(period) &^ (1<<27 - 1))
	return (x - whole*high) - whole*(period-high)
}

// sines sets dst to sin(φ − φ′) for the leaf's input d.
func (c *circles) sines(w *Workspace, dst, scratch []float64, d int) {
	cos, sin := c.first+2*d, c.first+2*d+1
	simd.Inner(dst, w.mixedPairs(sin, cos), 1, 1, 0)
	simd.Inner(scratch, w.mixedPairs(cos, sin), 1, 1, 0)
	simd.Combine(dst, dst, scratch, 1, -1, 0)
}
