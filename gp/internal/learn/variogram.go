package learn

import (
	"math"

	"github.com/krige/krige/gp/internal/order"
	"github.com/krige/krige/gp/internal/param"
)

// variogramStarts returns a start for each input of a large field that y follows
// on its own, at a scale far below the usual start. With the other lengths
// short as well, or that one long, such rows look like noise.
func (s *search) variogramStarts() (starts [][]float64) {
	if !s.largeField {
		return nil
	}
	for i := range s.space.axes {
		a := &s.space.axes[i]
		if a.Kind != param.Length || len(a.parameter.Inputs) != 1 || len(a.leaf().Inputs) < 2 {
			continue
		}
		length := s.halfSill(a.parameter.Inputs[0])
		if !(a.Lo < length && length < a.Usual/10) {
			continue
		}
		starts = append(starts, s.space.point(func(j int) float64 {
			switch other := &s.space.axes[j]; {
			case j == i:
				return length
			case other.Kind == param.Length && other.leaf() == a.leaf():
				return clamp(10*other.Unit, other.Lo, other.Hi)
			}
			return math.NaN()
		}))
	}
	return starts
}

// halfSill returns the distance at which the semivariogram along one input has
// risen half way from its first value to the variance of y, or NaN if it starts
// near that.
func (s *search) halfSill(input int) float64 {
	const pairs, flat = 4096, 0.8
	d := s.data
	x, places, err := order.Sort(s.ctx, d.column(input, d.kept))
	first := math.NaN()
	for lag := 1; lag < len(x)/10 && err == nil; lag *= 2 {
		var count, distance, squares float64
		for i := 0; i+lag < len(x); i += len(x)/pairs + 1 {
			if x[i+lag] > x[i] { // equal values are in the table's order, which says nothing of this input
				step := d.y[d.kept[places[i+lag]]] - d.y[d.kept[places[i]]]
				count, distance, squares = count+1, distance+(x[i+lag]-x[i]), squares+step*step/d.variance
			}
		}
		switch share := squares / count / 2; {
		case count < pairs/4:
		case math.IsNaN(first) && share > flat:
			return math.NaN()
		case math.IsNaN(first):
			first = share
		case share > (first+1)/2:
			return distance / count
		}
	}
	return math.NaN()
}
