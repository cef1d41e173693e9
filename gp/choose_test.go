package gp_test

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/krige/krige/gp"
	"github.com/krige/krige/kernels"
	"github.com/krige/krige/linalg"
)

// readings returns n synthetic rows of one input, at random within 0 to 10.
func readings(seed uint64, n int, f func(x float64, rng *rand.Rand) float64) gp.Data {
	rng := rand.New(rand.NewPCG(seed, 7))
	x, y := make([]float64, n), make([]float64, n)
	for i := range x {
		x[i] = 10 * (float64(i) + rng.Float64()) / float64(n)
		y[i] = f(x[i], rng)
	}
	return series(x, y)
}

// describe spells a form out, so that a test can look for a part of it.
func describe(f gp.Form) string {
	text := f.Kernel.String() + " mean=" + f.Mean.String() + " transform=" + string(f.Transform)
	if f.VaryingNoise {
		text += " varying"
	}
	return text
}

// Each table is made by one of the candidates, which must win, and no other with it.
func TestChoiceFindsWhatMadeTheData(t *testing.T) {
	walk := 0.0
	replicates := readings(1, 100, func(float64, *rand.Rand) float64 { return 0 })
	rng := rand.New(rand.NewPCG(1, 2))
	for i := range 100 {
		if replicates.X.Data[i] = float64(i/4) / 2; i%4 == 0 {
			walk = 3*math.Cos(float64(i)/16) + rng.NormFloat64()/2
		}
		replicates.Y[i] = walk + rng.NormFloat64()/50
	}
	steps := series(make([]float64, 300), make([]float64, 300))
	for i := range steps.Y {
		walk = 0.9*walk + rng.NormFloat64()
		steps.X.Data[i], steps.Y[i] = float64(i), walk
	}
	streaks := gp.Data{X: points(rng, 60, 2)}
	for i := range 60 {
		x := streaks.X.Row(i)
		streaks.Y = append(streaks.Y, math.Sin(2*(x[0]+x[1]))+rng.NormFloat64()/20)
	}
	optional := []string{"cycle", "nugget", "linear", "log", "varying", "rotated"}
	for want, d := range map[string]gp.Data{
		"matern12": steps,
		"cycle linear": readings(1, 100, func(x float64, rng *rand.Rand) float64 {
			return 2*x - 5 + math.Sin(7*x) + math.Cos(14*x)/2 + rng.NormFloat64()/10
		}),
		"log":     readings(1, 80, func(x float64, rng *rand.Rand) float64 { return math.Exp(2*math.Sin(x/2) + rng.NormFloat64()/4) }),
		"varying": readings(1, 150, func(x float64, rng *rand.Rand) float64 { return math.Sin(x/2) + rng.NormFloat64()*math.Exp(x/3-4) }),
		"nugget":  replicates,
		"rotated": streaks,
	} {
		if testing.Short() && want != "log" && want != "nugget" {
			continue
		}
		got := describe(fit(t, d, gp.Config{}).Form())
		for _, part := range append(strings.Fields(want), optional...) {
			if strings.Contains(got, part) != strings.Contains(want, part) {
				t.Errorf("data made by %q get the form %s", want, got)
			}
		}
	}
}

func TestNoiseGetsNoPeriod(t *testing.T) {
	for seed := range uint64(4) {
		d := readings(seed, 60, func(_ float64, rng *rand.Rand) float64 { return rng.NormFloat64() })
		if got := describe(fit(t, d, gp.Config{}).Form()); strings.Contains(got, "cycle") {
			t.Errorf("seed %d: noise gets the form %s", seed, got)
		}
		if testing.Short() {
			break
		}
	}
}

func TestWhatIsGivenIsNotChosen(t *testing.T) {
	d := growth(30)
	for want, cfg := range map[string]gp.Config{
		"transform=none":                        {Transform: gp.NoTransform},
		"mean=median":                           {Mean: gp.Median},
		"mean=5 transform=none":                 {Mean: gp.Level(5)},
		"matern52 mean=constant transform=none": {Effort: gp.SingleStart},
		"se mean=constant transform=none":       {Kernel: kernels.SquaredExp{}},
	} {
		if got := describe(fit(t, d, cfg).Form()); !strings.Contains(got, want) {
			t.Errorf("got the form %s, want %s", got, want)
		}
	}
	for _, d := range []gp.Data{span(d, 0, 4), series(d.X.Data, make([]float64, 30))} {
		if got := fit(t, d, gp.Config{}).Form().Kernel; got != (kernels.Matern52{}) {
			t.Errorf("got the kernel %v from data that cannot tell", got)
		}
	}
}

// A smooth curve would choose se, which needs the dense solver.
func TestChoiceKeepsWithinMaxBytes(t *testing.T) {
	if testing.Short() {
		t.Skip("it tries every form on 1,500 rows")
	}
	d := readings(1, 1500, func(x float64, rng *rand.Rand) float64 { return math.Sin(x*x/20) + rng.NormFloat64()/100 })
	if m := fit(t, d, gp.Config{MaxBytes: 4 << 20}); m.Solver() != "statespace" {
		t.Errorf("the solver is %s", m.Solver())
	}
}

// Powers of two change no digit of the data, so only the search's own rounding is left.
func TestChoiceIgnoresUnits(t *testing.T) {
	d := readings(2, 25, func(x float64, rng *rand.Rand) float64 { return math.Sin(x) + rng.NormFloat64()/5 })
	scaled := span(d, 0, 25)
	for i := range 25 {
		scaled.X.Data[i], scaled.Y[i] = d.X.Data[i]*0x1p20, d.Y[i]*0x1p-30
	}
	mean, variance := predict(t, fit(t, d, gp.Config{}), linalg.Column([]float64{4.5, 12}))
	got, _ := predict(t, fit(t, scaled, gp.Config{}), linalg.Column([]float64{4.5 * 0x1p20, 12 * 0x1p20}))
	for i := range mean {
		// Should rounding pick other members, the mean of 16 errs by up to a quarter of the sd.
		near(t, "standard deviations", (got[i]*0x1p30-mean[i])/math.Sqrt(variance[i]), 0, 0.25)
	}
}
