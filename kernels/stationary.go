package kernels

import "github.com/krige/krige/kernels/eval"

// plain has the fields of a stationary kernel with no further parameter.
type plain = struct {
	Variance, Length Param
	Isotropic        bool
	Inputs           Inputs
	Angle            Param
	Rotated, Sphere  bool
}

// plainSpec describes a kernel that has just the fields of plain.
func plainSpec[K interface {
	~plain
	Kernel
}](name string, k K, f eval.Profile) *eval.Spec {
	s := stationarySpec(name, plain(k), f)
	s.Build = func(s *eval.Spec) eval.Kernel { return K(plainOf(s)) }
	return s
}

// stationarySpec describes what all kernels of r² share. The caller sets Build.
func stationarySpec(name string, k plain, f eval.Profile) *eval.Spec {
	return &eval.Spec{
		Name: name, Formula: eval.NewStationary, Profile: f, Uniform: true, Inputs: k.Inputs.Columns(),
		Args: []eval.Arg{
			k.Variance.asVariance(),
			k.Length.as(eval.RoleLength, eval.KindLength, eval.PerInput),
			k.Angle.as(eval.RoleAngle, eval.KindAngle, eval.PerLeaf),
		},
		Options: eval.Isotropic | eval.Rotated | eval.Sphere,
		Chosen:  optionIf(k.Isotropic, eval.Isotropic) | optionIf(k.Rotated, eval.Rotated) | optionIf(k.Sphere, eval.Sphere),
	}
}

// plainOf undoes stationarySpec.
func plainOf(s *eval.Spec) plain {
	return plain{
		varianceOf(s), paramOf(s, eval.RoleLength), s.Has(eval.Isotropic), inputsOf(s),
		paramOf(s, eval.RoleAngle), s.Has(eval.Rotated), s.Has(eval.Sphere),
	}
}

func optionIf(set bool, option eval.Option) eval.Option {
	if set {
		return option
	}
	return 0
}

// kinkFloor stands in for a smaller r in a slope that divides by r. The slope
// is then multiplied by a difference that is 0, or nearly.
const kinkFloor = 1e-50
