package outlier

import (
	"slices"

	"github.com/krige/krige/gp/internal/noise"
	"github.com/krige/krige/gp/internal/order"
)

// LeastMiss returns by how much a row among so many must miss to be an outlier,
// whatever the model. It is 0 unless many of the readings y tie. series may be nil.
//
// Dry days, rare counts and coarsely rounded readings mostly repeat one value.
// Those that leave it are all the noise there is, yet a model would gain without
// bound by setting them aside. So a row has to stand out from those too.
func LeastMiss(y []float64, series *Series, rows int) float64 {
	departures, few := departuresFromMedian, Run
	if series != nil {
		departures, few = series.steps, 2*Run // a spike takes a step out, and one back
	}
	sizes := slices.DeleteFunc(departures(y), func(v float64) bool { return v == 0 })
	if len(sizes) < few || 3*len(sizes) > 2*len(y) {
		return 0
	}
	return Limit(rows) * sizeQuantile(sizes, 0.75)
}

// MissingBy returns those of the outliers that miss by the given size or more. It
// overwrites the slice.
func MissingBy(outliers []noise.Outlier, least float64) []noise.Outlier {
	return slices.DeleteFunc(outliers, func(o noise.Outlier) bool { return o.Variance < least*least })
}

func departuresFromMedian(y []float64) []float64 {
	departures := slices.Clone(y)
	middle := order.Quantile(departures, 0.5)
	for row, v := range y {
		departures[row] = v - middle
	}
	return departures
}

// steps returns, by place, how far each reading lies above the one before it on its
// track. The first of a track has 0.
func (s *Series) steps(y []float64) []float64 {
	steps := make([]float64, len(y))
	for track, end := range s.starts[1:] {
		for place := s.starts[track] + 1; place < end; place++ {
			steps[place] = y[s.row(place)] - y[s.row(place-1)]
		}
	}
	return steps
}
