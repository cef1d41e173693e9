// Package solver defines what package gp needs from a solver: the algebra of a
// zero-mean Gaussian process on a few columns of targets. Means, jitter, limits
// and the checking of arguments all sit above it.
//
// Throughout, C is the kernel matrix of the rows plus their noise, and K⁎ the
// kernel between query points and rows.
package solver

import (
	"context"
	"errors"
	"math/rand/v2"

	"github.com/krige/krige/gp/internal/qr"
	"github.com/krige/krige/kernels/eval"
	"github.com/krige/krige/linalg"
)

// MinPivot is the share of its diagonal entry of C under which a pivot, the
// variance of a row given those before it, is taken for rounding.
const MinPivot = 1e-12

// ErrSingular reports a pivot that is too small or not finite.
var ErrSingular = errors.New("the covariance matrix is not positive definite")

// A Problem is a set of rows to condition on. A solver keeps the slices and
// the kernel, and changes none of them; neither may the caller, until it hands
// over another Problem. All values are finite.
//
// Its targets are numbered: 0 is Y − Offset, and j+1 is Basis[j].
type Problem struct {
	Kernel   *eval.Evaluator // it may see only some columns of X
	X        linalg.Matrix   // without gaps: Stride equals Cols
	Noise    float64         // the variance that every row has, jitter included
	RowNoise []float64       // a further variance for each row, or nil
	Y        []float64
	Offset   float64
	Basis    [][]float64 // the functions of an estimated mean, at the rows

	Neighbours int // of Vecchia's approximation, or 0 for an exact answer
}

// Targets returns the number of targets.
func (p *Problem) Targets() int { return 1 + len(p.Basis) }

// NoiseAt returns the whole noise variance of row i.
func (p *Problem) NoiseAt(i int) float64 {
	if p.RowNoise == nil {
		return p.Noise
	}
	return p.Noise + p.RowNoise[i]
}

// A Job is a piece of work whose memory can be asked for.
type Job int

// The jobs, named for the methods that do them.
const (
	Condition Job = iota // also every method not named here
	Gradient
	Inverse
	Covariance
	Draw
)

// A Kind says what one solver can do, and at what cost. Its functions read only
// the kernel's form, Neighbours and the sizes of a problem, whose slices may be empty.
// Each solver's package exports one.
type Kind struct {
	Name   string // the word that users see
	Advice string // how to make a problem suit this solver, for the refusal of one too large for the dense one; may be empty
	New    func() Solver

	// Accepts reports whether the solver can hold a problem. Exact solvers refuse Neighbours > 0.
	Accepts func(p *Problem) bool
	// Flops returns the cost of Condition (job Condition) or of Condition and Gradient together
	// (job Gradient), as the flops that dense linear algebra would do in the same time.
	// gp takes the kind with the least cost for Condition, so this includes fixed costs.
	Flops func(job Job, p *Problem) float64
	// Bytes returns about how much memory the solver holds at the peak of a job with the
	// given number of query points, not counting the problem and the caller's destination.
	Bytes func(job Job, p *Problem, points int) float64
}

// A Summary is all that the likelihood needs of a conditioned solver.
type Summary struct {
	LogDet float64 // ln det C
	// R is that of the QR factorisation of L⁻¹[Basis… Y−Offset], where LLᵀ = C.
	// The basis comes first, so the last diagonal element is the root of the misfit.
	R qr.Triangle
}

// A Solver conditions a Gaussian process on a [Problem], which may have no rows.
//
// Condition, Extend, Remove and Gradient need the solver to themselves. The
// other methods may run concurrently. An error is ErrSingular or that of ctx.
type Solver interface {
	// Condition factorises C, reusing the storage of earlier calls. If X is the very slice of the
	// last call, its values must be unchanged too, except for the dense solver. After an error only
	// Condition is valid.
	Condition(ctx context.Context, p Problem) error

	// Summary is valid until the solver changes. The caller must not change it.
	Summary() *Summary

	// Gradient differentiates ln N(r; 0, C), where r is target 0 less the basis times beta. It sets
	// grad to the derivatives by the coordinates of Kernel.Free() and, unless it is nil, byRow to the
	// derivative by each row's noise variance. It returns the sum of those. In steady state neither it
	// nor Condition allocates.
	Gradient(ctx context.Context, grad, byRow, beta []float64) (byNoise float64, err error)

	// Inverse sets diagonal to that of C⁻¹, and row t of weights to C⁻¹t for each target t.
	Inverse(ctx context.Context, diagonal []float64, weights linalg.Matrix) error

	// Predict sets column t of means to K⁎C⁻¹t for each target t and, unless it is nil, variance to
	// the diagonal of the posterior covariance, which rounding may leave below zero. Each has a row
	// per row of x. For one point it allocates nothing in steady state.
	Predict(ctx context.Context, means linalg.Matrix, variance []float64, x linalg.Matrix) error
}

// The interfaces below are optional. Without Extender, Remover or Cloner, gp
// conditions a new solver. Without one of the others, it asks the dense solver.

// An Extender adds rows for less than a new Condition costs.
type Extender interface {
	// Extend moves to a problem that has more rows at its end, and may differ otherwise only in
	// Offset. (RowNoise may have been nil where the old rows now have 0.) After an error nothing has changed.
	Extend(ctx context.Context, p Problem) error
}

// A Remover removes rows for less than a new Condition costs.
type Remover interface {
	// Remove moves to a problem that lacks the given rows, which ascend. Its targets may all differ,
	// in number too. After an error only Condition is valid.
	Remove(ctx context.Context, p Problem, rows []int) error
}

// A Cloner copies itself for less than a new Condition costs.
type Cloner interface {
	// Clone returns a solver in the same state for p, which is an equal copy of the present problem.
	Clone(p Problem) Solver
}

// A Sloper differentiates predictions by their inputs.
type Sloper interface {
	// Slopes sets row t of means to the gradient by x of Predict's mean for
	// target t and, unless it is nil, variance to that of its variance.
	Slopes(means linalg.Matrix, variance, x []float64) error
}

// A Splitter splits a predicted mean among the terms of the kernel.
type Splitter interface {
	// Terms sets column j of dst to the share of Kernel.Terms()[j] in K⁎C⁻¹r, with r as in Gradient.
	Terms(ctx context.Context, dst, x linalg.Matrix, beta []float64) error
}

// A Joint gives the joint posterior of several points.
type Joint interface {
	// Covariance sets dst to the posterior covariance at the rows of x.
	Covariance(ctx context.Context, dst, x linalg.Matrix) error
	// Draw sets each column of dst to a draw from the normal distribution with mean zero and the
	// posterior covariance at the rows of x, which may be singular.
	Draw(ctx context.Context, dst, x linalg.Matrix, rng *rand.Rand) error
}
