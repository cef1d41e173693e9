package statespace

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/krige/krige/gp/internal/dense"
	"github.com/krige/krige/gp/internal/solver"
	"github.com/krige/krige/kernels/eval"
	"github.com/krige/krige/linalg"
)

// forRandomProblems runs a test on seeded problems over random sums and
// products, of sizes on both sides of a segment and a block.
func forRandomProblems(t *testing.T, count int, test func(*testing.T, *rand.Rand, solver.Problem)) {
	t.Parallel()
	if testing.Short() {
		count /= 6
	}
	sizes := []int{40, 0, 1, 2, 7, 8, 9, 17, blockSteps - 1, blockSteps, blockSteps + 1, 2*blockSteps + 5, 25}
	for seed := range count {
		rng := rand.New(rand.NewPCG(uint64(seed), 1))
		kernel, noisy := randomKernel(rng, seed%3), seed%4 > 0
		for new(model).measure(compile(t, kernel).Root()).states > 27 {
			kernel = randomKernel(rng, 2)
		}
		p := randomProblem(t, rng, kernel, sizes[seed%len(sizes)], noisy)
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Log(kernel)
			if !noisy && !modelOf(p.Kernel).forgets() {
				p.Noise = 0.1
			}
			test(t, rng, p)
		})
	}
}

// forgets reports whether a model has process noise, and so needs no other.
func (m *model) forgets() bool {
	return slices.ContainsFunc(m.factors, func(f factor) bool { return f.form == eval.FormMatern || f.form == eval.FormOscillator })
}

func TestAgreesWithDense(t *testing.T) {
	forRandomProblems(t, 260, func(t *testing.T, rng *rand.Rand, p solver.Problem) {
		if rng.IntN(2) == 0 {
			p = withRows(p, rng.Perm(p.X.Rows))
		}
		compareWithDense(t, rng, condition(t, Kind.New(), p), p)
	})
}

// Every sum of up to three terms of one to four states covers each unrolled
// routine, and the chunked method beyond them.
func TestEveryShapeAgreesWithDense(t *testing.T) {
	t.Parallel()
	terms := []string{
		"", " + matern12(variance=~1, length=~2)", " + sho(variance=~2, period=~3, quality=~4)",
		" + matern52(variance=~0.5, length=~1)", " + matern32(variance=~1, length=~2) * sho(period=~1, quality=~0.3)",
	}
	rows := blockSteps + 9
	if testing.Short() {
		rows = 12
	}
	rng := rand.New(rand.NewPCG(6, 6))
	for a := 1; a < len(terms); a++ {
		for b := range a + 1 {
			for c := range b + 1 {
				kernel := strings.TrimPrefix(terms[c]+terms[b]+terms[a], " + ")
				t.Run(fmt.Sprint(a, b, c), func(t *testing.T) {
					p := randomProblem(t, rng, kernel, rows, true)
					compareWithDense(t, rng, condition(t, Kind.New(), p), p)
				})
			}
		}
	}
}

func TestHardCasesAgreeWithDense(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		kernel string
		origin float64
	}{
		"Unix times": {"matern32(variance=~1, length=~0.3) + sho(variance=~1, period=~2, quality=~4)", 1.8e9},
		"a rotation": {"cycle(variance=~1, period=~2, harmonics=2, decay=~1) * matern12(variance=1, length=~9)", 1.8e9},
		"two seasons": {"cycle(variance=~1, period=~7, harmonics=6, decay=~1) * matern12(variance=1, length=~9) + " +
			"cycle(variance=~1, period=~2, harmonics=3, decay=~-1) * matern12(variance=1, length=~5) + matern32 + matern12", 1.8e9},
		"bands":           {"(cycle(period=~3, harmonics=5) * matern32(variance=1, length=~9) + nugget + matern52) * category", 0},
		"cycle of cycles": {"cycle(period=~3, harmonics=2) * category * cycle(period=~5, harmonics=2) * matern12", 0},
		"low quality":     {"sho(variance=~1, period=~1e-6, quality=~1e-6)", 0},
		"high quality":    {"sho(variance=~1, period=~30, quality=~1e9)", 0},
		"sixteen terms":   {strings.Repeat("sho(variance=~0.1, period=~2, quality=~4) + matern12(variance=~0.1, length=~1) + ", 8) + "white", 0},
		"a long product":  {strings.Repeat("matern32(variance=1, length=~3) * ", 5) + "sho(period=~4, quality=~2)", 0},
	} {
		t.Run(name, func(t *testing.T) {
			rng := rand.New(rand.NewPCG(8, 8))
			p := randomProblem(t, rng, c.kernel, 40, true)
			if testing.Short() && modelOf(p.Kernel).states > 8 {
				t.Skip("too many states")
			}
			for i := range p.X.Rows {
				p.X.Row(i)[p.X.Cols/2] += c.origin
			}
			compareWithDense(t, rng, condition(t, Kind.New(), p), p)
		})
	}
}

// The first rows of a slow cycle leave its state vague, and there the smoother magnifies its errors most.
func TestVagueStateAgreesWithDense(t *testing.T) {
	t.Parallel()
	p := smoothSeries(t, "cycle(variance=~1, period=~3, harmonics=9, decay=1)", 2*blockSteps)
	p.Noise = 1e-4
	compareWithDense(t, rand.New(rand.NewPCG(5, 5)), condition(t, Kind.New(), p), p)
}

// Rows that come in pieces leave some blocks with their gains, and some without.
func TestMeansFromKeptGainsAgreeWithDense(t *testing.T) {
	t.Parallel()
	rng := rand.New(rand.NewPCG(4, 4))
	p := randomProblem(t, rng, manyStates, 4*blockSteps+7, true)
	s := condition(t, Kind.New(), firstRows(p, 2*blockSteps+3))
	must(s.Extend(ctx, p))
	if f := s.(*stateSpace); len(f.gains) == 0 || len(f.gains) != 2*f.model.gainsLen(p.Targets()) {
		t.Fatalf("%d numbers were kept, which are not those of two blocks", len(f.gains))
	}
	x := randomQueries(rng, p, 700)
	got := linalg.NewMatrix(x.Rows, p.Targets())
	must(s.Predict(ctx, got, nil, x))
	want, _ := predict(condition(t, dense.Kind.New(), p), p.Targets(), x)
	allNear(t, "mean", got.Data, want, 100*epsilon*largestPrior(p)*float64(p.X.Rows)/p.Noise)
}

// Moving rows by whole periods changes nothing, however many.
func TestPhasesStayExact(t *testing.T) {
	for _, harmonics := range []int{2, 5} { // as rotations, and as loadings
		p := smoothSeries(t, fmt.Sprintf("cycle(variance=1, period=3, harmonics=%d, decay=1)", harmonics), 200)
		for i := range p.X.Data {
			p.X.Data[i] = float64(i) / 16
		}
		want := logLikelihood(condition(t, dense.Kind.New(), p))
		for i := range p.X.Data {
			p.X.Data[i] += 3e11 * float64(i-70)
		}
		near(t, "log likelihood", logLikelihood(condition(t, Kind.New(), p)), want, 100*epsilon*200/p.Noise*math.Abs(want))
	}
}

// Jitter follows from which noise a solver refuses, and so must be the same on both.
func TestRefusesWhatDenseRefuses(t *testing.T) {
	for _, kernel := range sampleKernels {
		for _, gap := range []float64{0, 1e-15, 1e-10, 1e-5, 1e-2} {
			for _, noise := range []float64{0, 1e-14, 1e-10} {
				x := linalg.Column([]float64{0, 1, 1 + gap, 2})
				p := solver.Problem{Kernel: compile(t, kernel), X: x, Y: make([]float64, 4), Noise: noise}
				if got, want := Kind.New().Condition(t.Context(), p), dense.Kind.New().Condition(t.Context(), p); !errors.Is(got, want) {
					t.Errorf("%s, gap %v, noise %v: got %v, want %v", kernel, gap, noise, got, want)
				}
			}
		}
	}
}

func TestExtendAndRemoveAgreeWithDense(t *testing.T) {
	forRandomProblems(t, 60, func(t *testing.T, rng *rand.Rand, p solver.Problem) {
		n := p.X.Rows
		// The first rows are shuffled, so that some additions are in order and some not.
		order := rng.Perm(rng.IntN(n + 1))
		for len(order) < n {
			order = append(order, len(order))
		}
		p = withRows(p, order)
		held := rng.IntN(n + 1)
		s := condition(t, Kind.New(), firstRows(p, held))
		for held < n {
			predict(s, p.Targets(), randomQueries(rng, p, 3)) // leaves a smoothing to go stale
			held = min(held+1+rng.IntN(40), n)
			if rng.IntN(4) == 0 {
				p.Offset++
			}
			if err := s.Extend(ctx, firstRows(p, held)); err != nil {
				t.Fatal(err)
			}
		}
		compareWithDense(t, rng, s, p)

		if n > 2 {
			// The rows move up within the same storage.
			columns := append([][]float64{p.Y, p.RowNoise}, p.Basis...)
			copy(p.X.Data[p.X.Cols:], p.X.Data[2*p.X.Cols:])
			for _, c := range columns {
				if c != nil {
					copy(c[1:], c[2:])
				}
			}
			p = firstRows(p, n-1)
			if err := s.Remove(ctx, p, []int{1}); err != nil {
				t.Fatal(err)
			}
			compareWithDense(t, rng, s, p)
		}
	})
}

// compareWithDense checks every method of s but Draw.
func compareWithDense(t *testing.T, rng *rand.Rand, s fullSolver, p solver.Problem) {
	t.Helper()
	want := condition(t, dense.Kind.New(), p)
	n, targets := p.X.Rows, p.Targets()
	both := func(what string, size int, tolerance float64, compute func(s fullSolver, dst []float64)) {
		t.Helper()
		a, b := slices.Repeat([]float64{math.NaN()}, size), make([]float64, size)
		compute(s, a)
		compute(want, b)
		largest := 1.0
		for _, v := range b {
			largest = max(largest, math.Abs(v))
		}
		allNear(t, what, a, b, tolerance*largest)
	}

	// Either solver is exact for a C whose entries are off by a few ε of the
	// prior variance. The trace of C⁻¹ bounds its norm, by which that grows.
	inverse, trace := make([]float64, n), 1.0
	must(want.Inverse(ctx, inverse, linalg.NewMatrix(targets, n)))
	for _, v := range inverse {
		trace += v
	}
	tolerance := 100 * epsilon * (1 + largestPrior(p)) * trace

	near(t, "LogDet", s.Summary().LogDet, want.Summary().LogDet, tolerance*float64(n))
	both("Inverse", n*(targets+1), tolerance, func(s fullSolver, dst []float64) {
		must(s.Inverse(ctx, dst[:n], linalg.Matrix{Rows: targets, Cols: n, Stride: n, Data: dst[n:]}))
	})
	both("RᵀR", targets*targets, tolerance, func(s fullSolver, dst []float64) {
		clear(dst)
		for k := range targets {
			for i, row := 0, s.Summary().R.Row(k); i < len(dst); i++ {
				dst[i] += row[i/targets] * row[i%targets]
			}
		}
	})
	beta := []float64{0.7, -1.3}[:targets-1]
	both("Gradient", len(p.Kernel.Free())+1, tolerance, func(s fullSolver, dst []float64) {
		copy(dst, gradient(t, s, p, beta))
	})
	both("Gradient by rows", n, tolerance, func(s fullSolver, dst []float64) {
		_, err := s.Gradient(ctx, make([]float64, len(p.Kernel.Free())), dst, beta)
		must(err)
	})

	x := randomQueries(rng, p, []int{1, 12, 30}[rng.IntN(3)])
	matrix := func(data []float64, rows int) linalg.Matrix {
		return linalg.Matrix{Rows: rows, Cols: len(data) / rows, Stride: len(data) / rows, Data: data}
	}
	both("Predict", x.Rows*(targets+1), tolerance, func(s fullSolver, dst []float64) {
		must(s.Predict(ctx, matrix(dst[x.Rows:], x.Rows), dst[:x.Rows], x))
	})
	both("Predict without variances", x.Rows*targets, tolerance, func(s fullSolver, dst []float64) {
		must(s.Predict(ctx, matrix(dst, x.Rows), nil, x))
	})
	both("Terms", x.Rows*len(p.Kernel.Terms()), tolerance, func(s fullSolver, dst []float64) {
		must(s.Terms(ctx, matrix(dst, x.Rows), x, beta))
	})
	both("Covariance", x.Rows*x.Rows, tolerance, func(s fullSolver, dst []float64) {
		must(s.Covariance(ctx, matrix(dst, x.Rows), x))
	})
	for i := range min(x.Rows, 8) {
		both(fmt.Sprint("Slopes at ", x.Row(i)), (targets+1)*x.Cols, tolerance, func(s fullSolver, dst []float64) {
			must(s.Slopes(matrix(dst[x.Cols:], targets), dst[:x.Cols], x.Row(i)))
		})
	}
}

// Many queries in one place overflow a block, and more overflow a batch.
func TestCrowdedQueries(t *testing.T) {
	t.Parallel()
	p := smoothSeries(t, "matern52(variance=1, length=0.1)", 20)
	rng := rand.New(rand.NewPCG(3, 4))
	x := linalg.NewMatrix(sortedTogether(20)+9, 1)
	for i := range x.Data {
		x.Data[i] = 0.4*rng.Float64() - 0.1
	}
	means, variance := predict(condition(t, Kind.New(), p), 1, x)
	wantMeans, wantVariance := predict(condition(t, dense.Kind.New(), p), 1, x)
	tolerance := 100 * epsilon * 20 / p.Noise
	allNear(t, "mean", means, wantMeans, tolerance)
	allNear(t, "variance", variance, wantVariance, tolerance)
}

func TestDrawsHaveThePosteriorCovariance(t *testing.T) {
	t.Parallel()
	draws := 4000
	if testing.Short() {
		draws = 300
	}
	for i, kernel := range []string{
		"matern52(variance=2, length=1)",
		"cycle(variance=1, period=3, harmonics=2, decay=1) * matern12(variance=1, length=4) + nugget(variance=0.5)",
		"matern32(variance=1, length=2) * category + cycle(variance=1, period=3, harmonics=2, decay=1)",
		"constant(variance=1) + sho(variance=1, period=3, quality=0.2)",
		"matern32(variance=1, length=2) * sho(variance=3, period=1, quality=9)",
	} {
		rng := rand.New(rand.NewPCG(uint64(i), 5))
		p := withRows(randomProblem(t, rng, kernel, 10, i > 0), rng.Perm(10))
		x := randomQueries(rng, p, 12)
		cov, sample := linalg.NewMatrix(x.Rows, x.Rows), linalg.NewMatrix(x.Rows, draws)
		must(condition(t, dense.Kind.New(), p).Covariance(ctx, cov, x))
		if err := condition(t, Kind.New(), p).Draw(ctx, sample, x, rng); err != nil {
			t.Fatal(err)
		}
		for a := range x.Rows {
			for b := range a + 1 {
				want := cov.Row(a)[b]
				standardError := math.Sqrt(math.Abs(cov.Row(a)[a]*cov.Row(b)[b]+want*want) / float64(draws))
				got := dot(sample.Row(a), sample.Row(b)) / float64(draws)
				near(t, fmt.Sprint(kernel, ": covariance ", a, b), got, want, 5*standardError+1e-12)
			}
		}
	}
}

func TestGradientAgainstDifferences(t *testing.T) {
	forRandomProblems(t, 40, func(t *testing.T, _ *rand.Rand, p solver.Problem) {
		p.Noise += 0.1
		s := condition(t, Kind.New(), p)
		grad, size := gradient(t, s, p, make([]float64, len(p.Basis))), 1+math.Abs(logLikelihood(s))
		grad[len(grad)-1] *= p.Noise
		var values []float64
		for _, free := range p.Kernel.Free() {
			values = append(values, free.Value)
		}
		values = append(values, p.Noise)
		for i := range values {
			// Truncation goes as h⁴ and rounding as ε/h, both times some 10³.
			h, domain := 1e-5, eval.Positive
			if i < len(values)-1 {
				free := p.Kernel.Free()[i]
				if domain = free.Domain; free.Kind == eval.KindPeriod && p.X.Rows > 0 {
					h /= 1 + slices.Max(timesOf(p.X))/values[i]/100 // It turns the last row's phase so much further.
				}
			}
			at := func(step float64) float64 {
				moved := slices.Clone(values)
				moved[i] = domain.Value(domain.Coordinate(moved[i]) + step)
				p.Kernel.Set(moved[:len(moved)-1])
				p.Noise = moved[len(moved)-1]
				return logLikelihood(condition(t, s, p))
			}
			want := (8*(at(h)-at(-h)) - (at(2*h) - at(-2*h))) / (12 * h)
			near(t, fmt.Sprint("derivative ", i), grad[i], want, 1e3*epsilon/h*size)
		}
	})
}
