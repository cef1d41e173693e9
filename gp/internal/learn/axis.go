package learn

import (
	"cmp"
	"math"

	"github.com/krige/krige/gp/internal/periodogram"
	"github.com/krige/krige/kernels"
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

// An axis maps a parameter to the coordinate z that descents move: the
// logarithm of its ratio to a unit taken from the data.
//
// The likelihood of a period has a fringe for each cycle that fits in the span.
// Its z is therefore linear in frequency, with a step of 1 for each of the
// periodogram, and turns logarithmic only for periods far past the span.
type axis struct {
	kernels.Parameter // its Node is nil for the noise
	kind              kind
	unit              float64
	lo, hi            float64 // the bounds, as values
	usual             float64 // the start, as a value
	finest            float64 // the shortest length that the data can tell from 0
}

// coordinate returns the z of a value, held within the bounds.
func (a *axis) coordinate(value float64) float64 {
	value = min(max(value, a.lo), a.hi)
	if a.kind == period {
		steps := periodogram.Density * a.cycles(value)
		return steps + math.Log(-math.Expm1(-steps))
	}
	return math.Log(value) - math.Log(a.unit)
}

// value is the inverse of coordinate.
func (a *axis) value(z float64) float64 {
	value := math.Exp(z + math.Log(a.unit))
	if a.kind == period {
		value = a.unit / softplus(z) * periodogram.Density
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
	if a.kind == period {
		return -1 / (softplus(z) * (1 + math.Exp(-z)))
	}
	return 1
}

// cycles returns how often a period fits in the span.
func (a *axis) cycles(period float64) float64 { return a.unit / period }

// softplus returns ln(1 + eᶻ).
func softplus(z float64) float64 { return max(z, 0) + math.Log1p(math.Exp(-math.Abs(z))) }

// The default bounds, in units of the axis.
const (
	leastVariance, mostVariance = 1e-8, 1e6
	leastLength, mostLength     = 1e-5, 1e5
	leastShape, mostShape       = 1e-5, 1e5
	mostQuality                 = 1e9 // a pure tone rings through a million cycles
)

// newAxis gives a parameter of the kernel its unit, bounds and usual start.
// Those of a variance depend on the kernel around it, and are set later.
func newAxis(p kernels.Parameter, data *survey) axis {
	a := axis{Parameter: p, unit: 1, lo: leastShape, hi: mostShape, usual: 1}
	inputs := float64(len(p.Node.Inputs))
	switch {
	case p.Role == kernels.RoleVariance:
		a.kind = variance
	case p.Role == kernels.RoleOffset:
		a.scale(data.joint(p.Node.Inputs).square, leastVariance, mostVariance)
	case p.Role == kernels.RoleUser:
		a.scale(cmp.Or(p.Start, math.Sqrt(p.Lo)*math.Sqrt(p.Hi), 1), leastShape, mostShape)
	case p.Role == kernels.RoleQuality:
		a.hi = mostQuality
	case p.Role == kernels.RoleLength && p.Node.Name == "periodic":
		a.usual = math.Sqrt(inputs)
	case p.Role == kernels.RoleLength:
		in := data.joint(p.Inputs)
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
	case p.Role == kernels.RolePeriod:
		in := data.joint(p.Inputs)
		a.kind, a.unit, a.lo, a.hi = period, in.span, 2*in.leastGap, mostLength*in.span
		a.usual, a.finest = in.span/2, 2*in.midGap
		if p.Node.Name == "sho" {
			a.kind = resonance
		}
	}
	return a
}

// fewInputs is the most inputs that a few hundred rows fill densely.
const fewInputs = 2

// scale sets the unit, which is also the usual start, and the bounds in units.
func (a *axis) scale(unit, lo, hi float64) {
	unit = representable(unit)
	a.unit, a.usual, a.lo, a.hi = unit, unit, unit*lo, unit*hi
}

// representable keeps a scale and its reciprocal finite.
func representable(v float64) float64 { return min(max(v, 1e-305), 1e305) }

// obey replaces the bounds with the user's range, or else widens them to admit
// a start, unless that is 0. Only a range admits a period under two gaps.
func (a *axis) obey(start float64) {
	switch {
	case a.Hi > 0:
		a.lo, a.hi = a.Lo, a.Hi
	case start > 0 && a.Role == kernels.RolePeriod:
		a.hi = max(a.hi, start)
	case start > 0:
		a.lo, a.hi = min(a.lo, start), max(a.hi, start)
	}
	a.lo, a.hi = representable(a.lo), representable(a.hi)
	a.usual = min(max(a.usual, a.lo), a.hi)
}
