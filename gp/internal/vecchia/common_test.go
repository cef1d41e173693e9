package vecchia

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/krige/krige/gp/internal/dense"
	"github.com/krige/krige/gp/internal/solver"
	"github.com/krige/krige/kernels"
	"github.com/krige/krige/kernels/eval"
	"github.com/krige/krige/linalg"
)

func must(t testing.TB, err error) {
	if err != nil {
		t.Helper()
		t.Fatal(err)
	}
}

func random(seed uint64, rows, cols int) linalg.Matrix {
	x, rng := linalg.NewMatrix(rows, cols), rand.New(rand.NewPCG(seed, 1))
	for i := range x.Data {
		x.Data[i] = rng.Float64()
	}
	return x
}

func compile(t testing.TB, text string, inputs int) *eval.Evaluator {
	return compileOn(t, text, eval.Numbers(inputs))
}

func compileOn(t testing.TB, text string, columns []eval.Column) *eval.Evaluator {
	k, err := kernels.Parse(text)
	must(t, err)
	e, err := eval.Compile(k, columns)
	must(t, err)
	return e
}

// synthetic returns a problem on the unit cube with a basis of two functions and
// noise that differs by row.
func synthetic(t testing.TB, kernel string, rows, inputs, neighbours int) solver.Problem {
	p := solver.Problem{
		Kernel: compile(t, kernel, inputs), X: random(1, rows, inputs), Y: random(2, rows, 1).Data, Offset: 0.3,
		Noise: 0.05, RowNoise: random(3, rows, 1).Data, Neighbours: neighbours,
		Basis: [][]float64{slices.Repeat([]float64{1}, rows), make([]float64, rows)},
	}
	for i := range rows {
		x := p.X.Row(i)
		p.Y[i], p.Basis[1][i], p.RowNoise[i] = p.Y[i]+math.Sin(5*x[0])*math.Cos(3*x[inputs-1]), x[0], p.RowNoise[i]/20
	}
	return p
}

// head returns the problem of the first rows of p.
func head(p solver.Problem, rows int) solver.Problem {
	p.X.Rows, p.X.Data, p.Y, p.RowNoise = rows, p.X.Data[:rows*p.X.Cols], p.Y[:rows], p.RowNoise[:rows]
	p.Basis = [][]float64{p.Basis[0][:rows], p.Basis[1][:rows]}
	return p
}

func approximate(t testing.TB, p solver.Problem) *vecchia {
	s := new(vecchia)
	must(t, s.Condition(t.Context(), p))
	return s
}

func exactly(t testing.TB, p solver.Problem) exact {
	s := dense.Kind.New().(exact)
	p.Neighbours = 0
	must(t, s.Condition(t.Context(), p))
	return s
}

var beta = []float64{0.2, -0.4}

// logLikelihood returns that of Y − Offset less the basis times beta, without its constant.
func logLikelihood(s solver.Solver) float64 {
	r, sum := &s.Summary().R, s.Summary().LogDet
	for i := range r.Order() {
		z := r.Row(i)[r.Order()-1]
		for j, b := range beta[:r.Order()-1] {
			z -= b * r.Row(i)[j]
		}
		sum += z * z
	}
	return -sum / 2
}

// answers returns all that a solver can say about p and the rows of x, by name.
func answers(t testing.TB, s exact, p solver.Problem, x linalg.Matrix) map[string][]float64 {
	ctx, n, targets := t.Context(), p.X.Rows, p.Targets()
	all := map[string][]float64{"likelihood": {logLikelihood(s), s.Summary().LogDet}}
	room := func(name string, rows, cols int) linalg.Matrix {
		m := random(9, rows, cols) // so that a value left unset shows
		all[name] = m.Data
		return m
	}
	byNoise, err := s.Gradient(ctx, room("grad", len(p.Kernel.Free()), 1).Data, room("byRow", n, 1).Data, beta)
	must(t, err)
	all["byNoise"] = []float64{byNoise}
	must(t, s.Inverse(ctx, room("precision", n, 1).Data, room("weights", targets, n)))
	must(t, s.Predict(ctx, room("means", x.Rows, targets), room("variance", x.Rows, 1).Data, x))
	must(t, s.Terms(ctx, room("terms", x.Rows, len(p.Kernel.Terms())), x, beta))
	must(t, s.Slopes(room("slopes", targets, x.Cols), room("variance's slopes", x.Cols, 1).Data, x.Row(0)))
	must(t, s.Covariance(ctx, room("covariance", x.Rows, x.Rows), x))
	return all
}

// checkClose allows an error of a share of the largest value, or of 1.
func checkClose(t testing.TB, name string, got, want []float64, share float64) {
	t.Helper()
	size := 1.0
	for _, w := range want {
		size = max(size, math.Abs(w))
	}
	for i, w := range want {
		if !(math.Abs(got[i]-w) <= share*size) {
			t.Errorf("%s[%d] = %v, want %v", name, i, got[i], w)
			return
		}
	}
}

// rms returns the root mean square of a − b.
func rms(a, b []float64) float64 {
	sum := 0.0
	for i := range a {
		sum += (a[i] - b[i]) * (a[i] - b[i])
	}
	return math.Sqrt(sum / float64(len(a)))
}

func predict(t testing.TB, s solver.Solver, p solver.Problem, x linalg.Matrix) (mean, variance []float64) {
	means, variance := linalg.NewMatrix(x.Rows, p.Targets()), make([]float64, x.Rows)
	must(t, s.Predict(t.Context(), means, variance, x))
	for i := range x.Rows {
		mean = append(mean, means.Row(i)[0])
	}
	return mean, variance
}
