package kernels

import "github.com/krige/krige/kernels/eval"

// Category is the covariance between the levels a and b of a categorical input,
// category in text:
//
//	k = variance · scaleₐ · scale_b · correlation_ab
//
// Its input holds the levels 0, 1, 2…. Over several inputs, each combination of
// levels is one, and those of the last input count fastest. Times a kernel of the
// other inputs, it lets several outputs inform each other.
//
// Scale has a value for each level. Correlation has one for each pair, by rows of
// the lower triangle: (1, 0), (2, 0), (2, 1) and so on. In either, one value may
// serve all.
//
// The scale of the first level is never learned, since the variance takes its
// place. Left out, the others are learned for up to 16 levels, and are 1 beyond.
// Correlations that are left out are learned freely for up to 5 levels, as the
// products of one loading for each level for up to 16, and as one value beyond.
type Category struct {
	Variance, Scale, Correlation Param
	Inputs                       Inputs
}

// String returns the text form.
func (k Category) String() string { return format(k) }

// MarshalText returns the text form.
func (k Category) MarshalText() ([]byte, error) { return marshal(k) }

// UnmarshalText reads the text form.
func (k *Category) UnmarshalText(text []byte) error { return unmarshal(k, text) }

// Spec describes k to package eval.
func (k Category) Spec() *eval.Spec {
	return &eval.Spec{
		Name: "category", Formula: eval.NewCategory, Form: eval.FormCategory,
		Inputs: k.Inputs.Columns(), Sees: eval.Category,
		Args: []eval.Arg{
			k.Variance.asVariance(),
			k.Scale.as(eval.RoleScale, eval.KindLevelScale, eval.PerLevels),
			k.Correlation.as(eval.RoleCorrelation, eval.KindCorrelation, eval.PerLevels),
		},
		Build: func(s *eval.Spec) eval.Kernel {
			return Category{varianceOf(s), paramOf(s, eval.RoleScale), paramOf(s, eval.RoleCorrelation), inputsOf(s)}
		},
	}
}
