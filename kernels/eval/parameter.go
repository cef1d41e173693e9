package eval

import (
	"fmt"
	"math"
)

// A Parameter is one number of a compiled kernel.
type Parameter struct {
	Role   Role
	Kind   Kind
	Domain Domain
	Node   *Node   // its leaf
	Inputs []int   // the columns of x that it applies to: one, or all of the leaf's
	Value  float64 // the current value
	Index  int     // its place in [Evaluator.Free], or -1 if it is given

	Start, Lo, Hi      float64 // the user's start and range; 0 where there is none
	HasStart, HasRange bool    // these tell an angle or correlation of 0 from none

	subscript    [2]int  // in its name, counted from 1; 0 for none
	mostNegative float64 // the size of the lowest correlation that is valid
}

// Name returns the name of p within its leaf, such as length[2] or correlation[3,1].
func (p *Parameter) Name() string {
	switch i, j := p.subscript[0], p.subscript[1]; {
	case j > 0:
		return fmt.Sprintf("%v[%d,%d]", p.Role, i, j)
	case i > 0:
		return fmt.Sprintf("%v[%d]", p.Role, i)
	default:
		return p.Role.String()
	}
}

// A Role is what a parameter is called. Its [Kind] says what it means.
type Role uint8

// The roles.
const (
	RoleVariance Role = iota
	RoleLength
	RolePeriod
	RoleAlpha
	RoleQuality
	RoleOffset
	RoleAngle
	RoleDecay
	RoleScale
	RoleCorrelation
	RolePartial // the correlation of two levels, given all that precede both
	RoleLoading // the correlation of a level with a factor that all share
	RoleUser    // one of the parameters of a user's Go function
)

var roleNames = [...]string{
	"variance", "length", "period", "alpha", "quality", "offset", "angle", "decay",
	"scale", "correlation", "partial_correlation", "loading", "param",
}

// String returns the name of the role.
func (r Role) String() string { return roleNames[r] }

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

func (k Kind) domain() Domain {
	switch k {
	case KindAngle:
		return Angle
	case KindCorrelation:
		return Correlation
	case KindDecay:
		return Real
	default:
		return Positive
	}
}

// A Domain is the set of values that a parameter can take. Each has a
// coordinate on the real line, by which [Evaluator.Contract] differentiates.
type Domain uint8

// The domains, and their coordinates.
const (
	Positive    Domain = iota // ln v
	Real                      // v
	Angle                     // degrees with a period of 180; v in radians
	Correlation               // between −1 and 1; atanh v
)

// Coordinate returns the coordinate of the value v.
func (d Domain) Coordinate(v float64) float64 {
	switch d {
	case Positive:
		return math.Log(v)
	case Angle:
		return v * (math.Pi / 180)
	case Correlation:
		return math.Atanh(v)
	default:
		return v
	}
}

// Value returns the value at the coordinate z.
func (d Domain) Value(z float64) float64 {
	switch d {
	case Positive:
		return math.Exp(z)
	case Angle:
		return z * (180 / math.Pi)
	case Correlation:
		return math.Tanh(z)
	default:
		return z
	}
}

// Holds reports whether v has a finite coordinate.
func (d Domain) Holds(v float64) bool { return math.Abs(d.Coordinate(v)) <= math.MaxFloat64 }
