package kerneltest_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/krige/krige/kernels"
	"github.com/krige/krige/kernels/kerneltest"
	"github.com/krige/krige/linalg"
)

func ExampleCheck() {
	brownian := kernels.Func{
		Cov:      func(a, b, params []float64) float64 { return params[0] + min(a[0], b[0]) },
		Gradient: func(grad, _, _, _ []float64) { grad[0] = 2 }, // should be 1
		Params:   []kernels.Param{kernels.Start(0.5)},
	}
	fmt.Println(kerneltest.Check(brownian, linalg.Column([]float64{0, 1, 2.5})))
	// Output: kerneltest: wrong derivative by free parameter 1 (param of func): row 0 sums to 6, but differences give 3
}

func TestCheck(t *testing.T) {
	x := linalg.Column([]float64{0, 0, 0.1, 0.4, 0.7, 1, 1.3, 1.9, 2.5, 4})
	pairwise := func(f func(a, b float64) float64) kernels.Kernel {
		return kernels.Func{Cov: func(a, b, _ []float64) float64 { return f(a[0], b[0]) }}
	}
	cauchy := func(slopeFactor float64) kernels.Kernel {
		return kernels.Radial{Profile: func(k, slope, r2 []float64) {
			for i := range k {
				k[i] = 1 / (1 + r2[i])
				slope[i] = -slopeFactor * k[i] * k[i]
			}
		}}
	}
	for _, c := range []struct {
		kernel kernels.Kernel
		want   string
	}{
		{cauchy(1), "<nil>"},
		{pairwise(math.Min), "<nil>"},
		{kernels.Product(kernels.Periodic{}, kernels.Linear{}), "<nil>"},
		{kernels.White{}, "<nil>"},
		{cauchy(1.01), "wrong derivative by free parameter 1 (length of radial)"},
		{cauchy(math.NaN()), "wrong derivative"},
		{pairwise(math.Max), "not positive semidefinite"},
		{pairwise(func(a, _ float64) float64 { return a }), "not symmetric"},
		{pairwise(func(a, b float64) float64 { return math.Sin(a-b) / (a - b) }), "not finite"},
		{kernels.Func{}, "needs a Cov"},
	} {
		if got := fmt.Sprint(kerneltest.Check(c.kernel, x)); !strings.Contains(got, c.want) {
			t.Errorf("%v: got %s, want %s", c.kernel, got, c.want)
		}
	}
	if kerneltest.Check(cauchy(1), linalg.Matrix{Cols: 1}) == nil {
		t.Error("no rows passed the check")
	}
}
