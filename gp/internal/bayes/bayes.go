// Package bayes describes the posterior of the learned values, given its modes.
//
// [Laplace] fits a normal distribution at each mode, which is enough where the
// rows are many. [Posterior.Refine] corrects that by sequential Monte Carlo.
// All work is in the coordinates z of a [Vector], which have no units, with
// fixed seeds, and within budgets that count flops, so that results repeat.
// docs/averaging.md gives the method and its numbers.
package bayes

import (
	"context"
	"math/rand/v2"

	"github.com/krige/krige/gp/internal/learn"
)

// A Vector maps the learned values to coordinates and gives their prior.
// Package param implements it, and documents the methods.
type Vector interface {
	Len() int
	Values(dst, z []float64)
	Slopes(dst, z []float64)
	Bounds() (lo, hi []float64)
	Widths(dst, z []float64)
	LogPrior(grad, z []float64) float64
	Draw(z []float64, rng *rand.Rand)
	Cyclic(i int) float64
	IsPeriod(i int) bool
}

// An Objective is the likelihood of some rows. Its Eval has the mean's
// coefficients at their estimate.
type Objective interface {
	learn.Objective
	// Marginal returns the log likelihood with the mean's coefficients
	// integrated out under a proper prior. Unless ctx is done, an error only
	// rules these values out.
	Marginal(ctx context.Context, values []float64) (float64, error)
}

// marginalCost is the cost of Marginal as a share of that of Eval.
const marginalCost = 1.0 / 3

// A Problem is a posterior, whose log density is Marginal plus LogPrior.
type Problem struct {
	Vector Vector
	Modes  []learn.Mode // the best first; at least one, unless the vector is empty

	// Objective returns the likelihood of the given rows, or of all if rows is nil.
	Objective func(rows []int) (Objective, error)
	Rows      int
	Subset    func(size int) []int // about so many rows, ascending

	// Budget is the flops that Laplace and Refine may spend together. Few rows
	// get an allowance on top of it, which Effort scales.
	Budget float64
	Effort float64
}

// A Posterior approximates the distribution of the values. Only Refine changes it.
type Posterior struct {
	space       *space
	modes       []mode     // the best first
	particles   []particle // nil unless Refine has sampled
	logEvidence float64

	evalFlops float64 // of an Eval on all rows
	spent     float64
	refined   bool
}

// A mode is one term of Laplace's approximation.
type mode struct {
	ellipsoid
	z      []float64 // the highest point, which is the centre until the ellipsoid is stretched
	weight float64   // its share of the posterior
	peak   int       // the first mode that has the same periods
}

// A particle is a weighted point.
type particle struct {
	z          []float64
	weight     float64
	logDensity float64 // of the posterior, but for a constant
	logPrior   float64
	logStart   float64 // the log density of the distribution that tempering starts from

	// ranks, where they are needed, are the shares of the posterior that come before
	// the point in each coordinate and, last, in density.
	ranks []float64
}

// LogEvidence returns the logarithm of the marginal likelihood, averaged over the prior.
func (q *Posterior) LogEvidence() float64 { return q.logEvidence }

// Sampled reports whether Refine has replaced Laplace's approximation.
func (q *Posterior) Sampled() bool { return q.particles != nil }

// newRand returns the same stream of random numbers at every call.
func newRand() *rand.Rand { return rand.New(rand.NewPCG(1763, 1774)) }
