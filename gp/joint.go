package gp

import (
	"context"
	"errors"
	"math/rand/v2"

	"github.com/krige/krige/gp/internal/solver"
	"github.com/krige/krige/linalg"
	"github.com/krige/krige/linalg/simd"
)

// Covariance sets dst to the posterior covariance matrix of the function at the
// rows of x. The size of dst counts towards MaxBytes.
func (m *Model) Covariance(dst, x linalg.Matrix) error {
	if err := m.checkPoints(x); err != nil {
		return err
	}
	p := &m.p
	if err := p.plan().refuse(solver.Covariance, x.Rows, p.jointBytes(x.Rows, x.Rows), m.config.MaxBytes); err != nil {
		return err
	}
	if err := checkDestination(dst, x.Rows, x.Rows); err != nil || x.Rows == 0 {
		return err
	}
	_ = p.solver.Covariance(context.Background(), dst, x)
	if len(p.basis) > 0 {
		_, spread := p.meanAndSpread(x)
		for i := range x.Rows {
			row, u := dst.Row(i), spread.Row(i)
			for j := range row {
				row[j] += simd.Dot(u, spread.Row(j))
			}
		}
	}
	if err := checkResult(dst); err != nil {
		return err
	}
	for i := range x.Rows {
		dst.Row(i)[i] = max(0, dst.Row(i)[i])
	}
	return nil
}

// Sample sets each column of dst to a draw of the function, without noise, at
// the rows of x. The same state of rng gives the same draws. The size of dst
// counts towards MaxBytes.
func (m *Model) Sample(dst, x linalg.Matrix, rng *rand.Rand) error {
	if err := m.checkPoints(x); err != nil {
		return err
	}
	if rng == nil {
		return errors.New("gp: the source of random numbers is nil")
	}
	p := m.p.forDraws(x.Rows)
	if err := p.plan().refuse(solver.Draw, x.Rows, p.jointBytes(x.Rows, dst.Cols), m.config.MaxBytes); err != nil {
		return err
	}
	if err := checkDestination(dst, x.Rows, dst.Cols); err != nil || x.Rows == 0 || dst.Cols == 0 {
		return err
	}
	mean, spread := p.meanAndSpread(x)
	if err := p.finish(mean, nil, x); err != nil {
		return err
	}
	if err := p.solver.Draw(context.Background(), dst, x, rng); err != nil {
		return errors.New("gp: cannot draw: at these points the kernel overflows, or is no covariance")
	}
	normals := linalg.NewMatrix(dst.Cols, spread.Cols) // for the coefficients of the mean
	for i := range normals.Data {
		normals.Data[i] = rng.NormFloat64()
	}
	for i, centre := range mean {
		row, u := dst.Row(i), spread.Row(i)
		for j := range row {
			row[j] += centre
			if u != nil {
				row[j] += simd.Dot(u, normals.Row(j))
			}
		}
	}
	return checkResult(dst)
}

// forDraws returns p, or its twin on the state-space solver if the rows are too
// few to call for that but the points are not.
func (p *posterior) forDraws(points int) *posterior {
	e := p.solverFor(p.X.Rows + points)
	if e == p.solver {
		return p
	}
	twin := p.afresh(e)
	if twin.condition(context.Background(), p.jitter.variance) != nil || twin.jitter.share != p.jitter.share {
		return p // a pivot on the very limit
	}
	return &twin
}

// meanAndSpread returns the mean at the rows of x, short of any MeanFunc, and a
// root of the covariance that the uncertainty of its coefficients adds.
func (p *posterior) meanAndSpread(x linalg.Matrix) (mean []float64, spread linalg.Matrix) {
	mean, work := make([]float64, x.Rows), linalg.NewMatrix(x.Rows, 1+len(p.basis))
	p.predict(mean, nil, x, work)
	work.Cols, work.Data = work.Cols-1, work.Data[1:]
	return mean, work
}

// jointBytes is the memory of a destination, and of what the mean needs for it.
func (p *posterior) jointBytes(rows, cols int) float64 {
	r, c, k := float64(rows), float64(cols), float64(len(p.basis))
	return 8 * (r*c + r*(k+2) + c*k)
}
