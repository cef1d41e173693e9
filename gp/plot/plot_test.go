package plot

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/krige/krige/gp"
	"github.com/krige/krige/gp/plot/internal/chart"
	"github.com/krige/krige/kernels"
	"github.com/krige/krige/linalg"
)

// fit returns a model with zero as mean, of rows that hold the inputs and then y.
func fit(t testing.TB, kernel string, noiseVar float64, inputs int, rows ...float64) *gp.Model {
	t.Helper()
	return fitWith(t, given(t, kernel, noiseVar), inputs, rows...)
}

// given returns a config that leaves nothing to learn, with zero as mean.
func given(t testing.TB, kernel string, noiseVar float64, inputs ...gp.Input) gp.Config {
	t.Helper()
	k, err := kernels.Parse(kernel)
	if err != nil {
		t.Fatal(err)
	}
	return gp.Config{Kernel: k, Mean: gp.Zero, NoiseVar: kernels.Fixed(noiseVar), Inputs: inputs}
}

func fitWith(t testing.TB, cfg gp.Config, inputs int, rows ...float64) *gp.Model {
	t.Helper()
	x := linalg.Matrix{Rows: len(rows) / (inputs + 1), Cols: inputs + 1, Data: rows, Stride: inputs + 1}
	y := x.Col(inputs)
	x.Cols--
	m, err := gp.Fit(t.Context(), gp.Data{X: x, Y: y}, cfg)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func panels(t *testing.T, m *gp.Model, o Options) []chart.Panel {
	t.Helper()
	return described(t, m, o).Panels
}

func described(t *testing.T, m *gp.Model, o Options) chart.Chart {
	t.Helper()
	c, err := describe(m, o, 800)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func layer(t *testing.T, p chart.Panel, kind chart.Kind) chart.Layer {
	t.Helper()
	i := slices.IndexFunc(p.Layers, func(l chart.Layer) bool { return l.Kind == kind })
	if i < 0 {
		t.Fatalf("no layer of kind %d", kind)
	}
	return p.Layers[i]
}

// near allows for rounding in a well-conditioned model of a few rows.
func near(t *testing.T, what string, got, want float64) {
	t.Helper()
	if !(math.Abs(got-want) <= 1e-12) {
		t.Fatalf("%s is %v, want %v", what, got, want)
	}
}

// z95 is the 97.5% quantile of the standard normal distribution.
const z95 = 1.959963984540054

// nearInterval checks point i of l against the 95% interval of a normal distribution.
func nearInterval(t *testing.T, l chart.Layer, i int, mean, variance float64) {
	t.Helper()
	near(t, l.Name+": the lower end", l.Lower[i], mean-z95*math.Sqrt(variance))
	near(t, l.Name+": the upper end", l.Upper[i], mean+z95*math.Sqrt(variance))
}

const unit = "se(variance=1, length=1)"

func TestCurveOfOneObservation(t *testing.T) {
	m := fit(t, unit, 1, 1, 0, 4, 100, 50)
	p := panels(t, m, Options{X: []Axis{{Lo: 2, Hi: -2, Points: 5}}, Reference: math.Abs, ReverseY: true})[0]
	band := layer(t, p, chart.Band)
	if want := []float64{-2, -1, 0, 1, 2}; !slices.Equal(band.X, want) {
		t.Fatalf("evaluated at %v, want %v", band.X, want)
	}
	for i, x := range band.X {
		k := math.Exp(-x * x / 2)
		near(t, "the mean", layer(t, p, chart.Mean).Y[i], 2*k)
		nearInterval(t, band, i, 2*k, 1-k*k/2)
		nearInterval(t, layer(t, p, chart.OuterBand), i, 2*k, 2-k*k/2)
		near(t, "the reference", layer(t, p, chart.Reference).Y[i], math.Abs(x))
	}
	if got := layer(t, p, chart.Points).Y; !slices.Equal(got, []float64{4}) || p.Y.Hi > 5 || !p.Y.Reversed {
		t.Errorf("the points %v and the axis %+v should leave out the far observation", got, p.Y)
	}
}

func TestPriorShowsTheKernelsScale(t *testing.T) {
	for kernel, want := range map[string]float64{
		"se(variance=1, length=200)":                 600,
		"periodic(variance=1, length=9, period=0.5)": 0.5,
		"linear(variance=1)":                         1,
	} {
		if x := panels(t, fit(t, kernel, 0, 1), Options{})[0].X; x.Lo != -want || x.Hi != want {
			t.Errorf("%s: the range is %g to %g, want ±%g", kernel, x.Lo, x.Hi, want)
		}
	}
}

func TestFoldRemovesTheTrend(t *testing.T) {
	const period = 2.5
	var rows []float64
	for i := range 61 {
		x := 0.7 * float64(i-30)
		rows = append(rows, x, 3*x+math.Sin(2*math.Pi*x/period))
	}
	const noiseSD = 1e-3 // the data have none, so the fit is at least this close
	m := fit(t, "linear(variance=9) + periodic(variance=1, length=2, period=2.5)", noiseSD*noiseSD, 1, rows...)
	p := panels(t, m, Options{Fold: true})[0]
	for _, kind := range []chart.Kind{chart.Points, chart.Mean} {
		l := layer(t, p, kind)
		for i, phase := range l.X {
			if phase < 0 || phase > 1 || math.Abs(l.Y[i]-math.Sin(2*math.Pi*phase)) > noiseSD {
				t.Fatalf("%s: %g at phase %g is off the sine", l.Name, l.Y[i], phase)
			}
		}
	}
	if p.X.Label != "phase of x (period 2.5)" || p.Y.Label != "y, trend removed" {
		t.Errorf("the labels are %q and %q", p.X.Label, p.Y.Label)
	}
}

func TestMapsOfOneObservation(t *testing.T) {
	m := fit(t, unit, 1, 2, 1, 0, 4)
	p := panels(t, m, Options{X: []Axis{{Hi: 2, Points: 3}, {Hi: 1, Points: 2}}})
	for i, squaredDistance := range []float64{1, 2, 0, 1, 1, 2} {
		k := math.Exp(-squaredDistance / 2)
		near(t, "the mean", p[0].Field.Values[i], 2*k)
		near(t, "the sd", p[1].Field.Values[i], math.Sqrt(1-k*k/2))
	}
}

func TestLeaveOneOutOfTwoObservations(t *testing.T) {
	m := fit(t, unit, 1, 3, 0, 0, 0, 4, 1, 1, 0, -2)
	l, k := layer(t, panels(t, m, Options{})[0], chart.Points), math.Exp(-1)
	for i, y := range []float64{4, -2} {
		near(t, "the observation", l.X[i], y)
		near(t, "the other's prediction", l.Y[1-i], k*y/2)
		nearInterval(t, l, 1-i, k*y/2, 2-k*k/2)
	}
}

func TestDegenerateModelsAreDrawn(t *testing.T) {
	for inputs := 1; inputs <= 3; inputs++ {
		for _, value := range []float64{0, 1e-9, 1.7e9, 1e100} {
			for rows := range 3 {
				m := fit(t, unit, 0.1, inputs, slices.Repeat([]float64{value}, rows*(inputs+1))...)
				o := Options{X: slices.Repeat([]Axis{{Date: true, Points: 4}}, inputs), Width: -1, Height: math.MaxInt}
				var svg bytes.Buffer
				err := errors.Join(SVG(&svg, m, o), Text(io.Discard, m, o), xml.Unmarshal(svg.Bytes(), new(struct{})))
				if err != nil || strings.Contains(svg.String(), "NaN") {
					t.Errorf("%d rows of %d inputs at %g: %v", rows, inputs, value, err)
				}
			}
		}
	}
}

func TestOneSeedGivesOnePicture(t *testing.T) {
	m := fit(t, unit, 1, 1, 0, 4, 1, 3)
	draw := func(seed uint64) string {
		var svg strings.Builder
		if err := SVG(&svg, m, Options{X: []Axis{{Points: 20}}, Draws: 2, Seed: seed}); err != nil {
			t.Fatal(err)
		}
		return svg.String()
	}
	if first := draw(1); first != draw(1) || first == draw(2) {
		t.Error("the picture should change with the seed, and only with it")
	}
}

func TestBadOptionsWriteNothing(t *testing.T) {
	one, two := fit(t, unit, 1, 1, 0, 4), fit(t, unit, 1, 2, 0, 0, 4)
	for _, c := range []struct {
		model   *gp.Model
		options Options
		want    string
	}{
		{nil, Options{}, "nil"},
		{one, Options{X: make([]Axis, 2)}, "more axes"},
		{one, Options{X: []Axis{{Hi: math.Inf(1)}}}, "not finite"},
		{one, Options{X: []Axis{{Lo: math.NaN()}}}, "not finite"},
		{one, Options{X: []Axis{{Hi: 1, Points: 1}}}, "at least 2"},
		{one, Options{X: []Axis{{Levels: []int{0}}}}, "no level 0"},
		{one, Options{Variogram: true, Draws: 1}, "a variogram has no"},
		{one, Options{Variogram: true}, "two or more places"},
		{fit(t, "sho(variance=1, period=1, quality=0.3)", 1, 1), Options{Fold: true}, "does not oscillate"},
		{one, Options{Draws: -1}, "from 0 to 100"},
		{one, Options{Draws: 101}, "from 0 to 100"},
		{one, Options{Fold: true}, "with a period"},
		{two, Options{Draws: 1}, "one input"},
	} {
		var out bytes.Buffer
		if err := SVG(&out, c.model, c.options); err == nil || !strings.Contains(err.Error(), c.want) || out.Len() > 0 {
			t.Errorf("%+v: got %v and %d bytes, want an error with %q", c.options, err, out.Len(), c.want)
		}
	}
}

func TestWriteErrorsAreReturned(t *testing.T) {
	r, w := io.Pipe()
	full := errors.New("full")
	r.CloseWithError(full)
	if err := Text(w, fit(t, unit, 1, 1, 0, 4), Options{}); !errors.Is(err, full) {
		t.Errorf("got %v, want %v", err, full)
	}
}

// longSeries returns a model of a noisy wave with one outlier, of 20, at x = n/3.
func longSeries(t testing.TB, n int) *gp.Model {
	rng := rand.New(rand.NewPCG(3, 3))
	var rows []float64
	for i := range n {
		rows = append(rows, float64(i), math.Sin(20*float64(i)/float64(n))+rng.NormFloat64())
	}
	rows[n/3*2+1] = 20
	return fit(t, "matern12(variance=1, length=5)", 1, 1, rows...)
}

func TestLongSeriesKeepsItsOutlier(t *testing.T) {
	const n = 12_000
	m := longSeries(t, n)
	p := panels(t, m, Options{})[0]
	if !slices.Contains(layer(t, p, chart.Mean).X, n/3) || p.Y.Hi < 20 {
		t.Error("the mean and the axis should reach the outlier")
	}
	var svg bytes.Buffer
	if err := SVG(&svg, m, Options{}); err != nil || svg.Len() > 150_000 {
		t.Errorf("got %d bytes and the error %v", svg.Len(), err)
	}
}

func BenchmarkSVGOfAMillionPoints(b *testing.B) {
	m := longSeries(b, 1_000_000)
	for b.Loop() {
		if err := SVG(io.Discard, m, Options{}); err != nil {
			b.Fatal(err)
		}
	}
}

func TestRefusesNoWriterAndNoFit(t *testing.T) {
	if err := SVG(nil, new(gp.Model), Options{}); err == nil || !strings.Contains(err.Error(), "writer") {
		t.Errorf("without a writer: %v", err)
	}
	if err := Text(new(strings.Builder), new(gp.Model), Options{}); err == nil || !strings.Contains(err.Error(), "fit") {
		t.Errorf("without a fit: %v", err)
	}
}

func TestLeaveOneOutPassesOverALoneLevel(t *testing.T) {
	cfg := given(t, "se(variance=1, length=1)", 1, gp.Input{}, gp.Input{}, gp.Input{}, gp.Input{Kind: gp.Category, Levels: 2})
	cfg.Mean = gp.Constant
	m := fitWith(t, cfg, 4, 0, 0, 0, 0, 1, 1, 2, 3, 1, 7, 4, 5, 6, 0, 3)
	if got := panels(t, m, Options{})[0].Layers[0].X; !slices.Equal(got, []float64{1, 3}) {
		t.Errorf("the observations drawn are %v", got)
	}
}
