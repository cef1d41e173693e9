package optimize

import (
	"math"

	"github.com/krige/krige/gp"
	"github.com/krige/krige/kernels"
)

// A normalPrior is that of one learned value, over the coordinate by which
// [gp.Likelihood] differentiates. The value stays between the coordinates lo and hi.
type normalPrior struct {
	mean, sd, lo, hi float64
	start            float64
	value            func(coordinate float64) float64
}

// The priors suit values that run from 0 to 1.
var (
	variancePrior    = normalPrior{math.Log(0.3), 3, -10, 10, math.Log(0.3), math.Exp}
	correlationPrior = normalPrior{1, 0.7, 0, 5, 1, math.Tanh}

	// These are of the sd of the noise. Even an exact objective may have detail
	// that is better taken for noise.
	exactPrior = normalPrior{math.Log(1e-4), 3, math.Log(1e-6), 0, math.Log(0.01), math.Exp}
	noisyPrior = normalPrior{math.Log(0.03), 1.5, math.Log(1e-4), 0, math.Log(0.05), math.Exp}
)

const (
	// A length is about usualLength·√parameters times its parameter's range. Few
	// trials say more about the lengths together than about each, so their
	// logarithms share one deviation, and have a smaller one each.
	usualLength       = 0.25
	sharedSD, ownSD   = 1, 0.5
	farthestDeviation = 6
)

// A family is the structure and the prior of the models for a space.
type family struct {
	space   space
	numbers []int // the parameters that have a length
	choices []int // those that have a correlation
	// priors are in the order of the values: the variance, the lengths, the correlations, the noise.
	priors []normalPrior
}

func newFamily(s space, noise normalPrior) *family {
	f := &family{space: s, priors: []normalPrior{variancePrior}}
	for j, p := range s {
		if p.Choices > 1 {
			f.choices = append(f.choices, j)
		} else if p.width() > 0 {
			f.numbers = append(f.numbers, j)
		}
	}
	for _, j := range f.numbers {
		mean := math.Log(usualLength * math.Sqrt(float64(len(f.numbers))) * s[j].width())
		f.priors = append(f.priors, normalPrior{mean, ownSD, mean - farthestDeviation, mean + farthestDeviation, mean, math.Exp})
	}
	for range f.choices {
		f.priors = append(f.priors, correlationPrior)
	}
	f.priors = append(f.priors, noise)
	return f
}

// A smoothness makes the kernel of some numbers.
type smoothness func(kernels.Inputs) kernels.Kernel

func matern52(on kernels.Inputs) kernels.Kernel   { return kernels.Matern52{Inputs: on} }
func squaredExp(on kernels.Inputs) kernels.Kernel { return kernels.SquaredExp{Inputs: on} }

// config describes a model whose rows all have an error bar of 1. The scale of
// those bars is its noise, since NoiseVar would be learned for each choice apart.
func (f *family) config(kernel smoothness) gp.Config {
	cfg := gp.Config{Mean: gp.Constant, NoiseVar: kernels.Fixed(0), YErrScale: kernels.Start(1), Outliers: gp.NoOutliers}
	factors := []kernels.Kernel{kernels.Constant{}}
	if f.numbers != nil {
		factors[0] = kernel(kernels.On(f.numbers...))
	}
	cfg.Inputs = make([]gp.Input, len(f.space))
	for _, j := range f.choices {
		cfg.Inputs[j] = gp.Input{Kind: gp.Category, Levels: f.space[j].Choices}
		factors = append(factors, kernels.Category{Scale: kernels.Fixed(1), Correlation: kernels.Start(0.5), Inputs: kernels.On(j)})
		cfg.Mean = gp.Average // Constant would spend a trial on the level of each choice
	}
	cfg.Kernel = kernels.Product(factors...)
	return cfg
}

// logPrior returns the log density at the coordinates z but for a constant, and
// adds its gradient to grad.
func (f *family) logPrior(grad, z []float64) (sum float64) {
	// The shared deviation of the lengths stands at its most probable value.
	shared, lengths := 0.0, len(f.numbers)
	for i := 1; i <= lengths; i++ {
		shared += (z[i] - f.priors[i].mean) / (float64(lengths) + ownSD*ownSD/(sharedSD*sharedSD))
	}
	for i, p := range f.priors {
		if 1 <= i && i <= lengths {
			p.mean += shared
		}
		t := (z[i] - p.mean) / p.sd
		sum, grad[i] = sum-t*t/2, grad[i]-t/p.sd
	}
	return sum - shared*shared/(2*sharedSD*sharedSD)
}
