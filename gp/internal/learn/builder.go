package learn

import (
	"math"

	"github.com/krige/krige/gp/internal/periodogram"
	"github.com/krige/krige/kernels/eval"
)

// A builder gives a space the structure of its kernel. It is a [eval.Visitor]
// that never fails.
type builder struct {
	space *space
	data  *survey
}

func (*builder) Constant(*eval.Node) error { return nil }
func (*builder) Matern12(*eval.Node) error { return nil }
func (*builder) Matern32(*eval.Node) error { return nil }

func (b *builder) addTerm() *term {
	t := &term{variance: -1}
	b.space.terms = append(b.space.terms, t)
	return t
}

func (b *builder) addLeaf(t *term, leaf *eval.Node) {
	_ = leaf.Accept(b)
	t.leaves, t.periodic = append(t.leaves, leaf), t.periodic || leaf.Name == "periodic"
	for i := range leaf.Params {
		index := leaf.Params[i].Index
		if index < 0 {
			continue
		}
		switch b.space.axes[index].kind {
		case variance:
			t.variance = index
		case length, resonance:
			t.scales = append(t.scales, index)
		}
	}
}

// scaleVariance sets the unit of a leaf's variance, if that is learned, to the
// value at which k(x, x) is typically as wanted.
func (b *builder) scaleVariance(leaf *eval.Node, want float64) {
	if i := leaf.Params[0].Index; i >= 0 {
		b.space.axes[i].scale(want/b.leafSize(leaf), leastVariance, mostVariance)
	}
}

// leafSize returns a typical k(x, x) of a leaf of variance 1, at the usual start.
func (b *builder) leafSize(leaf *eval.Node) float64 {
	size := 1.0
	switch leaf.Name {
	case "linear":
		size = b.data.joint(leaf.Inputs).square
	case "polynomial":
		base := b.usualValue(&leaf.Params[1]) + b.data.joint(leaf.Inputs).square
		size = math.Exp(float64(leaf.Degree) * math.Log(base))
	}
	return representable(size)
}

func (b *builder) usualValue(p *eval.Parameter) float64 {
	if p.Index < 0 {
		return p.Value
	}
	return b.space.axes[p.Index].usual
}

func (b *builder) Periodic(leaf *eval.Node) error {
	for _, a := range b.space.axesOf(leaf, eval.RoleLength) {
		a.usual = math.Sqrt(float64(len(leaf.Inputs)))
	}
	for _, a := range b.space.axesOf(leaf, eval.RolePeriod) {
		a.describePeriod(period, b.data)
		a.ruler = fringes{a.unit}
	}
	b.space.periodOpenings = (*search).periodOpenings
	return nil
}

func (b *builder) Oscillator(leaf *eval.Node) error {
	for _, a := range b.space.axesOf(leaf, eval.RoleQuality) {
		a.hi = mostQuality
	}
	for _, a := range b.space.axesOf(leaf, eval.RolePeriod) {
		a.describePeriod(resonance, b.data)
	}
	b.space.widths, b.space.periodOpenings = b.space.ringingWidths, (*search).periodOpenings
	return nil
}

// axesOf returns the axes of a leaf's learned parameters of one role.
func (s *space) axesOf(leaf *eval.Node, role eval.Role) (axes []*axis) {
	for _, p := range leaf.Params {
		if p.Role == role && p.Index >= 0 {
			axes = append(axes, &s.axes[p.Index])
		}
	}
	return axes
}

// fringes is the ruler of a period, whose likelihood has a fringe for each cycle
// that fits in the span. Its z is linear in frequency, with a step of 1 for each
// of the periodogram, and turns logarithmic only for periods far past the span.
type fringes struct{ span float64 }

func (f fringes) coordinate(period float64) float64 {
	steps := periodogram.Density * (f.span / period)
	return steps + math.Log(-math.Expm1(-steps))
}

func (f fringes) value(z float64) float64 { return f.span / softplus(z) * periodogram.Density }

func (fringes) slope(z float64) float64 { return -1 / (softplus(z) * (1 + math.Exp(-z))) }

// softplus returns ln(1 + eᶻ).
func softplus(z float64) float64 { return max(z, 0) + math.Log1p(math.Exp(-math.Abs(z))) }
