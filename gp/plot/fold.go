package plot

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/krige/krige/gp/plot/internal/chart"
	"github.com/krige/krige/kernels/eval"
	"github.com/krige/krige/linalg"
)

// A folding is a period, and the terms of the kernel that have one.
type folding struct {
	period   float64
	periodic []bool
}

func (s subject) folding() (folding, error) {
	var f folding
	for _, term := range s.model.Terms() {
		kernel, err := eval.Compile(term, eval.Numbers(1))
		if err != nil {
			return f, err
		}
		p := period(kernel.Root())
		f.periodic = append(f.periodic, p != 0)
		if f.period == 0 {
			f.period = p
		}
	}
	if f.period == 0 {
		return f, errors.New("folding needs a kernel with a period, such as periodic or sho")
	}
	return f, nil
}

// folded describes a model of one input against phase.
func (s subject) folded() ([]chart.Panel, error) {
	f, err := s.folding()
	if err != nil {
		return nil, err
	}
	observed := s.observed()
	start := 0.0
	if n := len(observed.X); n > 0 {
		start = f.period * math.Floor(slices.Sorted(slices.Values(observed.X))[n/2]/f.period)
	}
	cycle := chart.Axis{Lo: start, Hi: start + f.period}
	if !(cycle.Lo < cycle.Hi) || math.IsInf(cycle.Hi, 0) {
		return nil, fmt.Errorf("cannot fold inputs near %g at a period of %g", start, f.period)
	}
	curves, err := s.curves(cycle, chart.Layer{})
	if err != nil {
		return nil, err
	}
	layers := append([]chart.Layer{observed}, curves...)
	label := s.YLabel
	if sloped, err := s.flatten(layers, f); err != nil {
		return nil, err
	} else if sloped {
		label += ", trend removed"
	}

	for i, x := range observed.X {
		turns := (x - start) / f.period
		observed.X[i] = turns - math.Floor(turns)
	}
	for _, l := range curves {
		for i, x := range l.X {
			l.X[i] = cycle.Share(x)
		}
	}
	given, unit := s.given(0), ""
	if given.Date {
		unit = " days"
	}
	phase := chart.Axis{Label: fmt.Sprintf("phase of %s (period %.7g%s)", given.Label, f.period, unit), Hi: 1}
	return []chart.Panel{{X: phase, Y: s.yAxis(label, layers), Layers: layers}}, nil
}

// flatten replaces the trend in every layer by its average over the first that
// has points, and reports whether that changes the observations visibly.
func (s subject) flatten(layers []chart.Layer, f folding) (sloped bool, err error) {
	var level float64
	first := true
	for _, l := range layers {
		if len(l.X) == 0 {
			continue
		}
		trend, err := s.trend(l.X, f)
		if err != nil {
			return false, err
		}
		if first {
			for _, t := range trend {
				level += t / float64(len(trend))
			}
			lo, hi := chart.Range(trend)
			bottom, top := chart.Range(l.Y)
			sloped, first = hi-lo > 1e-3*(top-bottom), false
		}
		for i, t := range trend {
			l.Y[i] -= t - level
		}
	}
	return sloped, nil
}

// trend returns the prediction at x less the shares of the periodic terms.
func (s subject) trend(x []float64, f folding) ([]float64, error) {
	trend := make([]float64, len(x))
	if err := s.model.Predict(trend, nil, linalg.Column(x)); err != nil {
		return nil, err
	}
	shares := linalg.NewMatrix(len(x), len(f.periodic))
	if err := s.model.PredictTerms(shares, linalg.Column(x)); err != nil {
		return nil, err
	}
	for i := range trend {
		for term, share := range shares.Row(i) {
			if f.periodic[term] {
				trend[i] -= share
			}
		}
	}
	return trend, nil
}
