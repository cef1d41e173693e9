package plot

import (
	"math"

	"github.com/krige/krige/gp/plot/internal/chart"
)

// leaveOneOut describes a model of any count of inputs by how well it predicts
// each observation from the others.
func (s subject) leaveOneOut() ([]chart.Panel, error) {
	n := len(s.data.Y)
	mean, bars := make([]float64, n), make([]float64, n)
	if _, err := s.model.LeaveOneOut(mean, bars); err != nil {
		return nil, err
	}
	for i, variance := range bars {
		bars[i] = z95 * math.Sqrt(variance)
	}
	lo, hi := chart.Range(s.data.Y)
	layers := []chart.Layer{
		{Kind: chart.Points, Name: "predicted from the other rows", X: s.data.Y, Y: mean, Err: bars},
		{Kind: chart.Reference, Name: "exact", X: []float64{lo, hi}, Y: []float64{lo, hi}},
	}
	y := s.yAxis("predicted "+s.YLabel+", 95% interval", layers)
	x := chart.Axis{Label: "observed " + s.YLabel, Lo: lo, Hi: hi, Reversed: s.ReverseY}.Padded(0.03)
	return []chart.Panel{{X: x, Y: y, Layers: layers}}, nil
}
