package gp_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/krige/krige/gp"
	"github.com/krige/krige/kernels"
	"github.com/krige/krige/linalg"
)

// With the truth drawn from the priors of the fit, bands and intervals must hold
// it 95% of the time, however few the rows.
func TestCoverageBySimulation(t *testing.T) {
	const trials, rows, held = 150, 6, 10
	priors := map[string]gp.LogNormal{
		"matern32.variance": {Median: 1, Sigma: 1}, "matern32.length": {Median: 1, Sigma: 1}, "noise_var": {Median: 0.02, Sigma: 1.5},
	}
	rng := rand.New(rand.NewPCG(1, 2))
	var inBand, inLikeliestBand, inInterval float64
	for range trials {
		var truth []float64
		for _, name := range []string{"matern32.variance", "matern32.length", "noise_var"} {
			truth = append(truth, priors[name].Median*math.Exp(priors[name].Sigma*rng.NormFloat64()))
		}
		x, f := points(rng, rows+held, 1), linalg.NewMatrix(rows+held, 1)
		prior := fit(t, gp.Data{X: linalg.Matrix{Cols: 1}}, gp.Config{
			Kernel: kernels.Matern32{Variance: kernels.Fixed(truth[0]), Length: kernels.Fixed(truth[1])}, NoiseVar: kernels.Fixed(0), Mean: gp.Zero,
		})
		must(t, prior.Sample(f, x, rng))
		d := series(x.Col(0)[:rows], slices.Clone(f.Data[:rows]))
		for i := range d.Y {
			d.Y[i] += math.Sqrt(truth[2]) * rng.NormFloat64()
		}
		covered := func(m *gp.Model) (share float64) {
			predictions, err := m.Predictions(t.Context(), linalg.Column(x.Col(0)[rows:]), nil)
			must(t, err)
			for i, p := range predictions {
				if math.Abs(p.Function.CDF(f.Data[rows+i])-0.5) < 0.475 {
					share += 1.0 / held
				}
			}
			return share
		}
		m := fit(t, d, gp.Config{Kernel: kernels.Matern32{}, Mean: gp.Zero, Outliers: gp.NoOutliers, Priors: priors})
		inBand += covered(m) / trials
		inLikeliestBand += covered(fit(t, d, gp.Config{Kernel: kernels.Matern32{}, Mean: gp.Zero, Estimate: gp.MaxLikelihood})) / trials
		for i, v := range m.Values() {
			if v.Interval.Lower <= truth[i] && truth[i] <= v.Interval.Upper {
				inInterval += 1.0 / (3 * trials)
			}
		}
	}
	// Three standard errors, counting a trial as two independent points or values.
	tolerance := 3 * math.Sqrt(0.95*0.05/(2*trials))
	t.Logf("bands hold %.3f, those of the likeliest values %.3f, and intervals %.3f", inBand, inLikeliestBand, inInterval)
	within(t, "the bands' coverage", inBand, 0.95, tolerance)
	within(t, "the intervals' coverage", inInterval, 0.95, tolerance)
	if inLikeliestBand > 0.95-tolerance {
		t.Errorf("the likeliest values cover %v, so the problem is too easy", inLikeliestBand)
	}
}

func within(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %.4g, want %.4g ± %.2g", what, got, want, tolerance)
	}
}

// tailError is three standard errors of a share of 2.5% among 128 points.
const tailError = 0.041

func TestOwnPriorAgainstQuadrature(t *testing.T) {
	d := synthetic(rand.New(rand.NewPCG(3, 4)), 8, 1, false)
	cfg := gp.Config{Kernel: kernels.SquaredExp{Variance: kernels.Fixed(1)}, NoiseVar: kernels.Fixed(0.1), Mean: gp.Zero}
	likelihood, err := gp.NewLikelihood(d, cfg)
	must(t, err)
	for _, prior := range []gp.LogNormal{{Median: 0.2, Sigma: 0.2}, {Median: 3, Sigma: 1}} {
		cfg.Priors = map[string]gp.LogNormal{"se.length": prior}
		m := fit(t, d, cfg)
		interval := m.Values()[0].Interval
		var total, below, above, mean, square float64
		for u := -7.0; u < 7; u += 0.005 {
			length := prior.Median * math.Exp(prior.Sigma*u)
			logLikelihood, err := likelihood.Eval(t.Context(), nil, []float64{length})
			must(t, err)
			mass := math.Exp(logLikelihood - u*u/2)
			total, mean, square = total+mass, mean+mass*math.Log(length), square+mass*math.Pow(math.Log(length), 2)
			if length < interval.Lower {
				below += mass
			} else if length > interval.Upper {
				above += mass
			}
		}
		within(t, "the share below the interval", below/total, 0.025, tailError/2) // the points are stratified
		within(t, "the share above it", above/total, 0.025, tailError/2)
		draws, drawn := m.ValueDraws(), 0.0
		for _, length := range draws.Col(0) {
			drawn += math.Log(length) / float64(draws.Rows)
		}
		mean /= total
		within(t, "the draws' mean logarithm", drawn, mean, 3*math.Sqrt((square/total-mean*mean)/128))
	}
}

// A parameter that changes nothing keeps its prior.
func TestPriorsOfAFunc(t *testing.T) {
	m := fit(t, synthetic(rand.New(rand.NewPCG(5, 6)), 10, 1, false), gp.Config{
		Kernel: kernels.Func{
			Cov:      func(a, b, _ []float64) float64 { return math.Exp(-math.Abs(a[0] - b[0])) },
			Variance: kernels.Fixed(1), Params: []kernels.Param{kernels.Range(1, 100), kernels.Start(5)},
		},
		NoiseVar: kernels.Fixed(0.1),
	})
	cdfs := []func(v float64) float64{
		func(v float64) float64 { return math.Log(v) / math.Log(100) },
		func(v float64) float64 { return 1 / (1 + math.Exp(-math.Log(v/5)/1.5)) },
	}
	for i, v := range m.Values() {
		within(t, v.Name+": the prior's share below", cdfs[i](v.Interval.Lower), 0.025, tailError)
		within(t, v.Name+": the prior's share above", 1-cdfs[i](v.Interval.Upper), 0.025, tailError)
		if !v.Interval.OpenBelow || !v.Interval.OpenAbove {
			t.Errorf("%s has %+v, but the data say nothing of it", v.Name, *v.Interval)
		}
	}
}

// With a single start there is no budget to sample, so the members come untried
// from a normal approximation.
func TestMembersAvoidValuesThatFail(t *testing.T) {
	cov := func(a, b, params []float64) float64 {
		if params[0] > 1.5 {
			return math.NaN()
		}
		return math.Exp(-math.Abs(a[0] - b[0]))
	}
	for _, effort := range []float64{gp.SingleStart, 1} {
		m := fit(t, synthetic(rand.New(rand.NewPCG(5, 6)), 10, 1, false), gp.Config{
			Kernel: kernels.Func{Cov: cov, Params: []kernels.Param{kernels.Start(1)}}, Effort: effort,
		})
		if members, _ := m.Members(); len(members) < 4 {
			t.Errorf("effort %v gives %d members", effort, len(members))
		}
	}
}

func TestMembersThinOutWithRows(t *testing.T) {
	for rows, want := range map[int]int{20: 16, 150: 8, 400: 1} {
		m := fit(t, synthetic(rand.New(rand.NewPCG(7, 8)), rows, 1, false), gp.Config{Kernel: kernels.Matern32{}})
		if members, _ := m.Members(); len(members) != want || m.Values()[1].Interval == nil {
			t.Errorf("%d rows have %d members, want %d; values %v", rows, len(members), want, m.Values())
		}
	}
}

func TestTooManyValuesToAverage(t *testing.T) {
	m := fit(t, synthetic(rand.New(rand.NewPCG(7, 8)), 5, 130, false), gp.Config{Kernel: kernels.SquaredExp{}, Effort: gp.SingleStart})
	warned := slices.ContainsFunc(m.Diagnostics(), func(w gp.Warning) bool { return w.Kind == gp.ManyValues })
	if members, _ := m.Members(); len(members) != 1 || !warned || m.Values()[0].Interval != nil {
		t.Errorf("%d members, and the warnings %q", len(members), m.Warnings())
	}
	if _, err := gp.Restore(t.Context(), m.Snapshot()); err != nil {
		t.Error(err)
	}
}
