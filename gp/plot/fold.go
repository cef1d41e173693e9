package plot

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/krige/krige/gp"
	"github.com/krige/krige/gp/plot/internal/chart"
	"github.com/krige/krige/kernels"
	"github.com/krige/krige/kernels/eval"
	"github.com/krige/krige/linalg"
)

// folded describes a model along one input against the phase of its period.
func (s *subject) folded() ([]chart.Panel, error) {
	input := s.varying[0]
	period, err := s.foldingPeriod(input)
	if err != nil {
		return nil, err
	}
	s.splitSeries(s.rowsAtHeldValues(), chart.MaxSeries)
	x, start := s.data.X.Col(input), 0.0
	if len(x) > 0 {
		start = period * math.Floor(slices.Sorted(slices.Values(x))[len(x)/2]/period)
	}
	cycle := chart.Axis{Lo: start, Hi: start + period}
	if !(cycle.Lo < cycle.Hi) || math.IsInf(cycle.Hi, 0) {
		return nil, fmt.Errorf("cannot fold inputs near %g at a period of %g", start, period)
	}
	curves, err := s.curves(cycle)
	if err != nil {
		return nil, err
	}
	t, err := s.newTrend(period)
	if err != nil {
		return nil, err
	}
	if t.cyclesDiffer {
		s.notef("curve of the cycle from %s", s.X[input].format(start, 7))
	}
	label := s.YLabel
	if visible, err := s.removeTrends(t, curves); err != nil {
		return nil, err
	} else if visible {
		label += ", trend removed"
	}

	for i := range x {
		turns := (x[i] - start) / period
		x[i] = turns - math.Floor(turns)
	}
	for _, l := range curves {
		for i, x := range l.X {
			l.X[i] = cycle.Share(x)
		}
	}
	if slices.ContainsFunc(s.model.Diagnostics(), func(w gp.Warning) bool { return w.Kind == gp.NoPeriod }) {
		s.notef("the data may not repeat with this period")
	}
	unit := ""
	if s.X[input].Date {
		unit = " days"
	}
	phase := chart.Axis{Label: fmt.Sprintf("phase of %s (period %.7g%s)", s.X[input].Label, period, unit), Hi: 1}
	return s.curvePanel(phase, label, x, curves), nil
}

// foldingPeriod returns the first period of a kernel that the user wrote. The
// order in a chosen kernel means nothing, so there it is that of the greatest variance.
func (s *subject) foldingPeriod(input int) (float64, error) {
	periods, err := periodsAlong(s.kernel.Root(), input)
	if err != nil {
		return 0, err
	}
	if len(periods) == 1 || !s.model.Snapshot().KernelLeftOut {
		return periods[0].Value, nil
	}
	variance := func(p eval.Parameter) float64 { return p.Node.Param(eval.KindVariance).Value }
	return slices.MaxFunc(periods, func(a, b eval.Parameter) int { return cmp.Compare(variance(a), variance(b)) }).Value, nil
}

// removeTrends replaces the trend of each series by its average, in the
// observations and in the curves. It reports whether that moves observations visibly.
func (s *subject) removeTrends(t trend, curves []chart.Layer) (visible bool, err error) {
	for _, one := range s.series {
		trend, err := t.at(pickRows(s.data.X, one.rows))
		if err != nil {
			return false, err
		}
		level := average(trend)
		lo, hi := chart.Range(trend)
		bottom, top := chart.Range(pick(s.data.Y, one.rows))
		visible = visible || hi-lo > 1e-3*(s.modelled(top)-s.modelled(bottom))
		for i, row := range one.rows {
			s.moveRow(row, level-trend[i])
		}

		var x []float64 // where trend was last evaluated
		for _, l := range curves {
			if l.Series != one.number {
				continue
			}
			if !slices.Equal(x, l.X) {
				x = l.X
				if trend, err = t.at(one.along(s.varying[0], x)); err != nil {
					return false, err
				}
			}
			if len(one.rows) == 0 {
				level = average(trend)
			}
			moveLayer(l, func(i int, y float64) float64 { return s.shifted(y, level-trend[i]) })
		}
	}
	return visible, nil
}

// A trend is all of a prediction that does not repeat with one period.
type trend struct {
	*subject
	byTerms *gp.Model // has a term for each part of the kernel
	repeats []bool    // for each of those terms

	cyclesDiffer bool // a term that repeats also fades or drifts
}

func (s *subject) newTrend(period float64) (t trend, err error) {
	const slack = 0.03 // the period of an overtone may be learned apart from the first
	t.subject = s
	if t.byTerms, err = s.withSumsExpanded(); err != nil {
		return t, err
	}
	for _, term := range t.byTerms.Terms() {
		k, err := s.compile(term)
		if err != nil {
			return t, err
		}
		own, _ := periodsAlong(k.Root(), s.varying[0]) // a term without one is trend
		repeats := slices.ContainsFunc(own, func(p eval.Parameter) bool {
			cycles := math.Round(period / p.Value)
			return cycles >= 1 && math.Abs(period/p.Value-cycles) <= slack
		})
		fades := slices.ContainsFunc(parametersAlong(k.Root(), s.varying[0]), func(p eval.Parameter) bool {
			return p.Kind == eval.KindLength || p.Kind == eval.KindResonance
		})
		t.repeats, t.cyclesDiffer = append(t.repeats, repeats), t.cyclesDiffer || repeats && fades
	}
	return t, nil
}

// at returns the trend at the rows of x, in the units that the process models.
func (t trend) at(x linalg.Matrix) ([]float64, error) {
	values, shares := make([]float64, x.Rows), linalg.NewMatrix(x.Rows, len(t.repeats))
	if err := t.model.Predict(values, nil, x); err != nil {
		return nil, err
	}
	if err := t.byTerms.PredictTerms(shares, x); err != nil {
		return nil, err
	}
	for i := range values {
		values[i] = t.modelled(values[i])
		for term, share := range shares.Row(i) {
			if t.repeats[term] {
				values[i] -= share
			}
		}
	}
	return values, nil
}

// withSumsExpanded returns the model or, if a product in its kernel hides a sum
// from PredictTerms, its most probable member with that product multiplied out.
// The kernel (rough + cycle) × category is of that kind.
func (s *subject) withSumsExpanded() (*gp.Model, error) {
	terms := expand(s.model.Kernel())
	if len(terms) == len(s.model.Terms()) {
		return s.model, nil
	}
	whole := s.model.Snapshot()
	best := whole.Members[0]
	learned, err := s.compile(best.Kernel)
	if err != nil {
		return nil, err
	}
	// The new kernel has every value given, so only those of the noise remain.
	best.Kernel, best.Values, best.Weight = kernels.Sum(terms...), best.Values[len(learned.Free()):], 1
	whole.Members, whole.Reserve, whole.Intervals, whole.ValueDraws = []gp.Member{best}, nil, nil, linalg.Matrix{}
	return gp.Restore(context.Background(), whole)
}

// expand returns products without sums in them that add up to k. A product that
// would give very many stays whole.
func expand(k kernels.Kernel) (terms []kernels.Kernel) {
	const most = 32
	for _, term := range kernels.Terms(k) {
		factors := kernels.Factors(term)
		if len(factors) == 1 {
			terms = append(terms, term)
			continue
		}
		products := expand(factors[0])
		for _, factor := range factors[1:] {
			var longer []kernels.Kernel
			for _, right := range expand(factor) {
				for _, left := range products {
					longer = append(longer, kernels.Product(left, right))
				}
			}
			if products = longer; len(products) > most {
				products = []kernels.Kernel{term}
				break
			}
		}
		terms = append(terms, products...)
	}
	return terms
}
