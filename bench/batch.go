package bench

import (
	"context"
	"fmt"
	"math"

	"github.com/krige/krige/kernels"
	"github.com/krige/krige/linalg"
	"github.com/krige/krige/linalg/packed"
	"github.com/krige/krige/linalg/simd"
)

// batchJob makes each row of B a kernel matrix of M points, with noise. A run
// copies them 8 at a time to where it factorises them, as a loop over LAPACK would.
func batchJob(_ context.Context, p *Problem) (*Job, error) {
	order, length := p.M, simd.BatchLen(p.M)
	if order < 1 || order > simd.MaxBatchOrder {
		return nil, fmt.Errorf("bench: a batch has an order from 1 to %d, not %d", simd.MaxBatchOrder, order)
	}
	p.B = linalg.NewMatrix(p.N, order*order)
	matrix := func(i int) linalg.Matrix {
		return linalg.Matrix{Rows: order, Cols: order, Stride: order, Data: p.B.Row(min(i, p.N-1))}
	}
	batches := linalg.NewMatrix(simd.Pad(p.N)/simd.Lanes, length)
	for i := range simd.Pad(p.N) {
		a, x := matrix(i), p.uniform(order, p.Inputs)
		if i < p.N {
			if err := kernels.Cov(a, p.kernel, x, x); err != nil {
				return nil, err
			}
			for j := range order {
				a.Row(j)[j] += NoiseVar
			}
		}
		for j := range order {
			for k, v := range a.Row(j)[:j+1] {
				batches.Row(i / simd.Lanes)[simd.BatchLen(j)+simd.Lanes*k+i%simd.Lanes] = v
			}
		}
	}
	factors := make([]float64, length)
	// lastLogDet returns the log determinant of the last matrix.
	lastLogDet := func() (sum float64) {
		for j := range order {
			sum -= 2 * math.Log(factors[simd.BatchLen(j)+simd.Lanes*j+(p.N-1)%simd.Lanes])
		}
		return sum
	}
	return &Job{
		Run: func() error {
			for b := range batches.Rows {
				copy(factors, batches.Row(b))
				simd.BatchFactor(factors, order, packed.Grain(1))
			}
			return nil
		},
		Check: func() error {
			var alone linalg.Cholesky
			if err := alone.Factorize(matrix(p.N - 1)); err != nil {
				return err
			}
			return near("the log determinant", lastLogDet(), alone.LogDet(), samePath)
		},
		Result: func() []float64 { return []float64{lastLogDet()} },
		Flops:  float64(p.N) * math.Pow(float64(order), 3) / 3,
	}, nil
}
