package bench

import (
	"context"
	"math"

	"github.com/krige/krige/linalg"
)

// factorised turns the preparer of a job that starts from A's factor into one
// that first makes the system and that factor.
func factorised(prepare func(*Problem, *linalg.Cholesky) *Job) preparer {
	return func(_ context.Context, p *Problem) (*Job, error) {
		if err := p.system(p.Points.Rows); err != nil {
			return nil, err
		}
		factor := new(linalg.Cholesky)
		return prepare(p, factor), factor.Factorize(p.A)
	}
}

func mulJob(_ context.Context, p *Problem) (*Job, error) {
	dst := p.matrix(p.N, p.Points.Rows)
	return &Job{
		Run:    func() error { return linalg.Mul(dst, p.A, p.B) },
		Check:  func() error { return p.checkProduct(dst, p.A.Row, p.B) },
		Result: func() []float64 { return Flatten(dst) },
		Flops:  2 * float64(p.N) * float64(p.N) * float64(dst.Cols),
	}, p.system(dst.Cols)
}

func gramJob(_ context.Context, p *Problem) (*Job, error) {
	m := p.Points.Rows
	p.B = p.uniform(p.N, m)
	dst := p.matrix(m, m)
	return &Job{
		Run:    func() error { return linalg.Gram(dst, p.B) },
		Check:  func() error { return p.checkProduct(dst, p.B.Col, p.B) },
		Result: func() []float64 { return Flatten(dst) },
		Flops:  float64(p.N) * float64(m) * float64(m),
	}, nil
}

func mulLJob(p *Problem, factor *linalg.Cholesky) *Job {
	x, n := p.matrix(p.N, p.B.Cols), float64(p.N)
	return &Job{
		Reset: func() error { copy(x.Data, p.B.Data); return nil },
		Run:   func() error { return factor.MulL(x) },
		Check: func() error {
			l := linalg.NewMatrix(p.N, p.N)
			if err := factor.L(l); err != nil {
				return err
			}
			return p.checkProduct(x, l.Row, p.B)
		},
		Result: func() []float64 { return Flatten(x) },
		Flops:  n * n * float64(x.Cols),
		Bytes:  4 * n * n,
	}
}

// checkProduct checks random elements of the product with b of the matrix whose
// rows are given.
func (p *Problem) checkProduct(got linalg.Matrix, row func(int) []float64, b linalg.Matrix) error {
	for range 100 {
		i, j := p.rng.IntN(got.Rows), p.rng.IntN(got.Cols)
		var want, size float64
		for k, v := range row(i) {
			term := v * b.Row(k)[j]
			want, size = want+term, size+math.Abs(term)
		}
		if err := near("an element of the product", got.Row(i)[j], want, float64(b.Rows+1)*0x1p-52*size); err != nil {
			return err
		}
	}
	return nil
}

func inverseJob(p *Problem, factor *linalg.Cholesky) *Job {
	dst, n := p.matrix(p.N, p.N), float64(p.N)
	return &Job{
		Run: func() error { return factor.Inverse(dst) },
		Check: func() error {
			column := dst.Col(p.N - 1)
			for i := range p.N {
				var sum float64
				for k, v := range p.A.Row(i) {
					sum += v * column[k]
				}
				if err := near("an element of A·A⁻¹", sum, float64((i+1)/p.N), samePath); err != nil {
					return err
				}
			}
			return nil
		},
		Result: func() []float64 { return Flatten(dst) },
		Flops:  2 * n * n * n / 3,
	}
}

func condJob(p *Problem, factor *linalg.Cholesky) *Job {
	var cond float64
	return &Job{
		Run: func() error { cond = factor.Cond(); return nil },
		Check: func() error {
			inverse := linalg.NewMatrix(p.N, p.N)
			if err := factor.Inverse(inverse); err != nil {
				return err
			}
			truth := oneNorm(p.A) * oneNorm(inverse)
			return near("the condition, as a share of the truth,", cond/truth, 0.6, 0.4+samePath)
		},
		Result: func() []float64 { return []float64{cond} },
	}
}

// oneNorm returns the 1-norm of a symmetric matrix.
func oneNorm(m linalg.Matrix) (norm float64) {
	for i := range m.Rows {
		var sum float64
		for _, v := range m.Row(i) {
			sum += math.Abs(v)
		}
		norm = max(norm, sum)
	}
	return norm
}

// updateJob goes from the factor of A to that of A + xxᵀ, for B's first column x.
func updateJob(p *Problem, factor *linalg.Cholesky) *Job {
	x, updated := p.B.Col(0), false
	job := p.changeJob(factor, func() error { updated = true; return factor.Update(x) })
	job.Reset = func() error {
		if !updated {
			return nil
		}
		return factor.Downdate(x)
	}
	job.Check = func() error {
		if err := factor.Downdate(x); err != nil {
			return err
		}
		if err := p.checkLogDet(factor); err != nil {
			return err
		}
		return factor.Update(x)
	}
	return job
}

// downdateJob goes the other way from updateJob.
func downdateJob(p *Problem, factor *linalg.Cholesky) *Job {
	x := p.B.Col(0)
	job := p.changeJob(factor, func() error { return factor.Downdate(x) })
	job.Reset = func() error { return factor.Update(x) }
	return job
}

// appendJob adds A's last row to the factor of the others.
func appendJob(p *Problem, factor *linalg.Cholesky) *Job {
	leading := p.A
	leading.Rows, leading.Cols = p.N-1, p.N-1
	job := p.changeJob(factor, func() error { return factor.Append(p.A.Row(p.N - 1)) })
	job.Reset = func() error { return factor.Factorize(leading) }
	job.Bytes /= 2 // it only reads the factor
	return job
}

// changeJob returns a job that rewrites a factor, and ends with that of A.
func (p *Problem) changeJob(factor *linalg.Cholesky, run func() error) *Job {
	return &Job{
		Run:    run,
		Check:  func() error { return p.checkLogDet(factor) },
		Result: func() []float64 { return []float64{factor.LogDet()} },
		Bytes:  8 * float64(p.N) * float64(p.N),
	}
}

// checkLogDet compares a factor with a new one of A, by their determinants.
func (p *Problem) checkLogDet(factor *linalg.Cholesky) error {
	var direct linalg.Cholesky
	if err := direct.Factorize(p.A); err != nil {
		return err
	}
	return near("the log determinant", factor.LogDet(), direct.LogDet(), samePath*float64(p.N))
}
