package gp

import (
	"context"

	"github.com/krige/krige/gp/internal/solver"
	"github.com/krige/krige/linalg/packed"
	"github.com/krige/krige/linalg/simd"
)

// An objective is a posterior whose values change from one evaluation to the next.
type objective struct {
	posterior
	byRow []float64 // the derivative by each row's noise
	prior meanPrior
}

// Eval is [Likelihood.Eval] for arguments that are known to be valid, without
// the Jacobian of any transform.
func (o *objective) Eval(ctx context.Context, grad, values []float64) (float64, error) {
	o.set(values)
	if err := o.condition(ctx, 0); err != nil {
		return 0, err
	}
	if len(grad) > 0 {
		if err := o.gradient(ctx, grad); err != nil {
			return 0, err
		}
	}
	return o.logLikelihood(), nil
}

// Flops returns the cost of an Eval with its gradient.
func (o *objective) Flops() float64 { return o.plan().flops(solver.Gradient) }

// gradient differentiates the log likelihood. That is flat in β, which stands at
// its best, so β may be held still.
func (o *objective) gradient(ctx context.Context, grad []float64) error {
	byKernel, byNoise := grad[:len(o.kernel.Free())], grad[len(o.kernel.Free()):]
	if o.noise.NeedsRows() {
		o.byRow = packed.Resize(o.byRow, o.X.Rows)
	}
	sum, err := o.solver.Gradient(ctx, byKernel, o.byRow, o.beta)
	if err != nil {
		return solverError(ctx, err)
	}
	// Jitter is a share of the mean diagonal, so it moves with the values too.
	if share := o.jitter.share; share > 0 {
		byDiagonal := sum * share / float64(o.X.Rows)
		o.trace(0, byKernel, byDiagonal)
		for i := range o.byRow {
			o.byRow[i] += byDiagonal
		}
		sum *= 1 + share
	}
	rows := o.noiseRows()
	o.noise.Gradient(byNoise, o.noiseValues(), &rows, o.byRow, sum)
	if !simd.Finite(grad) {
		return errOverflow
	}
	return nil
}
