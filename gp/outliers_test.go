package gp_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/krige/krige/gp"
)

// scatter is the sd of the noise in a wave.
const scatter = 0.05

func swell(t float64) float64 { return 5 + math.Sin(t/30) }

// wave returns noisy readings of swell plus an event at the times 0, 1, 2 ….
func wave(seed uint64, rows int, event func(row int) float64) gp.Data {
	rng := rand.New(rand.NewPCG(seed, 14))
	x, y := make([]float64, rows), make([]float64, rows)
	for i := range x {
		x[i] = float64(i)
		y[i] = swell(x[i]) + event(i) + scatter*rng.NormFloat64()
	}
	return series(x, y)
}

func spikes(sizes map[int]float64) func(int) float64 {
	return func(row int) float64 { return sizes[row] }
}

func sameOutliers(t *testing.T, m *gp.Model, want ...int) {
	t.Helper()
	if got := m.Outliers(); !slices.Equal(got, want) {
		t.Errorf("the outliers are %v, want %v", got, want)
	}
}

// follows checks the mean at some times against swell plus an event.
func follows(t *testing.T, m *gp.Model, event func(int) float64, within float64, times ...int) {
	t.Helper()
	for _, i := range times {
		mean, _, err := m.At(float64(i))
		must(t, err)
		if want := swell(float64(i)) + event(i); math.Abs(mean-want) > within {
			t.Errorf("the mean at %d is %.3f, want %.3f ± %g", i, mean, want, within)
		}
	}
}

func calm(int) float64 { return 0 }

func TestBadRowsBendNothing(t *testing.T) {
	bad := spikes(map[int]float64{0: 3, 31: 900, 32: -4, 70: 0.6, 119: 40})
	configs := []gp.Config{
		{},
		{Kernel: parse(t, "se")},
		{Kernel: parse(t, "matern32")},
		{Kernel: parse(t, "matern52"), Transform: gp.Log},
		{Kernel: parse(t, "matern52"), Estimate: gp.MaxLikelihood, Outliers: gp.FindOutliers},
	}
	all := given(t, "matern52(variance=1, length=60)", scatter*scatter, gp.Constant)
	all.Outliers = gp.FindOutliers
	for i, cfg := range append(configs, all) {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			m := fit(t, wave(1, 120, bad), cfg)
			sameOutliers(t, m, 0, 31, 32, 70, 119)
			follows(t, m, calm, 2*scatter, 0, 31, 32, 70, 119)
			sameOutliers(t, fit(t, wave(1, 120, calm), cfg))
		})
	}
}

// TestSentinelsBendNothing has the numbers that files use for a missing value.
func TestSentinelsBendNothing(t *testing.T) {
	configs := map[string]gp.Config{
		"dense":      {Kernel: parse(t, "se"), Effort: 0.1},
		"statespace": {Kernel: parse(t, "matern32"), Effort: 0.1},
		"neighbours": {Kernel: parse(t, "matern32"), Effort: 0.1, Neighbours: 15},
		"average":    {Kernel: parse(t, "matern32"), Effort: 0.1, Mean: gp.Average},
		"linear":     {Kernel: parse(t, "matern32"), Effort: 0.1, Mean: gp.Linear},
		"chosen":     {},
	}
	for name, cfg := range configs {
		for _, sentinel := range []float64{-9999, 9.97e36} {
			t.Run(fmt.Sprint(name, "/", sentinel), func(t *testing.T) {
				d := wave(10, 140, spikes(map[int]float64{0: sentinel, 40: sentinel, 41: sentinel, 90: 1, 125: sentinel, 134: sentinel}))
				m := fit(t, span(d, 0, 120), cfg)
				sameOutliers(t, m, 0, 40, 41, 90)
				addRest(t, m, span(d, 0, 130), 1)
				addRest(t, m, d, 10)
				sameOutliers(t, m, 0, 40, 41, 90, 125, 134)
				follows(t, m, calm, 2*scatter, 1, 40, 90, 125, 134)
			})
		}
	}
}

func TestFewRowsHaveOutliersOnlyOnRequest(t *testing.T) {
	d := wave(11, 13, spikes(map[int]float64{6: 50, 12: 50}))
	m := fit(t, span(d, 0, 12), gp.Config{})
	addRest(t, m, d, 1)
	sameOutliers(t, m)
	m = fit(t, span(d, 0, 12), gp.Config{Kernel: parse(t, "se"), Outliers: gp.FindOutliers})
	addRest(t, m, d, 1)
	sameOutliers(t, m, 6, 12)
}

// TestHeavyTailsAreNoise has Laplace noise, whose largest values a normal model finds wild.
func TestHeavyTailsAreNoise(t *testing.T) {
	rng := rand.New(rand.NewPCG(12, 14))
	d := gp.Data{X: points(rng, 400, 2)}
	for i := range d.X.Rows {
		d.Y = append(d.Y, math.Sin(d.X.Row(i)[0])+0.1*rng.NormFloat64()*math.Sqrt(rng.ExpFloat64()))
	}
	d.Y[7] += 2
	sameOutliers(t, fit(t, d, gp.Config{Kernel: parse(t, "se"), Effort: 0.01}), 7)
}

// TestTiesLeaveTheNoiseWhole has readings that mostly repeat one value, and one bad
// row among the fitted and the added ones each.
func TestTiesLeaveTheNoiseWhole(t *testing.T) {
	const fitted, rows, share = 300, 400, 0.1
	for _, c := range []struct {
		name           string
		departure      func(*rand.Rand) float64 // of that share of the rows
		mean, variance float64
	}{
		{"rare counts", func(*rand.Rand) float64 { return 1 }, share, share * (1 - share)},
		{"rounded readings", func(rng *rand.Rand) float64 { return float64(2*rng.IntN(2) - 1) }, 0, share},
		{"showers", func(rng *rand.Rand) float64 { return 6 * rng.Float64() }, 3 * share, 12*share - 9*share*share},
	} {
		for _, inputs := range []int{1, 2} {
			t.Run(fmt.Sprint(c.name, "/", inputs), func(t *testing.T) {
				rng := rand.New(rand.NewPCG(15, 14))
				d := gp.Data{X: points(rng, rows, inputs), Y: make([]float64, rows)}
				for i := range d.Y {
					if rng.Float64() < share {
						d.Y[i] = c.departure(rng)
					}
				}
				d.Y[40], d.Y[350] = 500, 500
				m := fit(t, span(d, 0, fitted), gp.Config{Effort: 0.01})
				addRest(t, m, d, 20)
				sameOutliers(t, m, 40, 350)
				predictions, err := m.Predictions(t.Context(), points(rng, 20, inputs), nil)
				must(t, err)
				var mean, variance float64
				for _, p := range predictions {
					mean, variance = mean+p.Observation.Mean()/20, variance+p.Observation.Variance()/20
				}
				// Both limits are some three standard errors, for 30 departures in 300 rows.
				if math.Abs(mean-c.mean) > 3*math.Sqrt(c.variance/fitted) || math.Abs(math.Log(variance/c.variance)) > 0.7 {
					t.Errorf("new readings have mean %.3g and variance %.3g, want %.3g and %.3g", mean, variance, c.mean, c.variance)
				}
			})
		}
	}
}

// TestOutliersAtTheExtremes wants a model or an error, whatever the readings.
func TestOutliersAtTheExtremes(t *testing.T) {
	for name, y := range map[string]func(i int) float64{
		"flat":     calm,
		"line":     func(i int) float64 { return float64(i) },
		"two-step": func(i int) float64 { return float64(i / 7 % 2) },
	} {
		for _, wild := range []float64{1e3, 1e200, -math.MaxFloat64} {
			d := wave(0, 44, calm)
			for i := range d.Y {
				d.Y[i] = y(i)
			}
			d.Y[17], d.Y[18], d.Y[42] = wild, -wild, wild
			cfg := gp.Config{Kernel: parse(t, "matern32"), Effort: 0.01}
			m, err := gp.Fit(t.Context(), span(d, 0, 40), cfg)
			if wild == 1e3 {
				must(t, err)
				addRest(t, m, d, 1)
				if got := m.Outliers(); !slices.Equal(got, []int{17, 18, 42}) {
					t.Errorf("%s has the outliers %v", name, got)
				}
				continue
			}
			d.Y[17], d.Y[18] = y(17), y(18)
			m = fit(t, span(d, 0, 40), cfg)
			if m.Add(span(d, 40, 44)) != nil {
				sameData(t, m.Data(), span(d, 0, 40))
			}
			if mean, _, err := m.At(39); err != nil || math.Abs(mean-y(39)) > 0.5 {
				t.Errorf("%s after %v: the mean is %v, and the error %v", name, wild, mean, err)
			}
		}
	}
}

// With so many rows the form is chosen on a subset, which misses some of the bad ones.
func TestReserveHasTheOutliersOfAllRows(t *testing.T) {
	if testing.Short() {
		t.Skip("chooses a form on 30,000 rows")
	}
	d := wave(13, 41_000, calm)
	var want []int
	for i := range d.Y {
		if d.Y[i] = math.Exp(2 * d.Y[i]); i == 11*len(want)*len(want)+500 {
			d.Y[i] *= 30
			want = append(want, i)
		}
	}
	m := fit(t, d, gp.Config{Mean: gp.Constant, Effort: 0.05})
	if m.Form().Transform != gp.Log {
		t.Fatal("the form has no logarithm")
	}
	sameOutliers(t, m, want...)
	must(t, m.Add(series([]float64{41_000}, []float64{-1e9})))
	sameOutliers(t, m, append(want, 41_000)...)
}
