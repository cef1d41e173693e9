package kernels_test

import (
	"testing"

	"github.com/krige/krige/kernels"
	"github.com/krige/krige/kernels/eval"
	"github.com/krige/krige/linalg"
)

// A pointer to a kernel is a Kernel too. It stands for its value at the call.
func TestPointerToKernel(t *testing.T) {
	k := &kernels.Constant{Variance: kernels.Fixed(1)}
	sum := kernels.Sum(k, k)
	compiled, err := eval.Compile(k, eval.Numbers(1))
	if err != nil {
		t.Fatal(err)
	}
	at := func(k kernels.Kernel) float64 {
		dst, x := linalg.NewMatrix(1, 1), linalg.NewMatrix(1, 1)
		if err := kernels.Cov(dst, k, x, x); err != nil {
			t.Fatal(err)
		}
		return dst.Data[0]
	}
	before := at(k)
	k.Variance = kernels.Fixed(5)
	got := [...]float64{before, at(k), at(sum), at(compiled.Clone().Kernel())}
	if want := [...]float64{1, 5, 2, 1}; got != want {
		t.Errorf("got the variances %v, want %v", got, want)
	}
}

func TestEmbeddedKernelThatCannotBeCompared(t *testing.T) {
	type labelled struct {
		kernels.Constant
		labels []string
	}
	k := labelled{kernels.Constant{Variance: kernels.Fixed(3)}, []string{"level"}}
	for range 2 { // Cov compares a kernel with the last
		dst, x := linalg.NewMatrix(1, 1), linalg.NewMatrix(1, 1)
		if err := kernels.Cov(dst, k, x, x); err != nil || dst.Data[0] != 3 {
			t.Errorf("got %v and the error %v, want 3", dst.Data[0], err)
		}
	}
}
