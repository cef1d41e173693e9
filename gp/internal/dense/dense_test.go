package dense

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/krige/krige/gp/internal/solver"
	"github.com/krige/krige/kernels"
	"github.com/krige/krige/kernels/eval"
	"github.com/krige/krige/linalg"
)

func randomMatrix(rows, cols int) linalg.Matrix {
	x, rng := linalg.NewMatrix(rows, cols), rand.New(rand.NewPCG(uint64(rows), 1))
	for i := range x.Data {
		x.Data[i] = rng.Float64()
	}
	return x
}

// randomProblem returns a problem with a constant mean.
func randomProblem(t testing.TB, rows, inputs int) solver.Problem {
	k, err := kernels.Parse("matern52(variance=~1, length=~1)")
	must(t, err)
	e, err := eval.Compile(k, eval.Numbers(inputs))
	must(t, err)
	e.Set(slices.Repeat([]float64{1}, len(e.Free())))
	ones := slices.Repeat([]float64{1}, rows)
	return solver.Problem{Kernel: e, X: randomMatrix(rows, inputs), Y: randomMatrix(rows, 1).Data, Noise: 0.1, Basis: [][]float64{ones}}
}

func must(t testing.TB, err error) {
	if err != nil {
		t.Helper()
		t.Fatal(err)
	}
}

func TestCloneIsEqualAndApart(t *testing.T) {
	p, x := randomProblem(t, 21, 2), randomMatrix(5, 2)
	state := func(s solver.Solver) []float64 {
		means, variance := linalg.NewMatrix(x.Rows, 2), make([]float64, x.Rows)
		must(t, s.Predict(t.Context(), means, variance, x))
		summary := s.Summary()
		return slices.Concat(means.Data, variance, summary.R.Row(0), summary.R.Row(1), []float64{summary.LogDet})
	}
	s := Kind.New()
	must(t, s.Condition(t.Context(), p))
	want, clone := state(s), s.(solver.Cloner).Clone(p)
	must(t, s.Condition(t.Context(), randomProblem(t, 20, 2)))
	if got := state(clone); !slices.Equal(got, want) {
		t.Errorf("the clone gives %v, want %v", got, want)
	}
}
