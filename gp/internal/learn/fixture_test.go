package learn

import (
	"context"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/krige/krige/gp/internal/dense"
	"github.com/krige/krige/gp/internal/solver"
	"github.com/krige/krige/kernels"
	"github.com/krige/krige/kernels/eval"
	"github.com/krige/krige/linalg"
)

// synthetic returns n rows of f plus normal noise, with inputs uniform on [0, 10).
func synthetic(n, inputs int, noise float64, f func(x []float64) float64) (linalg.Matrix, []float64) {
	random := rand.New(rand.NewPCG(5, 6))
	x, y := linalg.NewMatrix(n, inputs), make([]float64, n)
	for i := range x.Data {
		x.Data[i] = 10 * random.Float64()
	}
	for i := range y {
		y[i] = f(x.Row(i)) + noise*random.NormFloat64()
	}
	return x, y
}

// wave returns a sine of the first input.
func wave(period float64) func(x []float64) float64 {
	return func(x []float64) float64 { return math.Sin(2 * math.Pi * x[0] / period) }
}

// newProblem returns a problem of zero mean, at the default effort. Its
// objective follows later changes of its fields.
func newProblem(t *testing.T, kernel string, x linalg.Matrix, y []float64) *Problem {
	t.Helper()
	k, err := kernels.Parse(kernel)
	if err != nil {
		t.Fatal(err)
	}
	p := &Problem{X: x, Y: y, Effort: 1}
	if p.Kernel, err = eval.Compile(k, eval.Numbers(x.Cols)); err != nil {
		t.Fatal(err)
	}
	p.Objective = func([]int) (Objective, error) {
		l := &likelihood{dense.Kind.New(), solver.Problem{Kernel: p.Kernel.Clone(), X: p.X, Y: p.Y}}
		if p.Noise.IsFixed() {
			l.problem.Noise = p.Noise.Values()[0]
		}
		for _, sd := range p.YErr {
			l.problem.RowNoise = append(l.problem.RowNoise, sd*sd)
		}
		return l, nil
	}
	return p
}

// A likelihood is the objective of all rows, which must be too few for subsets.
type likelihood struct {
	solver  solver.Solver
	problem solver.Problem
}

func (l *likelihood) Flops() float64 { return dense.Kind.Flops(solver.Gradient, &l.problem) }

func (l *likelihood) Eval(ctx context.Context, grad, values []float64) (float64, error) {
	free := len(l.problem.Kernel.Free())
	l.problem.Kernel.Set(values[:free])
	if len(values) > free {
		l.problem.Noise = values[free]
	}
	if err := l.solver.Condition(ctx, l.problem); err != nil {
		return 0, err
	}
	summary := l.solver.Summary()
	sum := summary.LogDet + summary.R.LeastSquares(nil) + float64(l.problem.X.Rows)*math.Log(2*math.Pi)
	byNoise, err := l.solver.Gradient(ctx, grad[:free], nil, nil)
	if len(values) > free {
		grad[free] = byNoise * l.problem.Noise
	}
	return -sum / 2, err
}

// A bowl is an objective of known shape: a parabola in the logarithms.
type bowl struct {
	top              []float64
	curvature, flops float64
	fails            func(values []float64) bool
	calls            *int
}

func (b bowl) Flops() float64 { return b.flops }

func (b bowl) Eval(_ context.Context, grad, values []float64) (sum float64, err error) {
	*b.calls++
	if b.fails != nil && b.fails(values) {
		return 0, solver.ErrSingular
	}
	for i, v := range values {
		off := math.Log(v / b.top[i])
		grad[i] = -b.curvature * float64(i+1) * off
		sum += grad[i] * off / 2
	}
	return sum, nil
}

func (b bowl) objective([]int) (Objective, error) { return b, nil }

func maximize(t *testing.T, p *Problem) Result {
	t.Helper()
	result, err := Maximize(t.Context(), p)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func logLikelihood(t *testing.T, p *Problem, values ...float64) float64 {
	t.Helper()
	objective, _ := p.Objective(nil)
	value, err := objective.Eval(t.Context(), make([]float64, len(values)), values)
	if err != nil {
		t.Fatal(err)
	}
	return value
}

// checkValues compares the logarithms of values.
func checkValues(t *testing.T, got, want []float64, tolerance float64) {
	t.Helper()
	for i := range want {
		if !(math.Abs(math.Log(got[i]/want[i])) <= tolerance) {
			t.Fatalf("got values %v, want %v within %v", got, want, tolerance)
		}
	}
}
