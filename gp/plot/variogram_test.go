package plot

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/krige/krige/gp"
	"github.com/krige/krige/gp/plot/internal/chart"
)

func TestVariogramOfOnePair(t *testing.T) {
	for _, c := range []struct {
		kernel, label   string
		second          []float64 // the first row lies at the origin
		distance, rSqrd float64
	}{
		{"se(variance=3, length=2)", "lag in x", []float64{1}, 1, 0.25},
		{"se(variance=3, length=10)", "distance", []float64{3, 4}, 5, 0.25},
		{"se(variance=3, length=[4, 2], angle=45)", "distance along 45° (across it × 2)", []float64{-1, 1}, 2 * math.Sqrt2, 0.5},
		{"se(variance=3, length=6371, sphere)", "distance (km)", []float64{60, 0}, 6371, 1},
		{"se(variance=3, length=[1, 2, 3])", "distance, in the kernel's lengths", []float64{0, 2, 3}, math.Sqrt2, 2},
	} {
		rows := append(append(make([]float64, len(c.second)), 1), append(c.second, 5)...)
		p := panels(t, fit(t, c.kernel, 0.5, len(c.second), rows...), Options{Variogram: true})[0]
		if p.X.Label != c.label {
			t.Errorf("%s: the label is %q", c.kernel, p.X.Label)
		}
		points := layer(t, p, chart.Points)
		near(t, c.kernel+": the relative distance", points.X[0]/c.distance, 1)
		near(t, c.kernel+": the semivariance", points.Y[0], 8)
		near(t, c.kernel+": the model's", layer(t, p, chart.Mean).Y[0], 0.5+3*(1-math.Exp(-c.rSqrd/2)))
	}
}

func TestVariogramTakesOutTheMean(t *testing.T) {
	cfg := given(t, unit, 0.25, number, drift, category)
	cfg.Mean, cfg.Transform = gp.Linear, gp.Log
	var rows []float64
	for i := range 12 {
		x, d, level := float64(i/2), float64(i*i%5), float64(i%2)
		rows = append(rows, x, d, level, math.Exp(x-d/2+level))
	}
	p := panels(t, fitWith(t, cfg, 3, rows...), Options{Variogram: true})[0]
	for series := 1; series <= 2; series++ {
		near(t, "the semivariance", layer(t, ofSeries(p, series), chart.Points).Y[0], 0)
		near(t, "the model's", layer(t, ofSeries(p, series), chart.Mean).Y[0], 1.25-math.Exp(-0.5))
	}
}

func TestVariogramOfManyRowsResolvesShortLags(t *testing.T) {
	// This autoregression is a draw from the Matérn 1/2 kernel, with its rows shuffled.
	const n, length = 40_000, 3
	rng, rho := rand.New(rand.NewPCG(4, 4)), math.Exp(-1.0/length)
	rows, y := make([]float64, 2*n), 0.0
	for i, row := range rng.Perm(n) {
		y = rho*y + math.Sqrt(1-rho*rho)*rng.NormFloat64()
		rows[2*row], rows[2*row+1] = float64(i), y
	}
	c := described(t, fit(t, "matern12(variance=1, length=3)", 0, 1, rows...), Options{Variogram: true})
	wantNote(t, c, "a sample of the pairs")
	points := layer(t, c.Panels[0], chart.Points)
	if len(points.X) != 6*length {
		t.Fatalf("the lags are %v", points.X)
	}
	for i, lag := range points.X {
		want := 1 - math.Exp(-lag/length)
		// A sum of up to 40,000 equal terms may lose two more digits than near allows.
		near(t, "the model's semivariance", layer(t, c.Panels[0], chart.Mean).Y[i]/100, want/100)
		// A mean of m squared normals has a relative sd of √(2/m). The sample has fewest pairs
		// at the longest lag, about 2,500, and 5 sds of that are 14%.
		if math.Abs(points.Y[i]/want-1) > 0.14 {
			t.Errorf("at lag %g the semivariance is %g, want about %g", lag, points.Y[i], want)
		}
	}
}
