package vecchia

import (
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"testing"

	"github.com/krige/krige/gp/internal/solver"
	"github.com/krige/krige/kernels/eval"
	"github.com/krige/krige/linalg"
	"github.com/krige/krige/linalg/simd/simdtest"
)

func TestOtherBackEnds(t *testing.T) { simdtest.Rerun(t) }

var examples = []string{
	"matern12(length=~0.3)",
	"se(length=~0.4) * rq + linear + constant",
	"periodic(period=~0.4, inputs=1) * matern32 + sho(period=~0.7, quality=~2, inputs=2)",
	"matern52(length=~0.3, rotated) + nugget(variance=~0.1)",
	"matern32(length=~50, sphere) + cycle(period=~0.3, inputs=1)",
	"polynomial(degree=2)",
	"constant",
}

// rounding bounds the error of a solve in these tests: the order, under 100, times
// the condition number, under 10⁴, times 2⁻⁵³.
const rounding = 1e-10

func TestExactWhenAllRowsAreNeighbours(t *testing.T) {
	for _, kernel := range examples {
		for _, n := range []int{0, 1, 2, 9, 43} {
			t.Run(fmt.Sprint(kernel, n), func(t *testing.T) {
				p, x := synthetic(t, kernel, n, 2, max(n-1, 1)+1000*(n%2)), random(4, 5, 2)
				got := answers(t, approximate(t, p), p, x)
				for name, want := range answers(t, exactly(t, p), p, x) {
					checkClose(t, name, got[name], want, rounding)
				}
			})
		}
	}
}

// The likelihood is a sum of ratios of exact ones, whatever the graph is.
func TestLikelihoodIsAProductOfConditionals(t *testing.T) {
	p := synthetic(t, examples[1], 300, 3, 5)
	s := approximate(t, p)
	of := func(positions []int32) float64 {
		q := solver.Problem{Kernel: p.Kernel, X: linalg.NewMatrix(len(positions), 3), Offset: p.Offset}
		for i, position := range positions {
			row := int(s.graph.rows[position])
			copy(q.X.Row(i), p.X.Row(row))
			q.Y = append(q.Y, p.Y[row]-beta[0]*p.Basis[0][row]-beta[1]*p.Basis[1][row])
			q.RowNoise = append(q.RowNoise, p.NoiseAt(row))
		}
		return logLikelihood(exactly(t, q))
	}
	want := 0.0
	for position := range int32(p.X.Rows) {
		rank := s.graph.tree.Rank(int(position))
		earlier := slices.Clone(s.graph.neighbours(int(position))[:min(rank, 5)])
		if slices.ContainsFunc(earlier, func(j int32) bool { return s.graph.tree.Rank(int(j)) >= rank }) {
			t.Fatalf("position %d has a neighbour that is not earlier", position)
		}
		want += of(append(earlier, position)) - of(earlier)
	}
	checkClose(t, "likelihood", []float64{logLikelihood(s)}, []float64{want}, rounding)
}

// A central difference with a step of 10⁻⁵ errs by about 10⁻⁸ of these sums. It would
// be far off if the neighbours moved with the lengths.
func TestGradientMatchesDifferences(t *testing.T) {
	const h = 1e-5
	for _, kernel := range examples {
		p := synthetic(t, kernel, 301, 2, 7)
		s := approximate(t, p)
		grad, byRow := make([]float64, len(p.Kernel.Free())), make([]float64, p.X.Rows)
		byNoise, err := s.Gradient(t.Context(), grad, byRow, beta)
		must(t, err)
		difference := func(move func(by float64)) float64 {
			var ends [2]float64
			for i, by := range []float64{h, -h} {
				move(by)
				must(t, s.Condition(t.Context(), p))
				ends[i] = logLikelihood(s)
				move(-by)
			}
			return (ends[0] - ends[1]) / (2 * h)
		}
		var values, want []float64
		for _, param := range p.Kernel.Free() {
			values = append(values, param.Value)
		}
		for f, param := range p.Kernel.Free() {
			want = append(want, difference(func(by float64) {
				values[f] = param.Domain.Value(param.Domain.Coordinate(values[f]) + by)
				p.Kernel.Set(values)
			}))
		}
		checkClose(t, kernel, grad, want, 1e-6)
		checkClose(t, kernel+" by noise", []float64{byNoise, byRow[17], byRow[300]}, []float64{
			difference(func(by float64) { p.Noise += by }),
			difference(func(by float64) { p.RowNoise[17] += by }),
			difference(func(by float64) { p.RowNoise[300] += by }),
		}, 1e-6)
	}
}

// Each kernel ties rows together in a way that plain distance misses.
func TestNeighboursFollowTheKernel(t *testing.T) {
	const n = 800
	for _, c := range []struct {
		kernel string
		place  func(row []float64)
	}{
		{"matern12(variance=1, length=[0.005, 5])", nil},
		{"matern12(variance=1, length=[0.005, 5], angle=40)", nil},
		{"periodic(variance=1, length=0.2, period=0.0137, inputs=1)", nil},
		{"matern12(variance=1, length=3000, sphere)", func(row []float64) { row[0], row[1] = 36000*row[0], 160*row[1]-80 }},
		{"matern12(variance=1, length=0.2, inputs=1) * category(correlation=0.01)", func(row []float64) { row[1] = math.Floor(20 * row[1]) }},
	} {
		p, columns := synthetic(t, "constant", n, 2, 10), eval.Numbers(2)
		for i := 0; i < n && c.place != nil; i++ {
			c.place(p.X.Row(i))
		}
		if p.X.Data[1] == math.Floor(p.X.Data[1]) {
			columns[1] = eval.Column{Kind: eval.Category, Levels: 20}
		}
		p.Kernel = compileOn(t, c.kernel, columns)
		// Half the excess of the log determinant is the Kullback-Leibler divergence.
		loss := (approximate(t, p).Summary().LogDet - exactly(t, p).Summary().LogDet) / 2 / n
		if loss < 0 || loss > 0.025 {
			t.Errorf("%s loses %v a row", c.kernel, loss)
		}
	}
}

func TestLeaveOneOutIsNearExactAndFindsASpike(t *testing.T) {
	const n, spike = 1500, 77
	p := synthetic(t, "matern32(variance=1, length=0.3)", n, 2, 30)
	p.Y[spike] += 3
	scores := func(s solver.Solver) []float64 {
		precision, weights := make([]float64, n), linalg.NewMatrix(3, n)
		must(t, s.Inverse(t.Context(), precision, weights))
		for i := range precision {
			precision[i] = weights.Data[i] / math.Sqrt(precision[i])
		}
		return precision
	}
	got, want := scores(approximate(t, p)), scores(exactly(t, p))
	if e := rms(got, want); e > 0.1 || slices.Max(got) != got[spike] {
		t.Errorf("the standardised errors are %v from the exact ones, and the spike's is %v of at most %v", e, got[spike], slices.Max(got))
	}
}

func TestSameBitsOnAnyWorkers(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, kernel := range []string{"matern12(length=~0.1) + linear", "se(length=~0.3)"} { // cells, and inducing points
		p, x := synthetic(t, kernel, 9000, 2, 12), random(4, 40, 2)
		runtime.GOMAXPROCS(1)
		want := answers(t, approximate(t, p), p, x)
		runtime.GOMAXPROCS(5)
		for name, got := range answers(t, approximate(t, p), p, x) {
			if !slices.Equal(got, want[name]) {
				t.Errorf("%s of %s depends on the workers", name, kernel)
			}
		}
	}
}

func TestExtend(t *testing.T) {
	whole, x := synthetic(t, "matern12(length=~0.3)", 950, 2, 30), random(4, 9, 2)
	copy(x.Row(0), whole.X.Row(805))
	s := approximate(t, head(whole, 800))
	predict(t, s, whole, x) // leaves cells and blocks behind
	for _, n := range []int{801, 812, 813} {
		p := head(whole, n)
		p.Offset += float64(n) / 1000
		must(t, s.Extend(t.Context(), p))
		got := answers(t, s, p, x)
		// Conditioning again on the same slice keeps the graph, but sums everything anew.
		again := &vecchia{Problem: p, graph: s.graph}
		must(t, again.Condition(t.Context(), p))
		for name, want := range answers(t, again, p, x) {
			checkClose(t, name, got[name], want, rounding)
		}
		mean, _ := predict(t, s, p, x)
		exact, _ := predict(t, exactly(t, p), p, x)
		checkClose(t, "mean", mean, exact, 0.01)
	}
	must(t, s.Extend(t.Context(), whole))
	got := answers(t, s, whole, x)
	for name, want := range answers(t, approximate(t, whole), whole, x) {
		checkClose(t, "after many rows, "+name, got[name], want, 0)
	}
}

func TestFailedExtendChangesNothing(t *testing.T) {
	whole, x := synthetic(t, "matern12(length=~0.3)", 700, 2, 10), random(4, 9, 2)
	whole.Noise = 0
	clear(whole.RowNoise)
	copy(whole.X.Row(502), whole.X.Row(3))
	p := head(whole, 500)
	s := approximate(t, p)
	want := answers(t, s, p, x)
	for _, n := range []int{505, 700} {
		if err := s.Extend(t.Context(), head(whole, n)); !errors.Is(err, solver.ErrSingular) {
			t.Fatalf("a repeated row without noise gives %v", err)
		}
		for name, got := range answers(t, s, p, x) {
			checkClose(t, name, got, want[name], 0)
		}
	}
}

func TestAllRowsAtOnePlace(t *testing.T) {
	const n = 20000
	p := synthetic(t, "se(variance=1, length=1)", n, 2, 3)
	clear(p.X.Data)
	// The posterior of one value is in closed form, and blocks lose nothing.
	precision, sum := 1.0, 0.0
	for i, y := range p.Y {
		precision, sum = precision+1/p.NoiseAt(i), sum+(y-p.Offset)/p.NoiseAt(i)
	}
	mean, variance := predict(t, byCells(approximate(t, p)), p, linalg.NewMatrix(1, 2))
	checkClose(t, "posterior", []float64{mean[0], variance[0]}, []float64{sum / precision, 1 / precision}, rounding)
}

func TestCancel(t *testing.T) {
	p, x := synthetic(t, examples[0], 600, 2, 5), random(4, 9, 2)
	s := approximate(t, p)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := s.Gradient(ctx, make([]float64, 3), nil, beta)
	for i, err := range []error{
		err, s.Inverse(ctx, make([]float64, 600), linalg.NewMatrix(3, 600)),
		s.Predict(ctx, linalg.NewMatrix(9, 3), nil, x), s.Terms(ctx, linalg.NewMatrix(9, 1), x, beta),
		s.Covariance(ctx, linalg.NewMatrix(9, 9), x), s.Draw(ctx, linalg.NewMatrix(9, 1), x, nil),
		s.Condition(ctx, p), s.Condition(ctx, head(p, 500)),
	} {
		if !errors.Is(err, context.Canceled) {
			t.Errorf("call %d gives %v", i, err)
		}
	}
	must(t, s.Condition(t.Context(), p))
	checkClose(t, "likelihood", []float64{logLikelihood(s)}, []float64{logLikelihood(approximate(t, p))}, 0)
}

func TestSteadyStateAllocatesNothing(t *testing.T) {
	if simdtest.Race {
		t.Skip("pools drop their contents under the race detector")
	}
	p, x := synthetic(t, examples[2], 600, 2, 5), random(4, 2, 2)
	s, ctx, point := approximate(t, p), t.Context(), linalg.NewMatrix(1, 2)
	grad, byRow, means, variance := make([]float64, len(p.Kernel.Free())), make([]float64, 600), linalg.NewMatrix(1, 3), make([]float64, 1)
	smooth := approximate(t, synthetic(t, "se(variance=1, length=1)", 600, 2, 5))
	for name, call := range map[string]func(){
		"one point from inducing points": func() { must(t, smooth.Predict(ctx, means, variance, point)) },
		"the likelihood": func() {
			must(t, s.Condition(ctx, p))
			_, err := s.Gradient(ctx, grad, byRow, beta)
			must(t, err)
		},
		"one point": func() {
			for i := range x.Rows {
				point.Data = x.Row(i)
				must(t, s.Predict(ctx, means, variance, point))
			}
		},
	} {
		if n := testing.AllocsPerRun(10, call); n > 0 {
			t.Errorf("%s allocates %v times", name, n)
		}
	}
}

func TestKindRefusesTooManyNeighbours(t *testing.T) {
	for _, c := range []struct {
		rows, neighbours int
		want             bool
	}{{1000, 0, false}, {1000, MaxNeighbours, true}, {1000, MaxNeighbours + 1, false}, {MaxNeighbours + 1, math.MaxInt, true}} {
		if got := Kind.Accepts(&solver.Problem{X: linalg.Matrix{Rows: c.rows}, Neighbours: c.neighbours}); got != c.want {
			t.Errorf("%d neighbours among %d rows: accepted is %v", c.neighbours, c.rows, got)
		}
	}
}

func BenchmarkLikelihoodAndGradient(b *testing.B) {
	for _, inputs := range []int{2, 8} {
		b.Run(fmt.Sprint(inputs, " inputs"), func(b *testing.B) {
			p := synthetic(b, "matern32(length=~0.3)", 20000, inputs, 30)
			p.Basis = p.Basis[:1]
			s, grad := approximate(b, p), make([]float64, inputs+1)
			for b.Loop() {
				must(b, s.Condition(b.Context(), p))
				_, err := s.Gradient(b.Context(), grad, nil, beta[:1])
				must(b, err)
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*p.X.Rows), "ns/row")
		})
	}
}
