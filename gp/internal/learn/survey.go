package learn

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/krige/krige/gp/internal/order"
	"github.com/krige/krige/linalg"
)

// A survey holds the scales of the data. Every start and bound is a multiple of
// one of them, so the units of x and y change nothing.
type survey struct {
	inputs []spread
	// The mean square of y is what a kernel must explain; its variance, which
	// is less if a given mean is far off, is the most that noise can.
	meanSquare, variance float64
	constant             bool // y does not vary
	inRange              bool // its variance is neither too large nor too small for a float64
}

// A spread describes one input, or several together. All but square are 0 for
// an input that never varies.
type spread struct {
	span, sd         float64
	leastGap, midGap float64 // between neighbouring distinct values
	square           float64 // the mean of x²
}

// newSurvey gives up, with a result of no use, if ctx ends.
func newSurvey(ctx context.Context, x linalg.Matrix, y []float64) *survey {
	s := &survey{inputs: make([]spread, x.Cols)}
	for input := range s.inputs {
		s.inputs[input] = newSpread(ctx, x.Col(input))
	}
	mean, sd := moments(y)
	s.constant = sd == 0
	s.inRange = s.constant || sd*sd >= 0x1p-1022 && sd*sd <= math.MaxFloat64
	s.meanSquare = cmp.Or(mean*mean+sd*sd, 1)
	s.variance = cmp.Or(sd*sd, s.meanSquare)
	return s
}

// newSpread describes the values x, which it may overwrite.
func newSpread(ctx context.Context, x []float64) spread {
	x, _, err := order.Sort(ctx, x)
	if err != nil {
		return spread{}
	}
	mean, sd := moments(x)
	x = slices.Compact(x)
	s := spread{span: min(x[len(x)-1]-x[0], math.MaxFloat64), sd: sd, square: mean*mean + sd*sd}
	if len(x) == 1 {
		return s
	}
	gaps := x[:len(x)-1]
	for i := range gaps {
		gaps[i] = x[i+1] - x[i]
	}
	s.leastGap = slices.Min(gaps)
	s.midGap = quantile(gaps, 0.5)
	return s
}

// quantile estimates the value under which the given share of v lies, from a
// few thousand of them.
func quantile(v []float64, share float64) float64 {
	sample := make([]float64, min(len(v), 4096))
	for i := range sample {
		sample[i] = v[int64(i)*int64(len(v))/int64(len(sample))]
	}
	rank := int(share * float64(len(sample)-1))
	order.Select(sample, rank)
	return sample[rank]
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

// joint describes inputs that share a parameter. Scales of 0 become 1.
func (s *survey) joint(inputs []int) spread {
	j := spread{leastGap: math.Inf(1)}
	for _, input := range inputs {
		in := s.inputs[input]
		j.span, j.sd, j.midGap = max(j.span, in.span), math.Hypot(j.sd, in.sd), max(j.midGap, in.midGap)
		j.square += in.square
		if in.span > 0 {
			j.leastGap = min(j.leastGap, in.leastGap)
		}
	}
	if j.span == 0 {
		j.span, j.sd, j.leastGap, j.midGap = 1, 1, 1, 1
	}
	j.sd /= math.Sqrt(float64(len(inputs)))
	j.square = cmp.Or(j.square, 1)
	return j
}
