package kernels

import "github.com/krige/krige/kernels/eval"

// A Param says whether a parameter is given or learned. The zero value learns
// it, from a start that suits the data. A Param is immutable and comparable.
//
// Values are finite and positive, except that a variance or an offset may be
// fixed at 0, an angle or a decay may be any number, and a correlation lies
// from −1 to 1. They are checked where the kernel is used.
type Param struct {
	given eval.Given
}

// Fixed gives a parameter its value. A length, or the period of [Periodic],
// may have one for each input, and [Category] takes lists too.
func Fixed(v ...float64) Param { return newParam(eval.Fixed, v...) }

// Start learns a parameter from the given value, or from a list as for [Fixed].
func Start(v ...float64) Param { return newParam(eval.Started, v...) }

// Range learns a parameter between lo and hi.
func Range(lo, hi float64) Param { return newParam(eval.Ranged, lo, hi) }

func newParam(mode eval.Mode, values ...float64) Param {
	return Param{eval.Given{Mode: mode, List: eval.NewList(values...)}}
}

// Values returns a copy of the values of [Fixed] or [Start], and otherwise nil.
func (p Param) Values() []float64 {
	if p.given.Mode == eval.Ranged || p.given.List.Len() == 0 {
		return nil
	}
	return p.given.List.Values()
}

// IsFixed reports whether p was made by [Fixed].
func (p Param) IsFixed() bool { return p.given.Mode == eval.Fixed }

// Bounds returns the ends of a [Range], and whether p is one.
func (p Param) Bounds() (lo, hi float64, ok bool) {
	if p.given.Mode != eval.Ranged {
		return 0, 0, false
	}
	return p.given.List.At(0), p.given.List.At(1), true
}

// as returns p as an argument of a leaf.
func (p Param) as(role eval.Role, kind eval.Kind, per eval.Per) eval.Arg {
	return eval.Arg{Role: role, Kind: kind, Per: per, Given: p.given}
}

func (p Param) asVariance() eval.Arg { return p.as(eval.RoleVariance, eval.KindVariance, eval.PerLeaf) }

// paramOf returns the argument of a role that the leaf s takes.
// Inlined, it would be a large part of every kernel's Spec.
//
//go:noinline
func paramOf(s *eval.Spec, role eval.Role) Param { return Param{s.Arg(role).Given} }

func varianceOf(s *eval.Spec) Param { return paramOf(s, eval.RoleVariance) }
