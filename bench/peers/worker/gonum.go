package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/lapack"
	"gonum.org/v1/gonum/lapack/lapack64"
	"gonum.org/v1/gonum/mat"

	"github.com/krige/krige/bench"
	"github.com/krige/krige/linalg"
)

var errIndefinite = errors.New("not positive definite")

// gonumJob calls gonum's BLAS and LAPACK in place wherever they can do the work.
// Package mat would also copy the matrix and estimate its condition.
func gonumJob(c bench.Case) (*bench.Job, error) {
	if !slices.Contains(bench.Algebra(), c.Op) {
		return nil, fmt.Errorf("gonum has no job for %s", c.Op)
	}
	own, err := c.Prepare(context.Background())
	if err != nil {
		return nil, err
	}
	a, b := blas64.General(own.Problem.A), blas64.General(own.Problem.B)
	switch c.Op {
	case bench.Factorize:
		return gonumFactorize(a), nil
	case bench.Mul:
		dst := mat.NewDense(a.Rows, b.Cols, nil).RawMatrix()
		return writing(dst, func() { blas64.Gemm(blas.NoTrans, blas.NoTrans, 1, a, b, 0, dst) }), nil
	case bench.Gram:
		dst := mat.NewDense(b.Cols, b.Cols, nil).RawMatrix()
		return symmetrised(dst, writing(dst, func() { blas64.Syrk(blas.Trans, 1, b, 0, upper(dst)) })), nil
	}
	var factor mat.Cholesky
	if !factor.Factorize(leading(a, a.Rows)) {
		return nil, errIndefinite
	}
	if slices.Contains([]bench.Op{bench.Update, bench.Downdate, bench.Append}, c.Op) {
		return gonumChange(c.Op, a, mat.NewVecDense(c.N, own.Problem.B.Col(0)), &factor)
	}
	return gonumUse(c.Op, a, b, factor.RawU().(*mat.TriDense).RawTriangular()), nil
}

func gonumFactorize(a blas64.General) *bench.Job {
	u := a
	u.Data = slices.Clone(a.Data)
	return &bench.Job{
		Reset: func() error { copy(u.Data, a.Data); return nil },
		Run: func() error {
			if _, ok := lapack64.Potrf(upper(u)); !ok {
				return errIndefinite
			}
			return nil
		},
		Result: func() []float64 {
			var logDet float64
			for i := range u.Rows {
				logDet += 2 * math.Log(u.Data[i*u.Stride+i])
			}
			return []float64{logDet}
		},
	}
}

// gonumUse returns a job that works with u, the transpose of a's factor.
func gonumUse(op bench.Op, a, b blas64.General, u blas64.Triangular) *bench.Job {
	vector := func(x blas64.General) blas64.Vector { return blas64.Vector{N: x.Rows, Inc: x.Stride, Data: x.Data} }
	switch {
	case op == bench.Solve && b.Cols == 1:
		return overwriting(b, func(x blas64.General) {
			blas64.Trsv(blas.Trans, u, vector(x))
			blas64.Trsv(blas.NoTrans, u, vector(x))
		})
	case op == bench.Solve:
		return overwriting(b, func(x blas64.General) { lapack64.Potrs(u, x) })
	case op == bench.MulL && b.Cols == 1:
		return overwriting(b, func(x blas64.General) { blas64.Trmv(blas.Trans, u, vector(x)) })
	case op == bench.MulL:
		return overwriting(b, func(x blas64.General) { blas64.Trmm(blas.Left, blas.Trans, 1, u, x) })
	case op == bench.Inverse:
		inverse := u
		inverse.Data = slices.Clone(u.Data)
		dst := blas64.General{Rows: u.N, Cols: u.N, Stride: u.Stride, Data: inverse.Data}
		job := symmetrised(dst, writing(dst, func() { lapack64.Potri(inverse) }))
		job.Reset = func() error { copy(inverse.Data, u.Data); return nil }
		return job
	}
	var cond float64
	work, indices := make([]float64, 3*u.N), make([]int, u.N)
	root := blas64.Symmetric{Uplo: blas.Upper, N: u.N, Stride: u.Stride, Data: u.Data}
	return &bench.Job{
		Run: func() error {
			cond = 1 / lapack64.Pocon(root, lapack64.Lansy(lapack.MaxColumnSum, upper(a), work), work, indices)
			return nil
		},
		Result: func() []float64 { return []float64{cond} },
	}
}

// gonumChange returns a job that changes a factor, given that of a. Only package
// mat can do so, and it estimates the new condition each time.
func gonumChange(op bench.Op, a blas64.General, x *mat.VecDense, start *mat.Cholesky) (*bench.Job, error) {
	var c mat.Cholesky
	change, ok := func() bool { return c.SymRankOne(&c, 1, x) }, true
	switch op {
	case bench.Downdate:
		change, ok = func() bool { return c.SymRankOne(&c, -1, x) }, start.SymRankOne(start, 1, x)
	case bench.Append:
		row := mat.NewVecDense(a.Rows, a.Data[(a.Rows-1)*a.Stride:][:a.Cols])
		start.Reset()
		change, ok = func() bool { return c.ExtendVecSym(&c, row) }, start.Factorize(leading(a, a.Rows-1))
	}
	if !ok {
		return nil, errIndefinite
	}
	return &bench.Job{
		Reset: func() error { c.Reset(); c.Clone(start); return nil },
		Run: func() error {
			if !change() {
				return errIndefinite
			}
			return nil
		},
		Result: func() []float64 { return []float64{c.LogDet()} },
	}, nil
}

// writing returns a job whose result is dst.
func writing(dst blas64.General, run func()) *bench.Job {
	return &bench.Job{
		Run:    func() error { run(); return nil },
		Result: func() []float64 { return bench.Flatten(linalg.Matrix(dst)) },
	}
}

// overwriting returns a job that works in place on a copy of b.
func overwriting(b blas64.General, run func(blas64.General)) *bench.Job {
	x := b
	x.Data = slices.Clone(b.Data)
	job := writing(x, func() { run(x) })
	job.Reset = func() error { copy(x.Data, b.Data); return nil }
	return job
}

// symmetrised completes a job that writes only the upper triangle of dst. That
// is not timed.
func symmetrised(dst blas64.General, job *bench.Job) *bench.Job {
	job.Result = func() []float64 { return mat.DenseCopyOf(leading(dst, dst.Rows)).RawMatrix().Data }
	return job
}

func upper(m blas64.General) blas64.Symmetric {
	return blas64.Symmetric{Uplo: blas.Upper, N: m.Rows, Stride: m.Stride, Data: m.Data}
}

// leading returns a view of the first n rows and columns of a symmetric matrix.
func leading(m blas64.General, n int) *mat.SymDense {
	var s mat.SymDense
	m.Rows = n
	s.SetRawSymmetric(upper(m))
	return &s
}
