package fuzz_test

import (
	"encoding/json"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/krige/krige/gp"
	"github.com/krige/krige/kernels"
	"github.com/krige/krige/linalg"
)

// references are what reference.py wrote.
type references struct {
	Matrices  []lapackResult
	Processes []processResult
}

// A processResult is what another library makes of a kernel and seeded data.
type processResult struct {
	Source, Kernel  string
	Values          []float64 // those of Kernel, then the noise variance
	Rows, Inputs    int
	Span, Condition float64
	Bars            bool

	Prior, LogLikelihood, Gradient, Mean, Covariance []float64
}

func readReferences(t *testing.T) (r references) {
	t.Helper()
	text, err := os.ReadFile("testdata/reference.json")
	must(t, err)
	must(t, json.Unmarshal(text, &r))
	if len(r.Matrices) == 0 || len(r.Processes) == 0 {
		t.Fatal("the reference results are empty")
	}
	return r
}

// stream yields multiples of 2⁻²⁴ in [0, 1), as stream in reference.py does.
func stream(seed uint64) func() float64 {
	return func() float64 {
		seed = seed*6364136223846793005 + 1442695040888963407
		return float64(seed>>40) / (1 << 24)
	}
}

func (r *processResult) data() (d gp.Data, queries linalg.Matrix) {
	next := stream(uint64(r.Rows))
	input := func() float64 { return r.Span * next() }
	d.X = matrixOf(r.Rows, r.Inputs, input)
	d.Y = matrixOf(r.Rows, 1, func() float64 { return next() - 0.5 }).Data
	queries = matrixOf(3, r.Inputs, input)
	if r.Bars {
		d.YErr = matrixOf(r.Rows, 1, func() float64 { return next() / 4 }).Data
	}
	return d, queries
}

// TestReferenceProcesses logs each error, relative to the size of its result.
func TestReferenceProcesses(t *testing.T) {
	for i, r := range readReferences(t).Processes {
		t.Run(strconv.Itoa(i), func(t *testing.T) {
			data, queries := r.data()
			r.check(t, data, queries)
			if strings.Contains(r.Kernel, "inputs") && r.Rows <= 400 {
				r.Kernel, data.X = forDense(r.Kernel), widened(data.X, 2)
				r.check(t, data, widened(queries, 2))
			}
		})
	}
}

func (r *processResult) check(t *testing.T, data gp.Data, queries linalg.Matrix) {
	given := parse(t, strings.ReplaceAll(r.Kernel, "~", ""))
	m := fit(t, data, gp.Config{Kernel: given, Mean: gp.Zero, NoiseVar: kernels.Fixed(r.Values[len(r.Values)-1])})
	if series := strings.Contains(r.Kernel, "inputs") && data.X.Cols == 1; series != (m.Solver() == "statespace") {
		t.Fatalf("%v is on the solver %s", given, m.Solver())
	}
	prior, covariance := linalg.NewMatrix(3, 3), linalg.NewMatrix(3, 3)
	mean, variance, gradient := make([]float64, 3), make([]float64, 3), make([]float64, len(r.Values))
	must(t, kernels.Cov(prior, given, queries, queries))
	must(t, m.Predict(mean, variance, queries))
	must(t, m.Covariance(covariance, queries))
	likelihood, err := gp.NewLikelihood(data, gp.Config{Kernel: parse(t, r.Kernel), Mean: gp.Zero})
	must(t, err)
	value, err := likelihood.Eval(t.Context(), gradient, r.Values)
	must(t, err)

	// A kernel takes a few roundings, which its exponential or its phase may
	// magnify. The condition of C then magnifies these.
	const ofKernel = 64 * eps
	solved, size := ofKernel*r.Condition, largest(r.Prior...)
	diagonal := []float64{r.Covariance[0], r.Covariance[4], r.Covariance[8]}
	report := ""
	for _, c := range []struct {
		name        string
		got, want   []float64
		size, bound float64
	}{
		{"kernel", prior.Data, r.Prior, size, ofKernel},
		{"likelihood", []float64{m.LogLikelihood(), value}, slices.Repeat(r.LogLikelihood, 2), largest(r.LogLikelihood...), solved},
		{"gradient", gradient, r.Gradient, largest(r.Gradient...), solved},
		{"mean", mean, r.Mean, max(largest(r.Mean...), largest(data.Y...)), solved},
		{"covariance", slices.Concat(covariance.Data, variance), slices.Concat(r.Covariance, diagonal), size, solved},
	} {
		if c.want == nil {
			continue // celerite2 gives no gradient
		}
		miss := distance(c.got, c.want) / c.size
		if !(miss <= c.bound) {
			t.Errorf("%v on %s: the %s is %v, and by %s %v", given, m.Solver(), c.name, c.got, r.Source, c.want)
		}
		report += " " + c.name + " " + strconv.FormatFloat(miss, 'e', 1, 64)
	}
	t.Logf("%s %s condition %.0e%s", r.Source, m.Solver(), r.Condition, report)
}

// distance returns the largest difference between two lists.
func distance(a, b []float64) float64 {
	if len(a) != len(b) {
		return math.Inf(1)
	}
	d := 0.0
	for i := range a {
		d = max(d, math.Abs(a[i]-b[i]))
	}
	return d
}

// TestGradientByNoiseUnderJitter has a closed form. For the constant kernel and
// y = 0, the log likelihood is −½((n−1) ln s + ln(s + n)) and a constant, where
// s is noise plus jitter.
func TestGradientByNoiseUnderJitter(t *testing.T) {
	const n, noise, share = 5, 1e-14, 1e-10
	data := gp.Data{X: matrixOf(n, 1, stream(1)), Y: make([]float64, n)}
	likelihood, err := gp.NewLikelihood(data, gp.Config{Kernel: parse(t, "constant(variance=1)")})
	must(t, err)
	got := make([]float64, 1)
	_, err = likelihood.Eval(t.Context(), got, []float64{noise})
	must(t, err)
	s := noise + share*(1+noise)
	want := -((n-1)/s + 1/(s+n)) / 2 * noise * (1 + share)
	if condition := n / s; !(math.Abs(got[0]/want-1) <= 4*eps*condition) {
		t.Errorf("the gradient is %v, want %v", got[0], want)
	}
}
