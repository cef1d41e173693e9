package gp_test

import (
	"math/rand/v2"
	"testing"

	"github.com/krige/krige/gp"
	"github.com/krige/krige/linalg"
)

// A solver that has only the core must serve every method, and stay the solver.
func TestSolverWithOnlyTheCore(t *testing.T) {
	d, x := synthetic(rand.New(rand.NewPCG(1, 2)), 40, 2, true), points(rand.New(rand.NewPCG(3, 4)), 5, 2)
	life := func(name string) (all []float64) {
		m := fit(t, span(d, 0, 25), gp.Config{Kernel: parse(t, "se + linear"), Estimate: gp.MaxLikelihood, Effort: gp.SingleStart})
		for _, change := range []func() error{
			func() error { return m.Add(span(d, 25, 40)) },
			func() error { return m.Remove(3, 30) },
			func() error { return m.Relearn(t.Context()) },
			func() error { m = m.Clone(); return nil },
		} {
			if must(t, change()); m.Solver() != name {
				t.Fatalf("the solver became %s, want %s", m.Solver(), name)
			}
			cov, terms, draws, slopes := linalg.NewMatrix(5, 5), linalg.NewMatrix(5, 2), linalg.NewMatrix(5, 2), make([]float64, 4)
			must(t, m.Covariance(cov, x))
			must(t, m.PredictTerms(terms, x))
			must(t, m.Sample(draws, x, rand.New(rand.NewPCG(5, 6))))
			must(t, m.Gradient(slopes[:2], slopes[2:], 0.5, 1))
			for _, part := range [][]float64{answers(t, m, x), cov.Data, terms.Data, draws.Data, slopes} {
				all = append(all, part...)
			}
		}
		return all
	}
	want := life("dense")
	gp.AddCoreSolver(t)
	// Relearn starts from values that differ by rounding, and ends within the root of its tolerance of 10⁻⁶.
	allNear(t, life("core"), want, 1e-3)
}
