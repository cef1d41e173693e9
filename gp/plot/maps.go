package plot

import (
	"math"

	"github.com/krige/krige/gp/plot/internal/chart"
	"github.com/krige/krige/linalg"
)

// Counts of points along a side of a map.
const (
	minMapPoints = 32
	mapPoints    = 100
	maxMapPoints = 300
)

// maps describes a model of two inputs.
func (s subject) maps() ([]chart.Panel, error) {
	usual := max(min(s.detail/4, int(math.Sqrt(float64(s.affordable()))), mapPoints), minMapPoints)
	var axes [2]chart.Axis
	var values, grid [2][]float64
	for input := range axes {
		var err error
		values[input] = s.data.X.Col(input)
		if axes[input], err = s.axis(input, values[input], 0.03); err != nil {
			return nil, err
		}
		grid[input] = steps(axes[input], size(s.given(input).Points, usual, 2, maxMapPoints))
	}
	cols, rows := len(grid[0]), len(grid[1])
	x := linalg.NewMatrix(cols*rows, 2)
	for i := range x.Rows {
		x.Row(i)[0], x.Row(i)[1] = grid[0][i/rows], grid[1][i%rows]
	}
	mean, sd, err := s.predict(x)
	if err != nil {
		return nil, err
	}
	sites := within(chart.Layer{Kind: chart.Sites, Name: "observed", X: values[0], Y: values[1]}, axes[0], axes[1])
	panel := func(name string, values []float64, palette chart.Palette, layers ...chart.Layer) chart.Panel {
		field := chart.Field{Name: name + " of " + s.YLabel, Cols: cols, Rows: rows, Values: values, Palette: palette}
		return chart.Panel{X: axes[0], Y: axes[1], Field: &field, Layers: layers}
	}
	// The sites explain the sd, and would only hide the mean.
	return []chart.Panel{panel("mean", mean, chart.Cool()), panel("sd", sd, chart.Warm(), sites)}, nil
}
