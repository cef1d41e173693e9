package gp

import (
	"context"
	"math"

	"github.com/krige/krige/gp/internal/solver"
	"github.com/krige/krige/kernels/eval"
	"github.com/krige/krige/linalg"
)

// A posterior is a Gaussian process of given values, conditioned on a table.
//
// This file is Algorithm 2.1 of Rasmussen and Williams, Gaussian Processes for
// Machine Learning. Only a [Trend] has basis functions; trend.go holds their part.
type posterior struct {
	*table
	kernel *eval.Evaluator
	noise  float64
	jitter jitter
	work   *traceWork // nil until there is jitter
	solver solver.Solver
	misfit float64      // yᵀα, with y less its mean
	trend  leastSquares // of L\y on L\H
}

// condition starts from nothing. Its jitter is no less than the one given.
func (p *posterior) condition(ctx context.Context, leastJitter float64) error {
	if err := p.factorize(ctx, leastJitter); err != nil { // L = cholesky(K + σ²I)
		return err
	}
	return p.estimate(0)
}

// estimate follows the solver, whose rows before a given one are as they were.
func (p *posterior) estimate(from int) error {
	if len(p.basis) == 0 {
		p.misfit = p.solver.Misfit() // |L\y|² = yᵀα, with α = Lᵀ\(L\y)
	} else if err := p.mean.(estimated).estimate(p, from); err != nil {
		return err
	}
	if !finite(p.misfit) {
		return errOverflow
	}
	return nil
}

// logLikelihood is −½yᵀα − Σ ln Lᵢᵢ − (n/2) ln 2π.
func (p *posterior) logLikelihood() float64 {
	return 0 - (p.misfit+p.solver.LogDet()+float64(p.X.Rows)*math.Log(2*math.Pi))/2
}

// predict sets mean and, unless it is nil, variance at the rows of x. It needs
// a row of work for each, with a column for each target.
func (p *posterior) predict(mean, variance []float64, x, work linalg.Matrix) {
	p.solver.Predict(work, variance, x) // k⁎ᵀα, and k⁎⁎ − vᵀv with v = L\k⁎
	for i := range mean {
		mean[i] = work.Data[i*work.Stride] + p.offset
	}
	if len(p.basis) > 0 {
		p.mean.(estimated).addTo(mean, variance, p, x, work)
	}
	for i, v := range variance {
		if v < 0 && finite(v) {
			variance[i] = 0
		}
	}
}

func (p *posterior) problem() solver.Problem {
	return solver.Problem{
		Kernel: p.kernel, X: p.X, Noise: p.noise + p.jitter.variance, RowNoise: p.rowNoise,
		Y: p.target, Offset: p.offset, Basis: p.basis,
	}
}
