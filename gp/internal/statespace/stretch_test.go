package statespace

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/krige/krige/gp/internal/solver"
	"github.com/krige/krige/linalg"
	"github.com/krige/krige/linalg/simd"
)

// tooFewForStretches is a number of rows that only the ordinary filter takes.
const tooFewForStretches = simd.Width * leastStretch

// inPieces conditions a solver on sorted rows without stretches.
func inPieces(t *testing.T, p solver.Problem) fullSolver {
	s := condition(t, Kind.New(), firstRows(p, 0))
	for n := 0; n < p.X.Rows; n += tooFewForStretches {
		must(s.Extend(ctx, firstRows(p, min(n+tooFewForStretches, p.X.Rows))))
	}
	return s
}

// rowsInStretches returns how many rows the stretches of one part would cover.
func rowsInStretches(s solver.Solver) int {
	f := s.(*stateSpace).filtering
	f.starts = slices.Clone(f.starts)
	job := partition{ctx: ctx, rows: f, parts: []part{{hi: len(f.times)}}}
	must(job.Do(0, 0))
	return job.parts[0].hi - job.parts[0].lo
}

// results returns a summary, and predictions that start from the first, the last and some other blocks.
func results(s solver.Solver, p solver.Problem, x linalg.Matrix) []float64 {
	n := float64(p.X.Rows)
	all := []float64{s.Summary().LogDet / n}
	for i := range p.Targets() {
		for _, v := range s.Summary().R.Row(i) {
			all = append(all, v/math.Sqrt(misfit(s)))
		}
	}
	means, variance := predict(s, p.Targets(), x)
	return slices.Concat(all, means, variance)
}

func TestStretchesAgreeWithTheOrdinaryFilter(t *testing.T) {
	t.Parallel()
	kernels := append(slices.Clone(sampleKernels), "matern32(length=0.5) * category + nugget", "matern12 + constant(variance=0) * matern32")
	for i, kernel := range kernels {
		for _, noisy := range []bool{true, false} {
			if testing.Short() && (i%4 != 1 || !noisy) {
				continue
			}
			t.Run(fmt.Sprint(i, noisy), func(t *testing.T) {
				rng := rand.New(rand.NewPCG(uint64(i), 3))
				p := randomProblem(t, rng, kernel, 5000+rng.IntN(2000), noisy)
				for row := range p.X.Rows { // Gaps make every filter forget, and in time for the first review.
					p.X.Row(row)[p.X.Cols/2] += float64(row / 10 * 10)
				}
				x, want := randomQueries(rng, p, 300), inPieces(t, p)
				inverse := make([]float64, p.X.Rows)
				must(want.Inverse(ctx, inverse, linalg.NewMatrix(p.Targets(), p.X.Rows)))
				// As beside the dense solver, but a row's error reaches only its neighbours.
				tolerance := 1000 * epsilon * (1 + largestPrior(p)) * (1 + slices.Max(inverse))

				resumed := condition(t, Kind.New(), firstRows(p, 13))
				must(resumed.Extend(ctx, p))
				shuffled := condition(t, Kind.New(), withRows(p, rng.Perm(p.X.Rows)))
				for _, s := range []solver.Solver{condition(t, Kind.New(), p), resumed, shuffled} {
					if covered := rowsInStretches(s); covered < p.X.Rows*9/10 {
						t.Fatalf("stretches cover %d of %d rows", covered, p.X.Rows)
					}
					allNear(t, "results", results(s, p, x), results(want, p, x), tolerance)
				}
			})
		}
	}
}

// The lengths run from far less than a stretch to far more, so some are only just forgotten.
func TestStretchesOfAnyMemory(t *testing.T) {
	t.Parallel()
	covered := map[bool]int{}
	for length := 0.05; length < 3000; length *= 3 {
		for _, kernel := range []string{"matern52(length=%v)", "sho(period=0.2, quality=%v)", "matern12(length=0.1) + matern32(length=%v)"} {
			p := smoothSeries(t, fmt.Sprintf(kernel, length), 9000)
			s, x := condition(t, Kind.New(), p), randomQueries(rand.New(rand.NewPCG(1, 1)), p, 50)
			covered[rowsInStretches(s) > 0]++
			want, points := inPieces(t, p), []linalg.Matrix{x}
			for _, b := range s.(*stateSpace).barriers { // The pass for these starts as close by as it may.
				if b.lo > 10 {
					points = append(points, linalg.Column(slices.Repeat(p.X.Data[b.lo-10:b.lo-1], 100)))
				}
			}
			for _, x := range points[:min(len(points), 6)] {
				allNear(t, fmt.Sprintf(kernel, length), results(s, p, x), results(want, p, x), 100*epsilon/p.Noise)
			}
		}
	}
	if covered[true] < 5 || covered[false] < 5 {
		t.Errorf("stretches served %d models, and gave up on %d", covered[true], covered[false])
	}
}

func TestStretchesFindARepeatedTime(t *testing.T) {
	for _, row := range []int{3, 2500, 4990} {
		p := smoothSeries(t, "matern12", 5000)
		p.Noise, p.X.Data[row] = 0, p.X.Data[row-1]
		if err := Kind.New().Condition(t.Context(), p); !errors.Is(err, solver.ErrSingular) {
			t.Errorf("row %d: Condition returned %v", row, err)
		}
	}
}

// The second of four parts reads one moment over and over, and so never forgets.
func TestPartsGiveTheSameBitsOnAnyWorkers(t *testing.T) {
	if testing.Short() {
		t.Skip("a part is long")
	}
	p := smoothSeries(t, "matern32", 4*leastPart+5)
	p.Basis = [][]float64{slices.Repeat([]float64{1}, p.X.Rows)}
	for i := leastPart; i < leastPart*3/2; i++ {
		p.X.Data[i], p.Y[i] = p.X.Data[leastPart], p.Y[leastPart]
	}
	x := randomQueries(rand.New(rand.NewPCG(1, 1)), p, 50)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	one := results(condition(t, Kind.New(), p), p, x)
	runtime.GOMAXPROCS(3)
	allNear(t, "three workers", results(condition(t, Kind.New(), p), p, x), one, 0)
	allNear(t, "in pieces", results(inPieces(t, p), p, x), one, 1000*epsilon/p.Noise)
}
