package bench

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/krige/krige/gp"
	"github.com/krige/krige/kernels"
	"github.com/krige/krige/kernels/eval"
	"github.com/krige/krige/linalg"
)

// cost gives the job the dense solver's flops, or for a series the bytes of one
// pass over the data, and returns it. An approximation has no textbook count.
func (j *Job) cost(p *Problem, denseFlops float64) *Job {
	if p.Series {
		j.Bytes = 16 * float64(p.N+p.M)
	} else if p.Neighbours == 0 {
		j.Flops = denseFlops
	}
	return j
}

// fitting returns a job that fits the problem's data, and a getter of its last model.
func fitting(ctx context.Context, p *Problem, cfg gp.Config) (*Job, func() *gp.Model) {
	var m *gp.Model
	var logLikelihood float64
	return &Job{
		Run: func() (err error) {
			m = nil // so that its memory can serve the next
			if m, err = gp.Fit(ctx, p.Data, cfg); err == nil {
				logLikelihood = m.LogLikelihood()
			}
			return err
		},
		Check:  func() error { return checkModel(m, p.N) },
		Result: func() []float64 { return []float64{logLikelihood} },
	}, func() *gp.Model { return m }
}

func fitJob(ctx context.Context, p *Problem) (*Job, error) {
	job, _ := fitting(ctx, p, p.config())
	return job.cost(p, math.Pow(float64(p.N), 3)/3), nil
}

func learnJob(ctx context.Context, p *Problem) (*Job, error) {
	job, _, err := learning(ctx, p, gp.MaxLikelihood)
	return job, err
}

func bayesJob(ctx context.Context, p *Problem) (*Job, error) {
	job, model, err := learning(ctx, p, gp.Bayes)
	// An average solves no one set of equations, but each member does.
	job.Check = func() (err error) {
		members, _ := model().Members()
		for _, member := range members {
			err = errors.Join(err, checkModel(member, p.N))
		}
		return err
	}
	return job, err
}

func learning(ctx context.Context, p *Problem, estimate gp.Estimate) (*Job, func() *gp.Model, error) {
	k, err := kernels.Parse(p.Kernel)
	cfg := gp.Config{Kernel: k, Mean: gp.Average, Estimate: estimate, Neighbours: p.Neighbours}
	if p.Single {
		cfg.Effort = gp.SingleStart
	}
	job, model := fitting(ctx, p, cfg)
	return job, model, err
}

// periodJob hides a wave among M frequencies, which run from 1 cycle in the span
// in the search's own steps of a tenth. It makes these the problem's Points.
func periodJob(ctx context.Context, p *Problem) (*Job, error) {
	frequencies := make([]float64, p.Points.Rows)
	for i := range frequencies {
		frequencies[i] = 1 + float64(i)/10
	}
	p.Points = linalg.Column(frequencies)
	want := frequencies[len(frequencies)*3/8]

	times := make([]float64, p.N)
	for i := range times {
		times[i] = p.rng.Float64()
	}
	times[0], times[p.N-1] = 0, 1
	slices.Sort(times)
	for i, t := range times {
		p.Data.Y[i] = math.Sin(2*math.Pi*want*t) + p.noise()
	}
	p.Data.X = linalg.Column(times)

	cfg := p.config()
	cfg.Effort = gp.SingleStart
	cfg.Kernel = kernels.Periodic{
		Variance: kernels.Fixed(1), Length: kernels.Fixed(1), Period: kernels.Range(1/slices.Max(frequencies), 1),
	}
	job, model := fitting(ctx, p, cfg)
	found := func() float64 { return 1 / model().Kernel().(kernels.Periodic).Period.Values()[0] }
	job.Check = func() error { return near("the frequency", found(), want, 0.05) }
	job.Result = func() []float64 { return []float64{found()} }
	return job, nil
}

func likelihoodJob(ctx context.Context, p *Problem) (*Job, error) {
	likelihood, err := gp.NewLikelihood(p.Data, gp.Config{Kernel: p.kernel, Mean: gp.Zero, Neighbours: p.Neighbours})
	if err != nil {
		return nil, err
	}
	compiled, err := eval.Compile(p.kernel, eval.Numbers(p.Inputs))
	if err != nil {
		return nil, err
	}
	var values []float64
	var domains []eval.Domain
	for _, free := range compiled.Free() {
		values, domains = append(values, free.Start), append(domains, free.Domain)
	}
	values, domains = append(values, NoiseVar), append(domains, eval.Positive)
	grad := make([]float64, len(values))
	var value float64
	job := &Job{
		Run: func() (err error) {
			value, err = likelihood.Eval(ctx, grad, values)
			return err
		},
		// Shifting all coordinates at once moves along the sum of the gradient.
		Check: func() error {
			var sum, size float64
			for _, g := range grad {
				sum, size = sum+g, size+math.Abs(g)
			}
			want, err := slope(func(shift float64) (float64, error) {
				shifted := make([]float64, len(values))
				for i, domain := range domains {
					shifted[i] = domain.Value(domain.Coordinate(values[i]) + shift)
				}
				return likelihood.Eval(ctx, nil, shifted)
			}, 1e-5)
			if err != nil {
				return err
			}
			return near("the sum of the gradient", sum, want, 1e-4*(size+float64(p.N)))
		},
		// Libraries order their parameters differently.
		Result: func() []float64 { return append([]float64{value}, slices.Sorted(slices.Values(grad))...) },
	}
	return job.cost(p, math.Pow(float64(p.N), 3)), nil
}
