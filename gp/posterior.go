package gp

import (
	"context"
	"math"

	"github.com/krige/krige/gp/internal/qr"
	"github.com/krige/krige/gp/internal/solver"
	"github.com/krige/krige/kernels/eval"
	"github.com/krige/krige/linalg"
	"github.com/krige/krige/linalg/packed"
	"github.com/krige/krige/linalg/simd"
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
	solver engine
	misfit float64      // yᵀα, with y less its mean
	trend  *qr.Triangle // of L\H and L\y
	beta   []float64
}

// condition starts from nothing. Its jitter is no less than the one given.
func (p *posterior) condition(ctx context.Context, leastJitter float64) error {
	if err := p.factorize(ctx, leastJitter); err != nil { // L = cholesky(K + σ²I)
		return err
	}
	return p.estimate()
}

// estimate updates the misfit and the mean's coefficients from the solver.
func (p *posterior) estimate() error {
	p.trend = &p.solver.Summary().R
	p.beta = packed.Resize(p.beta, len(p.basis))
	p.misfit = p.trend.LeastSquares(p.beta) // |L\(y − Hβ)|² = (y − Hβ)ᵀα
	if p.trend.Singular(len(p.basis)) {
		return errWeights
	}
	if !finite(p.misfit) || !simd.Finite(p.beta) {
		return errOverflow
	}
	return nil
}

// logLikelihood is −½yᵀα − Σ ln Lᵢᵢ − (n/2) ln 2π.
func (p *posterior) logLikelihood() float64 {
	return 0 - (p.misfit+p.solver.Summary().LogDet+float64(p.X.Rows)*math.Log(2*math.Pi))/2
}

// predict sets mean and, unless it is nil, variance at the rows of x. It needs
// a row of work for each, with a column for each target.
func (p *posterior) predict(mean, variance []float64, x, work linalg.Matrix) {
	_ = p.solver.Predict(context.Background(), work, variance, x) // k⁎ᵀα, and k⁎⁎ − vᵀv with v = L\k⁎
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
