package plot

import (
	"math/rand/v2"
	"slices"

	"github.com/krige/krige/gp"
	"github.com/krige/krige/gp/plot/internal/chart"
	"github.com/krige/krige/linalg"
)

// Counts of points along a curve.
const (
	minCurveSteps  = 100
	maxCurvePoints = 5000
	drawPoints     = 400 // of all series together; draws cost the cube of this
)

// curve describes a model along one input.
func (s *subject) curve() ([]chart.Panel, error) {
	input := s.varying[0]
	x := s.axis(input, 0.015)
	s.splitSeries(s.rowsWithin(s.rowsAtHeldValues(), input, x.Lo, x.Hi), chart.MaxSeries)
	curves, err := s.curves(x)
	if err != nil {
		return nil, err
	}
	return s.curvePanel(x, s.YLabel, s.data.X.Col(input), curves), nil
}

// curvePanel puts the curves beside the observations, given the place of every row along x.
func (s *subject) curvePanel(x chart.Axis, yLabel string, places []float64, curves []chart.Layer) []chart.Panel {
	layers := append(s.observations(places), curves...)
	s.alignSeries(layers)
	return []chart.Panel{{X: x, Y: s.yAxis(yLabel, layers), Layers: layers}}
}

// observations returns the points and the outliers of each series, given the
// place of every row along the horizontal axis.
func (s *subject) observations(x []float64) (layers []chart.Layer) {
	scale := s.shownBarScale()
	if scale != 1 {
		s.notef("error bars × %.3g", scale)
	}
	for _, one := range s.series {
		rows, outliers := s.splitOutliers(one.rows)
		points := chart.Layer{Kind: chart.Points, Series: one.number, X: pick(x, rows), Y: pick(s.data.Y, rows)}
		points.Name = one.nameIfAlone("observed")
		if s.data.YErr != nil {
			points.Lower, points.Upper = slices.Clone(points.Y), slices.Clone(points.Y)
			for i, row := range rows {
				points.Lower[i] -= scale * s.data.YErr[row]
				points.Upper[i] += scale * s.data.YErr[row]
			}
		}
		layers = append(layers, points, outlierLayer(one, pick(x, outliers), pick(s.data.Y, outliers)))
	}
	return layers
}

func outlierLayer(one series, x, y []float64) chart.Layer {
	return chart.Layer{Kind: chart.Outliers, Name: "outlier", Series: one.number, X: x, Y: y}
}

// shownBarScale returns the factor by which error bars are drawn. It is the
// model's, unless the data allow that the bars were right as given.
func (s *subject) shownBarScale() float64 {
	for _, v := range s.model.Values() {
		if v.Name == "yerr_scale" && v.Interval != nil && v.Interval.Lower <= 1 && 1 <= v.Interval.Upper {
			return 1
		}
	}
	if s.data.YErr == nil {
		return 1
	}
	return s.model.YErrScale()
}

// curves returns the means, the bands, the draws and the reference along a. No
// two of their slices share storage.
func (s *subject) curves(a chart.Axis) (layers []chart.Layer, err error) {
	var x []float64
	for _, one := range s.series {
		x = s.curveInputs(a, one)
		predictions, err := s.predict(one.along(s.varying[0], x), nil)
		if err != nil {
			return nil, err
		}
		layers = append(layers, s.meanAndBands(one, x, predictions)...)
	}
	draws, err := s.draws(a, len(x))
	if err != nil {
		return nil, err
	}
	layers = append(layers, draws...)
	if s.Reference != nil {
		y := make([]float64, len(x))
		for i := range y {
			y[i] = s.Reference(x[i])
		}
		layers = append(layers, chart.Layer{Kind: chart.Reference, Name: "reference", Series: s.series[0].number, X: x, Y: y})
	}
	return layers, nil
}

// meanAndBands returns those of one series. Many bands would hide each other, so
// that of new observations is only for a lone series or for noise that varies,
// and among very many series there are none.
func (s *subject) meanAndBands(one series, x []float64, predictions []gp.Prediction) []chart.Layer {
	const (
		mostBands = 6
		wider     = 1.1 // by less than this, a second band cannot be seen
	)
	band := func(kind chart.Kind, name string, of func(gp.Prediction) gp.Distribution) (chart.Layer, float64) {
		l, width := chart.Layer{Kind: kind, Name: name, Series: one.number, X: slices.Clone(x)}, 0.0
		for i, p := range predictions {
			appendInterval(&l, of(p))
			width += l.Upper[i] - l.Lower[i]
		}
		return l, width
	}
	inner, innerWidth := band(chart.Band, "95% band", func(p gp.Prediction) gp.Distribution { return p.Function })
	layers := []chart.Layer{{Kind: chart.Mean, Name: "mean", Series: one.number, X: slices.Clone(x), Y: slices.Clone(inner.Y)}}
	if len(s.series) > mostBands {
		return layers
	}
	layers = append(layers, inner)
	if len(s.series) == 1 || s.form.VaryingNoise {
		outer, outerWidth := band(chart.OuterBand, "95% with noise", func(p gp.Prediction) gp.Distribution { return p.Observation })
		if outerWidth > wider*innerWidth {
			layers = append(layers, outer)
		}
	}
	return layers
}

// appendInterval adds the mean of d and its 95% interval to l.
func appendInterval(l *chart.Layer, d gp.Distribution) {
	l.Y, l.Lower, l.Upper = append(l.Y, d.Mean()), append(l.Lower, d.Quantile(lowerTail)), append(l.Upper, d.Quantile(upperTail))
}

// draws returns random functions along a, on at most so many points. Each is
// drawn for all series together, so that they show how the levels are related.
func (s *subject) draws(a chart.Axis, points int) (layers []chart.Layer, err error) {
	if s.Draws == 0 {
		return nil, nil
	}
	at := steps(a, min(points, max(drawPoints/len(s.series), minCurveSteps)))
	x := linalg.Matrix{Rows: len(at) * len(s.series), Cols: len(s.inputs), Stride: len(s.inputs)}
	for _, one := range s.series {
		along := one.along(s.varying[0], at)
		for i := range along.Rows {
			x.Data = append(x.Data, along.Row(i)...)
		}
	}
	draws := linalg.NewMatrix(x.Rows, s.Draws)
	if err := s.model.Sample(draws, x, rand.New(rand.NewPCG(s.Seed, 0))); err != nil {
		return nil, err
	}
	for j := range s.Draws {
		for i, y := range slices.Collect(slices.Chunk(draws.Col(j), len(at))) {
			layers = append(layers, chart.Layer{Kind: chart.Draw, Name: "draws", Series: s.series[i].number, X: slices.Clone(at), Y: y})
		}
	}
	return layers, nil
}

// curveInputs returns where along a the curves of a series are evaluated. Unless
// the user chose them the steps are uneven, or a period shorter than a step would
// show as a false slow wave. They also take in the lowest and the highest
// observation of each step, where a rough mean has its peaks and the band its waists.
func (s *subject) curveInputs(a chart.Axis, one series) []float64 {
	input := s.varying[0]
	if count := s.X[input].Points; count > 0 {
		return steps(a, min(count, maxCurvePoints))
	}
	type extremes struct {
		low, high int // rows
		found     bool
	}
	count := max(min(s.detail, s.predictionBudget()/(3*len(s.series))), minCurveSteps)
	bins := make([]extremes, count+1)
	for _, row := range one.rows {
		x, y := s.data.X.Row(row)[input], s.data.Y[row]
		if x < a.Lo || x > a.Hi {
			continue
		}
		switch b := &bins[int(a.Share(x)*float64(count))]; {
		case !b.found:
			*b = extremes{row, row, true}
		case y < s.data.Y[b.low]:
			b.low = row
		case y > s.data.Y[b.high]:
			b.high = row
		}
	}
	x := []float64{a.Lo, a.Hi}
	offsets := rand.New(rand.NewPCG(0, 0))
	for i, b := range bins {
		x = append(x, a.At((float64(i)+offsets.Float64())/float64(count)))
		if b.found {
			x = append(x, s.data.X.Row(b.low)[input], s.data.X.Row(b.high)[input])
		}
	}
	slices.Sort(x)
	return slices.Compact(x)
}
