package learn

import (
	"math"
	"slices"

	"github.com/krige/krige/gp/internal/param"
	"github.com/krige/krige/kernels/eval"
)

// A term is the whole kernel or an operand of a sum, less the sums inside it.
type term struct {
	leaves   []*eval.Node
	variance int   // its axis, or -1
	scales   []int // the axes of its lengths and resonances
	periodic bool  // it has a leaf that repeats exactly
	degree   int   // the power of x·x to which it grows
}

// collectTerms adds the leaves under node to a term, or to a new one if that is nil.
func (s *space) collectTerms(node *eval.Node, t *term) {
	switch {
	case node.Op == eval.OpSum:
		t = nil
	case t == nil:
		t = &term{variance: -1}
		s.terms = append(s.terms, t)
	}
	for _, child := range node.Children {
		s.collectTerms(child, t)
	}
	if node.Op != eval.OpLeaf {
		return
	}
	t.leaves, t.degree = append(t.leaves, node), t.degree+node.Degree
	t.periodic = t.periodic || node.Param(eval.KindPeriod) != nil
	for _, p := range node.Params {
		switch {
		case p.Index < 0:
		case p.Kind == eval.KindVariance:
			t.variance = p.Index
		case p.Kind == eval.KindLength || p.Kind == eval.KindResonance:
			t.scales = append(t.scales, p.Index)
		}
	}
}

// termOf returns the term that holds a leaf.
func (s *space) termOf(leaf *eval.Node) *term {
	return s.terms[slices.IndexFunc(s.terms, func(t *term) bool { return slices.Contains(t.leaves, leaf) })]
}

// damping returns what makes the waves of a period fade: an oscillator's quality,
// or else a length of the term along the same input. It is nil if they never do.
func (s *space) damping(period *eval.Parameter) *eval.Parameter {
	if quality := period.Node.Param(eval.KindQuality); quality != nil {
		return quality
	}
	for _, leaf := range s.termOf(period.Node).leaves {
		for _, length := range parametersOf(leaf, eval.KindLength) {
			if slices.Equal(length.Inputs, period.Inputs) {
				return length
			}
		}
	}
	return nil
}

func (t *term) has(form eval.Form) bool {
	return slices.ContainsFunc(t.leaves, func(leaf *eval.Node) bool { return leaf.Form == form })
}

// isTrend reports whether the term is a level, a line or another polynomial.
func (t *term) isTrend() bool {
	return t.degree > 0 || len(t.leaves) == 1 && t.has(eval.FormConstant)
}

// shareVariance sets the unit of each learned variance under node to the value
// at which its term alone would have the wanted variance.
func (s *space) shareVariance(node *eval.Node, want float64) {
	switch node.Op {
	case eval.OpSum:
		for _, child := range node.Children {
			s.shareVariance(child, want)
		}
	case eval.OpProduct:
		// One factor carries the variance; the others are made 1 where they can be.
		carrier := slices.IndexFunc(node.Children, learnsVariance)
		for i, child := range node.Children {
			if i != carrier {
				s.shareVariance(child, 1)
				want /= s.size(child)
			}
		}
		if carrier >= 0 {
			s.shareVariance(node.Children[carrier], want)
		}
	case eval.OpLeaf:
		if i := node.Param(eval.KindVariance).Index; i >= 0 {
			s.axes[i].scale(want / s.leafSize(node))
		}
	}
}

func learnsVariance(node *eval.Node) bool {
	return slices.ContainsFunc(node.Leaves(), func(leaf *eval.Node) bool { return leaf.Param(eval.KindVariance).Index >= 0 })
}

// size returns a typical value of k(x, x) at the usual start.
func (s *space) size(node *eval.Node) (size float64) {
	switch node.Op {
	case eval.OpSum:
		for _, child := range node.Children {
			size += s.size(child)
		}
	case eval.OpProduct:
		size = 1
		for _, child := range node.Children {
			size *= s.size(child)
		}
	case eval.OpLeaf:
		size = s.usualValue(node.Param(eval.KindVariance)) * s.leafSize(node)
	}
	return representable(size)
}

// leafSize is size for a leaf of variance 1. Over levels it is the mean square of their scales.
func (s *space) leafSize(leaf *eval.Node) float64 {
	size := leaf.Size(s.data.spreadOf(leaf.Inputs).extent())
	if scales := parametersOf(leaf, eval.KindLevelScale); len(scales) > 0 {
		var sum float64
		for _, p := range scales {
			sum += s.usualValue(p) * s.usualValue(p)
		}
		size *= sum / float64(len(scales))
	}
	return size
}

func (s *space) usualValue(p *eval.Parameter) float64 {
	if p.Index < 0 {
		return p.Value
	}
	return s.axes[p.Index].Usual
}

// rivals reports whether two terms could explain the same part of the data.
func (s *space) rivals(a, b *term) bool {
	if a == b || a.periodic || b.periodic || len(a.scales) == 0 || len(b.scales) == 0 {
		return false
	}
	return slices.ContainsFunc(s.axes[a.scales[0]].leaf().Inputs, func(input int) bool {
		return slices.Contains(s.axes[b.scales[0]].leaf().Inputs, input)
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
			case a.Inputs > fewInputs:
				a.Usual *= math.Sqrt(share)
			case rivals > 0 || t.periodic:
				a.Usual = max(a.Unit*share, a.finest)
			}
		}
		if (t.periodic || t.has(eval.FormNugget)) && len(s.terms) > 1 {
			share = 0.1
		}
		if t.variance >= 0 {
			s.axes[t.variance].Usual *= share
			weakest = min(weakest, share)
		}
	}
	for _, i := range s.noises {
		s.axes[i].Usual *= weakest
	}
}

// markSlow marks the values of the leaves that may stand for a trend or a drift:
// those of few inputs, in a sum or beside a period.
func (s *space) markSlow() {
	for i := range s.axes {
		if a := &s.axes[i]; a.parameter != nil {
			a.Slow = a.Inputs <= fewInputs && (len(s.terms) > 1 || s.termOf(a.leaf()).periodic)
		}
	}
}

// boundVariances lets the kernel's variances fall as low as the noise may, and rise
// as high as a polynomial needs. Far from the origin, most of such a term's
// variance is a level, and only a share of 1/leverage is left for each degree.
func (s *space) boundVariances() {
	s.leverage = 1
	for _, t := range s.terms {
		for _, leaf := range t.leaves {
			if leaf.Degree > 0 {
				s.leverage = max(s.leverage, s.data.spreadOf(leaf.Inputs).leverage(len(leaf.Inputs)))
			}
		}
		s.degree = max(s.degree, t.degree)
	}
	most := representable(math.Pow(s.leverage, float64(s.degree)))
	for i := range s.axes {
		if a := &s.axes[i]; a.Kind == param.Variance {
			a.Lo, a.Hi = a.Unit*(s.data.variance/s.data.meanSquare)*s.data.floor(), a.Hi*most
			a.Least, a.Most = a.Usual, a.Usual
			if len(s.terms) > 1 {
				a.Least *= s.data.variance / s.data.meanSquare * s.data.offLine
			}
			if s.termOf(a.leaf()).isTrend() {
				a.Most *= most
			}
		}
	}
}
