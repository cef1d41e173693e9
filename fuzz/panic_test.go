package fuzz_test

import (
	"runtime"
	"sync/atomic"
	"testing"

	"github.com/krige/krige/gp"
	"github.com/krige/krige/kernels"
	"github.com/krige/krige/linalg"
)

// TestPanicInAKernelReachesTheCaller lets a kernel panic from the middle of
// each job on. A worker that did not pass its panic on would end the process.
func TestPanicInAKernelReachesTheCaller(t *testing.T) {
	if testing.Short() {
		t.Skip("needs jobs that are large enough for several workers")
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	const fault, rows = "a fault in the kernel", 700
	var calls, fuse atomic.Int64
	k := kernels.Radial{Length: kernels.Fixed(1), Variance: kernels.Fixed(1), Profile: func(k, slope, r2 []float64) {
		if n, limit := calls.Add(1), fuse.Load(); limit > 0 && n >= limit {
			panic(fault)
		}
		for i, r := range r2 {
			k[i] = 1 / (1 + r)
			slope[i] = -k[i] * k[i]
		}
	}}
	next := newSource(nil).float
	data := gp.Data{X: matrixOf(rows, 2, next), Y: matrixOf(rows, 1, next).Data}
	cfg := gp.Config{Kernel: k, NoiseVar: kernels.Fixed(0.1)}
	m, square := fit(t, data, cfg), linalg.NewMatrix(rows, rows)
	before, _, err := m.At(0, 0)
	must(t, err)
	free := gp.Config{Kernel: kernels.Radial{Profile: k.Profile}}
	likelihood, err := gp.NewLikelihood(data, free)
	must(t, err)

	for name, job := range map[string]func() error{
		"Fit": func() error { _, err := gp.Fit(t.Context(), data, cfg); return err },
		"Eval": func() error {
			_, err := likelihood.Eval(t.Context(), make([]float64, 4), []float64{1, 1, 1, 1})
			return err
		},
		"Predict":    func() error { return m.Predict(square.Row(0), square.Row(1), data.X) },
		"Covariance": func() error { return m.Covariance(square, data.X) },
		"Sample":     func() error { return m.Sample(square, data.X, newSource(nil).rng) },
		"Cov":        func() error { return kernels.Cov(square, k, data.X, data.X) },
	} {
		calls.Store(0)
		must(t, job())
		fuse.Store(calls.Swap(0) * 3 / 4)
		func() {
			defer func() {
				if got := recover(); got != fault {
					t.Errorf("%s: recovered %v", name, got)
				}
			}()
			t.Errorf("%s returned %v", name, job())
		}()
		fuse.Store(0)
	}
	if after, _, err := m.At(0, 0); err != nil || after != before {
		t.Errorf("the model gave %v before the panics, and then %v and the error %v", before, after, err)
	}
}
