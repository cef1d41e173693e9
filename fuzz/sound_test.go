package fuzz_test

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/krige/krige/gp"
	"github.com/krige/krige/gp/modelfile"
	"github.com/krige/krige/kernels"
	"github.com/krige/krige/linalg"
)

// A transcript is all that a model has answered, by the method that was asked.
// One that gave an error has no entry.
type transcript map[string][]float64

// checkModel asks a model everything. Each answer must be finite or an error,
// and each variance between 0 and the prior's.
func checkModel(t *testing.T, m *gp.Model, x linalg.Matrix) transcript {
	t.Helper()
	answers := transcript{}
	answer := func(what string, err error, values ...[]float64) bool {
		t.Helper()
		if err != nil {
			checkMessage(t, err)
		} else if answers[what] = slices.Concat(values...); !finite(answers[what]...) {
			t.Fatalf("%s of %v with noise %v gives %v and no error", what, m.Kernel(), m.NoiseVar(), answers[what])
		}
		return err == nil
	}
	answer("Fit", nil, []float64{m.LogLikelihood(), m.NoiseVar(), m.Jitter(), m.YErrScale()}, learned(m))

	mean, variance, joint := make([]float64, x.Rows), make([]float64, x.Rows), linalg.NewMatrix(x.Rows, x.Rows)
	if answer("Predict", m.Predict(mean, variance, x), mean, variance) && kernels.Cov(joint, m.Kernel(), x, x) == nil {
		for i, v := range variance {
			if prior := joint.Row(i)[i]; v < 0 || v > prior*(1+1e-9)+0x1p-1022 && priorBoundsVariance(m) {
				t.Fatalf("%v with noise %v at %v: the variance is %g, and the prior's %g", m.Kernel(), m.NoiseVar(), x.Row(i), v, prior)
			}
		}
	}
	answer("Covariance", m.Covariance(joint, x), joint.Data)
	draws := linalg.NewMatrix(x.Rows, 3)
	answer("Sample", m.Sample(draws, x, rand.New(rand.NewPCG(1, 2))), draws.Data)
	terms := linalg.NewMatrix(x.Rows, len(m.Terms()))
	answer("PredictTerms", m.PredictTerms(terms, x), terms.Data)

	at, atVariance, err := m.At(x.Row(0)...)
	answer("At", err, []float64{at, atVariance})
	slopes := linalg.NewMatrix(2, x.Cols)
	answer("Gradient", m.Gradient(slopes.Row(0), slopes.Row(1), x.Row(0)...), slopes.Data)

	rows, _ := m.Dims()
	means, variances := make([]float64, rows), make([]float64, rows)
	score, err := m.LeaveOneOut(means, variances)
	everyRow := answer("LeaveOneOut", err, means, variances, []float64{score})

	heldOut, err := m.HeldOut(t.Context())
	if !everyRow { // a row that the mean needs has the zero Distribution
		heldOut = slices.DeleteFunc(heldOut, func(d gp.Distribution) bool { return fmt.Sprint(d) == fmt.Sprint(gp.Distribution{}) })
	}
	answer("HeldOut", err, summaries(t, heldOut...))
	predictions, err := m.Predictions(t.Context(), x, nil)
	var all []gp.Distribution
	for _, p := range predictions {
		all = append(all, p.Function, p.Observation)
	}
	answer("Predictions", err, summaries(t, all...))
	return answers
}

// priorBoundsVariance reports whether the model is one process of y with a given
// mean. Estimated coefficients and other members add to the kernel's variance, and
// kernels.Cov does not know the kinds of inputs.
func priorBoundsVariance(m *gp.Model) bool {
	_, estimated := m.Mean().(gp.Trend)
	s := m.Snapshot()
	return !estimated && m.Form().Transform == gp.NoTransform && len(s.Members) == 1 && s.Config.Inputs == nil
}

// learned returns the numbers that learning reports.
func learned(m *gp.Model) []float64 {
	numbers := m.ValueDraws().Data
	for _, v := range m.Values() {
		if numbers = append(numbers, v.Value); v.Interval != nil {
			numbers = append(numbers, v.Interval.Lower, v.Interval.Upper)
		}
	}
	for _, a := range m.Alternatives() {
		numbers = append(numbers, a.Weight)
	}
	for _, row := range m.Outliers() {
		numbers = append(numbers, float64(row))
	}
	return numbers
}

// summaries returns the mean, variance and band of each distribution. Its band
// must be in order, and its scores must be numbers.
func summaries(t *testing.T, distributions ...gp.Distribution) (numbers []float64) {
	t.Helper()
	for i, d := range distributions {
		lower, upper := d.Quantile(0.025), d.Quantile(0.975)
		numbers = append(numbers, d.Mean(), d.Variance(), lower, upper)
		if i < 2 && (!(lower <= upper) || !(d.CDF(lower) <= d.CDF(upper)) || math.IsNaN(d.LogDensity(lower)) || math.IsNaN(d.CRPS(lower))) {
			t.Fatalf("%v has the band %v to %v, and at its lower end the log density %v and the CRPS %v",
				d, lower, upper, d.LogDensity(lower), d.CRPS(lower))
		}
	}
	return numbers
}

// checkSameBits wants two models to have given the very same answers.
func checkSameBits(t *testing.T, what string, got, want transcript) {
	t.Helper()
	for _, answers := range []transcript{got, want} {
		for method := range answers {
			if !sameBits(got[method], want[method]) {
				t.Fatalf("%s: %s gives %v, want %v", what, method, got[method], want[method])
			}
		}
	}
}

func saved(t testing.TB, m *gp.Model) []byte {
	t.Helper()
	var file bytes.Buffer
	must(t, modelfile.Save(&file, m, modelfile.Columns{}))
	return file.Bytes()
}

// checkRoundTrip wants saving and loading to keep every bit of what defines a
// model, and returns the loaded one. Jitter is worked out again.
func checkRoundTrip(t *testing.T, m *gp.Model) *gp.Model {
	t.Helper()
	want := m.Snapshot()
	loaded, _, err := modelfile.Load(t.Context(), bytes.NewReader(saved(t, m)), want.Config.MaxBytes)
	if err != nil {
		t.Fatalf("%v with %v and noise %v: %v", m.Form(), m.Kernel(), m.NoiseVar(), err)
	}
	got := loaded.Snapshot()
	for _, s := range []*gp.Snapshot{&got, &want} {
		s.Jitter = 0
		for i := range s.Members {
			s.Members[i].Jitter = 0
		}
	}
	for _, field := range reflect.VisibleFields(reflect.TypeOf(want)) {
		// A number prints with all its bits, and an empty list as a nil one does.
		text := func(s gp.Snapshot) string {
			return fmt.Sprint(reflect.Indirect(reflect.ValueOf(s).FieldByIndex(field.Index)))
		}
		if text(got) != text(want) {
			t.Fatalf("%s is %s, and after loading %s", field.Name, text(want), text(got))
		}
	}
	return loaded
}
