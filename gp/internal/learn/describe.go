package learn

import (
	"math"
	"slices"

	"github.com/krige/krige/gp/internal/param"
	"github.com/krige/krige/kernels/eval"
)

// An axis is one learned value of the search.
type axis struct {
	param.Value
	parameter *eval.Parameter // nil unless it is the kernel's
	start     float64         // the user's, or NaN
	finest    float64         // the shortest length or period that the gaps resolve
}

// fewInputs is the most inputs that a few hundred rows fill densely.
const fewInputs = 2

// mostVariance is the upper bound of a noise variance, in mean squares of y.
const mostVariance = 1e6

// kinds gives the kind of value for each kind of parameter.
var kinds = [...]param.Kind{
	eval.KindShape: param.Shape, eval.KindLevelScale: param.Shape, eval.KindDecay: param.Shape,
	eval.KindVariance: param.Variance, eval.KindLength: param.Length, eval.KindPhaseLength: param.Detail,
	eval.KindPeriod: param.Period, eval.KindResonance: param.Resonance, eval.KindQuality: param.Quality,
	eval.KindOffset: param.Offset, eval.KindAngle: param.Angle, eval.KindCorrelation: param.Correlation,
	eval.KindUser: param.Unknown,
}

// kernelAxis describes a learned parameter of the kernel. A variance still lacks
// its unit, which depends on the kernel around it.
func (d *Data) kernelAxis(p *eval.Parameter, name string, effort float64) axis {
	in := d.spreadFor(p)
	scale := p.Scale(in.extent())
	a := axis{parameter: p, start: math.NaN(), finest: scale.Finest, Value: param.Value{
		Name: name, Kind: kinds[p.Kind], Domain: p.Domain, Inputs: len(p.Node.Inputs),
		Unit: scale.Unit, Usual: scale.Usual, Lo: scale.Lo, Hi: scale.Hi, Least: scale.Finest,
	}}
	if p.HasStart {
		a.start = p.Start
	}
	switch p.Kind {
	case eval.KindPeriod, eval.KindResonance:
		// Only on a grid is a period under two gaps the alias of a longer one.
		a.Least = d.shortestPeriod(in, d.reachFor(&a, effort), effort)
		if a.Lo = 2 * in.step; in.step == 0 {
			a.Lo = min(scale.Lo, a.Least)
		}
	case eval.KindLength:
		if p.Node.Param(eval.KindAngle) != nil {
			a.setPartner(p.Node.Param(eval.KindLength))
		}
	case eval.KindAngle:
		a.Lo, a.Hi = -90, 90
	case eval.KindLevelScale:
		scales := parametersOf(p.Node, p.Kind)
		levels := split(d.kept, len(scales), func(i int) int { return p.Node.Levels.Of(d.x.Row(i)) })
		first, own := d.levelScatter(levels[0]), d.levelScatter(levels[slices.Index(scales, p)])
		a.scale(scales[0].Value * math.Sqrt(own.meanSquare/first.meanSquare))
	}
	return a
}

// parametersOf returns a leaf's parameters of one kind.
func parametersOf(leaf *eval.Node, kind eval.Kind) (parameters []*eval.Parameter) {
	for i := range leaf.Params {
		if leaf.Params[i].Kind == kind {
			parameters = append(parameters, &leaf.Params[i])
		}
	}
	return parameters
}

// noiseAxes describes the values that are not the kernel's.
func (d *Data) noiseAxes(requests []param.Request) (axes []axis) {
	levels := d.noiseRows(requests)
	for _, r := range requests {
		a := axis{start: math.NaN(), Value: param.Value{Name: r.Name, Kind: r.Kind, Width: r.Width, Unit: 1}}
		switch r.Kind {
		case param.NoiseVariance:
			s := d.levelScatter(levels[0])
			if len(levels) > 1 {
				levels = levels[1:]
			}
			a.Unit = representable(s.variance)
			a.Usual, a.Least = a.Unit/10, a.Unit*s.offLine/10
			a.Lo, a.Hi = a.Unit*s.floor(), mostVariance*s.meanSquare
		case param.BarScale:
			a.Usual, a.Lo, a.Hi = 1, 1e-3, 1e3
		case param.NoiseShape:
			// Beyond these bounds the noise would vary more than a float64 has digits.
			a.Domain, a.Lo, a.Hi = eval.Real, -min(10*r.Width, 40), min(10*r.Width, 40)
		}
		if start := r.Given.Values(); len(start) > 0 {
			a.start = start[0]
		}
		axes = append(axes, a)
	}
	return axes
}

// noiseRows returns the kept rows of each level that has a noise variance of its
// own among the requests, or else all of them as one.
func (d *Data) noiseRows(requests []param.Request) [][]int {
	variances := 0
	for _, r := range requests {
		if r.Kind == param.NoiseVariance {
			variances++
		}
	}
	input := slices.IndexFunc(d.columns, func(c eval.Column) bool { return c.Kind == eval.Category })
	if variances < 2 || input < 0 || d.columns[input].Levels != variances {
		return [][]int{d.kept}
	}
	return split(d.kept, variances, func(i int) int { return int(d.x.Row(i)[input]) })
}

// scale multiplies the unit, the usual start and the bounds.
func (a *axis) scale(factor float64) {
	factor = representable(factor)
	a.Unit, a.Usual, a.Lo, a.Hi = representable(a.Unit*factor), a.Usual*factor, a.Lo*factor, a.Hi*factor
}

// setPartner relates a parameter of the kernel to another, unless that is nil.
func (a *axis) setPartner(partner *eval.Parameter) {
	if partner != nil && partner.Index >= 0 {
		a.Partner = partner.Index - a.parameter.Index
	} else if partner != nil {
		a.GivenPartner = partner.Value
	}
}

// setRange replaces the bounds with the user's.
func (a *axis) setRange(lo, hi float64) {
	a.Lo, a.Hi, a.Ranged = lo, hi, true
	if a.isPeriod() {
		a.Least = lo
	}
}

// widenFor widens the default bounds to hold a start, unless that is NaN.
func (a *axis) widenFor(start float64) {
	if a.Ranged || a.Kind == param.Angle || !a.Domain.Holds(start) {
		return
	}
	if a.isPeriod() && start < a.Least {
		start *= 1 - startWindow
		a.Least = start
	}
	a.Lo, a.Hi = min(a.Lo, start), max(a.Hi, start)
}

// keepInRange keeps the numbers of a positive value finite, and its start within its bounds.
func (a *axis) keepInRange() {
	if a.Domain == eval.Positive {
		a.Lo, a.Hi, a.Least, a.Most = representable(a.Lo), representable(a.Hi), representable(a.Least), representable(a.Most)
	}
	a.Usual = clamp(a.Usual, a.Lo, a.Hi)
}

func (a *axis) isPeriod() bool { return a.Kind == param.Period || a.Kind == param.Resonance }

// leaf returns the kernel's leaf that the axis belongs to, or nil.
func (a *axis) leaf() *eval.Node {
	if a.parameter == nil {
		return nil
	}
	return a.parameter.Node
}
