package eval

import (
	"cmp"
	"math"
)

// An Extent summarises some columns of x together. Its values are positive.
type Extent struct {
	Span, SD         float64
	MidGap, LeastGap float64 // between distinct values
	Square           float64 // the mean of x·x
}

// A Scale holds the values that suit a parameter on some data. It takes no
// account of a start or range of the user's.
type Scale struct {
	Unit   float64 // a natural size, such as the span for a length
	Usual  float64 // where to start
	Lo, Hi float64
	Finest float64 // of a length or period: the shortest that the data resolve
}

// The default bounds, in units.
const (
	leastVariance, mostVariance = 1e-8, 1e6
	leastShape, mostShape       = 1e-5, 1e5
	mostQuality                 = 1e9 // a pure tone rings through a million cycles
	mostCorrelation             = 1 - 1e-6
)

// fewInputs is the most inputs that a few hundred rows fill densely.
const fewInputs = 2

// Scale returns the scale of p, given the extent of p.Inputs, or of the columns
// of [Node.Measure] if the leaf has those. The scale of a variance is for a
// leaf that is to have k(x, x) = 1 at a [Node.Size] of 1.
func (p *Parameter) Scale(in Extent) Scale {
	inputs := float64(len(p.Node.Inputs))
	s := around(1, leastShape, mostShape)
	switch p.Kind {
	case KindShape:
	case KindVariance:
		s = around(1, leastVariance, mostVariance)
	case KindLength:
		s = around(in.Span, min(leastShape, in.MidGap/in.Span/10), mostShape)
		s.Usual, s.Finest = in.Span/10, in.MidGap
		if inputs > 1 {
			s.Finest = math.Sqrt(in.Span) * math.Sqrt(in.MidGap)
		}
		if inputs > fewInputs {
			s.Usual = in.SD * math.Sqrt(inputs) // as distances grow
		}
	case KindPhaseLength:
		s.Usual = math.Sqrt(inputs)
	case KindPeriod, KindResonance:
		s = Scale{Unit: in.Span, Usual: in.Span / 2, Lo: 2 * in.LeastGap, Hi: mostShape * in.Span, Finest: 2 * in.MidGap}
	case KindQuality:
		s.Hi = mostQuality
	case KindOffset:
		s = around(in.Square, leastVariance, mostVariance)
	case KindAngle:
		// The bounds are more than a period apart, so no direction lies at one only.
		s = Scale{Unit: 1, Usual: 20, Lo: -360, Hi: 360}
	case KindCorrelation:
		s = Scale{Unit: 1, Usual: 0.5, Lo: -mostCorrelation * p.mostNegative, Hi: mostCorrelation}
	case KindLevelScale:
		s = around(1, 1e-6, 1e6)
	case KindDecay:
		s = Scale{Unit: 1, Usual: 2, Lo: -4, Hi: 16}
	case KindUser:
		s = around(cmp.Or(p.Start, math.Sqrt(p.Lo)*math.Sqrt(p.Hi), 1), leastShape, mostShape)
	}
	return s
}

// around returns the scale that starts at a unit, with bounds in that unit.
func around(unit, lo, hi float64) Scale {
	unit = representable(unit)
	return Scale{Unit: unit, Usual: unit, Lo: unit * lo, Hi: unit * hi}
}

// representable keeps a scale and its reciprocal finite.
func representable(v float64) float64 { return min(max(v, 1e-305), 1e305) }
