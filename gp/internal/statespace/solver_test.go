package statespace

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/krige/krige/gp/internal/dense"
	"github.com/krige/krige/gp/internal/solver"
	"github.com/krige/krige/kernels/eval"
	"github.com/krige/krige/linalg"
	"github.com/krige/krige/linalg/simd/simdtest"
)

var sampleKernels = []string{
	"matern12(variance=~2, length=~0.3)",
	"matern32(variance=~2, length=~0.3)",
	"matern52(variance=~2, length=~0.3)",
	"sho(variance=~2, period=~0.3, quality=~4)",
	"sho(variance=~2, period=~0.3, quality=~0.1)",
	"matern32(variance=~1, length=~0.3) + sho(variance=~1, period=~0.1, quality=~4)",
	"sho(variance=~1, period=~0.3, quality=~1) + sho(variance=~0.5, period=~0.1, quality=~4) + matern12(variance=~0.5, length=~1)",
	"matern52(variance=~2, length=~0.3) * sho(period=~0.1, quality=~4)",
	"cycle(variance=~2, period=~0.3, harmonics=4, decay=~1) * matern12(variance=1, length=~0.5)",
}

// manyStates is a kernel whose solver keeps its gains.
const manyStates = "cycle(period=~0.3, harmonics=4) * matern32(variance=1, length=~0.5) + sho(period=~2, quality=~3)"

// A line of a misaligned track takes two accesses of the cache.
func TestTracksAreAligned(t *testing.T) {
	if strconv.IntSize < 64 {
		t.Skip("the padding suits 64-bit words")
	}
	for _, name := range []string{"since", "until", "noise", "chunkWork"} {
		if field, _ := reflect.TypeFor[block]().FieldByName(name); field.Offset%64 != 0 || field.Offset == 0 {
			t.Errorf("%s lies at byte %d of a block", name, field.Offset)
		}
	}
}

func TestFarQueriesGiveThePrior(t *testing.T) {
	x := linalg.Column([]float64{1e300, -1e300, math.MaxFloat64, -math.MaxFloat64})
	for _, kernel := range sampleKernels {
		for _, n := range []int{0, 20} {
			means, variance := predict(condition(t, Kind.New(), smoothSeries(t, kernel, n)), 1, x)
			allNear(t, kernel+": mean", means, []float64{0, 0, 0, 0}, 0)
			allNear(t, kernel+": variance", variance, []float64{2, 2, 2, 2}, 8*epsilon)
			means, variance = predict(condition(t, Kind.New(), smoothSeries(t, kernel, n)), 1, linalg.Column(slices.Repeat(x.Data, 4)))
			allNear(t, kernel+": mean of many", means, make([]float64, 16), 0)
			allNear(t, kernel+": variance of many", variance, slices.Repeat([]float64{2}, 16), 8*epsilon)
		}
	}
}

// Rows that are independent, or that all read one value, have a plain determinant.
func TestExtremeValues(t *testing.T) {
	x := linalg.Column([]float64{-1e308, -1, 0, 1e308})
	for kernel, want := range map[string]float64{
		"matern52(variance=~3, length=~1e-310)":                                    4 * math.Log(4),
		"matern32(variance=~1e300, length=~1e-3)":                                  4 * math.Log(1e300),
		"matern32(variance=~1e-300, length=~1)":                                    0,
		"sho(variance=~3, period=~1e-300, quality=~1e100)":                         4 * math.Log(4),
		"sho(variance=~3, period=~1e-300, quality=~1e-100)":                        4 * math.Log(4),
		"nugget(variance=~3)":                                                      4 * math.Log(4),
		"cycle(variance=~3, period=~1e-300, harmonics=2) * matern12(length=~1e-3)": 4 * math.Log(4),
		"cycle(variance=~3, period=~1e-300, harmonics=5) * matern32(length=~1e-3)": 4 * math.Log(4),
		"cycle(variance=~1e300, period=~1e300, harmonics=5) * nugget":              4 * math.Log(1e300),
		"cycle(variance=~1e-300, period=~1, harmonics=5) * matern52":               0,
		"constant(variance=~3)":                                                    math.Log(13),
		"constant(variance=0) * matern12(length=~1) + white":                       0,
	} {
		p := solver.Problem{Kernel: compile(t, kernel), X: x, Y: []float64{1, 2, 3, 4}, Noise: 1}
		s := condition(t, Kind.New(), p)
		near(t, kernel+": LogDet", s.Summary().LogDet, want, 16*epsilon*(1+want))
		for _, g := range gradient(t, s, p, nil) {
			near(t, kernel+": a derivative", g, 0, 100)
		}
	}
}

func TestRepeatedTimeWithoutNoiseIsSingular(t *testing.T) {
	for _, kernel := range sampleKernels {
		for _, repeated := range []int{3, blockSteps + 9} { // out of order, and in order
			rng := rand.New(rand.NewPCG(9, 9))
			p := randomProblem(t, rng, kernel, blockSteps+11, false)
			copy(p.X.Row(blockSteps+10), p.X.Row(repeated))
			if err := Kind.New().Condition(t.Context(), p); !errors.Is(err, solver.ErrSingular) {
				t.Fatalf("%s: Condition returned %v", kernel, err)
			}

			s, x := condition(t, Kind.New(), firstRows(p, 20)), randomQueries(rng, p, 9)
			state := func() []float64 {
				means, variance := predict(s, p.Targets(), x)
				return slices.Concat(means, variance, []float64{misfit(s), s.Summary().LogDet})
			}
			before := state()
			if err := s.Extend(ctx, p); !errors.Is(err, solver.ErrSingular) {
				t.Fatalf("%s: Extend returned %v", kernel, err)
			}
			if !slices.Equal(state(), before) {
				t.Errorf("%s: a failed Extend changed the solver", kernel)
			}
		}
	}
}

func TestOneSolverServesManyProblems(t *testing.T) {
	s, rng := Kind.New(), rand.New(rand.NewPCG(2, 2))
	for _, kernel := range slices.Concat(sampleKernels, sampleKernels[:2]) {
		p := withRows(randomProblem(t, rng, kernel, 30, true), rng.Perm(30))
		compareWithDense(t, rng, condition(t, s, p), p)
	}
}

func TestCancellation(t *testing.T) {
	p := smoothSeries(t, sampleKernels[0], 10)
	s := condition(t, Kind.New(), p)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := s.Gradient(ctx, make([]float64, 2), nil, nil); !errors.Is(err, context.Canceled) {
		t.Errorf("Gradient returned %v", err)
	}
	if err := s.Condition(ctx, p); !errors.Is(err, context.Canceled) {
		t.Errorf("Condition returned %v", err)
	}
}

func TestConcurrentQueries(t *testing.T) {
	p := smoothSeries(t, sampleKernels[2], 500)
	x := randomQueries(rand.New(rand.NewPCG(1, 1)), p, 50)
	want, _ := predict(condition(t, Kind.New(), p), 1, x)
	s := condition(t, Kind.New(), p)
	var group sync.WaitGroup
	for range 4 {
		group.Add(1)
		go func() {
			defer group.Done()
			if got, _ := predict(s, 1, x); !slices.Equal(got, want) {
				t.Error("a concurrent prediction differs")
			}
		}()
	}
	group.Wait()
}

func TestEarlierPredictionsChangeNoBit(t *testing.T) {
	for _, kernel := range []string{sampleKernels[1], sampleKernels[8], manyStates} {
		p := smoothSeries(t, kernel, 6*blockSteps+5)
		used := condition(t, Kind.New(), firstRows(p, 3*blockSteps))
		predict(used, 1, p.X)
		must(used.Extend(ctx, p))
		for _, row := range []int{5 * blockSteps, 2*blockSteps - 20, 3 * blockSteps, 0, 6*blockSteps - 30} {
			x, fresh := rowsOf(p.X, row, 40), condition(t, Kind.New(), p)
			got, want := linalg.NewMatrix(x.Rows, 1), linalg.NewMatrix(x.Rows, 1)
			must(used.Predict(ctx, got, nil, x))
			must(fresh.Predict(ctx, want, nil, x))
			allNear(t, "the mean alone", got.Data, want.Data, 0)
			means, variance := predict(used, 1, x)
			wantMeans, wantVariance := predict(fresh, 1, x)
			allNear(t, "mean and variance", slices.Concat(means, variance), slices.Concat(wantMeans, wantVariance), 0)
		}
	}
}

func TestForecastNeedsNoSmoothing(t *testing.T) {
	p := smoothSeries(t, sampleKernels[2], 300)
	p.Basis = [][]float64{p.X.Data}
	s := condition(t, Kind.New(), firstRows(p, 299))
	s.Summary().LogDet = math.Inf(1) // filtering from the start again would overwrite it
	if err := s.Extend(ctx, p); err != nil {
		t.Fatal(err)
	}
	predict(s, 2, linalg.Column([]float64{p.X.Data[299], 7}))
	if !math.IsInf(s.Summary().LogDet, 1) || s.(*stateSpace).smoothing.moments != nil {
		t.Error("adding a row and asking beyond it went through the earlier rows")
	}
}

func TestSteadyStateAllocatesNothing(t *testing.T) {
	if simdtest.Race {
		t.Skip("the race detector empties pools")
	}
	for _, kernel := range sampleKernels {
		p := withRows(smoothSeries(t, kernel, 140), rand.New(rand.NewPCG(1, 1)).Perm(140))
		s, grad := Kind.New().(fullSolver), make([]float64, len(p.Kernel.Free()))
		mean, variance, x := linalg.NewMatrix(1, 1), make([]float64, 1), linalg.Column([]float64{0.5})
		allocations := testing.AllocsPerRun(5, func() {
			condition(t, s, p)
			if _, err := s.Gradient(ctx, grad, nil, nil); err != nil {
				t.Fatal(err)
			}
			must(s.Predict(ctx, mean, variance, x))
			must(s.Slopes(mean, variance, x.Data))
		})
		if allocations > 0 {
			t.Errorf("%s: %v allocations", kernel, allocations)
		}
	}
}

// The test is not parallel, and empties the pools, so that it sees all scratch made anew.
func TestBytesBoundsWhatIsAllocated(t *testing.T) {
	if simdtest.Race || testing.Short() {
		t.Skip("the race detector empties pools, and a short series is all workspace")
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1)) // Each processor has a pool of its own.
	for kernel, n := range map[string]int{
		"matern32": 50000, "matern32 + sho": 20000, "matern52 * sho": 20000,
		"cycle(harmonics=5) * matern32 * category": 300, "matern52 * matern52 * sho": 300, manyStates: 3000,
	} {
		rng := rand.New(rand.NewPCG(1, 1))
		p := withRows(smoothSeries(t, kernel, n), rng.Perm(n))
		p.Basis = [][]float64{slices.Repeat([]float64{1}, n)}
		means, variance, square := linalg.NewMatrix(n, 2), make([]float64, n), linalg.NewMatrix(50, 50)
		for job, do := range map[solver.Job]func(s fullSolver){
			solver.Condition: func(s fullSolver) {
				gradient(t, s, p, []float64{1})
				must(s.Predict(ctx, means, variance, p.X))
				must(s.Predict(ctx, means, variance, rowsOf(p.X, 0, 9)))
			},
			solver.Covariance: func(s fullSolver) { must(s.Covariance(ctx, square, rowsOf(p.X, 0, 50))) },
			solver.Draw:       func(s fullSolver) { must(s.Draw(ctx, linalg.Column(variance[:50]), rowsOf(p.X, 0, 50), rng)) },
		} {
			var before, after runtime.MemStats
			runtime.GC()
			runtime.GC()
			runtime.ReadMemStats(&before)
			do(condition(t, Kind.New(), p))
			runtime.ReadMemStats(&after)
			used, bound := float64(after.TotalAlloc-before.TotalAlloc), Kind.Bytes(job, &p, 50)
			if used > bound || job == solver.Condition && bound > 2*used {
				t.Errorf("%s, job %d: %.0f bytes were allocated, and Bytes is %.0f", kernel, job, used, bound)
			}
		}
	}
}

func TestFlopsAreLinearAndGrowWithTheKernel(t *testing.T) {
	last := 0.0
	for _, kernel := range []string{"matern12", "sho", "sho + sho", "sho + sho + sho", "matern52 * matern52"} {
		flops := func(rows int) float64 {
			return Kind.Flops(solver.Gradient, &solver.Problem{Kernel: compile(t, kernel), X: linalg.Matrix{Rows: rows, Cols: 1}})
		}
		if flops(1000) <= last || flops(2000) != 2*flops(1000) {
			t.Errorf("%s: %v flops for 1000 rows and %v for 2000, after %v", kernel, flops(1000), flops(2000), last)
		}
		last = flops(1000)
	}
}

func TestCheaper(t *testing.T) {
	for _, c := range []struct {
		kernel       string
		inputs, rows int
		want         bool
	}{
		{"matern52", 1, 1000, true},
		{"matern52", 1, 10, false},
		{"matern52", 2, 1000, false},
		{"matern52(inputs=2) + cycle(inputs=2)", 2, 1000, true},
		{"matern52(inputs=2) + cycle(inputs=1)", 2, 1000, false},
		{"matern52(inputs=2) + nugget", 2, 1000, false},
		{"matern52 + se", 1, 1e6, false},
		{"(matern32 + constant) * sho + matern12", 1, 1e4, true},
		{"matern52 * matern52 * matern52", 1, 300, false},
		{"matern52 * matern52 * matern52", 1, 1e5, true},
		{"sho" + strings.Repeat(" * (sho + constant)", 70), 1, 1e9, false},
	} {
		p := &solver.Problem{Kernel: compileFor(t, c.kernel, eval.Numbers(c.inputs)), X: linalg.Matrix{Rows: c.rows, Cols: c.inputs}}
		if got := Kind.Accepts(p) && Kind.Flops(solver.Condition, p) < dense.Kind.Flops(solver.Condition, p); got != c.want {
			t.Errorf("Cheaper(%.40s, %d, %d) = %v", c.kernel, c.inputs, c.rows, got)
		}
	}
}

func BenchmarkSolver(b *testing.B) {
	const n = 10000
	season := func(harmonics int, drift string) string {
		return fmt.Sprintf("cycle(period=~0.3, harmonics=%d) * %s(variance=1)", harmonics, drift)
	}
	for _, c := range []struct{ name, kernel string }{
		{"matern12", "matern12"},
		{"matern32", "matern32"},
		{"matern52", "matern52"},
		{"sho", "sho"},
		{"two", "matern32 + sho"},
		{"three", "sho + sho + matern12"},
		{"sixteen", strings.Repeat("sho + ", 15) + "sho"},
		{"product", "matern52 * sho"},
		{"rotation", season(2, "matern12")},
		{"season", season(4, "matern12") + " + matern32"},
		{"seasons", season(6, "matern12") + " + " + season(3, "matern12") + " + matern32 + matern12"},
		{"smooth", "matern32 + " + season(6, "matern32")},
		{"bands", "matern32 * category"},
	} {
		p := smoothSeries(b, c.kernel, n)
		p.Basis = [][]float64{slices.Repeat([]float64{1}, n)}
		s := condition(b, Kind.New(), p)
		x := randomQueries(rand.New(rand.NewPCG(1, 1)), p, n)
		means, variance := linalg.NewMatrix(n, 2), make([]float64, n)
		run := func(name string, job func()) {
			b.Run(name+"/"+c.name, func(b *testing.B) {
				for b.Loop() {
					job()
				}
				b.ReportMetric(float64(b.Elapsed())/float64(b.N)/n, "ns/point")
			})
		}
		run("Condition", func() { condition(b, s, p) })
		run("Gradient", func() { gradient(b, s, p, []float64{1}) })
		run("Mean", func() { must(s.Predict(ctx, means, nil, p.X)) })
		run("MeanOfFew", func() { must(s.Predict(ctx, means, nil, rowsOf(x, 0, n/10))) })
		run("Predict", func() { must(s.Predict(ctx, means, variance, p.X)) })
		run("At", func() {
			for i := range n {
				must(s.Predict(ctx, means, variance, rowsOf(x, i, 1)))
			}
		})
	}
}
