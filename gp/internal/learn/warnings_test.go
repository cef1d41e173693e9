package learn

import (
	"context"
	"math"
	"slices"
	"strings"
	"testing"
)

func TestWarnings(t *testing.T) {
	flat := func([]float64) float64 { return 0 }
	for _, c := range []struct {
		kernel       string
		rows, inputs int
		noise, bar   float64
		f            func(x []float64) float64
		want         string
	}{
		{"se", 30, 1, 0.1, 0, wave(5), ""},
		{"se", 30, 1, 0.2, 0.1, wave(5), ""},
		{"se", 30, 1, 1, 0, flat, "all noise"},
		{"se", 30, 1, 1, 0.7, flat, "all noise"},
		{"se", 30, 1, 0, 0, flat, "y does not vary"},
		{"periodic(period=0.5:5)", 30, 1, 0.1, 0, wave(2), ""},
		{"sho(quality=30)", 30, 1, 0.1, 0, wave(2), ""},
		{"sho(quality=0.3)", 30, 1, 0.1, 0, wave(5), "the period of sho is not one that the data repeat with: with a quality under 1/2"},
		{"periodic(period=0.5:5) * se(length=0.01)", 30, 1, 0.1, 0, wave(2), "fades long before it repeats"},
		{"periodic(length=0.001:0.01, period=1:2)", 30, 1, 1, 0, flat, "only picks out single readings"},
		{"periodic(period=30:90)", 30, 1, 0.1, 0, wave(5), "span less than half of it"},
		{"periodic(period=1:19)", 60, 1, 0.05, 0, func(x []float64) float64 { return math.Sin(x[0] * x[0] / 8) }, "without repeats explains the data about as well"},
		{"periodic(period=1e-9:5)", 30, 1, 0.1, 0, wave(2), "too wide to scan"},
		{"periodic", 60, 1, 1, 0, flat, "may be too short for the scan"},
		{"se", 3, 1, 0.1, 0, wave(5), "too few points: 3 rows cannot settle 3 learned values"},
		{"se", 30, 1, 0, 0, wave(5), "the noise variance is at its lower bound"},
		{"se(length=0.1:0.5)", 30, 1, 0.1, 0, wave(9), "the length of se is at its upper bound, 0.5:"},
		{"se(length=9) + se(length=1:4)", 30, 2, 0.1, 0, wave(5), "the length of se number 2 for input 2 is at its upper bound, 4:"},
	} {
		x, y := synthetic(c.rows, c.inputs, c.noise, c.f)
		p := newProblem(t, c.kernel, x, y)
		if c.bar > 0 {
			p.setErrorBars(slices.Repeat([]float64{c.bar}, c.rows))
		}
		got := texts(maximize(t, p).Warnings)
		if !strings.Contains(got, c.want) || c.want == "" && got != "" {
			t.Errorf("%s: got warnings %q, want %q", c.kernel, got, c.want)
		}
	}
}

func TestSingleNightsAreNoPeriod(t *testing.T) {
	// Four readings on each of 20 nights share a level that no other night does.
	x, y := synthetic(80, 1, 1, wave(1))
	_, scatter := synthetic(80, 2, 0.1, func([]float64) float64 { return 0 })
	for i := range slices.Backward(y) {
		x.Data[i], y[i] = x.Data[i/4]+1e-4*float64(i%4), y[i/4]+scatter[i]
	}
	got := maximize(t, newProblem(t, "periodic(period=2:3)", x, y))
	if !strings.Contains(texts(got.Warnings), "picks out single readings") {
		t.Errorf("got the values %v and warnings %q", got.Values, texts(got.Warnings))
	}
}

func TestPriorLeavesOnlyTheUsersBounds(t *testing.T) {
	x, y := synthetic(30, 1, 0, wave(5))
	p := newProblem(t, "se(length=0.1:0.9)", x, y)
	p.Bayes = true
	got := maximize(t, p).Warnings
	if len(got) != 1 || got[0].Kind != AtBound || got[0].Value != "se.length" {
		t.Errorf("got warnings %q", texts(got))
	}
}

// With equal error bars that are too small, noise makes up the difference.
func TestNoiseLikelihood(t *testing.T) {
	x, y := synthetic(4, 1, 0, wave(1))
	copy(y, []float64{3, -3, 3, -3})
	p := newProblem(t, "se", x, y)
	want := -2 * (math.Log(2*math.Pi*9) + 1)
	for _, yErr := range [][]float64{nil, {2, 2, 2, 2}} {
		if got := p.Data.With(y, yErr, nil).noiseLikelihood([][]int{p.Data.kept}); math.Abs(got-want) > 1e-12 {
			t.Errorf("error bars %v: got %v, want %v", yErr, got, want)
		}
	}
}

// The mean fits the only row of a level exactly, which must not make noise infinitely likely.
func TestNoiseLikelihoodOfALoneRow(t *testing.T) {
	x, y := synthetic(5, 1, 0, wave(1))
	copy(y, []float64{3, -3, 3, -3, 0})
	want := -2*(math.Log(2*math.Pi*9)+1) - math.Log(2*math.Pi*36/5)/2
	if got := newProblem(t, "se", x, y).Data.With(y, nil, nil).noiseLikelihood([][]int{{0, 1, 2, 3}, {4}}); math.Abs(got-want) > 1e-12 {
		t.Errorf("got %v, want %v", got, want)
	}
}

// A treadmill is an objective that rises with every call, wherever it is.
type treadmill struct{ calls float64 }

func (*treadmill) Flops() float64 { return 1 }

func (m *treadmill) Eval(_ context.Context, grad, values []float64) (float64, error) {
	m.calls++
	grad[0] = math.Cos(m.calls) - math.Log(values[0])
	return m.calls, nil
}

func TestWarnsOfNoConvergence(t *testing.T) {
	x, y := synthetic(9, 1, 0.1, wave(5))
	p := newProblem(t, "se(variance=1, length=1)", x, y)
	p.Objective, p.Effort = func([]int) (Objective, error) { return new(treadmill), nil }, 0
	if got := maximize(t, p).Warnings; len(got) != 1 || got[0].Kind != NoConvergence {
		t.Errorf("got warnings %q", texts(got))
	}
}
