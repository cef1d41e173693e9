package plot

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/krige/krige/gp/plot/internal/chart"
	"github.com/krige/krige/linalg"
)

// Counts of points along a curve.
const (
	minCurveSteps  = 100
	maxCurvePoints = 5000
	drawPoints     = 400 // draws cost the cube of this
)

// curve describes a model of one input.
func (s subject) curve() ([]chart.Panel, error) {
	observed := s.observed()
	x, err := s.axis(0, observed.X, 0.015)
	if err != nil {
		return nil, err
	}
	observed = within(observed, x, chart.Axis{Lo: math.Inf(-1), Hi: math.Inf(1)})
	curves, err := s.curves(x, observed)
	if err != nil {
		return nil, err
	}
	layers := append([]chart.Layer{observed}, curves...)
	return []chart.Panel{{X: x, Y: s.yAxis(s.YLabel, layers), Layers: layers}}, nil
}

func (s subject) observed() chart.Layer {
	l := chart.Layer{Kind: chart.Points, Name: "observed", X: s.data.X.Col(0), Y: s.data.Y}
	if len(s.data.YErr) > 0 {
		l.Err = s.data.YErr
	}
	return l
}

// curves returns the mean, the band, the draws and the reference along a. Each
// has an X and a Y of its own.
func (s subject) curves(a chart.Axis, observed chart.Layer) ([]chart.Layer, error) {
	x := s.places(a, observed)
	mean, band, err := s.predict(linalg.Column(x))
	if err != nil {
		return nil, err
	}
	for i := range band {
		band[i] *= z95
	}
	layers := []chart.Layer{
		{Kind: chart.Mean, Name: "mean", X: x, Y: mean},
		{Kind: chart.Band, Name: "95% band", X: slices.Clone(x), Y: slices.Clone(mean), Err: band},
	}
	if s.Draws > 0 {
		at := steps(a, min(len(x), drawPoints))
		draws := linalg.NewMatrix(len(at), s.Draws)
		if err := s.model.Sample(draws, linalg.Column(at), rand.New(rand.NewPCG(s.Seed, 0))); err != nil {
			return nil, err
		}
		for j := range s.Draws {
			layers = append(layers, chart.Layer{Kind: chart.Draw, Name: "draws", X: slices.Clone(at), Y: draws.Col(j)})
		}
	}
	if s.Reference != nil {
		y := make([]float64, len(x))
		for i := range y {
			y[i] = s.Reference(x[i])
		}
		layers = append(layers, chart.Layer{Kind: chart.Reference, Name: "reference", X: slices.Clone(x), Y: y})
	}
	return layers, nil
}

// places returns where along a the model is evaluated. Unless the user chose
// them the steps are uneven, or a period shorter than a step would show as a
// false slow wave. They also take in the lowest and the highest observation of
// each step, where a rough mean has its peaks and the band its waists.
func (s subject) places(a chart.Axis, observed chart.Layer) []float64 {
	if count := s.given(0).Points; count > 0 {
		return steps(a, min(count, maxCurvePoints))
	}
	type extremes struct {
		low, high int
		some      bool
	}
	count := max(min(s.detail, s.affordable()/3), minCurveSteps)
	bins := make([]extremes, count+1)
	for i, y := range observed.Y {
		switch b := &bins[int(a.Share(observed.X[i])*float64(count))]; {
		case !b.some:
			*b = extremes{i, i, true}
		case y < observed.Y[b.low]:
			b.low = i
		case y > observed.Y[b.high]:
			b.high = i
		}
	}
	x := []float64{a.Lo, a.Hi}
	shake := rand.New(rand.NewPCG(0, 0))
	for i, b := range bins {
		x = append(x, a.At((float64(i)+shake.Float64())/float64(count)))
		if b.some {
			x = append(x, observed.X[b.low], observed.X[b.high])
		}
	}
	slices.Sort(x)
	return slices.Compact(x)
}
