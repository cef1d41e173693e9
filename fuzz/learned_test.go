package fuzz_test

import (
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/krige/krige/gp"
	"github.com/krige/krige/kernels"
	"github.com/krige/krige/linalg"
)

// A study is a synthetic problem with values, or the whole form, left to learn.
type study struct {
	name string
	rows int
	cfg  gp.Config
	y    func(x []float64, noise float64) float64
	bars bool

	data, later gp.Data // later holds further rows of the same kind
}

func wave(x []float64, noise float64) float64 { return math.Sin(x[0]) + x[len(x)-1]/4 + noise/8 }

func growth(x []float64, noise float64) float64 { return math.Exp(wave(x, noise)) }

func spiked(x []float64, noise float64) float64 {
	if noise > 1.7 {
		noise *= 20
	}
	return wave(x, noise)
}

var studies = []study{
	{name: "chosen", rows: 14, y: growth, cfg: gp.Config{Inputs: []gp.Input{number}}},
	{name: "map", rows: 20, y: wave, bars: true, cfg: gp.Config{Inputs: []gp.Input{number, number}}},
	{name: "earth", rows: 16, y: wave, cfg: gp.Config{Inputs: []gp.Input{lat, lon}}},
	{name: "outliers", rows: 40, y: spiked, cfg: gp.Config{Inputs: []gp.Input{number}, Kernel: kernels.Matern32{}}},
	{name: "cycle", rows: 160, y: wave, cfg: gp.Config{
		Inputs: []gp.Input{number}, Kernel: kernels.Cycle{Harmonics: 2}, Mean: gp.Linear, Estimate: gp.MaxLikelihood,
	}},
	{name: "varying", rows: 24, y: growth, bars: true, cfg: gp.Config{
		Inputs: []gp.Input{number}, Kernel: kernels.SquaredExp{}, VaryingNoise: true, Transform: gp.Log,
	}},
	{name: "columns", rows: 30, y: wave, cfg: gp.Config{
		Inputs: []gp.Input{number, category, drift}, Kernel: kernels.Product(kernels.Matern52{}, kernels.Category{}),
	}},
	{name: "vecchia", rows: 40, y: wave, cfg: gp.Config{
		Inputs: []gp.Input{number, number}, Kernel: kernels.Matern32{Rotated: true}, Neighbours: 5,
	}},
}

func (s *study) draw(rng *rand.Rand, rows int) gp.Data {
	d := gp.Data{X: matrixOf(rows, len(s.cfg.Inputs), func() float64 { return 8 * rng.Float64() })}
	for i := range rows {
		x := d.X.Row(i)
		if j := slices.Index(s.cfg.Inputs, category); j >= 0 {
			x[j] = float64(i % 3)
		}
		if d.Y = append(d.Y, s.y(x, rng.NormFloat64())); s.bars {
			d.YErr = append(d.YErr, 0.02+rng.Float64()/16)
		}
		if j := slices.Index(s.cfg.Inputs, lon); j >= 0 {
			x[j] = math.Remainder(176+x[j], 360)
		}
	}
	return d
}

// studied holds the model of each study, which is costly to learn.
var studied = map[string]*gp.Model{}

// eachStudy runs a test on each study, with a model of it that the test may change.
func eachStudy(t *testing.T, test func(*testing.T, *study, *gp.Model)) {
	for i, s := range studies {
		if testing.Short() && i%3 != 0 {
			continue
		}
		rng := rand.New(rand.NewPCG(uint64(i), 11))
		s.data, s.later, s.cfg.Effort = s.draw(rng, s.rows), s.draw(rng, 4), 0.05
		t.Run(s.name, func(t *testing.T) {
			if studied[s.name] == nil {
				studied[s.name] = fit(t, s.data, s.cfg)
			}
			test(t, &s, studied[s.name].Clone())
		})
	}
}

// answerAll is checkModel for a model that must give no error.
func answerAll(t *testing.T, m *gp.Model, x linalg.Matrix) transcript {
	t.Helper()
	const methods = 10
	answers := checkModel(t, m, x)
	if len(answers) != methods {
		t.Fatalf("some method failed; the others gave %v", answers)
	}
	return answers
}

// checkNear wants two lists to agree to a share of their largest value.
func checkNear(t *testing.T, what string, got, want []float64, share float64) {
	t.Helper()
	if miss := distance(got, want) / largest(want...); !(miss <= share) {
		t.Errorf("%s is off by %.2g: %v, want %v", what, miss, got, want)
	}
}

// ofStudy is the error of one computation against another of the same numbers: a
// few roundings times the condition of C, which the studies' noise keeps under 10⁸.
const ofStudy = 16 * eps * 1e8

func TestLearnedModelSurvivesAFileToTheBit(t *testing.T) {
	eachStudy(t, func(t *testing.T, s *study, m *gp.Model) {
		checkSameBits(t, "after loading", answerAll(t, checkRoundTrip(t, m), s.later.X), answerAll(t, m, s.later.X))
	})
}

// TestRefitOnFourWorkersGivesTheSameBits refits a model that has held other rows.
func TestRefitOnFourWorkersGivesTheSameBits(t *testing.T) {
	eachStudy(t, func(t *testing.T, s *study, m *gp.Model) {
		want := answerAll(t, m, s.later.X)
		must(t, m.Add(s.later))
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
		must(t, m.Refit(t.Context(), s.data, s.cfg))
		checkSameBits(t, "after Refit", answerAll(t, m, s.later.X), want)
	})
}

// TestWorkersChangeNoBit has jobs that are large enough to be shared.
func TestWorkersChangeNoBit(t *testing.T) {
	if testing.Short() {
		t.Skip("needs jobs that are large enough for several workers")
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	two, kernel := []gp.Input{number, category}, parse(t, "matern32(variance=1) * category(scale=1, correlation=0.5)")
	for _, s := range []study{
		{name: "dense", rows: 400, cfg: gp.Config{Inputs: []gp.Input{number, number}, Kernel: parse(t, "se(variance=1, isotropic)")}},
		{name: "statespace", rows: 12_000, cfg: gp.Config{Inputs: two, Kernel: kernel}},
		{name: "vecchia", rows: 2000, cfg: gp.Config{Inputs: two, Kernel: kernel, Neighbours: 8}},
	} {
		rng := rand.New(rand.NewPCG(1, 11))
		s.y, s.bars, s.cfg.Transform, s.cfg.NoiseVar, s.cfg.Effort = growth, true, gp.Log, kernels.Fixed(0.02), gp.SingleStart
		data, queries := s.draw(rng, s.rows), s.draw(rng, 200).X
		var answers []transcript
		for _, workers := range []int{1, 4} {
			runtime.GOMAXPROCS(workers)
			m := fit(t, data, s.cfg)
			if answers = append(answers, answerAll(t, m, queries)); m.Solver() != s.name {
				t.Errorf("the solver is %s, want %s", m.Solver(), s.name)
			}
		}
		checkSameBits(t, s.name+" on four workers", answers[1], answers[0])
	}
}

func moments(t *testing.T, m *gp.Model, x linalg.Matrix) (mean, variance []float64) {
	t.Helper()
	mean, variance = make([]float64, x.Rows), make([]float64, x.Rows)
	must(t, m.Predict(mean, variance, x))
	return mean, variance
}

func TestLearningIgnoresUnits(t *testing.T) {
	const xUnit, yUnit = 0x1p40, 0x1p-60
	eachStudy(t, func(t *testing.T, s *study, m *gp.Model) {
		inUnits := func(x linalg.Matrix) linalg.Matrix {
			x = clone(x)
			for i := range x.Data {
				if in := s.cfg.Inputs[i%x.Cols]; in == number || in == drift {
					x.Data[i] *= xUnit
				}
			}
			return x
		}
		scaled := func(v []float64, unit float64) []float64 { return mapped(linalg.Column(v), times(unit)).Data }
		other := fit(t, gp.Data{X: inUnits(s.data.X), Y: scaled(s.data.Y, yUnit), YErr: scaled(s.data.YErr, yUnit)}, s.cfg)
		if other.Form() != m.Form() || !slices.Equal(other.Outliers(), m.Outliers()) {
			t.Fatalf("the form is %v with the outliers %v, want %v with %v", other.Form(), other.Outliers(), m.Form(), m.Outliers())
		}
		// Rounding moves an optimum by the root of its effect on the likelihood.
		mean, variance := moments(t, m, s.later.X)
		otherMean, otherVariance := moments(t, other, inUnits(s.later.X))
		checkNear(t, "the mean", scaled(otherMean, 1/yUnit), mean, math.Sqrt(ofStudy))
		checkNear(t, "the variance", scaled(otherVariance, 1/yUnit/yUnit), variance, math.Sqrt(ofStudy))
	})
}

// TestModelIsTheMixtureOfItsMembers works out the laws of total expectation and covariance.
func TestModelIsTheMixtureOfItsMembers(t *testing.T) {
	eachStudy(t, func(t *testing.T, s *study, m *gp.Model) {
		x := s.later.X
		mean, variance := moments(t, m, x)
		wantMean, want := make([]float64, x.Rows), linalg.NewMatrix(x.Rows, x.Rows)
		got := linalg.NewMatrix(x.Rows, x.Rows)
		members, weights := m.Members()
		for k, member := range members {
			own, _ := moments(t, member, x)
			must(t, member.Covariance(got, x))
			for i := range own {
				wantMean[i] += weights[k] * own[i]
				for j := range own {
					want.Row(i)[j] += weights[k] * (got.Row(i)[j] + (own[i]-mean[i])*(own[j]-mean[j]))
				}
			}
		}
		must(t, m.Covariance(got, x))
		checkNear(t, "the mean", mean, wantMean, ofStudy)
		checkNear(t, "the covariance", got.Data, want.Data, ofStudy)

		predictions, err := m.Predictions(t.Context(), x, nil)
		must(t, err)
		for i, p := range predictions {
			f := p.Function
			checkNear(t, "a distribution's mean", []float64{f.Mean()}, mean[i:i+1], ofStudy)
			checkNear(t, "a variance", []float64{f.Variance(), want.Row(i)[i]}, []float64{variance[i], variance[i]}, ofStudy)
			checkNear(t, "the share under a quantile", []float64{f.CDF(f.Quantile(0.3))}, []float64{0.3}, ofStudy)
		}
	})
}

// TestHeldOutIsThePredictionAfterRemove holds for the weights of the members too.
func TestHeldOutIsThePredictionAfterRemove(t *testing.T) {
	eachStudy(t, func(t *testing.T, s *study, m *gp.Model) {
		if s.cfg.Neighbours > 0 || s.bars && slices.ContainsFunc(m.Snapshot().Members, func(m gp.Member) bool { return m.Transform == gp.Log }) {
			return // other neighbours serve, or an error bar is divided by the y that was held out
		}
		heldOut, err := m.HeldOut(t.Context())
		must(t, err)
		// The rows at the ends set the scale of a linear mean.
		x := s.data.X.Col(0)
		for _, row := range []int{slices.Index(x, slices.Min(x)), slices.Index(x, slices.Max(x))} {
			rest, one := m.Clone(), pick(s.data, []int{row})
			must(t, rest.Remove(row))
			p, err := rest.Predictions(t.Context(), one.X, one.YErr)
			must(t, err)
			if !slices.Contains(m.Outliers(), row) {
				checkNear(t, "the distribution", summaries(t, heldOut[row]), summaries(t, p[0].Observation), ofStudy)
			}
		}
	})
}

func TestRemoveUndoesAdd(t *testing.T) {
	eachStudy(t, func(t *testing.T, s *study, m *gp.Model) {
		want := answerAll(t, m, s.later.X)
		must(t, m.Add(s.later))
		must(t, m.Remove(s.rows, s.rows+1, s.rows+2, s.rows+3))
		got := answerAll(t, m, s.later.X)
		for _, method := range []string{"Fit", "Predictions", "HeldOut", "Gradient", "PredictTerms"} {
			checkNear(t, method, got[method], want[method], ofStudy)
		}
	})
}

// TestChangesStayWithTheirModel lets a model, its clone, its members and its
// snapshot each go their own way.
func TestChangesStayWithTheirModel(t *testing.T) {
	eachStudy(t, func(t *testing.T, s *study, m *gp.Model) {
		rows := func(i int) gp.Data { return pick(s.later, []int{i}) }
		alone := m.Clone()
		must(t, alone.Add(rows(0)))
		must(t, alone.Add(rows(1)))
		want := answerAll(t, alone, s.later.X)

		must(t, m.Add(rows(0))) // which leaves room after its rows
		others, _ := m.Members()
		others = append(others, m.Clone())
		snapshot := m.Snapshot()
		restored, err := gp.Restore(t.Context(), snapshot)
		must(t, err)
		wantRestored := answerAll(t, restored, s.later.X)
		must(t, m.Add(rows(1)))
		for _, other := range others {
			must(t, other.Add(rows(2)))
			must(t, other.Remove(0))
		}
		scribbleOn(&snapshot)
		checkSameBits(t, "the model", answerAll(t, m, s.later.X), want)
		checkSameBits(t, "the restored model", answerAll(t, restored, s.later.X), wantRestored)
	})
}

func scribbleOn(s *gp.Snapshot) {
	for _, numbers := range [][]float64{s.Data.X.Data, s.Data.Y, s.Data.YErr, s.ValueDraws.Data} {
		clear(numbers)
	}
	for _, m := range s.Members {
		clear(m.Values)
		clear(m.Outliers)
		clear(m.Spans)
	}
	clear(s.Config.Inputs)
	clear(s.Intervals)
	clear(s.Alternatives)
}

func TestFailedChangeChangesNoAnswer(t *testing.T) {
	eachStudy(t, func(t *testing.T, s *study, m *gp.Model) {
		want, bad := answerAll(t, m, s.later.X), pick(s.later, []int{0, 1})
		bad.Y[1] = -math.MaxFloat64
		if err := m.Add(bad); err == nil {
			t.Fatal("Add took a y whose square overflows")
		}
		checkSameBits(t, "after a failed Add", answerAll(t, m, s.later.X), want)
		for _, looks := range []int{1, 30} {
			if err := m.Relearn(endingAfter(t, looks)); err == nil {
				t.Fatalf("Relearn looked at its context only %d times", looks)
			}
			checkSameBits(t, "after an interrupted Relearn", answerAll(t, m, s.later.X), want)
		}
	})
}
