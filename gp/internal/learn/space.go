package learn

import (
	"math"
	"slices"

	"github.com/krige/krige/kernels"
)

// A space is the box that descents move in, and what its axes mean.
type space struct {
	axes       []axis
	lo, hi     []float64 // as coordinates
	terms      []*term
	noise      int     // its axis, or -1
	meanSquare float64 // of y
	bars       float64 // the least variance that error bars give a row, in units of the noise

	// These are set by a periodFinder.
	periodMoves []move // to multiples and neighbours of the periods
	peaks       []move // to the periodogram's runners-up
	widths      func(z []float64) []float64
}

// A term is the whole kernel or an operand of a sum, less the sums inside it.
type term struct {
	leaves   []*kernels.Node
	variance int   // its axis, or -1
	scales   []int // the axes of its lengths and resonances
	periodic bool
}

func newSpace(p *Problem, data *survey) *space {
	s := &space{noise: -1, meanSquare: data.meanSquare}
	for _, parameter := range p.Kernel.Free() {
		s.axes = append(s.axes, newAxis(*parameter, data))
	}
	s.shareVariance(p.Kernel.Root(), data.meanSquare, data)
	for i := range s.axes {
		if a := &s.axes[i]; a.kind == variance {
			a.lo *= data.variance / data.meanSquare
		}
	}
	if !p.Noise.IsFixed() {
		s.noise = len(s.axes)
		s.axes = append(s.axes, noiseAxis(p.Noise, data))
	}
	if len(p.YErr) > 0 {
		least := slices.Min(p.YErr)
		s.bars = representable(least * least / data.variance)
	}
	s.collect(p.Kernel.Root(), nil)
	s.stagger()
	for i := range s.axes {
		a := &s.axes[i]
		if p.Resume != nil {
			a.Start = p.Resume[i]
		}
		a.obey(a.Start)
		from, to := a.coordinate(a.lo), a.coordinate(a.hi)
		s.lo, s.hi = append(s.lo, min(from, to)), append(s.hi, max(from, to))
	}
	return s
}

func noiseAxis(given kernels.Param, data *survey) axis {
	a := axis{kind: noise}
	a.Lo, a.Hi, _ = given.Bounds()
	if start := given.Values(); len(start) > 0 {
		a.Start = start[0]
	}
	a.scale(data.variance, leastVariance, mostVariance*data.meanSquare/data.variance)
	a.usual /= 10
	return a
}

// shareVariance sets the unit of each learned variance under node to the value
// at which its term alone would have the wanted variance.
func (s *space) shareVariance(node *kernels.Node, want float64, data *survey) {
	switch node.Name {
	case "sum":
		for _, child := range node.Children {
			s.shareVariance(child, want, data)
		}
	case "product":
		// One factor carries the variance; the others are made 1 where they can be.
		carrier := slices.IndexFunc(node.Children, learnsVariance)
		for i, child := range node.Children {
			if i != carrier {
				s.shareVariance(child, 1, data)
				want /= s.size(child, data)
			}
		}
		if carrier >= 0 {
			s.shareVariance(node.Children[carrier], want, data)
		}
	default:
		if i := node.Params[0].Index; i >= 0 {
			s.axes[i].scale(want/s.leafSize(node, data), leastVariance, mostVariance)
		}
	}
}

func learnsVariance(node *kernels.Node) bool {
	if len(node.Children) == 0 {
		return node.Params[0].Index >= 0
	}
	return slices.ContainsFunc(node.Children, learnsVariance)
}

// size returns a typical value of k(x, x) at the usual start.
func (s *space) size(node *kernels.Node, data *survey) (size float64) {
	switch node.Name {
	case "sum":
		for _, child := range node.Children {
			size += s.size(child, data)
		}
	case "product":
		size = 1
		for _, child := range node.Children {
			size *= s.size(child, data)
		}
	default:
		size = s.usualValue(node.Params[0]) * s.leafSize(node, data)
	}
	return representable(size)
}

// leafSize is size for a leaf of variance 1.
func (s *space) leafSize(leaf *kernels.Node, data *survey) float64 {
	switch leaf.Name {
	case "linear":
		return representable(data.joint(leaf.Inputs).square)
	case "polynomial":
		base := s.usualValue(leaf.Params[1]) + data.joint(leaf.Inputs).square
		return representable(math.Pow(base, float64(leaf.Degree)))
	}
	return 1
}

func (s *space) usualValue(p kernels.Parameter) float64 {
	if p.Index < 0 {
		return p.Value
	}
	return s.axes[p.Index].usual
}

// collect adds the leaves under node to a term, or to a new one if that is nil.
func (s *space) collect(node *kernels.Node, t *term) {
	if node.Name == "sum" {
		for _, child := range node.Children {
			s.collect(child, nil)
		}
		return
	}
	if t == nil {
		t = &term{variance: -1}
		s.terms = append(s.terms, t)
	}
	for _, child := range node.Children {
		s.collect(child, t)
	}
	if len(node.Children) == 0 {
		t.leaves = append(t.leaves, node)
		t.periodic = t.periodic || node.Name == "periodic"
	}
	for _, p := range node.Params {
		if p.Index < 0 {
			continue
		}
		switch s.axes[p.Index].kind {
		case variance:
			t.variance = p.Index
		case length, resonance:
			t.scales = append(t.scales, p.Index)
		}
	}
}

// rivals reports whether two terms could explain the same part of the data.
func (s *space) rivals(a, b *term) bool {
	if a == b || a.periodic || b.periodic || len(a.scales) == 0 || len(b.scales) == 0 {
		return false
	}
	return slices.ContainsFunc(s.axes[a.scales[0]].Node.Inputs, func(input int) bool {
		return slices.Contains(s.axes[b.scales[0]].Node.Inputs, input)
	})
}

// stagger gives rival terms starts of their own, since equal terms would stay
// equal: each is shorter and weaker than the one before. A periodic term starts
// with a long envelope, which lets the period show.
func (s *space) stagger() {
	weakest := 1.0
	for i, t := range s.terms {
		var rivals, earlier float64
		for j, other := range s.terms {
			if s.rivals(t, other) {
				rivals++
				if j < i {
					earlier++
				}
			}
		}
		// Tenfold steps, unless so many would span more than a thousandfold.
		share := math.Pow(10, -earlier*min(1, 3/rivals))
		for _, scale := range t.scales {
			switch a := &s.axes[scale]; {
			case len(a.Node.Inputs) > fewInputs:
				a.usual *= math.Sqrt(share)
			case rivals > 0 || t.periodic:
				a.usual = max(a.unit*share, a.finest)
			}
		}
		if t.periodic && len(s.terms) > 1 {
			share = 0.1
		}
		if t.variance >= 0 {
			s.axes[t.variance].usual *= share
			weakest = min(weakest, share)
		}
	}
	if s.noise >= 0 {
		s.axes[s.noise].usual *= weakest
	}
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
