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
	Kernel   *eval.Evaluator
	X        linalg.Matrix // without gaps: Stride equals Cols
	Noise    float64       // the variance that every row has, jitter included
	RowNoise []float64     // a further variance for each row, or nil
	Y        []float64
	Offset   float64
	Basis    [][]float64 // the functions of an estimated mean, at the rows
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
	Condition Job = iota // also Extend, Remove, and every method not named here
	Gradient
	InverseDiagonal
	Covariance
	Draw
)

// A Solver conditions a Gaussian process on a [Problem], which may have no rows.
//
// Condition, Extend, Remove and Gradient need the solver to themselves. The
// other methods may run concurrently.
type Solver interface {
	// Name is the word that users see.
	Name() string

	// Bytes returns about how much memory the solver holds at the peak of a
	// job with the given number of query points, not counting the problem and
	// the caller's destination. It reads only the kernel and sizes of p, and
	// may be called before Condition.
	Bytes(job Job, p *Problem, points int) float64

	// Flops returns the cost of Condition and Gradient together, as the flops
	// that dense linear algebra would do in the same time. It reads what Bytes
	// reads.
	Flops(p *Problem) float64

	// Condition factorises C, reusing the storage of earlier calls. If X is
	// the very slice of the last call, its values must be unchanged too. The
	// error is ErrSingular or that of ctx; after one, only Condition is valid.
	Condition(ctx context.Context, p Problem) error

	// Extend moves to a problem that has more rows at its end, and may differ
	// otherwise only in Offset. After ErrSingular nothing has changed.
	Extend(p Problem) error

	// Remove moves to a problem that lacks the given rows, which ascend. Its
	// targets may all differ. The last problem's slices may have been reused
	// for it. After ErrSingular only Condition is valid.
	Remove(p Problem, rows []int) error

	// LogDet returns ln det C.
	LogDet() float64

	// Misfit returns tᵀC⁻¹t for target 0.
	Misfit() float64

	// Whitened returns L⁻¹t for a target t, where LLᵀ is C with its rows in
	// an order of the solver's choosing. The caller must not change it. It is
	// only for problems with a basis, which spares the others its memory.
	Whitened(target int) []float64

	// Weights sets dst to C⁻¹t for a target t.
	Weights(dst []float64, target int)

	// InverseDiagonal sets dst to the diagonal of C⁻¹.
	InverseDiagonal(dst []float64)

	// Gradient differentiates ln N(r; 0, C), where r is target 0 less the
	// basis times beta. It sets grad to the derivatives by the logarithms of
	// Kernel.Free(), and returns the derivative by Noise itself. In steady
	// state neither it nor Condition allocates.
	Gradient(ctx context.Context, grad, beta []float64) (byNoise float64, err error)

	// Predict sets column t of means to K⁎C⁻¹t for each target t and, unless
	// it is nil, variance to the diagonal of the posterior covariance, which
	// rounding may leave below zero. Each has a row per row of x. For one
	// point it allocates nothing in steady state.
	Predict(means linalg.Matrix, variance []float64, x linalg.Matrix)

	// Slopes sets row t of means to the gradient by x of Predict's mean for
	// target t and, unless it is nil, variance to that of its variance.
	Slopes(means linalg.Matrix, variance, x []float64)

	// Terms sets column j of dst to the share of Kernel.Terms()[j] in K⁎C⁻¹r,
	// with r as in Gradient.
	Terms(dst, x linalg.Matrix, beta []float64)

	// Covariance sets dst to the posterior covariance at the rows of x.
	Covariance(dst, x linalg.Matrix)

	// Draw sets each column of dst to a draw from the normal distribution with
	// mean zero and the posterior covariance at the rows of x, which may be
	// singular. The error is ErrSingular, if the kernel is no covariance.
	Draw(dst, x linalg.Matrix, rng *rand.Rand) error
}
