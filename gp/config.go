package gp

import (
	"math"

	"github.com/krige/krige/kernels"
	"github.com/krige/krige/kernels/eval"
)

// A Config says what to fit. The zero value learns a Matérn 5/2 kernel with a
// length for each input, and the noise, about the average of y.
type Config struct {
	Kernel kernels.Kernel // nil stands for kernels.Matern52{}
	Mean   Mean           // nil stands for Average

	// NoiseVar is the variance of the noise in each observation, beside its
	// error bar. Fixed(0) interpolates, or trusts the error bars alone.
	NoiseVar kernels.Param

	// MaxBytes limits the memory of the fit, and of each later call on its
	// model. 0 stands for 8 GiB. Work past it is refused with a [*SizeError].
	MaxBytes int64

	// Effort scales the work that learning spends on restarts. 0 stands for
	// the default, 1, and [SingleStart] makes none.
	Effort float64

	// Progress, unless nil, is called as learning goes on.
	Progress func(Progress)
}

// SingleStart is the Effort at which learning makes no restarts.
const SingleStart = -1

// Progress is how far learning has come.
type Progress struct {
	Evaluations   int     // of the likelihood
	LogLikelihood float64 // the best so far
}

// compile fills in the defaults of c, checks it for a number of inputs, and
// returns its kernel and its noise, whichever way that is spelled.
func (c *Config) compile(inputs int) (*eval.Evaluator, kernels.Param, error) {
	if c.Kernel == nil {
		c.Kernel = kernels.Matern52{}
	}
	if c.Mean == nil {
		c.Mean = Average
	}
	noise := c.NoiseVar
	if err := c.check(); err != nil {
		return nil, noise, err
	}
	kernel, err := eval.Compile(c.Kernel, eval.Numbers(inputs))
	if err != nil {
		return nil, noise, &wrapped{err.Error(), []error{ErrConfig, err}}
	}
	for _, term := range kernels.Terms(c.Kernel) {
		white, ok := term.(kernels.White)
		if !ok {
			continue
		}
		if noise != (kernels.Param{}) {
			return nil, noise, configError("white is another spelling of the noise variance: give one or the other")
		}
		noise = white.Variance
	}
	return kernel, noise, nil
}

func (c *Config) check() (err error) {
	switch {
	case c.MaxBytes < 0:
		return configError("MaxBytes is negative")
	case c.Effort != SingleStart && !nonNegative(c.Effort):
		return configError("the effort is %v, but must be finite and not negative", c.Effort)
	}
	if c.Mean, err = c.Mean.checked(); err != nil {
		return err
	}
	return checkNoise(c.NoiseVar)
}

func checkNoise(p kernels.Param) error {
	values := p.Values()
	lo, hi, ranged := p.Bounds()
	switch {
	case p == kernels.Param{}:
	case ranged:
		if !positive(lo) || !positive(hi) || lo >= hi {
			return configError("the range of the noise variance must be finite, with 0 < lo < hi")
		}
	case len(values) != 1:
		return configError("the noise variance takes one value, not %v values", len(values))
	case !nonNegative(values[0]):
		return configError("the noise variance is %v, but must be finite and not negative", values[0])
	case values[0] == 0 && !p.IsFixed():
		return configError("the noise variance cannot be learned from a start of 0")
	}
	return nil
}

func positive(v float64) bool    { return v > 0 && v <= math.MaxFloat64 }
func nonNegative(v float64) bool { return v >= 0 && v <= math.MaxFloat64 }
func finite(v float64) bool      { return math.Abs(v) <= math.MaxFloat64 }
