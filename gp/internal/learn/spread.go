package learn

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/krige/krige/gp/internal/order"
	"github.com/krige/krige/kernels/eval"
)

// A spread describes one input, or several together. All but square are 0 for
// an input that never varies.
type spread struct {
	span, sd            float64
	leastGap, medianGap float64 // between neighbouring distinct values of one group
	square              float64 // the mean of x²
	// step is that of the grid on which the values lie, or 0 if they are uneven.
	step float64
}

// newSpread describes the values x, which it may overwrite. Unless groups is nil,
// it gives the group of each. The result is of no use if ctx ends.
func newSpread(ctx context.Context, x []float64, groups *grouping) spread {
	x, places, err := order.Sort(ctx, x)
	if err != nil {
		return spread{}
	}
	mean, sd := moments(x)
	s := spread{span: min(x[len(x)-1]-x[0], math.MaxFloat64), sd: sd, square: mean*mean + sd*sd}
	if s.span == 0 {
		return s
	}
	gaps := groups.gaps(x, places)
	if len(gaps) == 0 {
		gaps = []float64{s.span}
	}
	s.leastGap, s.medianGap = slices.Min(gaps), quantile(gaps, 0.5)
	// The median gap finds months that are given in days, and the least gap a grid
	// with most rows missing.
	if onGrid(gaps, s.medianGap, 0.05) {
		s.step = s.medianGap
	} else if onGrid(gaps, s.leastGap, 0.001) {
		s.step = s.leastGap
	}
	return s
}

// onGrid reports whether nine gaps in ten are a whole number of steps, to within
// the given share of a step.
func onGrid(gaps []float64, step, tolerance float64) bool {
	misses := 0
	for _, gap := range gaps {
		if steps := gap / step; !(math.Abs(steps-max(math.RoundToEven(steps), 1)) <= tolerance) {
			misses++
		}
	}
	return misses <= len(gaps)/10
}

// joint describes inputs that share a parameter. Scales of 0 become 1.
func joint(spreads ...spread) spread {
	j := spread{leastGap: math.Inf(1), step: math.Inf(1)}
	for _, in := range spreads {
		j.span, j.sd, j.medianGap = max(j.span, in.span), math.Hypot(j.sd, in.sd), max(j.medianGap, in.medianGap)
		j.square += in.square
		if in.span > 0 {
			j.leastGap, j.step = min(j.leastGap, in.leastGap), min(j.step, in.step)
		}
	}
	if j.span == 0 {
		j.span, j.sd, j.leastGap, j.medianGap, j.step = 1, 1, 1, 1, 1
	}
	j.sd /= math.Sqrt(float64(max(len(spreads), 1)))
	j.square = cmp.Or(j.square, 1)
	return j
}

func (s spread) extent() eval.Extent {
	return eval.Extent{Span: s.span, SD: s.sd, MidGap: s.medianGap, LeastGap: s.leastGap, Square: s.square}
}

// leverage returns the mean of x·x over its variance, for so many inputs. It is
// large where they lie far from the origin.
func (s spread) leverage(inputs int) float64 {
	return clamp(s.square/s.sd/s.sd/float64(inputs), 1, 1e16)
}

// sample returns up to a few thousand of the values, evenly spaced.
func sample[T any](v []T) []T {
	some := make([]T, min(len(v), 4096))
	for i := range some {
		some[i] = v[int64(i)*int64(len(v))/int64(len(some))]
	}
	return some
}

// quantile estimates the value under which the given share of v lies.
func quantile(v []float64, share float64) float64 {
	some := sample(v)
	rank := int(share * float64(len(some)-1))
	order.Select(some, rank)
	return some[rank]
}

// moments returns the mean and the standard deviation, which is exactly 0 for
// equal values. It squares nothing that could overflow.
func moments(v []float64) (mean, sd float64) {
	lo, hi := slices.Min(v), slices.Max(v)
	radius := hi/2 - lo/2
	if radius == 0 {
		return lo, 0
	}
	middle, n := lo+radius, float64(len(v))
	var sum, squares float64
	for _, x := range v {
		u := (x - middle) / radius
		sum, squares = sum+u, squares+u*u
	}
	return middle + radius*(sum/n), radius * math.Sqrt(max(squares-sum*sum/n, 0)/n)
}

// representable keeps a scale and its reciprocal finite.
func representable(v float64) float64 { return clamp(v, 1e-305, 1e305) }

func clamp(v, lo, hi float64) float64 { return min(max(v, lo), hi) }
