package gp

import (
	"cmp"

	"github.com/krige/krige/kernels"
	"github.com/krige/krige/kernels/eval"
	"github.com/krige/krige/linalg"
)

// A Form is the structure of a model: the fields of a [Config] that can be
// chosen from the data, all filled in.
type Form struct {
	Kernel       kernels.Kernel // its learned values are left out
	Mean         Mean
	Transform    Transform
	VaryingNoise bool
}

// equal compares texts, since a kernel or a mean that holds a Go function cannot
// be compared. All forms of one model hold the same such function.
func (f *Form) equal(g *Form) bool {
	return f.Transform == g.Transform && f.VaryingNoise == g.VaryingNoise &&
		f.Mean.String() == g.Mean.String() && f.Kernel.String() == g.Kernel.String()
}

// plainForm returns the form that the config gives, with the defaults for what it leaves out.
func (c *Config) plainForm(x linalg.Matrix) Form {
	f := Form{c.Kernel, c.Mean, cmp.Or(c.Transform, NoTransform), c.VaryingNoise}
	if f.Mean == nil {
		f.Mean = Constant
	}
	if f.Kernel == nil {
		f.Kernel = newLayout(c, x).kernel(recipe{})
	}
	return f
}

// complete reports whether every field of the form is filled in, and valid as
// far as can be told without data.
func (f *Form) complete() bool {
	_, err := checkedMean(f.Mean)
	return err == nil && !eval.IsNil(f.Kernel) && (f.Transform == Log || f.Transform == NoTransform)
}
