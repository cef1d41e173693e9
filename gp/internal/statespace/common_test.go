package statespace

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/krige/krige/gp/internal/solver"
	"github.com/krige/krige/kernels"
	"github.com/krige/krige/kernels/eval"
	"github.com/krige/krige/linalg"
	"github.com/krige/krige/linalg/simd/simdtest"
)

const epsilon = 0x1p-52

// fullSolver has the methods that this solver shares with the dense one.
type fullSolver interface {
	solver.Solver
	solver.Extender
	solver.Remover
	solver.Sloper
	solver.Splitter
	solver.Joint
}

var ctx = context.Background()

func must(err error) {
	if err != nil {
		panic(err)
	}
}

// misfit returns tᵀC⁻¹t for target 0.
func misfit(s solver.Solver) (sum float64) {
	r := &s.Summary().R
	for i := range r.Order() {
		sum += math.Pow(r.Row(i)[r.Order()-1], 2)
	}
	return sum
}

func modelOf(k *eval.Evaluator) *model {
	m := new(model)
	m.set(k.Root())
	return m
}

// largestPrior returns the largest variance of f at the rows of p, or at the origin.
func largestPrior(p solver.Problem) float64 {
	x := p.X
	if x.Rows == 0 {
		x = linalg.NewMatrix(1, x.Cols)
	}
	var points eval.Points
	prior := make([]float64, x.Rows)
	p.Kernel.Prepare(&points, x, 0)
	p.Kernel.Diagonal(new(eval.Workspace), prior, &points, 0)
	return slices.Max(prior)
}

func TestBackEnds(t *testing.T) { simdtest.Rerun(t) }

// compile returns the evaluator of a kernel whose free parameters are at their
// starts, or at 1.
func compile(t testing.TB, text string) *eval.Evaluator {
	t.Helper()
	if strings.Contains(text, "category") {
		return compileFor(t, text, wideColumns)
	}
	return compileFor(t, text, eval.Numbers(1))
}

// wideColumns are those of a problem with more than its times.
var wideColumns = []eval.Column{{Kind: eval.Drift}, {Kind: eval.Number}, {Kind: eval.Category, Levels: 3}}

// pointsAt returns points of so many columns, with gaps between them if stride is more.
func pointsAt(rng *rand.Rand, times []float64, cols, stride int) linalg.Matrix {
	x := linalg.Matrix{Rows: len(times), Cols: cols, Stride: stride, Data: make([]float64, len(times)*stride)}
	for i, time := range times {
		if x.Row(i)[0] = time; cols > 1 {
			copy(x.Row(i), []float64{rng.Float64(), time, float64(rng.IntN(3))})
		}
	}
	return x
}

func timesOf(x linalg.Matrix) []float64 { return x.Col(x.Cols / 2) }

func compileFor(t testing.TB, text string, columns []eval.Column) *eval.Evaluator {
	t.Helper()
	k, err := kernels.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	e, err := eval.Compile(k, columns)
	if err != nil {
		t.Fatal(err)
	}
	var values []float64
	for _, p := range e.Free() {
		switch {
		case p.HasStart:
			values = append(values, p.Start)
		case p.Domain == eval.Correlation:
			values = append(values, 0.7-0.4*float64(len(values)%3))
		default:
			values = append(values, 1)
		}
	}
	e.Set(values)
	return e
}

func condition(t testing.TB, s solver.Solver, p solver.Problem) fullSolver {
	t.Helper()
	if err := s.Condition(t.Context(), p); err != nil {
		t.Fatalf("%T: %v", s, err)
	}
	return s.(fullSolver)
}

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Fatalf("%s = %v, want %v ± %.2g", what, got, want, tolerance)
	}
}

func allNear(t *testing.T, what string, got, want []float64, tolerance float64) {
	t.Helper()
	for i := range want {
		if !(math.Abs(got[i]-want[i]) <= tolerance) {
			near(t, what+"["+strconv.Itoa(i)+"]", got[i], want[i], tolerance)
		}
	}
}

func logUniform(rng *rand.Rand, lo, hi float64) float64 {
	return lo * math.Pow(hi/lo, rng.Float64())
}

// randomKernel returns the text of a kernel with lengths near 1.
func randomKernel(rng *rand.Rand, depth int) string {
	if depth > 0 && rng.IntN(3) > 0 {
		return "(" + randomKernel(rng, depth-1) + []string{" + ", " * "}[rng.IntN(2)] + randomKernel(rng, depth-1) + ")"
	}
	value := func(v float64) string { return fmt.Sprint([]string{"", "~", "~"}[rng.IntN(3)], v) }
	variance, length := value(logUniform(rng, 0.3, 3)), logUniform(rng, 0.3, 3)
	switch k := rng.IntN(10); k {
	case 0:
		return fmt.Sprintf("constant(variance=%s)", variance)
	case 1, 2, 3:
		return fmt.Sprintf("matern%d2(variance=%s, length=%s)", 2*k-1, variance, value(length))
	case 4:
		return fmt.Sprintf("nugget(variance=%s)", variance)
	case 5, 6:
		return fmt.Sprintf("cycle(variance=%s, period=%s, harmonics=%d, decay=%s)", variance, value(4*length), 1+rng.IntN(3), value(3*rng.Float64()))
	case 7:
		correlations := []string{"", ", correlation=1", ", correlation=~-0.3", ", correlation=[1, -0.5, -0.5]"}
		return fmt.Sprintf("category(variance=%s, scale=%s%s)", variance, []string{"~0.8", "[1, 0.5, 1.5]"}[rng.IntN(2)], correlations[rng.IntN(4)])
	}
	qualities := []float64{0.02, 0.3, 0.5 - 1e-9, 0.5, 0.5 + 1e-9, 0.7, 4, 100}
	return fmt.Sprintf("sho(variance=%s, period=%s, quality=%s)",
		variance, value(4*length), value(qualities[rng.IntN(len(qualities))]))
}

// randomProblem returns a problem of n rows in order. With noise, its steps
// run from 10⁻⁹ to 10³ lengths and its times repeat. Without, they keep apart,
// as they must for a dense solver to be right.
func randomProblem(t testing.TB, rng *rand.Rand, kernel string, n int, noisy bool) solver.Problem {
	p := solver.Problem{Kernel: compile(t, kernel), Offset: rng.NormFloat64()}
	if rng.IntN(4) == 0 {
		p.Kernel = compileFor(t, kernel, wideColumns)
	}
	cols := len(p.Kernel.Columns())
	x, time := make([]float64, n), 0.0
	for i := range x {
		switch kind := rng.IntN(10); {
		case !noisy:
			time += logUniform(rng, 0.2, 5)
		case kind < 3:
			time += logUniform(rng, 1e-9, 1e3)
		case kind < 9:
			time += logUniform(rng, 0.01, 1)
		}
		x[i] = time
	}
	column := func(draw func() float64) []float64 {
		c := make([]float64, n)
		for i := range c {
			c[i] = draw()
		}
		return c
	}
	p.X, p.Y = pointsAt(rng, x, cols, cols), column(rng.NormFloat64)
	for range rng.IntN(3) {
		p.Basis = append(p.Basis, column(rng.NormFloat64))
	}
	if noisy {
		p.Noise = logUniform(rng, 1e-3, 1)
		if rng.IntN(2) == 0 {
			p.RowNoise = column(rng.Float64)
		}
	}
	return p
}

// smoothSeries returns a sorted problem with steps of about 0.01.
func smoothSeries(t testing.TB, kernel string, n int) solver.Problem {
	rng := rand.New(rand.NewPCG(1, 2))
	x, y := make([]float64, n), make([]float64, n)
	for i := range x {
		x[i] = (float64(i) + rng.Float64()) / 100
		y[i] = math.Sin(x[i]) + rng.NormFloat64()/10
	}
	e := compile(t, kernel)
	cols := len(e.Columns())
	return solver.Problem{Kernel: e, X: pointsAt(rng, x, cols, cols), Y: y, Noise: 0.01}
}

// withRows returns a problem of the given rows of p, in that order.
func withRows(p solver.Problem, rows []int) solver.Problem {
	pick := func(column []float64) (picked []float64) {
		if column != nil {
			for _, row := range rows {
				picked = append(picked, column[row])
			}
		}
		return picked
	}
	x := linalg.NewMatrix(len(rows), p.X.Cols)
	for i, row := range rows {
		copy(x.Row(i), p.X.Row(row))
	}
	p.X, p.Y, p.RowNoise = x, pick(p.Y), pick(p.RowNoise)
	p.Basis = slices.Clone(p.Basis)
	for j := range p.Basis {
		p.Basis[j] = pick(p.Basis[j])
	}
	return p
}

// firstRows returns a problem of the first n rows of p, in the same storage.
func firstRows(p solver.Problem, n int) solver.Problem {
	p.X.Rows, p.X.Data, p.Y = n, p.X.Data[:n*p.X.Cols], p.Y[:n]
	if p.RowNoise != nil {
		p.RowNoise = p.RowNoise[:n]
	}
	p.Basis = slices.Clone(p.Basis)
	for j := range p.Basis {
		p.Basis[j] = p.Basis[j][:n]
	}
	return p
}

// randomQueries returns points in no order: at, near and beyond the rows of p,
// some of them twice, in a matrix with gaps.
func randomQueries(rng *rand.Rand, p solver.Problem, m int) linalg.Matrix {
	times := append([]float64{0}, timesOf(p.X)...)
	first, last := slices.Min(times), slices.Max(times)
	x := make([]float64, m)
	for i := range m {
		choices := []float64{
			times[rng.IntN(len(times))],
			times[rng.IntN(len(times))] + rng.NormFloat64(),
			times[rng.IntN(len(times))] + rng.NormFloat64()/100,
			first - rng.Float64(),
			last + rng.Float64(),
			x[rng.IntN(i+1)],
		}
		x[i] = choices[rng.IntN(len(choices))]
	}
	return pointsAt(rng, x, p.X.Cols, p.X.Cols+1)
}

func predict(s solver.Solver, targets int, x linalg.Matrix) (means, variance []float64) {
	m := linalg.NewMatrix(x.Rows, targets)
	variance = make([]float64, x.Rows)
	must(s.Predict(ctx, m, variance, x))
	return m.Data, variance
}

func gradient(t testing.TB, s solver.Solver, p solver.Problem, beta []float64) []float64 {
	t.Helper()
	grad := make([]float64, len(p.Kernel.Free()))
	byNoise, err := s.Gradient(t.Context(), grad, nil, beta)
	if err != nil {
		t.Fatal(err)
	}
	return append(grad, byNoise)
}

// logLikelihood leaves out the constant.
func logLikelihood(s solver.Solver) float64 {
	return -(misfit(s) + s.Summary().LogDet) / 2
}
