package plot

import (
	"math"
	"slices"
	"testing"

	"github.com/krige/krige/gp/plot/internal/chart"
)

func TestMapsKeepTheirShape(t *testing.T) {
	const apart = "se(variance=1, length=[1, 2])"
	for _, c := range []struct {
		kernel, first, second, across string
		aspect                        float64
	}{
		{apart, "depth", "age", "depth", 0},
		{unit, "a", "b", "a", 0.5},
		{"se(variance=1, length=[1, 2], angle=30)", "a", "b", "a", 0.5},
		{apart, "Yloc", "Xloc", "Xloc", 2},
		{apart, "easting", "northing", "easting", 0.5},
		// At 60° a degree of longitude is half as long as one of latitude.
		{apart, "lon", "lat", "lon", 1},
		{apart, "Latitude", "Longitude", "Longitude", 4},
		{"se(variance=1, length=500, sphere, inputs=[2, 1])", "a", "b", "b", 4},
	} {
		axes := []Axis{{Label: c.first, Lo: 40, Hi: 80, Points: 2}, {Label: c.second, Lo: 50, Hi: 70, Points: 2}}
		p := panels(t, fit(t, c.kernel, 1, 2, 60, 55, 1), Options{X: axes})[0]
		if p.X.Label != c.across || math.Abs(p.Aspect-c.aspect) > 1e-12 {
			t.Errorf("%+v: got %s across and the aspect %g", c, p.X.Label, p.Aspect)
		}
	}
}

func TestMapHoldsAnInput(t *testing.T) {
	m := fit(t, unit, 1, 3, 0, 7, 0, 4, 1, 107, 1, 9)
	for at, note := range map[float64]string{7: "x2 = 7", 8: "x2 = 8, observed within ±5"} {
		c := described(t, m, Options{X: []Axis{{Hi: 1, Points: 2}, {Lo: at, Hi: at, Points: 1}, {Hi: 1, Points: 2}}})
		wantNote(t, c, note)
		near(t, "the mean at the corner", c.Panels[0].Field.Values[0], 2*math.Exp(-(at-7)*(at-7)/2))
		if sites := layer(t, c.Panels[0], chart.Sites); !slices.Equal(sites.Values, []float64{4}) {
			t.Errorf("the mean shows the observations %v", sites.Values)
		}
	}
}

func TestSitesWrapIntoTheMap(t *testing.T) {
	m := fit(t, "se(variance=1, length=500, sphere)", 1, 2, 350, 10, 1)
	p := panels(t, m, Options{X: []Axis{{Lo: -180, Hi: 180, Points: 2}, {Lo: -90, Hi: 90, Points: 2}}})[0]
	if got := layer(t, p, chart.Sites).X; !slices.Equal(got, []float64{-10}) {
		t.Errorf("the longitudes are %v, want -10", got)
	}
}
