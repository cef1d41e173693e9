// Package eval evaluates kernels for the solvers of package gp. It is no stable API.
package eval

import "github.com/krige/krige/kernels"

// The types of a compiled kernel.
type (
	Evaluator  = kernels.Evaluator
	Node       = kernels.Node
	Parameter  = kernels.Parameter
	Points     = kernels.Points
	Workspace  = kernels.Workspace
	Role       = kernels.Role
	Visitor    = kernels.Visitor
	Column     = kernels.Column
	ColumnKind = kernels.ColumnKind
	Domain     = kernels.Domain
	Kind       = kernels.Kind
	Extent     = kernels.Extent
	Scale      = kernels.Scale
	Op         = kernels.Op
	Form       = kernels.Form
	Harmonic   = kernels.Harmonic
	Levels     = kernels.Levels
	PointError = kernels.PointError
)

// Their constants.
const (
	RoleVariance = kernels.RoleVariance
	RoleLength   = kernels.RoleLength
	RolePeriod   = kernels.RolePeriod
	RoleAlpha    = kernels.RoleAlpha
	RoleQuality  = kernels.RoleQuality
	RoleOffset   = kernels.RoleOffset
	RoleUser     = kernels.RoleUser

	Number   = kernels.NumberColumn
	Drift    = kernels.DriftColumn
	Category = kernels.CategoryColumn

	KindShape       = kernels.KindShape
	KindVariance    = kernels.KindVariance
	KindLength      = kernels.KindLength
	KindPhaseLength = kernels.KindPhaseLength
	KindPeriod      = kernels.KindPeriod
	KindResonance   = kernels.KindResonance
	KindQuality     = kernels.KindQuality
	KindOffset      = kernels.KindOffset
	KindAngle       = kernels.KindAngle
	KindCorrelation = kernels.KindCorrelation
	KindLevelScale  = kernels.KindLevelScale
	KindDecay       = kernels.KindDecay
	KindUser        = kernels.KindUser
	OpLeaf          = kernels.OpLeaf
	OpSum           = kernels.OpSum
	OpProduct       = kernels.OpProduct
	FormNone        = kernels.FormNone
	FormConstant    = kernels.FormConstant
	FormMatern      = kernels.FormMatern
	FormOscillator  = kernels.FormOscillator
	FormCycle       = kernels.FormCycle
	FormNugget      = kernels.FormNugget
	FormCategory    = kernels.FormCategory

	Positive    = kernels.Positive
	Real        = kernels.Real
	Angle       = kernels.Angle
	Correlation = kernels.Correlation
)

// Numbers returns n columns of numbers.
func Numbers(n int) []Column { return make([]Column, max(n, 0)) }

// Compile checks k against the columns of x and returns its evaluator.
func Compile(k kernels.Kernel, columns []Column) (*Evaluator, error) {
	return kernels.CompileOn(k, columns)
}
