package kernels

import (
	"cmp"
	"math"

	"github.com/krige/krige/linalg"
)

// A Kind is the unit and meaning of a parameter, whatever its kernel calls it.
type Kind uint8

// The kinds of parameter.
const (
	KindShape       Kind = iota // has no unit
	KindVariance                // multiplies its leaf
	KindLength                  // a distance, as [Node.Measure] takes it
	KindPhaseLength             // a length as a share of a period
	KindPeriod                  // after which the leaf repeats exactly
	KindResonance               // the period of an oscillator without its damping
	KindQuality                 // about the number of cycles for which an oscillator rings
	KindOffset                  // in the units of x·x′
	KindAngle                   // a direction in the plane of two inputs
	KindCorrelation             // between the levels of a category
	KindLevelScale              // the sd of a level, relative to the first
	KindDecay                   // the power by which harmonics fade; a real number
	KindUser                    // a positive number of unknown scale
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

// Measure returns the rows of x in the coordinates where the leaf n measures its
// lengths, if those are not its inputs. On the sphere they are three, in km.
func (n *Node) Measure(x linalg.Matrix) (places linalg.Matrix, ok bool) {
	if !n.Sphere {
		return linalg.Matrix{}, false
	}
	places = linalg.NewMatrix(x.Rows, 3)
	for i := range x.Rows {
		onSphere(places.Row(i), x.Row(i)[n.Inputs[0]], x.Row(i)[n.Inputs[1]])
	}
	return places, true
}

func onSphere(dst []float64, longitude, latitude float64) {
	const earthRadius = 6371
	sinLon, cosLon := math.Sincos(math.Remainder(longitude, 360) * (math.Pi / 180))
	sinLat, cosLat := math.Sincos(latitude * (math.Pi / 180))
	dst[0], dst[1], dst[2] = earthRadius*cosLat*cosLon, earthRadius*cosLat*sinLon, earthRadius*sinLat
}

// Size returns a typical k(x, x) of the leaf n at a variance of 1, given the
// extent of its inputs. An offset that is learned counts at its usual start.
func (n *Node) Size(in Extent) float64 {
	base := in.Square
	if offset := n.Param(KindOffset); offset != nil && offset.Index < 0 {
		base += offset.Value
	} else if offset != nil {
		base += offset.Scale(in).Usual
	}
	return representable(math.Pow(base, float64(n.Degree)))
}

// Param returns the first parameter of a kind in the leaf n, or nil.
func (n *Node) Param(kind Kind) *Parameter {
	for i := range n.Params {
		if n.Params[i].Kind == kind {
			return &n.Params[i]
		}
	}
	return nil
}

// Period returns the first period in or under n that shows at the current
// values, or nil. An oscillator of quality ½ or less does not oscillate.
func (n *Node) Period() *Parameter {
	for _, leaf := range n.Leaves() {
		if p := leaf.Param(KindPeriod); p != nil {
			return p
		}
		if p := leaf.Param(KindResonance); p != nil && leaf.Param(KindQuality).Value > 0.5 {
			return p
		}
	}
	return nil
}

// An Op says what a node does with its children.
type Op uint8

// The operations.
const (
	OpLeaf Op = iota
	OpSum
	OpProduct
)

// A Form names the process that a leaf of one input is, for a solver that works
// with states. [Node.Param] finds the parameters named here, and the variance.
type Form uint8

// The forms.
const (
	FormNone       Form = iota // no finite state will do
	FormConstant               // one state that never changes
	FormMatern                 // ν = Node.Order + ½, with a KindLength
	FormOscillator             // with a KindResonance and a KindQuality
	FormCycle                  // Node.Harmonics, with a KindPeriod and a KindDecay
	FormNugget                 // 1 where Node.Inputs are all equal, else 0
	FormCategory               // Node.Levels
)

// A Harmonic is the term Weight·cos(2π j d/period) of a cycle, at the current
// values and a variance of 1. That of j = 1 comes first.
type Harmonic struct {
	Weight  float64
	ByDecay float64 // the derivative of Weight by the decay
}

// Levels is the covariance between the levels of a category, at the current
// values and a variance of 1.
type Levels interface {
	// Count returns the number of levels.
	Count() int
	// Of returns the level of a whole row of x.
	Of(row []float64) int
	// Cov returns the covariance of two levels. The matrix may be singular.
	Cov(a, b int) float64
	// Contract adds Σ weights[a·Count+b]·∂Cov(a, b), over all a and b, to the
	// element of grad for each learned parameter of the leaf but its variance.
	Contract(grad, weights []float64)
}
