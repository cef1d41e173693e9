package gp_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/krige/krige/gp"
	"github.com/krige/krige/kernels"
	"github.com/krige/krige/linalg"
)

// nineRows returns a sine of the given amplitude.
func nineRows(amplitude float64) gp.Data {
	x, y := make([]float64, 9), make([]float64, 9)
	for i := range x {
		x[i], y[i] = float64(i), amplitude*math.Sin(float64(i))
	}
	return gp.Data{X: linalg.Column(x), Y: y}
}

func TestPointerToMean(t *testing.T) {
	level := gp.Level(3)
	model, err := gp.Fit(t.Context(), nineRows(1), gp.Config{Mean: &level})
	if err != nil {
		t.Fatal(err)
	}
	level = 4
	if far, _, err := model.At(1e100); err != nil || far != 3 || model.Mean() != gp.Level(3) {
		t.Errorf("the mean is %v, and far from the rows %v; the error is %v", model.Mean(), far, err)
	}
}

func TestLearningRefusesVarianceOutOfRange(t *testing.T) {
	for _, amplitude := range []float64{1e-170, 1e170} {
		if _, err := gp.Fit(t.Context(), nineRows(amplitude), gp.Config{}); err == nil || !strings.Contains(err.Error(), "rescale") {
			t.Errorf("a y of size %v gives the error %v", amplitude, err)
		}
	}
}

// On few rows, the work of an evaluation lies in the parameters. At 5×10⁴ flops
// for each of 2,001, this effort pays for 10, and the first descent takes a few dozen.
func TestBudgetCountsParameters(t *testing.T) {
	if testing.Short() {
		t.Skip("the kernel is long")
	}
	evaluations := 0
	_, err := gp.Fit(t.Context(), nineRows(1), gp.Config{
		Kernel:   kernels.Sum(slices.Repeat([]kernels.Kernel{kernels.SquaredExp{}}, 1000)...),
		Effort:   0.01,
		Progress: func(p gp.Progress) { evaluations = p.Evaluations },
	})
	if err != nil || evaluations > 100 {
		t.Errorf("%d evaluations, and the error %v", evaluations, err)
	}
}

// The pivots here are 5×10⁻¹¹ of the variance, so a solver that rounds the
// covariance matrix keeps about five digits of them. This one loses only the
// root of that. The value is from a Cholesky factor in mpmath, at 60 digits.
func TestSeriesNearSingularity(t *testing.T) {
	x, y := make([]float64, 80), make([]float64, 80)
	for i := range x {
		x[i], y[i] = float64(i), float64(i*(80-i))/1024
	}
	model, err := gp.Fit(t.Context(), gp.Data{X: linalg.Column(x), Y: y}, gp.Config{
		Kernel: kernels.Matern52{Variance: kernels.Fixed(1), Length: kernels.Fixed(300)},
		Mean:   gp.Zero, NoiseVar: kernels.Fixed(0),
	})
	if err != nil {
		t.Fatal(err)
	}
	if model.Solver() == "dense" {
		t.Skip("built without the state-space solver")
	}
	const want = -606.058236033056818
	if got, bound := model.LogLikelihood(), 0x1p-52/math.Sqrt(5e-11); math.Abs(got/want-1) > bound {
		t.Errorf("the log likelihood is %v, want %v", got, want)
	}
}

// The search for a period scans frequency times span, which must not overflow.
func TestPeriodsOfAnyScale(t *testing.T) {
	y := []float64{0.3, -1, 0.8, 0.1, -0.5, 1}
	for _, scale := range []float64{5e-324, 1e-300, 1e-20, 1, 1e20, 1e300, 3e307, 5e307} {
		x := []float64{-3 * scale, -2 * scale, 0, scale, 2 * scale, 3 * scale}
		for _, kernel := range []string{
			"periodic", "sho", "periodic(period=0.1:0.1001)", "sho(period=1e-300:1e-299)", "periodic(period=1e300:1e301)",
			"periodic(period=1e-300) + periodic",
		} {
			m, err := gp.Fit(t.Context(), series(x, y), gp.Config{Kernel: parse(t, kernel), Effort: 0.01})
			if err != nil {
				refused(t, err, "rescale the data")
			} else if math.IsNaN(m.LogLikelihood()) {
				t.Errorf("%s at the scale %v: the log likelihood is NaN", kernel, scale)
			}
		}
	}
}
