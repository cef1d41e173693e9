package gp

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/krige/krige/kernels"
	"github.com/krige/krige/kernels/eval"
	"github.com/krige/krige/linalg/phrase"
)

// A Config says what to fit. What it gives is kept, and what it leaves out is
// learned. The zero value chooses the form of the model, finds outliers, and
// averages over the values that the data allow.
type Config struct {
	// Kernel, if nil, is chosen from the data, and with it whichever of Mean,
	// Transform and VaryingNoise are left out too. Under [MaxLikelihood] or
	// [SingleStart], nil stands for kernels.Matern52{}.
	Kernel kernels.Kernel
	Mean   Mean // nil stands for Constant, unless Linear is chosen

	// NoiseVar is the variance of the noise in each observation, beside its
	// error bar. Fixed(0) interpolates, or trusts the error bars alone.
	NoiseVar kernels.Param
	// VaryingNoise makes the logarithm of that variance a smooth function of the inputs.
	VaryingNoise bool
	// YErrScale multiplies the error bars. Left out, it is learned under [Bayes]
	// where the noise is, and is otherwise 1.
	YErrScale kernels.Param
	Outliers  Outliers
	Transform Transform

	// Inputs describes the columns of X. If nil, all are numbers without names.
	Inputs []Input

	Estimate Estimate
	// Priors replaces the priors of the positive values that it names, as
	// [Likelihood.Names] does. It needs a Kernel, and [Bayes].
	Priors map[string]LogNormal

	// Neighbours, unless it is 0, asks for Vecchia's approximation: each row is
	// conditioned on so many others. 30 is usual. Without it every answer is exact.
	Neighbours int

	// MaxBytes limits the memory of the fit, and of each later call on its
	// model. 0 stands for 8 GiB. Work past it is refused with a [*SizeError].
	MaxBytes int64

	// Effort scales the work that learning spends on restarts, forms and
	// sampling. 0 stands for the default, 1, and [SingleStart] makes one descent.
	Effort float64

	// Progress, unless nil, is called as learning goes on.
	Progress func(Progress)

	white *kernels.White // the term of Kernel that spells the noise, once the config is checked
}

// An Estimate is a way to settle the values that a [Config] leaves out.
type Estimate int

// The estimates. Where every value is given, they agree.
const (
	// Bayes gives each value a weak prior, and averages over those that the data allow.
	Bayes Estimate = iota
	// MaxLikelihood takes the likeliest values of one kernel. It chooses no
	// form, and finds outliers or scales error bars only on request.
	MaxLikelihood
)

// Outliers says whether to look for outliers. Left out, they are found under
// [Bayes] where the noise is learned, except at [SingleStart].
type Outliers string

// The choices for outliers.
const (
	FindOutliers Outliers = "find" // each stays in the model, with a noise variance of its own
	NoOutliers   Outliers = "none"
)

// A LogNormal is the prior of a positive value whose logarithm is normal.
type LogNormal struct {
	Median float64
	Sigma  float64 // the standard deviation of the logarithm
}

// SingleStart is the Effort at which learning makes one descent.
const SingleStart = -1

// Progress is how far learning has come.
type Progress struct {
	Evaluations   int     // of the likelihood
	LogLikelihood float64 // the best so far for the form, and the rows, now being fitted
}

// effort returns Effort as a factor, which is 0 for a single start.
func (c *Config) effort() float64 {
	if c.Effort == 0 {
		return 1
	}
	return max(0, c.Effort)
}

// noiseVar returns the noise variance as it was asked for, by NoiseVar or by a
// white term of the kernel.
func (c *Config) noiseVar() kernels.Param {
	if c.white != nil {
		return c.white.Variance
	}
	return c.NoiseVar
}

// checkKernel replaces the kernel by its own copy, and notes any white term of it.
func (c *Config) checkKernel() error {
	c.white = nil
	terms := kernels.Terms(c.Kernel)
	if len(terms) == 1 && terms[0] != nil {
		c.Kernel = terms[0] // a copy already
	} else {
		c.Kernel = ownCopy(c.Kernel)
	}
	for _, term := range terms {
		if white, ok := term.(kernels.White); ok {
			c.white = &kernels.White{Variance: white.Variance}
		}
	}
	if c.white != nil && c.NoiseVar != (kernels.Param{}) {
		return configError("white is another spelling of the noise variance: give one or the other")
	}
	return nil
}

// robustByDefault reports whether outliers and wrong error bars are allowed for
// without being asked for.
func (c *Config) robustByDefault() bool { return c.Estimate == Bayes && !c.noiseVar().IsFixed() }

func (c *Config) findsOutliers() bool {
	return c.Outliers == FindOutliers || c.Outliers == "" && c.effort() > 0 && c.robustByDefault()
}

// barScale returns the factor of the error bars, as given or to be learned.
func (c *Config) barScale(hasBars bool) kernels.Param {
	if !hasBars || c.YErrScale == (kernels.Param{}) && !c.robustByDefault() {
		return unscaled
	}
	return c.YErrScale
}

// unscaled is the factor that leaves error bars as they are.
var unscaled = kernels.Fixed(1)

// check refuses a config that is wrong in itself, or for the data. It replaces
// what the caller could still change by copies.
func (c *Config) check(d *Data) (err error) {
	switch {
	case d.X.Cols > maxInputs:
		return configError("X has too many columns: %d, where the limit is %d", d.X.Cols, maxInputs)
	case c.MaxBytes < 0:
		return configError("MaxBytes is negative")
	case c.Effort != SingleStart && !nonNegative(c.Effort):
		return configError("the effort is %v, but must be finite and not negative", c.Effort)
	case c.Estimate != Bayes && c.Estimate != MaxLikelihood:
		return configError("unknown Estimate: use Bayes or MaxLikelihood")
	case c.Outliers != "" && c.Outliers != FindOutliers && c.Outliers != NoOutliers:
		return configError("unknown choice %s for outliers: use find or none", phrase.Quote(string(c.Outliers)))
	case c.Transform != "" && c.Transform != Log && c.Transform != NoTransform:
		return configError("unknown transform %s: use log or none", phrase.Quote(string(c.Transform)))
	case c.Neighbours < 0:
		return configError("the number of neighbours is negative")
	case c.YErrScale != (kernels.Param{}) && d.YErr == nil:
		return configError("a scale for the error bars is given, but there are none")
	}
	if c.Mean != nil {
		if c.Mean, err = checkedMean(c.Mean); err != nil {
			return err
		}
	}
	if err := checkParam("the noise variance", c.NoiseVar); err != nil {
		return err
	}
	if err := checkParam("the scale of the error bars", c.YErrScale); err != nil {
		return err
	}
	if err := cmp.Or(c.checkKernel(), c.checkPriors()); err != nil {
		return err
	}
	c.Inputs, err = describeInputs(c.Inputs, d.X)
	return err
}

// ownCopy returns k as a value that no caller can change, as one could a pointer
// to a kernel. A nil pointer stays, to be refused where it is compiled.
func ownCopy(k kernels.Kernel) kernels.Kernel {
	if eval.IsNil(k) {
		return k
	}
	return kernels.Sum(k)
}

func (c *Config) checkPriors() error {
	switch {
	case len(c.Priors) == 0:
		c.Priors = nil
		return nil
	case c.Estimate != Bayes:
		return configError("maximum likelihood uses no priors")
	case c.Kernel == nil:
		return configError("a prior names a value of the kernel, so give the kernel too")
	}
	c.Priors = maps.Clone(c.Priors)
	var unfit []string
	for name, prior := range c.Priors {
		if !positive(prior.Median) || !positive(prior.Sigma) {
			unfit = append(unfit, name)
		}
	}
	if unfit != nil { // the least name, since a map has no order
		return configError("the prior of %s needs a finite, positive median and sigma", phrase.Quote(slices.Min(unfit)))
	}
	return nil
}

// checkParam refuses all but one number that is not negative, a positive start, or a range.
func checkParam(what string, p kernels.Param) error {
	if p == (kernels.Param{}) {
		return nil
	}
	values := p.Values()
	lo, hi, ranged := p.Bounds()
	switch {
	case ranged:
		if !positive(lo) || !positive(hi) || lo >= hi {
			return configError("the range of %s must be finite, with 0 < lo < hi", what)
		}
	case len(values) != 1:
		return configError("%s takes one value, not %d values", what, len(values))
	case !nonNegative(values[0]):
		return configError("%s is %v, but must be finite and not negative", what, values[0])
	case values[0] == 0 && !p.IsFixed():
		return configError("%s cannot be learned from a start of 0", what)
	}
	return nil
}

func positive(v float64) bool    { return v > 0 && v <= math.MaxFloat64 }
func nonNegative(v float64) bool { return v >= 0 && v <= math.MaxFloat64 }
func finite(v float64) bool      { return math.Abs(v) <= math.MaxFloat64 }
