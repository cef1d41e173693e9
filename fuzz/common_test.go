package fuzz_test

import (
	"math"
	"slices"
	"testing"

	"github.com/krige/krige/gp"
	"github.com/krige/krige/kernels"
	"github.com/krige/krige/linalg"
	"github.com/krige/krige/linalg/simd/simdtest"
)

// eps is the unit roundoff, LAPACK's ε.
const eps = 0x1p-53

func TestOtherBackends(t *testing.T) { simdtest.Rerun(t) }

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func parse(t testing.TB, text string) kernels.Kernel {
	t.Helper()
	k, err := kernels.Parse(text)
	must(t, err)
	return k
}

// matrixOf fills a new matrix, row by row, with the values of next.
func matrixOf(rows, cols int, next func() float64) linalg.Matrix {
	m := linalg.NewMatrix(rows, cols)
	for i := range m.Data {
		m.Data[i] = next()
	}
	return m
}

// mapped returns a new matrix of f at each element of m.
func mapped(m linalg.Matrix, f func(v float64) float64) linalg.Matrix {
	m.Data = slices.Clone(m.Data)
	for i, v := range m.Data {
		m.Data[i] = f(v)
	}
	return m
}

func clone(m linalg.Matrix) linalg.Matrix {
	m.Data = slices.Clone(m.Data)
	return m
}

func sameBits(a, b []float64) bool {
	return slices.EqualFunc(a, b, func(x, y float64) bool { return math.Float64bits(x) == math.Float64bits(y) })
}

// largest returns the greatest magnitude among the values, or NaN if one is.
func largest(values ...float64) float64 {
	size := 0.0
	for _, v := range values {
		size = max(size, math.Abs(v))
	}
	return size
}

func finite(values ...float64) bool { return largest(values...) <= math.MaxFloat64 }

func fit(t testing.TB, data gp.Data, cfg gp.Config) *gp.Model {
	t.Helper()
	m, err := gp.Fit(t.Context(), data, cfg)
	must(t, err)
	return m
}

// forDense returns the text of a kernel that equals the given one wherever a
// second input is 0, and that only the dense solver takes.
func forDense(kernel string) string { return "(" + kernel + ") * se(variance=1, length=1, inputs=2)" }

// widened returns x with zeros in further columns.
func widened(x linalg.Matrix, cols int) linalg.Matrix {
	wide := linalg.NewMatrix(x.Rows, cols)
	for i := range x.Rows {
		copy(wide.Row(i), x.Row(i))
	}
	return wide
}
