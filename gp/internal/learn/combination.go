package learn

import (
	"math"
	"slices"

	"github.com/krige/krige/kernels/eval"
)

// Combination builds all terms of a kernel that is a sum or a product.
func (b *builder) Combination(root *eval.Node) error {
	b.collect(root, nil)
	b.shareVariance(root, b.data.meanSquare)
	b.space.stagger()
	if len(b.space.terms) > 1 {
		b.space.termMoves = b.space.sumMoves
	}
	return nil
}

// collect adds the leaves under node to a term, or to a new one if that is nil.
func (b *builder) collect(node *eval.Node, t *term) {
	switch {
	case node.Name == "sum":
		t = nil
	case t == nil:
		t = b.addTerm()
	}
	if node.Children == nil {
		b.addLeaf(t, node)
	}
	for _, child := range node.Children {
		b.collect(child, t)
	}
}

// shareVariance sets the unit of each learned variance under node to the value
// at which its term alone would have the wanted variance.
func (b *builder) shareVariance(node *eval.Node, want float64) {
	switch node.Name {
	case "sum":
		for _, child := range node.Children {
			b.shareVariance(child, want)
		}
	case "product":
		// One factor carries the variance; the others are made 1 where they can be.
		carrier := slices.IndexFunc(node.Children, learnsVariance)
		for i, child := range node.Children {
			if i != carrier {
				b.shareVariance(child, 1)
				want /= b.size(child)
			}
		}
		if carrier >= 0 {
			b.shareVariance(node.Children[carrier], want)
		}
	default:
		b.scaleVariance(node, want)
	}
}

func learnsVariance(node *eval.Node) bool {
	if len(node.Children) == 0 {
		return node.Params[0].Index >= 0
	}
	return slices.ContainsFunc(node.Children, learnsVariance)
}

// size returns a typical value of k(x, x) at the usual start.
func (b *builder) size(node *eval.Node) (size float64) {
	switch node.Name {
	case "sum":
		for _, child := range node.Children {
			size += b.size(child)
		}
	case "product":
		size = 1
		for _, child := range node.Children {
			size *= b.size(child)
		}
	default:
		size = b.usualValue(&node.Params[0]) * b.leafSize(node)
	}
	return representable(size)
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

// sumMoves is termMoves for a kernel of several terms.
func (s *space) sumMoves() (moves []move) {
	for i, t := range s.terms {
		for _, other := range s.terms[:i] {
			if s.rivals(t, other) && !slices.EqualFunc(t.leaves, other.leaves, sameName) {
				moves = append(moves, swap(t, other))
			}
		}
	}
	for _, t := range s.terms {
		if moves = append(moves, s.revive(t)); len(t.scales) > fewInputs {
			moves = append(moves, s.smooth(t))
		}
	}
	return append(moves, s.reassign(0.1), s.reassign(0.4), s.reassign(0.7))
}

func sameName(a, b *eval.Node) bool { return a.Name == b.Name }

// swap puts two terms in each other's roles.
func swap(a, b *term) move {
	return func(z []float64) bool {
		if a.variance >= 0 && b.variance >= 0 {
			z[a.variance], z[b.variance] = z[b.variance], z[a.variance]
		}
		for k := range min(len(a.scales), len(b.scales)) {
			z[a.scales[k]], z[b.scales[k]] = z[b.scales[k]], z[a.scales[k]]
		}
		return true
	}
}

// revive resets a term, but as strong as the noise, from which it may then take
// something over.
func (s *space) revive(t *term) move {
	return func(z []float64) bool {
		s.reset(z, t)
		if t.variance >= 0 && s.noise >= 0 {
			z[t.variance] = math.Log(math.Exp(z[s.noise]) + s.bars)
		}
		return len(t.scales) > 0 || t.variance >= 0
	}
}

// reassign revives the weakest term that has lengths, at a scale between the
// gaps (0) and the span (1) on a logarithmic ruler.
func (s *space) reassign(scale float64) move {
	return func(z []float64) bool {
		var weakest *term
		for _, t := range s.terms {
			if len(t.scales) > 0 && t.variance >= 0 && !t.periodic && (weakest == nil || z[t.variance] < z[weakest.variance]) {
				weakest = t
			}
		}
		if weakest == nil {
			return false
		}
		s.revive(weakest)(z)
		for _, i := range weakest.scales {
			z[i] = (1 - scale) * s.axes[i].coordinate(s.axes[i].finest)
		}
		return true
	}
}
