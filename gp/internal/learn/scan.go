package learn

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/krige/krige/gp/internal/order"
	"github.com/krige/krige/gp/internal/periodogram"
)

const (
	// maxCycles is the most cycles in the span that a kernel's scans cover at
	// effort 1, unless there are more rows than that.
	maxCycles = 4e5
	// cyclesPerRow limits a scan that the user gave no range for. Few rows cannot
	// pick one period out of very many.
	cyclesPerRow = 2000
	// How many peaks are tried for their score, and for their contrast.
	strongPeaks, sharpPeaks = 6, 3
	// maxSeparateGroups is the most groups that each get a waveform of their own.
	maxSeparateGroups = 8
)

// A Period is a peak of the periodogram.
type Period struct {
	Period float64
	// Score is the log of the likelihood ratio of three harmonics to white noise.
	Score float64
	// Contrast is the ratio of the peak's power to that usual in its octave. It
	// tells a line from the slope of red noise, which Score does not.
	Contrast float64
	// Variance is how much of the variance of y the harmonics explain.
	Variance float64
	// Handicap is what a likelihood must make up for having had so many periods
	// to choose from: the log of the cycles in the span.
	Handicap float64
}

// A band is the periods of one input that a scan covers.
type band struct {
	input             int
	shortest, longest float64
}

// longestScanned is the longest period that is scanned by default, in spans.
const longestScanned = 4

// reach returns how many cycles in the span a scan may cover, for one of so many
// inputs of a kernel.
func (d *Data) reach(effort float64, inputs int) float64 {
	return max(maxCycles*clamp(effort, 1, 100)/float64(inputs), float64(d.x.Rows))
}

// shortestPeriod returns the shortest period that a scan of the given reach covers
// if the user gave no range. On a grid, every period under two steps has a longer alias.
func (d *Data) shortestPeriod(in spread, reach, effort float64) float64 {
	return max(2*in.step, in.span/min(reach, cyclesPerRow*max(effort, 1)*float64(d.x.Rows)))
}

// likelyPeriods returns the best peaks of a band, once the waves of the known
// periods are taken out. If other kernels will explain slow changes, whose power
// can hide a period, it also looks without those for peaks that stand out.
func (d *Data) likelyPeriods(ctx context.Context, b band, known []float64, background bool) ([]Period, error) {
	if b.shortest > b.longest { // a bound on the period is under two steps of the grid
		return nil, nil
	}
	// With too many cycles in the span, a float64 has no bits left for the phase.
	span := d.spreads[b.input].span
	if span == 0 || span == math.MaxFloat64 || span/b.longest > 0x1p50 || math.IsInf(1/b.shortest, 0) || d.constant || !d.inRange {
		return nil, nil
	}
	peaks, err := d.scan(ctx, b, known, false)
	likely := appendBest(nil, peaks, strongPeaks, func(p Period) float64 { return p.Score - p.Handicap })
	if err != nil || !background {
		return likely, err
	}
	// Slow changes hide little among the shortest periods, which cost most to scan.
	b.shortest = max(b.shortest, 1/(1/b.longest+d.reach(1, 1)/8/span))
	detrended, err := d.scan(ctx, b, known, true)
	if detrended != nil {
		peaks = slices.DeleteFunc(slices.Clone(peaks), func(p Period) bool { return p.Period >= b.shortest })
		peaks = append(peaks, detrended...)
	}
	return appendBest(likely, peaks, sharpPeaks, func(p Period) float64 { return p.Contrast }), err
}

// appendBest appends to chosen the count peaks of highest merit, if they are new.
func appendBest(chosen, peaks []Period, count int, merit func(Period) float64) []Period {
	peaks = slices.Clone(peaks)
	order.By(peaks, func(p Period) float64 { return -merit(p) })
	for _, p := range peaks[:min(count, len(peaks))] {
		if !slices.Contains(chosen, p) {
			chosen = append(chosen, p)
		}
	}
	return chosen
}

// A scanKey holds the arguments of a scan.
type scanKey struct {
	band
	known     string
	detrended bool
}

// scan returns all the peaks of a band. A detrended scan is of what slow changes
// leave, and returns nil if they are too slight to matter.
func (d *Data) scan(ctx context.Context, b band, known []float64, detrended bool) ([]Period, error) {
	return d.scans.get(scanKey{b, fmt.Sprint(known), detrended}, func() (periods []Period, _ error) {
		span := d.spreads[b.input].span
		for _, series := range d.series(b.input) {
			for _, period := range known {
				series.RemoveWave(1 / period)
			}
			if detrended && series.RemoveTrend(int(math.Sqrt(float64(d.x.Rows/d.groups.size()))/2)+1) >= 0.5 {
				continue
			}
			peaks, err := series.Peaks(ctx, 1/b.longest, 1/b.shortest)
			if err != nil {
				return nil, err
			}
			for _, p := range peaks {
				periods = append(periods, Period{1 / p.Frequency, p.Score, p.Contrast, p.Variance * d.variance, handicap(span * p.Frequency)})
			}
		}
		return distinctPeriods(periods, span), nil
	})
}

// distinctPeriods keeps the best of the peaks that are within a step of each other.
func distinctPeriods(periods []Period, span float64) (distinct []Period) {
	order.By(periods, func(p Period) float64 { return -p.Score })
	for _, p := range periods {
		same := func(q Period) bool { return math.Abs(span/p.Period-span/q.Period) < 1.0/periodogram.Density }
		if !slices.ContainsFunc(distinct, same) {
			distinct = append(distinct, p)
		}
	}
	return distinct
}

// series returns the kept readings against one input, each group with the mean 0
// and the sd 1. The first result has them as one series, which needs the fewest
// rows where the groups move together. If there are a few groups, a second lets
// each have its own waveform, as they need where they are out of phase.
func (d *Data) series(input int) []*periodogram.Series {
	// Some scatter is assumed beside the error bars, lest a few small ones decide everything.
	const scatter = 0.02
	var groups []periodogram.Readings
	var pooled periodogram.Readings
	for _, rows := range split(d.kept, d.groups.size(), d.groups.group) {
		if len(rows) == 0 {
			continue
		}
		r := periodogram.Readings{T: d.column(input, rows), Y: pick(d.y, rows), Weight: slices.Repeat([]float64{1}, len(rows))}
		if sd := standardize(r.Y); d.yErr != nil && sd > 0 {
			for k, i := range rows {
				r.Weight[k] = 1 / representable(scatter+(d.yErr[i]/sd)*(d.yErr[i]/sd))
			}
		}
		groups = append(groups, r)
		pooled.T, pooled.Y, pooled.Weight = append(pooled.T, r.T...), append(pooled.Y, r.Y...), append(pooled.Weight, r.Weight...)
	}
	switch {
	case slices.Min(pooled.T) == slices.Max(pooled.T):
		return nil
	case len(groups) == 1 || len(groups) > maxSeparateGroups:
		return []*periodogram.Series{periodogram.New(pooled)}
	}
	return []*periodogram.Series{periodogram.New(pooled), periodogram.New(groups...)}
}

// handicap is Period.Handicap for so many cycles in the span. It decides between
// aliases, which tie on regular times.
func handicap(cycles float64) float64 { return math.Log(max(cycles, 1)) }
