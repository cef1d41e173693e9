package dense

import (
	"math"
	"testing"

	"github.com/krige/krige/gp/internal/solver"
	"github.com/krige/krige/kernels"
	"github.com/krige/krige/kernels/eval"
	"github.com/krige/krige/linalg"
	"github.com/krige/krige/linalg/packed"
)

// A solver that gains its rows in two steps never takes the route of low rank.
func TestLowRankAgreesWithFullRank(t *testing.T) {
	const n, noise = 500, 0.01
	for text, low := range map[string]bool{
		"se(variance=1, length=0.2)":                                   true,
		"rq(variance=1, length=0.4, alpha=2)":                          true,
		"periodic(variance=1, length=1, period=0.013)":                 true,
		"linear(variance=0.5) + se(variance=0.5, length=1)":            true,
		"se(variance=1, length=0.01)":                                  false,
		"se(variance=1, length=1) * matern52(variance=1, length=1000)": false,
	} {
		k, err := kernels.Parse(text)
		must(t, err)
		p := randomProblem(t, n, 1)
		p.Kernel, err = eval.Compile(k, eval.Numbers(1))
		must(t, err)
		p.Noise, p.RowNoise, p.Basis = noise, randomMatrix(n, 1).Data, nil
		p.RowNoise[7] = 1e30

		once, twice, first := Kind.New().(*dense), Kind.New().(*dense), p
		first.X.Rows = 1
		must(t, once.Condition(t.Context(), p))
		must(t, twice.Condition(t.Context(), first))
		must(t, twice.Extend(t.Context(), p))

		c := covariance{newTeam(1), p.Kernel, once.points, once.diagonal}
		if got := mayHaveLowRank(p.Kernel) && new(packed.LowRank).Approximate(&c, c.diagonal, new(packed.Buffer)); got != low {
			t.Errorf("%s: low rank is %v, want %v", text, got, low)
		}
		answers := func(s solver.Solver) []float64 {
			means, variance := linalg.NewMatrix(1, 1), []float64{0}
			must(t, s.Predict(t.Context(), means, variance, randomMatrix(1, 1)))
			return []float64{means.Data[0], variance[0], s.Summary().LogDet / n}
		}
		// Each matrix is within 64 roundings of the true one, whose condition is under n/noise.
		want := answers(twice)
		for i, got := range answers(once) {
			if !(math.Abs(got-want[i]) <= 64*0x1p-53*n/noise) {
				t.Errorf("%s: answer %d is %v, want %v", text, i, got, want[i])
			}
		}
	}
}
