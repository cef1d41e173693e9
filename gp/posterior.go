package gp

import (
	"context"
	"math"

	"github.com/krige/krige/gp/internal/solver"
	"github.com/krige/krige/kernels"
	"github.com/krige/krige/linalg"
	"github.com/krige/krige/linalg/packed"
	"github.com/krige/krige/linalg/simd"
)

// A posterior is a Gaussian process of given values, conditioned on a table.
//
// This file is Algorithm 2.1 of Rasmussen and Williams, Gaussian Processes for
// Machine Learning, with the basis functions H of their section 2.7. Most means
// have none, and β is then empty.
type posterior struct {
	table
	kernel *kernels.Evaluator
	noise  float64
	jitter jitter
	solver solver.Solver
	trend  leastSquares // of L\y on L\H
}

// condition starts from nothing. Its jitter is no less than the one given.
func (p *posterior) condition(ctx context.Context, leastJitter float64) error {
	if err := p.factorize(ctx, leastJitter); err != nil { // L = cholesky(K + σ²I)
		return err
	}
	return p.estimate(0)
}

// estimate fits β to rows of which those before a given one are as they were.
func (p *posterior) estimate(from int) error {
	k := len(p.basis)
	if k == 0 {
		p.trend.misfit = p.solver.Misfit() // |L\y|² = yᵀα
	} else {
		p.trend.columns = packed.Resize(p.trend.columns, k+1)
		for j := range k {
			p.trend.columns[j] = p.solver.Whitened(j + 1) // L\H
		}
		p.trend.columns[k] = p.solver.Whitened(0) // L\y
		p.trend.solve(from)                       // β, and |L\(y − Hβ)|² = (y − Hβ)ᵀα
	}
	if p.trend.singular(k) {
		return errWeights
	}
	if !finite(p.trend.misfit) || !simd.Finite(p.trend.beta) {
		return errOverflow
	}
	return nil
}

// logLikelihood is −½(y − Hβ)ᵀα − Σ ln Lᵢᵢ − (n/2) ln 2π.
func (p *posterior) logLikelihood() float64 {
	return 0 - (p.trend.misfit+p.solver.LogDet()+float64(p.X.Rows)*math.Log(2*math.Pi))/2
}

// predict sets mean and, unless it is nil, variance at the rows of x. It needs
// a row of work for each, with a column for each target.
//
// It leaves R⁻ᵀu in the columns after the first. The products of these rows are
// the covariance that the uncertainty of β adds.
func (p *posterior) predict(mean, variance []float64, x, work linalg.Matrix) {
	p.solver.Predict(work, variance, x) // k⁎ᵀα for y and for H, and k⁎⁎ − vᵀv with v = L\k⁎
	for i := range mean {
		row := work.Row(i)
		mean[i] = row[0] + p.offset
		if u := row[1:]; len(u) > 0 {
			p.unexplained(u, x.Row(i))
			mean[i] += simd.Dot(u, p.trend.beta)
			p.trend.solveTransposed(u)
			if variance != nil {
				variance[i] += simd.Dot(u, u)
			}
		}
	}
	for i, v := range variance {
		if v < 0 && finite(v) {
			variance[i] = 0
		}
	}
}

// unexplained turns the prediction of the basis functions at x into what it
// misses of them: u = h(x) − HᵀC⁻¹k⁎.
func (p *posterior) unexplained(u, x []float64) {
	for j := range u {
		u[j] = p.basisAt(j, x) - u[j]
	}
}

func (p *posterior) problem() solver.Problem {
	return solver.Problem{
		Kernel: p.kernel, X: p.X, Noise: p.noise + p.jitter.variance, RowNoise: p.rowNoise,
		Y: p.target, Offset: p.offset, Basis: p.basis,
	}
}
