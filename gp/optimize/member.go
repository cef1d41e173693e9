package optimize

import (
	"context"
	"math"
	"slices"

	"github.com/krige/krige/gp"
	"github.com/krige/krige/kernels"
)

// The signs of the direction in which y is better.
const downward, upward = -1.0, 1.0

// A member is one process of a model, with the value on which it is to improve.
type member struct {
	*gp.Model // as latent returns it
	ofLog     bool
	logWeight float64
	sign      float64
	// best is its best mean at a point that was tried. The best observation
	// would be a lucky one, which no point is expected to match.
	best float64
	// floor is the least variance that counts, since rounding leaves none at an exact row.
	floor float64
}

// newMembers returns the members of a model, given the points that lead so far.
func newMembers(ctx context.Context, model *gp.Model, leaders [][]float64, sign float64) (_ []member, err error) {
	models, weights := model.Members()
	members, x, means := make([]member, len(models)), matrixOf(leaders), make([]float64, len(leaders))
	for i, one := range models {
		m := member{ofLog: one.Form().Transform == gp.Log, logWeight: math.Log(weights[i]), sign: sign}
		if m.ofLog {
			m.logWeight += one.NoiseVar() / 2 // the function is exp(f + noise/2)
		}
		if m.Model, err = latent(ctx, one); err != nil {
			return nil, err
		}
		if err := m.Predict(means, nil, x); err != nil {
			return nil, err
		}
		lo, hi := slices.Min(means), slices.Max(means)
		if m.best = lo; sign == upward {
			m.best = hi
		}
		resolution := 0x1p-52 * max(-lo, hi)
		m.floor = max(resolution*resolution, 1e-300)
		members[i], models[i] = m, nil
	}
	return members, nil
}

// latent returns the Gaussian process behind a model of one member: that of ln y
// if the model is under a logarithm. All its noise is in its error bars, so that a
// row can be added that has none.
func latent(ctx context.Context, model *gp.Model) (*gp.Model, error) {
	s := model.Snapshot()
	data, old := &s.Data, s.Members[0]
	if old.Transform != gp.Log && s.Config.NoiseVar == kernels.Fixed(0) && data.YErr != nil {
		return model, nil
	}
	variances, err := rowNoise(ctx, model)
	if err != nil {
		return nil, err
	}
	for _, o := range old.Outliers {
		variances[o.Row] += o.Variance
	}
	bars, scale := make([]float64, len(data.Y)), model.YErrScale()
	for i, y := range data.Y {
		if data.YErr != nil {
			bars[i] = scale * data.YErr[i]
		}
		if old.Transform == gp.Log {
			data.Y[i], bars[i] = math.Log(y), bars[i]/y
		}
		bars[i] = math.Hypot(bars[i], math.Sqrt(variances[i]))
	}
	data.YErr = bars
	form := gp.Form{Kernel: s.Kernel, Mean: old.Mean, Transform: gp.NoTransform}
	return gp.Restore(ctx, gp.Snapshot{
		Data: *data,
		Config: gp.Config{
			Kernel: form.Kernel, Mean: form.Mean, Transform: form.Transform,
			NoiseVar: kernels.Fixed(0), YErrScale: kernels.Fixed(1), Outliers: gp.NoOutliers,
			Inputs: s.Config.Inputs, Neighbours: s.Config.Neighbours, MaxBytes: s.Config.MaxBytes,
		},
		KernelLeftOut: s.KernelLeftOut, Meridian: s.Meridian, // so that longitudes still wrap
		Members: []gp.Member{{Form: form, Weight: 1, Jitter: old.Jitter}},
	})
}

// rowNoise returns the variance of the noise at each row of a model of one member,
// in the units of its process, and without error bars and outliers.
func rowNoise(ctx context.Context, model *gp.Model) ([]float64, error) {
	data, form := model.Data(), model.Form()
	variances := slices.Repeat([]float64{model.NoiseVar()}, len(data.Y))
	if !form.VaryingNoise && !slices.ContainsFunc(model.Inputs(), func(in gp.Input) bool { return in.Kind == gp.Category }) {
		return variances, nil
	}
	clear(data.YErr)
	predictions, err := model.Predictions(ctx, data.X, data.YErr)
	for i, p := range predictions {
		variances[i] = max(p.Observation.Variance()-p.Function.Variance(), 0)
		if mean := p.Function.Mean(); form.Transform == gp.Log {
			variances[i] = math.Log1p(variances[i] / (p.Function.Variance() + mean*mean))
		}
	}
	return variances, err
}

// improvement scores a prediction of the member, with its weight.
func (m *member) improvement(mean, variance float64) score {
	expect := normalImprovement
	if m.ofLog {
		expect = logNormalImprovement
	}
	s := expect(mean, max(variance, m.floor), m.best, m.sign)
	if variance < m.floor {
		s.byVariance = 0
	}
	if s.value += m.logWeight; math.IsNaN(s.value) {
		s.value = math.Inf(-1)
	}
	return s
}

// assume conditions the member on a made-up outcome at x, which leaves little to
// gain near there.
//
// That of a pending trial is one sd worse than expected, and exact: with the mean
// itself, or with noise, a batch would crowd around one point. That of a failed
// trial is as expected but no better than the best, and as noisy as any.
func (m *member) assume(x []float64, failed bool) error {
	mean, variance, err := m.At(x...)
	if err != nil {
		return err
	}
	y, bar := mean-m.sign*math.Sqrt(variance), 0.0
	if failed {
		y, bar = m.sign*min(m.sign*mean, m.sign*m.best), slices.Max(m.Data().YErr)
	}
	m.best = m.sign * max(m.sign*y, m.sign*m.best)
	return m.Add(gp.Data{X: matrixOf([][]float64{x}), Y: []float64{y}, YErr: []float64{bar}})
}
