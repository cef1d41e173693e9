package dense

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/krige/krige/gp/internal/solver"
	"github.com/krige/krige/kernels"
	"github.com/krige/krige/kernels/eval"
	"github.com/krige/krige/linalg"
	"github.com/krige/krige/linalg/simd/simdtest"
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

// The test is not parallel, and empties the pools, so that it sees all scratch made anew.
func TestBytesBoundsWhatIsAllocated(t *testing.T) {
	if simdtest.Race {
		t.Skip("the race detector empties pools")
	}
	for _, c := range []struct{ rows, inputs, points int }{{700, 2, 500}, {40, 300, 900}, {5, 1, 3}} {
		p, x := randomProblem(t, c.rows, c.inputs), randomMatrix(c.points, c.inputs)
		means, vector, square := linalg.NewMatrix(c.points, 2), make([]float64, c.rows+c.points+c.inputs), linalg.NewMatrix(c.points, c.points)
		weights, rng := linalg.NewMatrix(2, c.rows), rand.New(rand.NewPCG(1, 1))
		for job, do := range map[solver.Job]func(s *dense) error{
			solver.Condition:  func(s *dense) error { return s.Predict(t.Context(), means, vector[:c.points], x) },
			solver.Inverse:    func(s *dense) error { return s.Inverse(t.Context(), vector[:c.rows], weights) },
			solver.Covariance: func(s *dense) error { return s.Covariance(t.Context(), square, x) },
			solver.Draw:       func(s *dense) error { return s.Draw(t.Context(), square, x, rng) },
			solver.Gradient: func(s *dense) error {
				_, err := s.Gradient(t.Context(), vector[:len(p.Kernel.Free())], nil, []float64{1})
				return err
			},
		} {
			var before, after runtime.MemStats
			runtime.GC()
			runtime.GC()
			runtime.ReadMemStats(&before)
			s := Kind.New().(*dense)
			must(t, s.Condition(t.Context(), p))
			must(t, do(s))
			runtime.ReadMemStats(&after)
			used, bound := float64(after.TotalAlloc-before.TotalAlloc), Kind.Bytes(job, &p, c.points)
			if used > bound || bound > 1.5*used+1<<20 {
				t.Errorf("%+v, job %d: %.0f bytes were allocated, and Bytes is %.0f", c, job, used, bound)
			}
		}
	}
}

func BenchmarkSmallCondition(b *testing.B) {
	for _, rows := range []int{10, 32, 50} {
		b.Run(fmt.Sprint(rows), func(b *testing.B) {
			p, s := randomProblem(b, rows, 1), Kind.New()
			for b.Loop() {
				must(b, s.Condition(b.Context(), p))
			}
		})
	}
}

func BenchmarkManyInputs(b *testing.B) {
	for _, inputs := range []int{100, 1000, 10000} {
		p, s, x := randomProblem(b, 20, inputs), Kind.New().(*dense), randomMatrix(20, inputs)
		means, slopes, vector := linalg.NewMatrix(20, 2), linalg.NewMatrix(2, inputs), make([]float64, inputs+1)
		b.Run(fmt.Sprint(inputs), func(b *testing.B) {
			for b.Loop() {
				must(b, s.Condition(b.Context(), p))
				_, err := s.Gradient(b.Context(), vector[:len(p.Kernel.Free())], nil, vector[:1])
				must(b, err)
				must(b, s.Predict(b.Context(), means, vector[:20], x))
				must(b, s.Slopes(slopes, vector[:inputs], x.Row(0)))
				must(b, s.Terms(b.Context(), linalg.Column(vector[:20]), x, vector[:1]))
			}
		})
	}
}
