package learn

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/krige/krige/gp/internal/dense"
	"github.com/krige/krige/gp/internal/param"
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

// waves returns a sum of sines, given the amplitude and period of each. They are
// of the inputs in turn.
func waves(numbers ...float64) func(x []float64) float64 {
	return func(x []float64) (sum float64) {
		for k := range len(numbers) / 2 {
			sum += numbers[2*k] * math.Sin(2*math.Pi*x[k%len(x)]/numbers[2*k+1])
		}
		return sum
	}
}

// newProblem returns a problem of zero mean and learned noise, at the default
// effort. Its objective follows later changes of its fields.
func newProblem(t *testing.T, kernel string, x linalg.Matrix, y []float64) *Problem {
	t.Helper()
	return newProblemOn(t, kernel, x, eval.Numbers(x.Cols), y)
}

func newProblemOn(t *testing.T, kernel string, x linalg.Matrix, columns []eval.Column, y []float64) *Problem {
	t.Helper()
	k, err := kernels.Parse(kernel)
	if err != nil {
		t.Fatal(err)
	}
	return newProblemOf(t, k, x, columns, y)
}

func newProblemOf(t *testing.T, k kernels.Kernel, x linalg.Matrix, columns []eval.Column, y []float64) *Problem {
	t.Helper()
	var err error
	p := &Problem{Data: NewData(t.Context(), x, columns, y, nil, nil), Effort: 1}
	p.Noise = []param.Request{{Name: "noise_var", Kind: param.NoiseVariance}}
	if p.Kernel, err = eval.Compile(k, columns); err != nil {
		t.Fatal(err)
	}
	p.Objective = func([]int) (Objective, error) {
		l := &likelihood{dense.Kind.New(), solver.Problem{Kernel: p.Kernel.Clone(), X: x, Y: p.Data.y}}
		for _, sd := range p.Data.yErr {
			l.problem.RowNoise = append(l.problem.RowNoise, sd*sd)
		}
		return l, nil
	}
	return p
}

func (p *Problem) setErrorBars(yErr []float64) { p.Data = p.Data.With(p.Data.y, yErr, nil) }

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
	if grad == nil {
		return -sum / 2, nil
	}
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
		slope := -b.curvature * float64(i+1) * off
		if sum += slope * off / 2; grad != nil {
			grad[i] = slope
		}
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

// texts returns the warnings in words, one to a line.
func texts(warnings []Warning) (lines string) {
	for _, w := range warnings {
		lines += w.Text(func(input int) string { return fmt.Sprint("input ", input+1) }) + "\n"
	}
	return lines
}
