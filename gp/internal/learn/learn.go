// Package learn finds the hyperparameters of greatest likelihood.
//
// The likelihood has many optima, and the start decides which one a descent
// finds. So the package is mostly about starts: it reads the first ones off the
// data, and makes later ones by changing the best point so far, while a budget
// lasts. The budget counts flops and not time, so that results repeat.
// docs/learning.md gives the method and its numbers.
package learn

import (
	"context"
	"errors"

	"github.com/krige/krige/kernels"
	"github.com/krige/krige/kernels/eval"
	"github.com/krige/krige/linalg"
)

// An Objective is the log likelihood of some rows.
type Objective interface {
	// Eval takes the values of Kernel.Free(), then the noise variance unless
	// that is fixed. It sets grad, which may be nil, to the derivatives by their
	// logarithms. Unless ctx is done, an error only rules these values out.
	Eval(ctx context.Context, grad, values []float64) (logLikelihood float64, err error)
	// Flops returns the cost of an Eval with gradient.
	Flops() float64
}

// A Problem is what to learn, and from what. It has at least one row.
type Problem struct {
	Kernel *eval.Evaluator // only its structure is read
	Noise  kernels.Param
	X      linalg.Matrix
	Y      []float64 // less the mean, or less its least-squares fit if it is estimated
	YErr   []float64 // standard deviations, or nil

	// Objective returns the likelihood of the given rows, which ascend, or of
	// all if rows is nil.
	Objective func(rows []int) (Objective, error)

	Effort float64   // scales the budget for restarts: 1 as a rule, 0 for a single start
	Resume []float64 // if not nil, the only start

	// Progress, unless it is nil, is called after each evaluation with the best
	// log likelihood of the rows in use, which at first may be only a subset.
	Progress func(evaluations int, best float64)
}

// A Result is the best point found.
type Result struct {
	Values   []float64 // in the order of [Objective.Eval]
	Warnings []string
}

var (
	errNotFinite = errors.New("the likelihood is not finite at any start; rescale the data")
	errRange     = errors.New("the variance of y overflows or underflows; rescale the data")
)

// Maximize returns the values of the greatest likelihood that it finds. The
// error is that of ctx, that of the objective if it fails at every start, or
// that the variance of y is out of range.
func Maximize(ctx context.Context, p *Problem) (Result, error) {
	s := newSearch(ctx, p)
	if len(s.space.axes) == 0 || ctx.Err() != nil {
		return Result{}, ctx.Err()
	}
	if !s.data.inRange {
		return Result{}, errRange
	}
	all, err := p.Objective(nil)
	if err != nil {
		return Result{}, err
	}
	if err := s.run(all); err != nil {
		return Result{}, err
	}
	values := make([]float64, len(s.space.axes))
	s.space.values(values, s.best.X())
	return Result{Values: values, Warnings: s.warnings(values)}, nil
}

// run explores the smallest subset of the rows, and follows its best optimum
// through ever larger ones to all.
func (s *search) run(all Objective) error {
	sizes, err := s.subsetSizes(all)
	if err != nil {
		return err
	}
	starts, err := s.openings()
	if err != nil {
		return err
	}
	for _, size := range sizes {
		objective := all
		if size < s.problem.X.Rows {
			// A subset may be unfit, say for a linear mean, where all rows are not.
			if objective, err = s.problem.Objective(s.subset(size)); err != nil {
				continue
			}
		}
		settled, err := s.advance(objective, size)
		if err == nil && !settled {
			err = s.explore(starts)
		}
		if err != nil {
			return err
		}
	}
	if s.best == nil {
		return s.failure
	}
	return s.polish()
}
