package learn

import (
	"cmp"
	"math"
	"slices"

	"github.com/krige/krige/gp/internal/periodogram"
	"github.com/krige/krige/kernels/eval"
)

const (
	// maxCycles is the most cycles in the span that a kernel's scans cover at
	// effort 1, unless there are more rows than that.
	maxCycles = 4e5
	// How many peaks are tried for their score, and for their contrast.
	strongPeaks, sharpPeaks = 6, 3
)

// A candidate is a value to try for a period.
type candidate struct {
	axis     int
	period   float64
	variance float64 // that a wave of this period explains
}

// A periodFinder scans for each learned period, since a descent only ever finds
// the nearest fringe. Each scan is of what the periods before it leave unexplained.
type periodFinder struct {
	*search
	known [][]float64 // the periods of each input, so far
}

// maxOpeningValues limits the starts from periods times their length. Both grow
// with the number of periods, and all starts are held and evaluated at once.
const maxOpeningValues = 200_000

// periodOpenings returns the plain openings with the likeliest periods, and the
// last of them with each other likely one. A single start scans for no oscillator.
func (s *search) periodOpenings() ([][]float64, error) {
	f := periodFinder{s, s.givenPeriods()}
	for i := range s.space.axes {
		a := &s.space.axes[i]
		if a.kind == period && (!s.single || a.start == 0) || a.kind == resonance && !s.single {
			if err := f.find(i); err != nil {
				return nil, err
			}
		}
	}
	starts := s.plainOpenings()
	last := starts[len(starts)-1]
	for _, retune := range s.space.peaks[:min(len(s.space.peaks), maxOpeningValues/len(last))] {
		z := slices.Clone(last)
		retune(z)
		starts = append(starts, z)
	}
	return starts, nil
}

// find makes the best peak for axis i its usual start, and keeps the runners-up.
func (f *periodFinder) find(i int) error {
	a, inputs := &f.space.axes[i], f.data.inputs
	if a.kind == period {
		f.space.periodMoves = append(f.space.periodMoves, f.space.otherPeriods(i)...)
	}
	input := slices.MaxFunc(a.Inputs, func(u, v int) int { return cmp.Compare(inputs[u].span, inputs[v].span) })
	// With too many cycles in the span, a float64 has no bits left for the phase.
	if span := inputs[input].span; span == 0 || span == math.MaxFloat64 || a.cycles(a.hi) > 0x1p50 || f.data.constant {
		return nil
	}
	series := periodogram.New(f.problem.X.Col(input), f.problem.Y, f.weights())
	for _, period := range f.known[input] {
		series.RemoveWave(1 / period)
	}
	peaks, err := f.likelyPeaks(a, series)
	if err != nil {
		return err
	}
	f.known[input] = append(f.known[input], 1/peaks[0].Frequency)
	if a.kind == period {
		a.usual, peaks = 1/peaks[0].Frequency, peaks[1:]
	}
	for _, p := range peaks {
		f.space.peaks = append(f.space.peaks, f.space.retune(candidate{i, 1 / p.Frequency, p.Variance}))
	}
	return nil
}

// givenPeriods returns the fixed periods of each input.
func (s *search) givenPeriods() [][]float64 {
	periods := make([][]float64, s.problem.X.Cols)
	for _, t := range s.space.terms {
		for _, leaf := range t.leaves {
			for _, p := range leaf.Params {
				if p.Role == eval.RolePeriod && p.Index < 0 && leaf.Name == "periodic" {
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

// likelyPeaks returns at least one peak for an axis, the likeliest first.
func (s *search) likelyPeaks(a *axis, series *periodogram.Series) ([]periodogram.Peak, error) {
	lo := min(max(1/a.hi, 1/(4*a.unit)), 1/a.lo)
	share := min(max(s.problem.Effort, 1), 100) / float64(len(a.Node.Inputs))
	reach := max(maxCycles*share, float64(s.problem.X.Rows))
	if a.kind == resonance {
		// A full scan would cost many times as much as all its descents.
		reach = max(maxCycles*share/8, min(reach, 2*float64(s.problem.X.Rows)))
	}
	hi := min(1/a.lo, lo+reach/a.unit)
	if hi < 1/a.lo && a.Hi > 0 && a.kind == period {
		s.note("the range of %v is too wide to scan: periods under %r were not tried; narrow it, or raise the effort",
			s.name(a), 1/hi)
	}
	peaks, err := series.Peaks(s.ctx, lo, hi)
	if err != nil {
		return nil, err
	}
	likely := bestPeaks(nil, peaks, strongPeaks, func(p periodogram.Peak) float64 { return p.Score - a.handicap(1/p.Frequency) })
	if len(s.space.terms) == 1 && len(s.space.terms[0].leaves) == 1 && a.kind == period {
		return likely, nil
	}
	// The rest of the kernel will explain slow changes, whose power can hide a
	// period. Look again without them, for peaks that stand out.
	if left := series.RemoveTrend(int(math.Sqrt(float64(s.problem.X.Rows))/2) + 1); left < 0.5 {
		if peaks, err = series.Peaks(s.ctx, lo, hi); err != nil {
			return nil, err
		}
	}
	return bestPeaks(likely, peaks, sharpPeaks, func(p periodogram.Peak) float64 { return p.Contrast }), nil
}

// bestPeaks appends to chosen the count peaks of highest merit, if they are new.
func bestPeaks(chosen, peaks []periodogram.Peak, count int, merit func(periodogram.Peak) float64) []periodogram.Peak {
	slices.SortStableFunc(peaks, func(p, q periodogram.Peak) int { return cmp.Compare(merit(q), merit(p)) })
	for _, p := range peaks[:min(count, len(peaks))] {
		if !slices.Contains(chosen, p) {
			chosen = append(chosen, p)
		}
	}
	return chosen
}

// tune gives a candidate's term its period. Unless the term is a periodic one
// that must explain everything, it also gets the wave's variance; an oscillator
// gets a quality high enough to ring through the span.
func (s *space) tune(z []float64, c candidate) {
	a := &s.axes[c.axis]
	t := s.terms[slices.IndexFunc(s.terms, func(t *term) bool { return slices.Contains(t.leaves, a.Node) })]
	s.reset(z, t)
	z[c.axis] = a.coordinate(c.period)
	for _, i := range s.siblings(a, eval.RoleQuality) {
		z[i] = s.axes[i].coordinate(max(a.cycles(c.period), 1))
	}
	if t.variance < 0 || len(s.terms) == 1 && a.kind == period {
		return
	}
	share := c.variance / s.meanSquare
	z[t.variance] = max(math.Log(share), faint)
	if len(s.terms) == 1 && s.noise >= 0 && share < 1 {
		z[s.noise] = max(z[s.noise], math.Log1p(-share))
	}
}

// ringingWidths sets the sizes of first steps from z. The period of an oscillator
// is the sharper the more cycles it rings for.
func (s *space) ringingWidths(widths, z []float64) {
	for i := range s.axes {
		a := &s.axes[i]
		if a.kind != resonance {
			continue
		}
		quality := a.Node.Params[len(a.Node.Params)-1]
		if j := quality.Index; j >= 0 {
			quality.Value = s.axes[j].value(z[j])
		}
		widths[i] = 1 / max(min(quality.Value, a.cycles(a.value(z[i]))), 1)
	}
}

// siblings returns the axes of a role in a's leaf that apply to a's first input.
func (s *space) siblings(a *axis, role eval.Role) (axes []int) {
	for _, p := range a.Node.Params {
		if p.Role == role && p.Index >= 0 && slices.Contains(p.Inputs, a.Inputs[0]) {
			axes = append(axes, p.Index)
		}
	}
	return axes
}
