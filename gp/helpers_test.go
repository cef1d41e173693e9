package gp_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/krige/krige/gp"
	"github.com/krige/krige/kernels"
	"github.com/krige/krige/linalg"
	"github.com/krige/krige/linalg/simd/simdtest"
)

func TestOtherBackends(t *testing.T) { simdtest.Rerun(t) }

// Values are of order 1 and the noise variance is 0.1, so with some 150 rows C
// has a condition number under 10⁴. Rounding then stays under n·κ·ε = 2·10⁻¹⁰,
// for the package and for the reference.
const (
	noise     = 0.1
	tolerance = 4e-10
)

// A setting is a kernel in both forms, and the size of a problem for it.
type setting struct {
	kernel       string
	terms        []covariance
	rows, inputs int
	bars         bool
	solver       string
}

var settings = []setting{
	{"se(variance=1.5, length=0.7)", []covariance{squaredExp(1.5, 0.7)}, 21, 1, false, "dense"},
	{
		"matern32(variance=0.8, length=[1, 2, 3]) + linear(variance=0.05)",
		[]covariance{matern32(0.8, 1, 2, 3), linear(0.05)},
		35, 3, true, "dense",
	},
	{"matern32(variance=0.5, length=0.4)", []covariance{matern32(0.5, 0.4)}, 150, 1, true, "statespace"},
}

var means = []gp.Mean{
	gp.Average, gp.Median, gp.Zero, gp.Constant, gp.Linear, gp.Level(2.5),
	gp.MeanFunc(func(x []float64) float64 { return 2 + x[0]/3 }),
}

// A trial is a setting with a mean and its data.
type trial struct {
	setting
	config gp.Config
	data   gp.Data
	query  linalg.Matrix
}

// eachTrial runs a test on every setting with every mean.
func eachTrial(t *testing.T, test func(*testing.T, *trial)) {
	for i, s := range settings {
		for j, mean := range means {
			if testing.Short() && s.rows > 100 && mean != gp.Linear && mean != gp.Median {
				continue
			}
			t.Run(fmt.Sprint(s.solver, s.inputs, "/", mean), func(t *testing.T) {
				rng := rand.New(rand.NewPCG(uint64(i), uint64(j)))
				test(t, &trial{s, given(t, s.kernel, noise, mean), synthetic(rng, s.rows, s.inputs, s.bars), points(rng, 11, s.inputs)})
			})
		}
	}
}

func (tr *trial) reference(d gp.Data) *reference {
	return newReference(sum(tr.terms...), noise, tr.config.Mean, d)
}

// check compares a model with the reference on the same data.
func (tr *trial) check(t *testing.T, m *gp.Model, d gp.Data) {
	t.Helper()
	want := tr.reference(d)
	near(t, "log likelihood", m.LogLikelihood(), want.logLikelihood, tolerance)
	mean, variance := predict(t, m, tr.query)
	for i := range mean {
		wantMean, wantVariance := want.at(tr.query.Row(i))
		near(t, "mean", mean[i], wantMean, tolerance)
		near(t, "variance", variance[i], wantVariance, tolerance)
	}
	sameData(t, m.Data(), d)
}

// points returns points within ±3, in a matrix with a gap of NaN after each row.
func points(rng *rand.Rand, rows, cols int) linalg.Matrix {
	x := gapped(rows, cols)
	for i := range rows {
		for j := range cols {
			x.Row(i)[j] = 6*rng.Float64() - 3
		}
	}
	return x
}

func gapped(rows, cols int) linalg.Matrix {
	return linalg.Matrix{Rows: rows, Cols: cols, Stride: cols + 2, Data: slices.Repeat([]float64{math.NaN()}, rows*(cols+2))}
}

// synthetic returns a wave on a slope, with noise of variance 0.09.
func synthetic(rng *rand.Rand, rows, inputs int, bars bool) gp.Data {
	d := gp.Data{X: points(rng, rows, inputs)}
	for i := range rows {
		x := d.X.Row(i)
		d.Y = append(d.Y, 2+math.Sin(2*x[0])+x[inputs-1]/4+0.3*rng.NormFloat64())
		if bars {
			d.YErr = append(d.YErr, rng.Float64()/5)
		}
	}
	return d
}

func series(x, y []float64) gp.Data { return gp.Data{X: linalg.Column(x), Y: y} }

func span(d gp.Data, lo, hi int) gp.Data {
	return pick(d, func(i int) bool { return lo <= i && i < hi })
}

func parse(t testing.TB, text string) kernels.Kernel {
	t.Helper()
	k, err := kernels.Parse(text)
	must(t, err)
	return k
}

func given(t testing.TB, kernel string, noise float64, mean gp.Mean) gp.Config {
	t.Helper()
	return gp.Config{Kernel: parse(t, kernel), NoiseVar: kernels.Fixed(noise), Mean: mean}
}

func fit(t testing.TB, d gp.Data, cfg gp.Config) *gp.Model {
	t.Helper()
	m, err := gp.Fit(t.Context(), d, cfg)
	must(t, err)
	return m
}

func predict(t testing.TB, m *gp.Model, x linalg.Matrix) (mean, variance []float64) {
	t.Helper()
	mean, variance = make([]float64, x.Rows), make([]float64, x.Rows)
	must(t, m.Predict(mean, variance, x))
	return mean, variance
}

// answers lists what a model says, for comparison with another.
func answers(t testing.TB, m *gp.Model, x linalg.Matrix) []float64 {
	t.Helper()
	mean, variance := predict(t, m, x)
	return slices.Concat(mean, variance, []float64{m.LogLikelihood(), m.NoiseVar(), m.Jitter()})
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func refused(t *testing.T, err error, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) {
		t.Errorf("got the error %v, want one with %q", err, words)
	}
}

// near allows a relative error in large values, and an absolute one in small.
func near(t testing.TB, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance*max(1, math.Abs(want))) {
		t.Fatalf("%s is %v, want %v within %g", what, got, want, tolerance)
	}
}

func allNear(t testing.TB, got, want []float64, tolerance float64) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("got %d values, want %d", len(got), len(want))
	}
	for i := range want {
		near(t, fmt.Sprint("value ", i), got[i], want[i], tolerance)
	}
}

func sameData(t *testing.T, got, want gp.Data) {
	t.Helper()
	want = span(want, 0, want.X.Rows)
	if got.X.Rows != want.X.Rows || got.X.Cols != want.X.Cols || !slices.Equal(got.X.Data, want.X.Data) ||
		!slices.Equal(got.Y, want.Y) || !slices.Equal(got.YErr, want.YErr) || (got.YErr == nil) != (want.YErr == nil) {
		t.Fatalf("the data are %v, want %v", got, want)
	}
}

func allocatesNothing(t *testing.T, what string, f func()) {
	t.Helper()
	// Under the race detector, pools drop items on purpose.
	if allocs := testing.AllocsPerRun(10, f); allocs != 0 && !simdtest.Race {
		t.Errorf("%s makes %v allocations, want none", what, allocs)
	}
}
