package main

import (
	"context"
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/lapack/lapack64"

	"github.com/krige/krige/bench"
)

// gonumJob calls gonum's LAPACK in place. mat.Cholesky would also copy the
// matrix and estimate its condition, which krige does not.
func gonumJob(c bench.Case) (*bench.Job, error) {
	if c.Op != bench.Factorize {
		return nil, fmt.Errorf("gonum has no job for %s", c.Op)
	}
	own, err := c.Prepare(context.Background())
	if err != nil {
		return nil, err
	}
	source := bench.Flatten(own.Problem.A)
	a := blas64.Symmetric{Uplo: blas.Upper, N: c.N, Stride: c.N, Data: make([]float64, len(source))}
	return &bench.Job{
		Reset: func() error { copy(a.Data, source); return nil },
		Run: func() error {
			if _, ok := lapack64.Potrf(a); !ok {
				return errors.New("not positive definite")
			}
			return nil
		},
		Result: func() []float64 {
			var logDet float64
			for i := range a.N {
				logDet += 2 * math.Log(a.Data[i*a.Stride+i])
			}
			return []float64{logDet}
		},
	}, nil
}
