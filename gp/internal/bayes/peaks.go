package bayes

import (
	"math"
	"slices"

	"github.com/krige/krige/gp/internal/order"
)

// A Rival is a mode with other periods than the best one's.
type Rival struct {
	Values []float64
	Weight float64 // the share of the posterior that lies about its periods
}

// Rivals returns the other periods that hold at least 1% of the posterior, the weightiest first.
func (q *Posterior) Rivals() []Rival {
	var rivals []Rival
	weights, _ := q.peakWeights()
	for k, weight := range weights {
		if k > 0 && weight >= 0.01 {
			rivals = append(rivals, Rival{q.space.valuesAt(q.modes[k].z), weight})
		}
	}
	order.By(rivals, func(r Rival) float64 { return -r.Weight })
	return rivals
}

// peakFor returns the peak of a mode that is about to be appended: that of the
// first mode whose periods overlap its own, or else a new one.
func (q *Posterior) peakFor(e *ellipsoid) int {
	for _, m := range q.modes {
		apart := func(i int) bool { return math.Abs(e.centre[i]-m.centre[i]) > 2*(e.spread(i)+m.spread(i)) }
		if !slices.ContainsFunc(q.space.periods, apart) {
			return m.peak
		}
	}
	return len(q.modes)
}

// stray stands for the peak of a point whose periods are near those of no mode.
const stray = -1

// peakAt returns the peak of the mode whose periods are nearest to those of z.
func (q *Posterior) peakAt(z []float64) int {
	peak, nearest := stray, 8.0 // standard deviations
	for _, m := range q.modes {
		distance := 0.0
		for _, i := range q.space.periods {
			distance = max(distance, math.Abs(z[i]-m.centre[i])/m.spread(i))
		}
		if distance < nearest {
			peak, nearest = m.peak, distance
		}
	}
	return peak
}

// peakWeights returns the share of the posterior in each peak, and that in none.
func (q *Posterior) peakWeights() (weights []float64, strays float64) {
	weights = make([]float64, len(q.modes))
	if !q.Sampled() {
		for _, m := range q.modes {
			weights[m.peak] += m.weight
		}
	}
	for _, p := range q.particles {
		if peak := q.peakAt(p.z); peak == stray {
			strays += p.weight
		} else {
			weights[peak] += p.weight
		}
	}
	return weights, strays
}
