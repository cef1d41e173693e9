package learn

import (
	"cmp"
	"math"

	"github.com/krige/krige/kernels"
	"github.com/krige/krige/kernels/eval"
)

// A kind tells the search how to treat a parameter.
type kind int

const (
	shape     kind = iota // has no unit, or none that matters to the search
	variance              // of a term
	noise                 // the noise variance
	length                // in the units of its inputs
	period                // of a periodic kernel
	resonance             // the period of an oscillator
)

// An axis maps a parameter to the coordinate z that descents move: as a rule,
// the logarithm of its ratio to a unit taken from the data.
type axis struct {
	*eval.Parameter // its Node is nil for the noise
	kind            kind
	ruler           ruler // nil for the logarithm
	unit            float64
	lo, hi          float64 // the bounds, as values
	start           float64 // the user's, or 0
	usual           float64 // the start, as a value
	finest          float64 // the shortest length that the data can tell from 0
}

// A ruler is another way to map the values of an axis to z.
type ruler interface {
	coordinate(value float64) float64
	value(z float64) float64
	slope(z float64) float64
}

// coordinate returns the z of a value, held within the bounds.
func (a *axis) coordinate(value float64) float64 {
	if value = clamp(value, a.lo, a.hi); a.ruler != nil {
		return a.ruler.coordinate(value)
	}
	return math.Log(value) - math.Log(a.unit)
}

// value is the inverse of coordinate.
func (a *axis) value(z float64) float64 {
	value := math.Exp(z + math.Log(a.unit))
	if a.ruler != nil {
		value = a.ruler.value(z)
	}
	// Rounding must neither break a bound nor hide that it was reached.
	const slack = 1e-12
	switch {
	case value <= a.lo*(1+slack):
		return a.lo
	case value >= a.hi*(1-slack):
		return a.hi
	}
	return value
}

// slope returns the derivative of ln value by z.
func (a *axis) slope(z float64) float64 {
	if a.ruler != nil {
		return a.ruler.slope(z)
	}
	return 1
}

// cycles returns how often a period fits in the span.
func (a *axis) cycles(period float64) float64 { return a.unit / period }

// The default bounds, in units of the axis.
const (
	leastVariance, mostVariance = 1e-8, 1e6
	leastLength, mostLength     = 1e-5, 1e5
	leastShape, mostShape       = 1e-5, 1e5
	mostQuality                 = 1e9 // a pure tone rings through a million cycles
)

// describe gives a new axis of the kernel its unit, bounds and usual start. A
// builder sets those of a variance, which depend on the kernel around it, and
// those of periodic kernels and oscillators.
func (a *axis) describe(data *survey) {
	a.scale(1, leastShape, mostShape)
	inputs := float64(len(a.Node.Inputs))
	switch {
	case a.Role == eval.RoleVariance:
		a.kind = variance
	case a.Role == eval.RoleOffset:
		a.scale(data.joint(a.Inputs).square, leastVariance, mostVariance)
	case a.Role == eval.RoleUser:
		a.scale(cmp.Or(a.Start, math.Sqrt(a.Lo)*math.Sqrt(a.Hi), 1), leastShape, mostShape)
	case a.Role == eval.RoleLength && a.Node.Name != "periodic":
		in := data.joint(a.Inputs)
		a.kind = length
		a.scale(in.span, min(leastLength, in.midGap/in.span/10), mostLength)
		a.usual, a.finest = in.span/10, in.midGap
		if inputs > 1 {
			a.finest = math.Sqrt(in.span) * math.Sqrt(in.midGap)
		}
		if inputs > fewInputs {
			// Distances grow as the root of the count of inputs.
			a.usual = in.sd * math.Sqrt(inputs)
		}
	}
}

// describePeriod is describe for a period of the given kind.
func (a *axis) describePeriod(k kind, data *survey) {
	in := data.joint(a.Inputs)
	a.kind, a.unit, a.lo, a.hi = k, in.span, 2*in.leastGap, mostLength*in.span
	a.usual, a.finest = in.span/2, 2*in.midGap
}

// describeNoise is describe for the noise.
func (a *axis) describeNoise(given kernels.Param, data *survey) {
	a.Parameter, a.kind = new(eval.Parameter), noise
	a.Lo, a.Hi, _ = given.Bounds()
	if start := given.Values(); len(start) > 0 {
		a.Start = start[0]
	}
	a.scale(data.variance, leastVariance, mostVariance*data.meanSquare/data.variance)
	a.usual /= 10
}

// fewInputs is the most inputs that a few hundred rows fill densely.
const fewInputs = 2

// scale sets the unit, which is also the usual start, and the bounds in units.
func (a *axis) scale(unit, lo, hi float64) {
	unit = representable(unit)
	a.unit, a.usual, a.lo, a.hi = unit, unit, unit*lo, unit*hi
}

// representable keeps a scale and its reciprocal finite.
func representable(v float64) float64 { return clamp(v, 1e-305, 1e305) }

func clamp(v, lo, hi float64) float64 {
	if v < lo {
		v = lo
	}
	if v > hi {
		v = hi
	}
	return v
}

// obey replaces the bounds with the user's range, or else widens them to admit
// a start, unless that is 0. Only a range admits a period under two gaps.
func (a *axis) obey() {
	switch start := a.start; {
	case a.Hi > 0:
		a.lo, a.hi = a.Lo, a.Hi
	case start > 0 && a.Role == eval.RolePeriod:
		a.hi = max(a.hi, start)
	case start > 0:
		a.lo, a.hi = min(a.lo, start), max(a.hi, start)
	}
	a.lo, a.hi = representable(a.lo), representable(a.hi)
	a.usual = clamp(a.usual, a.lo, a.hi)
}
