package kernels_test

import (
	"math"
	"strings"
	"testing"

	"github.com/krige/krige/kernels"
	"github.com/krige/krige/kernels/eval"
	"github.com/krige/krige/linalg"
)

func TestCovFollowsTheFormulas(t *testing.T) {
	forExamples(t, func(t *testing.T, ex example, e *eval.Evaluator) {
		checkCov(t, e.Kernel(), ex.want, random(1, 5, ex.inputs), random(1, 19, ex.inputs))
	})
}

func TestCovShapes(t *testing.T) {
	k := parse(t, "se(variance=2, length=[1, 3]) + white")
	shapes := [][2]int{{0, 0}, {0, 3}, {3, 0}, {1, 1}, {1, 8}, {8, 8}, {9, 7}, {2, 1031}, {131, 9}, {65, 72}}
	if !testing.Short() {
		shapes = append(shapes, [2]int{900, 1001}) // enough for several workers
	}
	for _, s := range shapes {
		checkCov(t, k, stationary(2, se, 1, 3), random(1, s[0], 2), random(2, s[1], 2))
	}
}

// Many inputs cut the rows into runs, and make inner products a product of matrices.
func TestCovWithManyInputs(t *testing.T) {
	linear := parse(t, "linear(variance=2)")
	for _, s := range [][3]int{{3, 523, 16}, {70, 265, 9}, {13, 135, 24}, {9, 7, 101}} {
		a, b := random(1, s[0], s[2]), random(2, s[1], s[2])
		gapless := linalg.NewMatrix(a.Rows, b.Rows)
		if err := kernels.Cov(gapless, linear, a, b); err != nil {
			t.Fatal(err)
		}
		inner := func(x, y []float64) (sum float64) {
			for d := range x {
				sum += 2 * x[d] * y[d]
			}
			return sum
		}
		checkCov(t, linear, inner, a, b)
		for k, got := range gapless.Data {
			checkValue(t, "Cov", got, inner(a.Row(k/b.Rows), b.Row(k%b.Rows)))
		}
	}
}

func checkCov(t *testing.T, k kernels.Kernel, want reference, a, b linalg.Matrix) {
	t.Helper()
	dst := random(3, a.Rows, b.Rows)
	if err := kernels.Cov(dst, k, a, b); err != nil {
		t.Fatal(err)
	}
	for i := range a.Rows {
		for j, got := range dst.Row(i) {
			checkValue(t, "Cov", got, want(a.Row(i), b.Row(j)))
		}
		if !math.IsNaN(dst.Data[i*dst.Stride+dst.Cols]) {
			t.Fatalf("Cov wrote past the end of row %d", i)
		}
	}
}

func TestCovErrors(t *testing.T) {
	k, x, square := parse(t, "linear(variance=1)"), random(1, 2, 1), linalg.NewMatrix(2, 2)
	nan, huge := linalg.Column([]float64{0, math.NaN()}), linalg.Column([]float64{0, 1e200})
	for want, err := range map[string]error{
		"the length of se is not":         kernels.Cov(square, parse(t, "se(variance=1)"), x, x),
		"nil":                             kernels.Cov(square, nil, x, x),
		"a has 1 column, but b has 2":     kernels.Cov(square, k, x, square),
		"dst is 2×1, but must be 2×2":     kernels.Cov(x, k, x, x),
		"dst: linalg: a 2×2 matrix":       kernels.Cov(linalg.Matrix{Rows: 2, Cols: 2}, k, x, x),
		"a: linalg: the value in row 1":   kernels.Cov(square, k, nan, x),
		"b: linalg: the value in row 1":   kernels.Cov(square, k, x, nan),
		"the kernel is not finite":        kernels.Cov(square, k, huge, huge),
		"a kernel needs at least 1 input": kernels.Cov(square, k, linalg.Matrix{Rows: 2}, linalg.Matrix{Rows: 2}),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got the error %v, want %q", err, want)
		}
	}
}

func TestCovIsSymmetric(t *testing.T) {
	forExamples(t, func(t *testing.T, ex example, e *eval.Evaluator) {
		x := random(1, 11, ex.inputs)
		k := cov(t, e.Kernel(), x, x)
		for i := range x.Rows {
			for j := range i {
				if !e.HasFunc() && k.Row(i)[j] != k.Row(j)[i] {
					t.Fatalf("k[%d][%d] = %v, but k[%[2]d][%[1]d] = %[4]v", i, j, k.Row(i)[j], k.Row(j)[i])
				}
			}
		}
	})
}
