package optimize

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/krige/krige/gp"
	"github.com/krige/krige/gp/internal/lbfgs"
)

const (
	// rungCost is the log probability that each step up a ladder of warps must gain.
	rungCost = 1
	// A kernel with less than this share of the best one's probability is no member.
	leastOdds = 0.02
	// Learning ends when a step gains less log probability than this.
	learningTolerance = 0.02
)

// A mode is the most probable values of one kernel.
type mode struct {
	config gp.Config
	z      []float64 // their coordinates
	values []float64
	height float64 // the log posterior, but for a constant
}

// A surrogate is some kernels, each at its mode for the same data.
type surrogate struct {
	data   gp.Data
	modes  []mode
	height float64 // the greatest of theirs, allowing for any warp
}

// fitObjective returns a model of successful trials, which must be informative. It
// is of their values under the most probable warp, and has a member for each kernel.
//
// It uses each kernel's mode where [gp.Fit] would sample, since that takes a tenth
// of the time, and leaves room to compare the warps.
func fitObjective(ctx context.Context, s space, trials []Trial, noisy bool) (*gp.Model, error) {
	noise := exactPrior
	if noisy {
		noise = noisyPrior
	}
	f, data := newFamily(s, noise), s.table(trials, func(t Trial) float64 { return t.Y })
	y := rescale(data.Y)
	plain, err := f.fit(ctx, data, nil, matern52, squaredExp)
	if err != nil {
		return nil, err
	}
	best := plain
	for _, ladder := range warpLadders {
		for rung, w := range ladder {
			warped, logSlopes, ok := w.apply(y)
			if !ok {
				break
			}
			data.Y = warped
			next, err := f.fit(ctx, data, best, matern52, squaredExp)
			if err != nil {
				return nil, err
			}
			if next.height += logSlopes - rungCost*float64(rung+1); next.height <= best.height {
				break
			}
			best = next
		}
		if best != plain {
			break
		}
	}
	return best.model(ctx)
}

// fitSuccess returns a model that is positive where trials succeed.
func fitSuccess(ctx context.Context, s space, trials []Trial) (*gp.Model, error) {
	data := s.table(trials, func(t Trial) float64 {
		if t.Failed {
			return -0.5
		}
		return 0.5
	})
	fitted, err := newFamily(s, noisyPrior).fit(ctx, data, nil, matern52)
	if err != nil {
		return nil, err
	}
	return fitted.model(ctx)
}

// table returns a row for each trial, with an error bar of 1.
func (s space) table(trials []Trial, y func(Trial) float64) gp.Data {
	data := gp.Data{YErr: slices.Repeat([]float64{1}, len(trials))}
	var points [][]float64
	for _, t := range trials {
		points, data.Y = append(points, s.apply(Param.input, t.X)), append(data.Y, y(t))
	}
	data.X = matrixOf(points)
	return data
}

// fit finds the mode of each kernel. It starts from those of an earlier fit of the
// same kernels, unless that is nil.
func (f *family) fit(ctx context.Context, data gp.Data, earlier *surrogate, kernels ...smoothness) (*surrogate, error) {
	s := &surrogate{data: data, height: math.Inf(-1)}
	for k, kernel := range kernels {
		m := mode{config: f.config(kernel)}
		for _, p := range f.priors {
			m.z = append(m.z, p.start)
		}
		if earlier != nil {
			m.z = earlier.modes[k].z
		}
		if err := f.ascend(ctx, &m, data); err != nil {
			return nil, err
		}
		s.modes, s.height = append(s.modes, m), max(s.height, m.height)
	}
	return s, nil
}

// ascend moves m from its coordinates to the nearest peak of the posterior.
func (f *family) ascend(ctx context.Context, m *mode, data gp.Data) error {
	likelihood, err := gp.NewLikelihood(data, m.config)
	if err != nil {
		return err
	}
	m.values = make([]float64, len(f.priors))
	setValues := func(z []float64) {
		for i, p := range f.priors {
			m.values[i] = p.value(z[i])
		}
	}
	height := func(grad, z []float64) (float64, error) {
		setValues(z)
		logLikelihood, err := likelihood.Eval(ctx, grad, m.values)
		if err != nil { // unless ctx has ended, that only rules these values out
			return math.Inf(-1), ctx.Err()
		}
		return logLikelihood + f.logPrior(grad, z), nil
	}
	problem := lbfgs.Problem{Func: height}
	for _, p := range f.priors {
		problem.Lo, problem.Hi = append(problem.Lo, p.lo), append(problem.Hi, p.hi)
	}
	if m.z, m.height, err = maximize(problem, m.z, learningTolerance); err == nil {
		setValues(m.z)
	}
	return err
}

// model returns the average of the kernels, each weighted by the height of its mode.
func (s *surrogate) model(ctx context.Context) (*gp.Model, error) {
	modes := slices.SortedStableFunc(slices.Values(s.modes), func(a, b mode) int { return cmp.Compare(b.height, a.height) })
	snapshot := gp.Snapshot{Data: s.data, Config: modes[0].config, KernelLeftOut: true}
	for i, m := range modes {
		odds := 1.0
		if i > 0 {
			odds = math.Exp(m.height - modes[0].height)
		}
		if odds >= leastOdds {
			form := gp.Form{Kernel: m.config.Kernel, Mean: m.config.Mean, Transform: gp.NoTransform}
			snapshot.Members = append(snapshot.Members, gp.Member{Form: form, Weight: odds, Values: m.values})
		}
	}
	return gp.Restore(ctx, snapshot)
}
