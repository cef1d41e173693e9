package gp

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/krige/krige/gp/internal/solver"
	"github.com/krige/krige/linalg"
	"github.com/krige/krige/linalg/simd"
)

// Covariance sets dst to the posterior covariance matrix of the function at the
// rows of x. The size of dst counts towards MaxBytes, twice if the model has
// several members.
func (m *Model) Covariance(dst, x linalg.Matrix) error {
	if err := m.checkPoints(x); err != nil {
		return err
	}
	for p := range m.weighted() {
		if err := p.plan().refuse(solver.Covariance, x.Rows, m.jointBytes(p, x.Rows, x.Rows), m.config.MaxBytes); err != nil {
			return err
		}
	}
	if err := checkDestination(dst, x.Rows, x.Rows); err != nil || x.Rows == 0 {
		return err
	}
	x = m.place.wrapped(x)
	sum := weightedSum{dst: dst}
	var mean []float64 // of the members so far
	for p, weight := range m.weighted() {
		own, err := p.covariance(sum.next(), x, len(m.members) > 1, m.config.MaxBytes)
		if err != nil {
			return err
		}
		if sum.add(weight); mean == nil {
			mean = own
			continue
		}
		// Members that disagree about the mean add to the covariance.
		share := weight / sum.total
		for i := range own {
			own[i] -= mean[i]
			mean[i] += share * own[i]
		}
		for i, gap := range own {
			row := dst.Row(i)
			for j := range row {
				row[j] += share * (1 - share) * (gap * own[j])
			}
		}
	}
	return checkResult(dst)
}

// covariance sets dst to the covariance of the function at the rows of x, and
// returns its mean there if that is wanted.
func (p *posterior) covariance(dst, x linalg.Matrix, wantMean bool, maxBytes int64) (mean []float64, err error) {
	ctx := context.Background()
	joint, err := solverWith[solver.Joint](ctx, p, maxBytes)
	if err != nil {
		return nil, err
	}
	if err := joint.Covariance(ctx, dst, x); err != nil {
		return nil, solverError(ctx, err)
	}
	var spread linalg.Matrix
	if wantMean || p.log || len(p.basis) > 0 {
		if mean, spread, err = p.meanAndSpread(ctx, x); err != nil {
			return nil, err
		}
	}
	for i := range x.Rows {
		row := dst.Row(i)
		for k := range spread.Cols {
			u := spread.Row(i)[k]
			for j := range row {
				row[j] += u * spread.Data[j*spread.Stride+k]
			}
		}
		if row[i] < 0 && finite(row[i]) {
			row[i] = 0
		}
	}
	if p.log {
		for i := range mean {
			mean[i] = math.Exp(mean[i] + dst.Row(i)[i]/2)
		}
		for i := range mean {
			row := dst.Row(i)
			for j := range row {
				row[j] = mean[i] * mean[j] * math.Expm1(row[j])
			}
		}
	}
	return mean, nil
}

// Sample sets each column of dst to a draw of the function, without noise, at
// the rows of x. The same state of rng gives the same draws. The size of dst
// counts towards MaxBytes, twice if the model has several members.
//
// A dense model needs memory for the square of the points. For very many, draw
// from [Model.Approximate].
func (m *Model) Sample(dst, x linalg.Matrix, rng *rand.Rand) error {
	if err := m.checkPoints(x); err != nil {
		return err
	}
	if rng == nil {
		return errorf("the source of random numbers is nil")
	}
	for p := range m.weighted() {
		if err := p.planDraws(x.Rows).refuse(solver.Draw, x.Rows, m.jointBytes(p, x.Rows, dst.Cols), m.config.MaxBytes); err != nil {
			return err
		}
	}
	if err := checkDestination(dst, x.Rows, dst.Cols); err != nil || x.Rows == 0 || dst.Cols == 0 {
		return err
	}
	x = m.place.wrapped(x)
	if len(m.members) == 1 {
		return m.best().sample(dst, x, rng, m.config.MaxBytes)
	}
	for i, columns := range m.assignDraws(dst.Cols, rng) {
		if len(columns) == 0 {
			continue
		}
		draws := linalg.NewMatrix(x.Rows, len(columns))
		if err := m.members[i].sample(draws, x, rng, m.config.MaxBytes); err != nil {
			return err
		}
		for row := range x.Rows {
			for k, j := range columns {
				dst.Row(row)[j] = draws.Row(row)[k]
			}
		}
	}
	return nil
}

// assignDraws picks a member for each of count draws, in proportion to the
// weights. It returns the numbers of the draws that each member is to make.
func (m *Model) assignDraws(count int, rng *rand.Rand) [][]int {
	draws := make([][]int, len(m.members))
	for draw := range count {
		left, picked := rng.Float64(), 0
		for i := 0; i < len(m.members) && left >= 0; i++ {
			if weight := m.members[i].weight; weight > negligible {
				left, picked = left-weight, i
			}
		}
		draws[picked] = append(draws[picked], draw)
	}
	return draws
}

// planDraws returns the plan of p on the solver that is cheapest for its rows and
// so many points together. A draw at many points may need the O(n) solver even
// where the rows alone do not.
func (p *posterior) planDraws(points int) *plan {
	plan := p.plan()
	plan.kind = newPlan(&p.process, p.inputs, &p.Data, p.X.Rows+points).kind
	return plan
}

// sample is [Model.Sample] for one member, and arguments that are known to be valid.
func (p *posterior) sample(dst, x linalg.Matrix, rng *rand.Rand, maxBytes int64) error {
	ctx := context.Background()
	if kind := p.planDraws(x.Rows).kind; kind != p.kind {
		// The other solver serves only if it needs the same jitter, which rounding can upset.
		if twin, err := p.onNewSolver(ctx, kind); err == nil && twin.jitter.share == p.jitter.share {
			p = twin
		} else if err := p.plan().refuse(solver.Draw, x.Rows, 0, maxBytes); err != nil {
			return err
		}
	}
	joint, err := solverWith[solver.Joint](ctx, p, maxBytes)
	if err != nil {
		return err
	}
	mean, spread, err := p.meanAndSpread(ctx, x)
	if err != nil {
		return err
	}
	if err := joint.Draw(ctx, dst, x, rng); err != nil {
		return errorf("cannot draw: at these points the kernel overflows, or is no covariance")
	}
	normals := linalg.NewMatrix(dst.Cols, spread.Cols) // for the coefficients of the mean
	for i := range normals.Data {
		normals.Data[i] = rng.NormFloat64()
	}
	for i, centre := range mean {
		row, u := dst.Row(i), spread.Row(i)
		for j := range row {
			if row[j] += centre; u != nil {
				row[j] += simd.Dot(u, normals.Row(j))
			}
			if p.log {
				row[j] = math.Exp(row[j])
			}
		}
	}
	return checkResult(dst)
}

// meanAndSpread returns the mean of the function, or under [Log] of its
// logarithm, at the rows of x. It also returns a root of the covariance that the
// uncertainty of the mean's coefficients adds.
func (p *posterior) meanAndSpread(ctx context.Context, x linalg.Matrix) (mean []float64, spread linalg.Matrix, err error) {
	mean, work := make([]float64, x.Rows), linalg.NewMatrix(x.Rows, p.targets())
	if err := p.predict(ctx, mean, nil, x, work); err != nil {
		return nil, work, err
	}
	for i := 0; p.log && i < x.Rows; i++ {
		mean[i] += p.scatterAt(x.Row(i)) / 2
	}
	work.Cols, work.Data = work.Cols-1, work.Data[1:]
	return mean, work, nil
}

// jointBytes is the memory beside one member's solver while it fills a
// destination: that matrix, what the mean needs for it, and the other members.
func (m *Model) jointBytes(p *posterior, rows, cols int) float64 {
	r, c, k := float64(rows), float64(cols), float64(len(p.basis))
	return 8*(float64(min(len(m.members), 2))*r*c+r*(k+2)+c*k) + m.bytesBeside(p)
}
