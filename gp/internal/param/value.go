// Package param holds the one vector of values that a fit learns: those of the
// kernel, then those of the noise. Each has a name, a unit taken from the data,
// bounds, a prior, and a map to a coordinate z on the real line, in which
// descents and samplers move.
package param

import (
	"math"

	"github.com/krige/krige/gp/internal/periodogram"
	"github.com/krige/krige/kernels"
	"github.com/krige/krige/kernels/eval"
)

// A Kind is what a value means, as far as its search and its prior care.
type Kind int

// The first three kinds are those of a [Request]; the rest are the kernel's.
const (
	NoiseVariance Kind = iota // of all rows, or of one level's
	BarScale                  // the factor on the error bars, about 1
	NoiseShape                // a coefficient of the noise's logarithm, about 0

	Variance    // of a term
	Length      // a distance between rows
	Period      // of a kernel that repeats exactly
	Resonance   // the period of an oscillator, which drifts out of phase
	Quality     // about how many cycles an oscillator rings for
	Detail      // a length that is a share of a period
	Shape       // any other number without a unit
	Offset      // in the units of x·x
	Unknown     // a parameter of a user's function
	Angle       // in degrees
	Correlation // of two levels
)

// A Request asks for a learned value that is not the kernel's.
type Request struct {
	Name  string // such as noise_var, noise_var[2], yerr_scale or noise_var.shape[3]
	Kind  Kind
	Given kernels.Param // a start, a range, or left out
	// Width is the sd of a NoiseShape's normal prior. It is what keeps the noise
	// smooth, so it applies under maximum likelihood too.
	Width float64
}

// A Value describes one element of a [Vector]. Its numbers are in the units of
// the data.
type Value struct {
	Name   string
	Kind   Kind
	Domain eval.Domain
	// Unit is the scale of a positive value: the span of the inputs for a length
	// or a period, and for a variance what explains all of y.
	Unit   float64
	Lo, Hi float64 // the bounds
	Ranged bool    // the bounds are the user's
	Usual  float64 // the start that the data suggest
	// Least and Most are the extremes that the data give some reason for. For a
	// length Least is about the gap between rows, and for a period the shortest
	// that is scanned. A variance may explain as little as what a straight line
	// leaves of y, or as much as that line needs far from the origin.
	Least, Most float64
	Inputs      int     // how many inputs its kernel sees
	Width       float64 // as in a Request
	// Slow says that its leaf may stand for a trend or a drift, since other leaves
	// are there to explain the detail.
	Slow bool

	// Partner, unless it is 0, is how many places further on a related value
	// lies: for a Resonance its quality, for a Period the length over which its
	// term fades, and for the second length of a rotated kernel the first.
	Partner int
	// GivenPartner is the value of a partner that is not learned, or 0 if there is none.
	GivenPartner float64
}

// Coordinate returns the z of a value, held within the bounds. As a rule that is
// the coordinate of its domain, counted from the unit.
//
// The likelihood of a Period has a fringe for each cycle that fits in the span.
// So its z is linear in frequency, with a step of 1 for each of the periodogram,
// and turns logarithmic only for periods far past the span.
func (v *Value) Coordinate(value float64) float64 {
	if v.cyclic() {
		value = math.Remainder(value, halfTurn)
	}
	value = min(max(value, v.Lo), v.Hi)
	if v.Kind == Period {
		steps := periodogram.Density * v.Cycles(value)
		return steps + math.Log(-math.Expm1(-steps))
	}
	return v.Domain.Coordinate(value) - v.origin()
}

// At is the inverse of Coordinate.
func (v *Value) At(z float64) float64 {
	value := v.Domain.Value(v.domainCoordinate(z))
	if v.cyclic() {
		return math.Remainder(value, halfTurn)
	}
	// Rounding must neither break a bound nor hide that it was reached.
	const slack = 1e-12
	switch {
	case value <= v.Lo+slack*math.Abs(v.Lo):
		return v.Lo
	case value >= v.Hi-slack*math.Abs(v.Hi):
		return v.Hi
	}
	return value
}

// Cycles returns how often a period fits in the span.
func (v *Value) Cycles(period float64) float64 { return v.Unit / period }

// halfTurn is the angle, in degrees, that turns an ellipse into itself.
const halfTurn = 180

// cyclic reports whether the value is an angle that is free to wrap round.
func (v *Value) cyclic() bool { return v.Kind == Angle && !v.Ranged }

// origin returns the domain's coordinate of the unit.
func (v *Value) origin() float64 {
	if v.Domain == eval.Positive {
		return math.Log(v.Unit)
	}
	return 0
}

// domainCoordinate returns the domain's coordinate, such as the logarithm, at z.
func (v *Value) domainCoordinate(z float64) float64 {
	if v.Kind == Period {
		return v.origin() - math.Log(softplus(z)/periodogram.Density)
	}
	return v.origin() + z
}

// slope returns the derivative of domainCoordinate, and that of the logarithm of
// its size.
func (v *Value) slope(z float64) (slope, logSlopeByZ float64) {
	if v.Kind != Period {
		return 1, 0
	}
	slope = -1 / (softplus(z) * (1 + math.Exp(-z)))
	return slope, slope + 1/(1+math.Exp(z))
}

// softplus returns ln(1 + eᶻ).
func softplus(z float64) float64 { return max(z, 0) + math.Log1p(math.Exp(-math.Abs(z))) }
