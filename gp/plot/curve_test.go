package plot

import (
	"bytes"
	"encoding/xml"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/krige/krige/gp"
	"github.com/krige/krige/gp/plot/internal/chart"
	"github.com/krige/krige/kernels"
	"github.com/krige/krige/linalg"
)

var (
	number   = gp.Input{}
	drift    = gp.Input{Name: "d", Kind: gp.Drift}
	category = gp.Input{Name: "c", Kind: gp.Category}
)

// ofSeries returns the part of p that belongs to one series.
func ofSeries(p chart.Panel, series int) chart.Panel {
	p.Layers = slices.DeleteFunc(slices.Clone(p.Layers), func(l chart.Layer) bool { return l.Series != series })
	return p
}

func wantNote(t *testing.T, c chart.Chart, want string) {
	t.Helper()
	if !slices.Contains(c.Notes, want) {
		t.Errorf("the notes %q lack %q", c.Notes, want)
	}
}

// altered returns m after a change to its snapshot.
func altered(t *testing.T, m *gp.Model, change func(*gp.Snapshot)) *gp.Model {
	t.Helper()
	s := m.Snapshot()
	change(&s)
	m, err := gp.Restore(t.Context(), s)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestLogarithmSkewsTheBands(t *testing.T) {
	cfg := given(t, unit, 1)
	cfg.Transform = gp.Log
	p := panels(t, fitWith(t, cfg, 1, 0, math.E), Options{X: []Axis{{Hi: 1, Points: 2}}})[0]
	// At the row, ln y's function has mean ½ and variance ½. Half the noise raises it.
	band := layer(t, p, chart.Band)
	near(t, "the lower end", math.Log(band.Lower[0]), 1-z95*math.Sqrt(0.5))
	near(t, "the upper end", math.Log(band.Upper[0]), 1+z95*math.Sqrt(0.5))
	near(t, "the upper end with noise", math.Log(layer(t, p, chart.OuterBand).Upper[0]), 0.5+z95*math.Sqrt(1.5))
}

func TestBandsMixTheMembers(t *testing.T) {
	m := altered(t, fitWith(t, given(t, "se(length=1)", 1), 1, 0, 1, 1, 2), func(s *gp.Snapshot) {
		narrow := s.Members[0]
		wide := narrow
		narrow.Values, narrow.Weight, wide.Values, wide.Weight = []float64{1}, 0.5, []float64{100}, 0.5
		s.Members = []gp.Member{narrow, wide}
	})
	// Far from the rows each member is its prior. The quantile is found to 10⁻¹² of the tail.
	upper := layer(t, panels(t, m, Options{X: []Axis{{Lo: 99, Hi: 100, Points: 2}}})[0], chart.Band).Upper[0]
	near(t, "the upper tail", (math.Erfc(upper/math.Sqrt2)+math.Erfc(upper/10/math.Sqrt2))/4, 0.025)
}

func TestOutliersDoNotSetTheScale(t *testing.T) {
	for inputs, rows := range map[int][]float64{
		1: {0, 1, 1, 1e4, 2, -1},
		3: {0, 0, 0, 1, 1, 0, 0, 1e4, 2, 0, 0, -1},
	} {
		m := altered(t, fit(t, unit, 0.1, inputs, rows...), func(s *gp.Snapshot) {
			s.Members[0].Outliers = []gp.Outlier{{Row: 1, Variance: 1e8}}
		})
		c := described(t, m, Options{})
		p := c.Panels[0]
		if marks := layer(t, p, chart.Outliers); len(marks.X) != 1 || max(marks.X[0], marks.Y[0]) != 1e4 || len(layer(t, p, chart.Points).X) != 2 {
			t.Errorf("%d inputs: the outliers are %+v", inputs, marks)
		}
		if p.X.Hi > 5 || p.Y.Hi > 5 {
			t.Errorf("%d inputs: the axes reach %g and %g", inputs, p.X.Hi, p.Y.Hi)
		}
		wantNote(t, c, "arrows: 1 outlier off the scale")
	}
}

func TestErrorBarsAreScaled(t *testing.T) {
	cfg := given(t, unit, 0)
	cfg.YErrScale = kernels.Fixed(3)
	m, err := gp.Fit(t.Context(), gp.Data{X: linalg.Column([]float64{0}), Y: []float64{1}, YErr: []float64{0.5}}, cfg)
	if err != nil {
		t.Fatal(err)
	}
	c := described(t, m, Options{})
	near(t, "the top of the bar", layer(t, c.Panels[0], chart.Points).Upper[0], 2.5)
	wantNote(t, c, "error bars × 3")
}

func TestEachLevelHasItsCurve(t *testing.T) {
	m := fitWith(t, given(t, unit+" * category(variance=1, scale=[1, 1], correlation=-0.5)", 1, number, category), 2, 0, 0, 4, 100, 1, 2)
	names := []string{"<script>g", "R&D"}
	o := Options{X: []Axis{{Hi: 1, Points: 2}, {LevelNames: names}}, Draws: 1}
	c := described(t, m, o)
	if len(c.Series) != 0 {
		t.Errorf("only one level has rows in the range, but the legend has %q", c.Series)
	}
	o.X[1].Levels = []int{0, 1}
	if c = described(t, m, o); !slices.Equal(c.Series, names) {
		t.Errorf("the legend has %q", c.Series)
	}
	for level, want := range []float64{2, -1} {
		p := ofSeries(c.Panels[0], level+1)
		near(t, "the mean", layer(t, p, chart.Mean).Y[0], want)
		if points, draw := layer(t, p, chart.Points), layer(t, p, chart.Draw); len(points.X) != 1-level || len(draw.Y) != 2 {
			t.Errorf("level %d has the points %v and the draw %v", level, points.X, draw.Y)
		}
	}
	var svg bytes.Buffer
	var parsed struct {
		Text []string `xml:"text"`
	}
	if err := SVG(&svg, m, o); err != nil || xml.Unmarshal(svg.Bytes(), &parsed) != nil || !slices.Equal(parsed.Text[:2], names) {
		t.Errorf("the labels did not stay text: %v, %q", err, parsed.Text)
	}
}

func TestManyLevelsKeepTheLargest(t *testing.T) {
	rows := []float64{1, 29, 0}
	for level := range 30 {
		rows = append(rows, 0, float64(level), 0)
	}
	c := described(t, fitWith(t, given(t, unit, 1, number, category), 2, rows...), Options{})
	if got := strings.Join(c.Series, ","); got != "c 0,c 1,c 2,c 3,c 4,c 5,c 6,c 7,c 8,c 29" {
		t.Errorf("the legend has %s", got)
	}
	wantNote(t, c, "10 of 30 levels, by most rows")
}

func TestFarLevelsAreShifted(t *testing.T) {
	cfg := given(t, unit, 1, number, category)
	cfg.Mean = gp.Constant
	c := described(t, fitWith(t, cfg, 2, 0, 0, -7000, 0, 1, 3), Options{})
	if want := []string{"c 0 +7003.0", "c 1"}; !slices.Equal(c.Series, want) {
		t.Errorf("the legend has %q, want %q", c.Series, want)
	}
	near(t, "the shifted point", layer(t, c.Panels[0], chart.Points).Y[0], 3)
}

func TestDriftIsHeldAndObservationsFollow(t *testing.T) {
	cfg := given(t, unit, 1, number, drift)
	cfg.Mean = gp.Constant
	m := fitWith(t, cfg, 2, 0, 1, 7, 1, 5, 15, 2, 0, 5) // y = 5 + 2d
	for at, axes := range map[float64][]Axis{2: nil, 0: {{}, {Points: 1}}} {
		p := panels(t, m, Options{X: axes})[0]
		for _, y := range slices.Concat(layer(t, p, chart.Points).Y, layer(t, p, chart.Mean).Y) {
			near(t, "y at the held drift", y, 5+2*at)
		}
	}
}

func TestFoldSplitsAProductWithLevels(t *testing.T) {
	const period, noiseSD = 2.5, 1e-3 // the data have no noise, so the fit is at least this close
	var rows []float64
	for i := range 121 {
		x, level := 0.35*float64(i-60), float64(i%2)
		rows = append(rows, x, level, math.Exp((1+level)*(x/10+math.Sin(2*math.Pi*x/period))))
	}
	cfg := given(t, "(linear(variance=1) + cycle(variance=1, period=2.5, harmonics=1, decay=1)) * category(variance=1, scale=[1, 2], correlation=0.5)",
		noiseSD*noiseSD, number, category)
	cfg.Transform = gp.Log
	p := panels(t, fitWith(t, cfg, 2, rows...), Options{Fold: true})[0]
	for series := 1; series <= 2; series++ {
		for _, kind := range []chart.Kind{chart.Points, chart.Mean} {
			l := layer(t, ofSeries(p, series), kind)
			for i, phase := range l.X {
				if want := float64(series) * math.Sin(2*math.Pi*phase); !(math.Abs(math.Log(l.Y[i])-want) <= noiseSD) {
					t.Fatalf("series %d: ln y is %g at phase %g, want %g", series, math.Log(l.Y[i]), phase, want)
				}
			}
		}
	}
}

func TestModelsWithoutDistancesAreDrawn(t *testing.T) {
	for input, want := range map[gp.Input]string{drift: "d", category: "observed y"} {
		cfg := given(t, "constant(variance=1)", 1, input)
		cfg.Mean = gp.Constant
		m := fitWith(t, cfg, 1, 0, 1, 0, 2, 1, 3, 1, 5)
		if got := panels(t, m, Options{})[0].X.Label; got != want {
			t.Errorf("the horizontal axis is %q, want %q", got, want)
		}
		if _, err := describe(m, Options{Variogram: true}, 800); err == nil || !strings.Contains(err.Error(), "neither a drift") {
			t.Errorf("the variogram gives the error %v", err)
		}
	}
}

func TestApproximationIsNoted(t *testing.T) {
	cfg := given(t, unit, 1)
	cfg.Neighbours = 2
	wantNote(t, described(t, fitWith(t, cfg, 2, 0, 0, 1, 1, 1, 2, 2, 0, 3), Options{}), "approximate, from nearest neighbours")
}
