// Package learn finds the values of greatest likelihood, or of greatest
// likelihood times prior.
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
	"slices"

	"github.com/krige/krige/gp/internal/order"
	"github.com/krige/krige/gp/internal/param"
	"github.com/krige/krige/kernels/eval"
)

// An Objective is the log likelihood of some rows.
type Objective interface {
	// Eval takes the values of Kernel.Free(), then those of Problem.Noise. It sets
	// grad, which may be nil, to the derivatives by the coordinates of their
	// domains. Unless ctx is done, an error only rules these values out.
	Eval(ctx context.Context, grad, values []float64) (logLikelihood float64, err error)
	// Flops returns the cost of an Eval with gradient.
	Flops() float64
}

// A Problem is what to learn, and from what.
type Problem struct {
	Data   *Data
	Kernel *eval.Evaluator // only its structure is read
	// Noise lists the other values to learn. Several noise variances are those of
	// the levels of the first Category column, in order.
	Noise []param.Request

	// Objective returns the likelihood of the given rows, which ascend, or of
	// all if rows is nil.
	Objective func(rows []int) (Objective, error)

	Bayes  bool                       // maximise the likelihood times the prior
	Priors map[string]param.LogNormal // by name; each replaces a default prior

	// MinRepeats, unless it is 0, is how often a learned exact period must fit in the span.
	MinRepeats float64

	Effort float64 // scales the budget for restarts: 1 as a rule, 0 for one descent
	// Starts are further starts, as values. NaN stands for a value's usual start.
	Starts [][]float64
	// Resume descends from Starts alone. It works on all rows at once, and scans for
	// no period, except to fill in a NaN.
	Resume bool
	// Tolerance is a gain in log likelihood that is not worth pursuing, or 0 for the default.
	Tolerance float64

	// Progress, unless it is nil, is called after each evaluation with the best
	// log likelihood of the rows in use, which at first may be only a subset.
	Progress func(evaluations int, best float64)
}

// A Result is the best point found, and its rivals.
type Result struct {
	Vector   *param.Vector
	Values   []float64 // in the order of [Objective.Eval]
	Modes    []Mode    // distinct optima on all rows, the best first; none if nothing is learned
	Warnings []Warning
	Flops    float64 // spent
}

// A Mode is a local optimum.
type Mode struct {
	Z                       []float64 // its coordinates
	LogLikelihood, LogPrior float64
}

var (
	errNotFinite = errors.New("the likelihood is not finite at any start; rescale the data")
	errRange     = errors.New("the variance of y overflows or underflows; rescale the data")
)

// Maximize returns the best values that it finds. The error is that of ctx, that
// of the objective if it fails at every start, or that the variance of y is out
// of range.
func Maximize(ctx context.Context, p *Problem) (Result, error) {
	if err := ctx.Err(); err != nil {
		return Result{}, err
	}
	s := newSearch(ctx, p)
	if len(s.space.axes) == 0 {
		return Result{Vector: s.space.vector}, nil
	}
	if !s.data.inRange {
		return Result{}, errRange
	}
	if err := s.run(); err != nil {
		return Result{}, err
	}
	r := Result{Vector: s.space.vector, Values: make([]float64, len(s.space.axes)), Modes: s.modes()}
	r.Vector.Values(r.Values, r.Modes[0].Z)
	r.Warnings = s.warnings(r.Values, r.Modes[0].LogLikelihood)
	r.Flops = s.spent
	return r, ctx.Err()
}

// run explores the smallest subset of the rows, and follows its best optimum
// through ever larger ones to all.
func (s *search) run() error {
	all, err := s.problem.Objective(nil)
	if err != nil {
		return err
	}
	sizes, err := s.subsetSizes(all)
	if err != nil {
		return err
	}
	starts, err := s.firstStarts()
	if err != nil {
		return err
	}
	for _, size := range sizes {
		objective := all
		if size < s.data.x.Rows {
			// A subset may be unfit, say for a linear mean, where all rows are not.
			if objective, err = s.problem.Objective(s.data.Subset(size)); err != nil {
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

// modes returns the best point, and then the other optima that are not far behind.
func (s *search) modes() (modes []Mode) {
	const maxModes = 16
	best := optimum{slices.Clone(s.best.X()), s.best.Value()}
	order.By(s.optima, func(o optimum) float64 { return o.loss })
	for _, o := range append([]optimum{best}, s.optima...) {
		same := func(m Mode) bool { return s.space.distance(o.z, m.Z) < near }
		if len(modes) == maxModes || o.loss > best.loss+2*rivalMargin || slices.ContainsFunc(modes, same) {
			continue
		}
		logLikelihood := -o.loss - s.logPrior(nil, o.z)
		s.space.normalizeAngles(o.z)
		modes = append(modes, Mode{o.z, logLikelihood, s.space.vector.LogPrior(nil, o.z)})
	}
	return modes
}
