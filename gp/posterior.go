package gp

import (
	"context"
	"math"

	"github.com/krige/krige/gp/internal/solver"
	"github.com/krige/krige/linalg"
	"github.com/krige/krige/linalg/packed"
	"github.com/krige/krige/linalg/simd"
)

// A posterior is a Gaussian process of given values, conditioned on a table.
//
// This file is Algorithm 2.1 of Rasmussen and Williams, Gaussian Processes for
// Machine Learning, with the estimated mean of their section 2.7. C is the
// kernel matrix plus the noise, L its Cholesky factor, H the mean's basis at the
// rows, and β the mean's coefficients. The solver holds L, and the triangle R of
// the QR factorisation of L⁻¹[H y].
type posterior struct {
	*table
	process
	common   float64   // the noise variance that every row has
	rowNoise []float64 // what each row has beyond it, or nil
	jitter   jitter
	kind     *solver.Kind
	solver   solver.Solver

	beta   []float64 // minimises |L⁻¹(y − Hβ)|²
	misfit float64   // that minimum
}

// condition factorises C anew, with no less jitter than leastJitter, and estimates
// the mean.
func (p *posterior) condition(ctx context.Context, leastJitter float64) error {
	p.updateNoise(0)
	if err := p.factorize(ctx, leastJitter); err != nil {
		return err
	}
	return p.estimateMean()
}

// estimateMean sets β by generalised least squares, once the solver is conditioned.
func (p *posterior) estimateMean() error {
	r := &p.solver.Summary().R
	p.beta = packed.Resize(p.beta, len(p.basis))
	p.misfit = r.LeastSquares(p.beta)
	switch {
	case r.Singular(len(p.basis)):
		return errCollinear
	case !finite(p.misfit) || !simd.Finite(p.beta):
		return errOverflow
	}
	return nil
}

// logLikelihood is ln N(y; Hβ, C) for the y of the table, which may be a logarithm.
func (p *posterior) logLikelihood() float64 {
	n, logDet := float64(p.X.Rows), p.solver.Summary().LogDet
	return 0 - (p.misfit+logDet+n*math.Log(2*math.Pi))/2
}

// predict sets mean and, unless it is nil, variance to those of the process at
// the rows of x. With k the kernel between a point and the rows, h the basis at
// the point, and u = h − HᵀC⁻¹k,
//
//	mean     = kᵀC⁻¹y + uᵀβ
//	variance = k(x, x) − kᵀC⁻¹k + |R⁻ᵀu|²
//
// It needs a row of work for each point, with a column for y and one for each
// basis function. It leaves R⁻ᵀu in the latter.
func (p *posterior) predict(ctx context.Context, mean, variance []float64, x, work linalg.Matrix) error {
	if err := p.solver.Predict(ctx, work, variance, x); err != nil {
		return solverError(ctx, err)
	}
	if len(p.basis) > 0 {
		p.addBasis(variance, x, work)
	}
	for i := range mean {
		mean[i] = p.offset + work.Data[i*work.Stride]
	}
	for i, v := range variance {
		if v < 0 && finite(v) {
			variance[i] = 0 // from rounding
		}
	}
	return p.addGivenMean(mean, x)
}

// addBasis adds the estimated mean to the first column of work, and its uncertainty
// to variance, which may be nil. It leaves a root of that in the other columns.
func (p *posterior) addBasis(variance []float64, x, work linalg.Matrix) {
	r := &p.solver.Summary().R
	for i := range x.Rows {
		point, row := x.Data[i*x.Stride:][:x.Cols], work.Data[i*work.Stride:][:work.Cols] // quicker than Row
		m, u := row[0], row[1:]
		for j, h := range p.basis {
			u[j] = h.At(point) - u[j]
			m += u[j] * p.beta[j]
		}
		row[0] = m
		r.SolveTransposed(u)
		if variance == nil {
			continue
		}
		for _, spread := range u {
			variance[i] += spread * spread
		}
	}
}

// addGivenMean adds any MeanFunc to the means at the rows of x.
func (p *posterior) addGivenMean(mean []float64, x linalg.Matrix) error {
	f, ok := p.mean.(MeanFunc)
	for i := 0; ok && i < len(mean); i++ {
		m := f(x.Row(i))
		if !finite(m) {
			return meanFuncError(m, i)
		}
		mean[i] += m
	}
	return nil
}

// updateNoise works out the noise of the rows from a given one on.
func (p *posterior) updateNoise(from int) {
	rows := p.noiseRows()
	p.common, p.rowNoise = p.noise.Variances(p.rowNoise, p.noiseValues(), &rows, from)
}

// targets returns the number of columns that the solver solves for: y, and each
// basis function.
func (p *posterior) targets() int { return 1 + len(p.basis) }

// problem returns the rows, kernel and noise of p as its solver takes them.
func (p *posterior) problem() solver.Problem {
	return solver.Problem{
		Kernel: p.kernel, X: p.X, Noise: p.common + p.jitter.variance, RowNoise: p.rowNoise,
		Y: p.target, Offset: p.offset, Basis: p.design, Neighbours: p.neighbours,
	}
}
