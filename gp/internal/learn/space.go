package learn

import (
	"math"
	"slices"

	"github.com/krige/krige/kernels/eval"
)

// A space is the box that descents move in, and what its axes mean.
type space struct {
	axes       []axis
	lo, hi     []float64 // as coordinates
	terms      []*term
	noise      int     // its axis, or -1
	meanSquare float64 // of y
	bars       float64 // the least variance that error bars give a row, in units of the noise

	termMoves      func() []move                      // those that concern whole terms
	widths         func(widths, z []float64)          // nil without an oscillator
	periodOpenings func(*search) ([][]float64, error) // nil without periods

	// These are set by a periodFinder.
	periodMoves []move // to multiples and neighbours of the periods
	peaks       []move // to the periodogram's runners-up
}

// A term is the whole kernel or an operand of a sum, less the sums inside it.
type term struct {
	leaves   []*eval.Node
	variance int   // its axis, or -1
	scales   []int // the axes of its lengths and resonances
	periodic bool
}

func newSpace(p *Problem, data *survey) *space {
	free := p.Kernel.Free()
	s := &space{axes: make([]axis, len(free), len(free)+1), noise: -1, meanSquare: data.meanSquare}
	s.termMoves = s.loneMoves
	for i := range free {
		s.axes[i].Parameter = free[i]
		s.axes[i].describe(data)
	}
	if !p.Noise.IsFixed() {
		s.noise, s.axes = len(free), s.axes[:len(free)+1]
		s.axes[s.noise].describeNoise(p.Noise, data)
	}
	if len(p.YErr) > 0 {
		least := slices.Min(p.YErr)
		s.bars = representable(least * least / data.variance)
	}
	if b, root := (&builder{s, data}), p.Kernel.Root(); root.Children == nil {
		b.addLeaf(b.addTerm(), root)
		b.scaleVariance(root, data.meanSquare)
	} else {
		_ = root.Accept(b)
	}
	s.lo, s.hi = make([]float64, len(s.axes)), make([]float64, len(s.axes))
	for i := range s.axes {
		a := &s.axes[i]
		if a.kind == variance {
			a.lo *= data.variance / data.meanSquare
		}
		if a.start = a.Start; p.Resume != nil {
			a.start = p.Resume[i]
		}
		a.obey()
		from, to := a.coordinate(a.lo), a.coordinate(a.hi)
		s.lo[i], s.hi[i] = min(from, to), max(from, to)
	}
	return s
}

// point returns the coordinates of the values that pick chooses.
func (s *space) point(pick func(*axis) float64) []float64 {
	z := make([]float64, len(s.axes))
	for i := range z {
		z[i] = s.axes[i].coordinate(pick(&s.axes[i]))
	}
	return z
}

// values sets dst to the values at the point z.
func (s *space) values(dst, z []float64) {
	for i := range dst {
		dst[i] = s.axes[i].value(z[i])
	}
}

// handicap returns what a point's log likelihood must make up for its short
// periods, of which there are more to choose from. It decides between aliases,
// which tie on regular times.
func (s *space) handicap(z []float64) (sum float64) {
	for i := range s.axes {
		if a := &s.axes[i]; a.kind == period {
			sum += a.handicap(a.value(z[i]))
		}
	}
	return sum
}

func (a *axis) handicap(period float64) float64 { return math.Log(max(a.cycles(period), 1)) }

// distance returns the greatest difference between two points along any axis.
// Lengths far past the span, and variances next to nothing, are all alike.
func (s *space) distance(u, v []float64) (most float64) {
	for i := range s.axes {
		a, b := u[i], v[i]
		switch s.axes[i].kind {
		case length:
			a, b = min(a, endless), min(b, endless)
		case variance:
			a, b = max(a, faint), max(b, faint)
		case noise:
			a, b = math.Log(math.Exp(a)+s.bars), math.Log(math.Exp(b)+s.bars)
		}
		most = max(most, math.Abs(a-b))
	}
	return most
}

// The coordinates of a length of 100 spans, and of a variance of 10⁻⁶ of y's.
const endless, faint = 2 * math.Ln10, -6 * math.Ln10
