package plot

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/krige/krige/gp/plot/internal/chart"
)

// leaveOneOut describes a model of any count of inputs by how well it predicts
// each observation from the others.
func (s *subject) leaveOneOut() ([]chart.Panel, error) {
	heldOut, err := s.model.HeldOut(context.Background())
	if err != nil {
		return nil, err
	}
	predicted := slices.DeleteFunc(s.allRows(), func(row int) bool { return math.IsNaN(heldOut[row].Mean()) })
	if len(predicted) == 0 && len(heldOut) > 0 {
		return nil, errors.New("no row can be left out, since the mean needs each of them")
	}
	if needed := len(heldOut) - len(predicted); needed > 0 {
		s.notef("without %d of %d rows, which the mean cannot spare", needed, len(heldOut))
	}
	s.splitSeries(predicted, chart.MaxSeries)
	var layers, observed []chart.Layer
	for _, one := range s.series {
		rows, outliers := s.splitOutliers(one.rows)
		points := chart.Layer{Kind: chart.Points, Series: one.number, X: pick(s.data.Y, rows)}
		points.Name = one.nameIfAlone("predicted from the other rows")
		for _, row := range rows {
			appendInterval(&points, heldOut[row])
		}
		// An outlier's own noise would swamp its interval, and under a logarithm its mean.
		marks := outlierLayer(one, pick(s.data.Y, outliers), nil)
		for _, row := range outliers {
			marks.Y = append(marks.Y, heldOut[row].Quantile(0.5))
		}
		layers = append(layers, points, marks)
		observed = append(observed, chart.Layer{Kind: chart.Points, X: points.X, Y: points.X}, outlierLayer(one, marks.X, marks.X))
	}
	if len(s.series) > 1 {
		s.notef("each predicted from the other rows")
	}
	x := s.yAxis("observed "+s.YLabel, observed)
	lo, hi := chart.Extent(observed)
	ends := []float64{lo, hi}
	layers = append(layers, chart.Layer{Kind: chart.Reference, Name: "exact", Series: chart.Neutral, X: ends, Y: ends})
	return []chart.Panel{{X: x, Y: s.yAxis("predicted "+s.YLabel+", 95% interval", layers), Layers: layers}}, nil
}
