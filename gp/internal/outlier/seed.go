package outlier

import (
	"math"
	"slices"

	"github.com/krige/krige/gp/internal/noise"
	"github.com/krige/krige/gp/internal/order"
)

// Seeds returns the readings that lie so far from all others that they could
// ruin a first fit. It needs no model.
func Seeds(y []float64) []noise.Outlier {
	const far = 5 // times the distance from the median within which nine in ten lie
	miss := departuresFromMedian(y)
	limit := far * sizeQuantile(miss, 0.89)
	var wild []int
	for row, v := range miss {
		if math.Abs(v) > limit && limit > 0 {
			wild = append(wild, row)
		}
	}
	return worst(wild, miss)
}

// Seeds returns the readings of a series that could ruin a first fit: those far
// from a running median, unless they last or recur. It needs no model.
func (s *Series) Seeds(y []float64) []noise.Outlier {
	brief, miss := s.briefSpikes(y)
	return worst(slices.DeleteFunc(brief, func(row int) bool { return s.recurring[row] }), miss)
}

// Recurring returns the rows, in no order, at which spikes in y recur with a period.
func (s *Series) Recurring(y []float64) []int {
	brief, _ := s.briefSpikes(y)
	return slices.DeleteFunc(brief, func(row int) bool { return !s.recurring[row] })
}

// briefSpikes returns the spikes that do not last, and notes those that recur.
func (s *Series) briefSpikes(y []float64) (brief []int, miss []float64) {
	wild, miss := s.spikes(y)
	brief, _ = s.splitByDuration(y, miss, wild)
	s.findRecurring(brief, miss)
	return brief, miss
}

// spikes returns the rows that lie far from a running median, and their misses.
func (s *Series) spikes(y []float64) (wild []int, miss []float64) {
	const far = 5 // times the sd of the step from one reading to the next
	miss = make([]float64, len(y))
	steps, window := s.steps(y), make([]float64, 0, 4*Run+1)
	for track, end := range s.starts[1:] {
		first := s.starts[track]
		// The upper quartile serves where most readings equal the last, as rounded ones do.
		limit := far * max(robustSD(steps[first+1:end]), sizeQuantile(steps[first+1:end], 0.75)/1.15)
		done := first
		for jump := first + 1; jump < end && limit > 0; jump++ {
			if math.Abs(steps[jump]) <= limit {
				continue
			}
			lo, hi := s.around(jump, Run)
			for done = max(done, lo); done < hi; done++ {
				window = window[:0]
				for place, last := s.around(done, 2*Run); place < last; place++ {
					window = append(window, y[s.row(place)])
				}
				row := s.row(done)
				// A reading also has to leave the spread of the window, as on a slope it may not.
				middle, spread := order.Quantile(window, 0.5), order.Quantile(window, 0.7)-order.Quantile(window, 0.3)
				if miss[row] = y[row] - middle; math.Abs(miss[row]) > max(limit, 2*spread) {
					wild = append(wild, row)
				}
			}
		}
	}
	return wild, miss
}

// worst returns as outliers those of the rows that miss most, as many as there may be.
func worst(rows []int, miss []float64) (outliers []noise.Outlier) {
	order.By(rows, func(row int) float64 { return -math.Abs(miss[row]) })
	rows = rows[:min(len(rows), maxOutliers(len(miss)))]
	slices.Sort(rows)
	for _, row := range rows {
		outliers = append(outliers, New(row, miss[row], math.Inf(1)))
	}
	return outliers
}
