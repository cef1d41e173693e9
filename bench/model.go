package bench

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/krige/krige/gp"
	"github.com/krige/krige/linalg"
)

// Draws is the count of draws that Sample makes.
const Draws = 10

// A subject is a fitted model, with the sizes that its costs are counted in.
type subject struct {
	*Problem
	model *gp.Model
	n, m  float64
}

// fitted returns a preparer that fits the model first.
func fitted(prepare func(context.Context, subject) *Job) preparer {
	return func(ctx context.Context, p *Problem) (*Job, error) {
		model, err := gp.Fit(ctx, p.Data, p.config())
		if err != nil {
			return nil, err
		}
		return prepare(ctx, subject{p, model, float64(p.N), float64(p.Points.Rows)}), nil
	}
}

// passes gives the job the cost of so many passes over the dense factor, which
// a series does not have, and returns it.
func (s subject) passes(count float64, job *Job) *Job {
	if !s.Series {
		job.Flops, job.Bytes = count*s.n*s.n, count*4*s.n*s.n
	}
	return job
}

// fromFit makes each run of the job the first after a fit, and returns it. A series
// would otherwise make its pass over all rows once, and never be timed at it.
func (s subject) fromFit(ctx context.Context, job *Job) *Job {
	if s.Series {
		job.Reset = func() error { return s.model.Refit(ctx, s.Data, s.config()) }
	}
	return job
}

func predictJob(ctx context.Context, s subject) *Job {
	mean, variance := make([]float64, s.Points.Rows), make([]float64, s.Points.Rows)
	last := s.Points.Rows - 1
	job := &Job{
		Run:    func() error { return s.model.Predict(mean, variance, s.Points) },
		Check:  func() error { return checkPrediction(s.model, rowOf(s.Points, last), mean[last], variance[last]) },
		Result: func() []float64 { return slices.Concat(mean, variance) },
	}
	return s.fromFit(ctx, s.passes(1, job)).cost(s.Problem, s.n*s.n*s.m) // for few points, memory is the bound
}

func meanJob(ctx context.Context, s subject) *Job {
	mean := make([]float64, s.Points.Rows)
	job := &Job{
		Run:    func() error { return s.model.Predict(mean, nil, s.Points) },
		Check:  func() error { return checkMean(s.model, rowOf(s.Points, 0), mean[0]) },
		Result: func() []float64 { return mean },
	}
	return s.fromFit(ctx, job).cost(s.Problem, 0)
}

func atJob(ctx context.Context, s subject) *Job {
	x := rowOf(s.Points, 0)
	var mean, variance float64
	job := &Job{
		Run: func() (err error) {
			mean, variance, err = s.model.At(x.Data...)
			return err
		},
		Check:  func() error { return checkPrediction(s.model, x, mean, variance) },
		Result: func() []float64 { return []float64{mean, variance} },
	}
	return s.passes(1, s.fromFit(ctx, job))
}

func gradientJob(_ context.Context, s subject) *Job {
	x := s.Points.Row(0)
	dMean, dVariance := make([]float64, len(x)), make([]float64, len(x))
	return s.passes(2, &Job{
		Run: func() error { return s.model.Gradient(dMean, dVariance, x...) },
		Check: func() error {
			want, err := slope(func(shift float64) (float64, error) {
				moved := slices.Clone(x)
				moved[0] += shift
				mean, variance, err := s.model.At(moved...)
				return mean + variance, err
			}, 1e-5*s.length())
			if err != nil {
				return err
			}
			return near("the slope of mean plus variance", dMean[0]+dVariance[0], want, 1e-5/s.length())
		},
	})
}

func covarianceJob(_ context.Context, s subject) *Job {
	dst := s.matrix(s.Points.Rows, s.Points.Rows)
	last := s.Points.Rows - 1
	job := &Job{
		Run: func() error { return s.model.Covariance(dst, s.Points) },
		Check: func() error {
			_, variance, err := s.model.At(s.Points.Row(last)...)
			return errors.Join(err, near("the variance", dst.Row(last)[last], variance, samePath),
				near("the mirrored covariance", dst.Row(last)[0], dst.Row(0)[last], 0))
		},
		Result: func() []float64 { return Flatten(dst) },
	}
	return job.cost(s.Problem, s.n*s.m*(s.n+s.m))
}

func sampleJob(_ context.Context, s subject) *Job {
	dst := s.matrix(s.Points.Rows, Draws)
	job := &Job{
		Run: func() error { return s.model.Sample(dst, s.Points, s.rng) },
		// The sum of a point's squared scores is χ² with Draws degrees of freedom,
		// which leaves these bounds less than once in 10¹⁰ times.
		Check: func() error {
			mean, variance, err := s.model.At(s.Points.Row(0)...)
			var chi2 float64
			for _, draw := range dst.Row(0) {
				chi2 += (draw - mean) * (draw - mean) / variance
			}
			return errors.Join(err, near("ln χ² of the draws", math.Log(chi2), 0.5, 4))
		},
	}
	return job.cost(s.Problem, s.n*s.m*(s.n+s.m)+s.m*s.m*s.m/3)
}

func leaveOneOutJob(_ context.Context, s subject) *Job {
	mean, variance := make([]float64, s.N), make([]float64, s.N)
	job := &Job{
		Run: func() error {
			_, err := s.model.LeaveOneOut(mean, variance)
			return err
		},
		// A row's variance v given all rows, and u given the others, obey
		// 1/v = 1/u + 1/noise. Its mean misses y by α times u + noise.
		Check: func() error {
			alpha, _, err := weights(s.model)
			if err != nil {
				return err
			}
			_, v, err := s.model.At(s.Data.X.Row(0)...)
			return errors.Join(err, near("the variance", NoiseVar*(1-NoiseVar/variance[0]), v, samePath),
				near("the mean", mean[0], s.Data.Y[0]-alpha[0]*variance[0], samePath))
		},
		Result: func() []float64 { return slices.Concat(mean, variance) },
	}
	return job.cost(s.Problem, s.n*s.n*s.n/3)
}

func addJob(_ context.Context, s subject) *Job {
	if s.model.Solver() != "dense" {
		return s.appendJob()
	}
	last := s.N - 1
	row := gp.Data{X: rowOf(s.Data.X, last), Y: s.Data.Y[last:]}
	return s.passes(1, &Job{
		Reset: func() error { return s.model.Remove(last) },
		Run:   func() error { return s.model.Add(row) },
		Check: func() error { return checkModel(s.model, s.N) },
	})
}

// appendJob lets a series grow, as a stream of readings does. Its cost does not
// depend on the length, and the removal of a row would leave it no room to grow.
func (s subject) appendJob() *Job {
	rows := s.N
	row := gp.Data{X: linalg.Column([]float64{s.Data.X.Row(rows - 1)[0]}), Y: s.Data.Y[rows-1:]}
	return &Job{
		Run: func() error {
			rows++
			row.X.Data[0] += 1 / s.n
			return s.model.Add(row)
		},
		Check: func() error { return checkModel(s.model, rows) },
	}
}

// removeJob slides a window: each row that it removes goes back in at the end.
func removeJob(_ context.Context, s subject) *Job {
	removed := 0
	return s.passes(2, &Job{
		Reset: func() error {
			if removed == 0 {
				return nil
			}
			i := (removed - 1) % s.N
			return s.model.Add(gp.Data{X: rowOf(s.Data.X, i), Y: s.Data.Y[i : i+1]})
		},
		Run: func() error {
			removed++
			return s.model.Remove(0)
		},
		Check: func() error { return checkModel(s.model, s.N-1) },
	})
}
