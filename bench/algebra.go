package bench

import (
	"context"
	"errors"
	"math"

	"github.com/krige/krige/kernels"
	"github.com/krige/krige/linalg"
)

// system makes A the kernel matrix with noise, and B random columns.
func (p *Problem) system(columns int) error {
	p.A, p.B = p.matrix(p.N, p.N), p.uniform(p.N, columns)
	if err := kernels.Cov(p.A, p.kernel, p.Data.X, p.Data.X); err != nil {
		return err
	}
	for i := range p.N {
		p.A.Row(i)[i] += NoiseVar
	}
	return nil
}

func factorizeJob(_ context.Context, p *Problem) (*Job, error) {
	var factor linalg.Cholesky
	n := float64(p.N)
	return &Job{
		Run: func() error { return factor.Factorize(p.A) },
		Check: func() error {
			x := linalg.Column(Flatten(p.B))
			if err := factor.Solve(x); err != nil {
				return err
			}
			return p.checkSolution(x, 0)
		},
		Result: func() []float64 { return []float64{factor.LogDet()} },
		Flops:  n * n * n / 3,
	}, p.system(1)
}

func solveJob(p *Problem, factor *linalg.Cholesky) *Job {
	x := p.matrix(p.N, p.B.Cols)
	n := float64(p.N)
	return &Job{
		Reset:  func() error { copy(x.Data, p.B.Data); return nil },
		Run:    func() error { return factor.Solve(x) },
		Check:  func() error { return errors.Join(p.checkSolution(x, 0), p.checkSolution(x, x.Cols-1)) },
		Result: func() []float64 { return Flatten(x) },
		Flops:  2 * n * n * float64(x.Cols),
		Bytes:  8 * n * n, // two passes over the factor
	}
}

// checkSolution checks column j of A·x = B, by its backward error.
func (p *Problem) checkSolution(x linalg.Matrix, j int) error {
	column := x.Col(j)
	var size float64
	for _, v := range column {
		size += math.Abs(v)
	}
	for i := range p.N {
		var sum float64
		row := p.A.Row(i)
		for k, a := range row {
			sum += a * column[k]
		}
		// Higham's bound is 3nε·|L||Lᵀ||x|. The diagonal of A sets the scale of |L||Lᵀ|.
		if err := near("a row of A·x", sum, p.B.Row(i)[j], 4*float64(p.N)*0x1p-52*row[i]*size); err != nil {
			return err
		}
	}
	return nil
}

func covJob(_ context.Context, p *Problem) (*Job, error) {
	dst := p.matrix(p.N, p.Points.Rows)
	pairs := float64(dst.Rows) * float64(dst.Cols)
	job := &Job{
		Run: func() error { return kernels.Cov(dst, p.kernel, p.Data.X, p.Points) },
		Check: func() error {
			for range 100 {
				i, j := p.rng.IntN(dst.Rows), p.rng.IntN(dst.Cols)
				want, err := p.pair(rowOf(p.Data.X, i), rowOf(p.Points, j))
				if err != nil {
					return err
				}
				if err := near("a kernel value", dst.Row(i)[j], want, 1e-12*(1+math.Abs(want))); err != nil {
					return err
				}
			}
			return nil
		},
		Result: func() []float64 { return Flatten(dst) },
		Bytes:  8 * pairs,
	}
	if p.Kernel == "se" {
		const perInput, perExp = 3, 30
		job.Flops = pairs * float64(perInput*p.Inputs+perExp)
	}
	return job, nil
}

// pair returns the kernel at two points: se by its formula, any other by a call
// for that pair alone.
func (p *Problem) pair(a, b linalg.Matrix) (float64, error) {
	se, ok := p.kernel.(kernels.SquaredExp)
	if !ok {
		k := linalg.NewMatrix(1, 1)
		err := kernels.Cov(k, p.kernel, a, b)
		return k.Data[0], err
	}
	var r2 float64
	for d := range a.Data {
		r := (a.Data[d] - b.Data[d]) / se.Length.Values()[0]
		r2 += r * r
	}
	return se.Variance.Values()[0] * math.Exp(-r2/2), nil
}
