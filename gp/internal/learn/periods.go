package learn

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/krige/krige/gp/internal/periodogram"
	"github.com/krige/krige/kernels"
)

const (
	// maxCycles is the most cycles in the span that a scan at effort 1 reaches,
	// unless there are more rows than that.
	maxCycles = 4e5
	// How many peaks are tried for their score, and for their contrast.
	strongPeaks, sharpPeaks = 6, 3
)

// A candidate is a value to try for a period.
type candidate struct {
	axis   int
	period float64
}

// findPeriods scans for each learned period, since a descent only ever finds
// the nearest fringe. It makes the best peak the usual start, and returns the
// runners-up. Each scan is of what the periods before it leave unexplained.
func (s *search) findPeriods() (others []candidate, err error) {
	known := s.givenPeriods()
	for i := range s.space.axes {
		a := &s.space.axes[i]
		if a.Role != kernels.RolePeriod || s.single && (a.Start > 0 || a.kind == resonance) {
			continue
		}
		input := slices.MaxFunc(a.Inputs, func(u, v int) int { return cmp.Compare(s.data.inputs[u].span, s.data.inputs[v].span) })
		if s.data.inputs[input].span == 0 || s.data.constant {
			continue
		}
		series := periodogram.New(column(s.problem.X, input), s.problem.Y, s.weights())
		for _, period := range known[input] {
			series.RemoveWave(1 / period)
		}
		periods, err := s.likelyPeriods(a, series)
		if err != nil {
			return nil, err
		}
		known[input] = append(known[input], periods[0])
		if a.kind == period {
			a.usual, periods = periods[0], periods[1:]
		}
		for _, period := range periods {
			others = append(others, candidate{i, period})
		}
	}
	return others, nil
}

// givenPeriods returns the fixed periods of each input.
func (s *search) givenPeriods() [][]float64 {
	periods := make([][]float64, s.problem.X.Cols)
	for _, t := range s.space.terms {
		for _, leaf := range t.leaves {
			for _, p := range leaf.Params {
				if p.Role == kernels.RolePeriod && p.Index < 0 && leaf.Name == "periodic" {
					periods[p.Inputs[0]] = append(periods[p.Inputs[0]], p.Value)
				}
			}
		}
	}
	return periods
}

// weights returns the rows' inverse variances. Some scatter is assumed beside
// the error bars, lest a few small ones decide everything.
func (s *search) weights() []float64 {
	const scatter = 0.02
	weights := slices.Repeat([]float64{1}, s.problem.X.Rows)
	for i, sd := range s.problem.YErr {
		weights[i] = 1 / representable(scatter+sd*sd/s.data.variance)
	}
	return weights
}

// likelyPeriods returns at least one period for an axis, the likeliest first.
func (s *search) likelyPeriods(a *axis, series *periodogram.Series) ([]float64, error) {
	lo := min(max(1/a.hi, 1/(4*a.unit)), 1/a.lo)
	reach := max(maxCycles*min(max(s.problem.Effort, 1), 100), float64(s.problem.X.Rows))
	if a.kind == resonance {
		// Broad peaks need no close pairs of rows to tell them from their aliases.
		reach = min(reach, 2*float64(s.problem.X.Rows))
	}
	hi := min(1/a.lo, lo+reach/a.unit)
	if hi < 1/a.lo && a.Hi > 0 && a.kind == period {
		s.notes = append(s.notes, "the range of "+s.name(a)+" is too wide to scan: periods under "+
			strconv.FormatFloat(1/hi, 'g', 3, 64)+" were not tried; narrow it, or raise the effort")
	}
	peaks, err := series.Peaks(s.ctx, lo, hi)
	if err != nil {
		return nil, err
	}
	periods := bestPeaks(nil, peaks, strongPeaks, func(p periodogram.Peak) float64 { return p.Score - a.handicap(1/p.Frequency) })
	if len(s.space.terms) == 1 && len(s.space.terms[0].leaves) == 1 && a.kind == period {
		return periods, nil
	}
	// The rest of the kernel will explain slow changes, whose power can hide a
	// period. Look again without them, for peaks that stand out.
	if left := series.RemoveTrend(int(math.Sqrt(float64(s.problem.X.Rows))/2) + 1); left < 0.5 {
		if peaks, err = series.Peaks(s.ctx, lo, hi); err != nil {
			return nil, err
		}
	}
	return bestPeaks(periods, peaks, sharpPeaks, func(p periodogram.Peak) float64 { return p.Contrast }), nil
}

// bestPeaks appends the periods of the count peaks of highest merit, if new.
func bestPeaks(periods []float64, peaks []periodogram.Peak, count int, merit func(periodogram.Peak) float64) []float64 {
	slices.SortStableFunc(peaks, func(p, q periodogram.Peak) int { return cmp.Compare(merit(q), merit(p)) })
	for _, p := range peaks[:min(count, len(peaks))] {
		if !slices.Contains(periods, 1/p.Frequency) {
			periods = append(periods, 1/p.Frequency)
		}
	}
	return periods
}

// tuned returns the point z with a candidate's period. An oscillator also gets
// a quality high enough to ring at it.
func (s *space) tuned(z []float64, c candidate) []float64 {
	z = slices.Clone(z)
	a := &s.axes[c.axis]
	z[c.axis] = a.coordinate(c.period)
	for _, i := range s.siblings(a, kernels.RoleQuality) {
		z[i] = s.axes[i].coordinate(max(a.cycles(c.period), 1))
	}
	return z
}

// siblings returns the axes of a role in a's leaf that apply to a's first input.
func (s *space) siblings(a *axis, role kernels.Role) (axes []int) {
	for _, p := range a.Node.Params {
		if p.Role == role && p.Index >= 0 && slices.Contains(p.Inputs, a.Inputs[0]) {
			axes = append(axes, p.Index)
		}
	}
	return axes
}
