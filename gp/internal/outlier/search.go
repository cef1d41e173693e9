// Package outlier decides which rows are outliers: those that the others predict
// so badly that a noise variance of their own pays for itself, unless they last
// or recur as signal does.
//
// The search is relevance pursuit (Ament and others, 2024). It knows a model only
// by its leave-one-out errors.
package outlier

import (
	"cmp"
	"math"
	"slices"

	"github.com/krige/krige/gp/internal/noise"
	"github.com/krige/krige/gp/internal/order"
)

// Run is how many wild rows in succession count as a change in the signal, and so
// as no outliers. A row is wild if it misses its prediction by more than [Limit].
const Run = 5

// Charge returns what an outlier among so many rows costs in log probability.
func Charge(rows int) float64 { return math.Log(float64(rows)) + 3 }

// Limit returns by how many standard deviations a row among so many must miss
// to pay its charge. The best variance for a miss of z gains (z² − 1 − ln z²)/2.
func Limit(rows int) float64 {
	least := 2*Charge(rows) + 1
	square := least
	for range 4 {
		square = least + math.Log(square)
	}
	return math.Sqrt(square)
}

// maxOutliers returns how many outliers so many rows may have.
func maxOutliers(rows int) int { return (rows + 9) / 10 }

// A Search looks for the outliers of a model whose values are held fixed.
type Search struct {
	// LeaveOneOut returns by how much each row lies above its prediction from the
	// others, given some outliers. It also returns the variance of that, without
	// what the row has of its own. The search overwrites the latter.
	LeaveOneOut func([]noise.Outlier) (miss, variance []float64, err error)

	Rows   int       // of the model, which may hold more than the search sees
	Series *Series   // nil unless the rows lie along one input
	Y      []float64 // the readings of the series
	Least  float64   // see LeastMiss

	// Rescale says that the noise will be learned again. Outliers have then
	// inflated it, so rows are judged by the spread that the rest would have.
	Rescale bool
	// No row before Known becomes an outlier. Before Settled, which is no later,
	// none ceases to be one either, unless it proves to be signal.
	Known, Settled int

	signal map[int]bool // rows that were outliers, and proved to be signal
	spread float64      // of the standardised misses at the start, at most 1
}

// A Revision is the outcome of a search.
type Revision struct {
	Outliers []noise.Outlier
	Changed  bool    // they differ from the start by enough to matter
	Signal   bool    // some of the start proved to be signal, so the start cannot be kept
	Scale    float64 // the factor by which the noise's sd is expected to fall
}

// A pass holds the leave-one-out errors under one set of outliers.
type pass struct {
	outliers []noise.Outlier
	miss     []float64
	z        []float64 // the misses in standard deviations
	brief    []int     // the wild rows of a series that do not last
}

func (p *pass) holds(row int) bool {
	_, found := Find(p.outliers, row)
	return found
}

// Find returns the place of a row among outliers, and whether it is there.
func Find(outliers []noise.Outlier, row int) (int, bool) {
	return slices.BinarySearchFunc(outliers, row, func(o noise.Outlier, row int) int { return cmp.Compare(o.Row, row) })
}

// Revise returns the outliers that suit the model, starting from the given ones.
// If those already do, it costs one call of LeaveOneOut.
//
// A spike makes its neighbours miss too, so the set grows by doubling, the worst
// rows first, and each pass drops those that no longer pay.
func (s *Search) Revise(start []noise.Outlier) (Revision, error) {
	const mostPasses = 20
	s.signal, s.spread = map[int]bool{}, 0
	r := Revision{Outliers: start}
	var lastApart, before []noise.Outlier
	for k := range mostPasses {
		miss, z, err := s.LeaveOneOut(r.Outliers)
		if err != nil {
			return r, err
		}
		for i, variance := range z {
			if z[i] = miss[i] / math.Sqrt(variance); math.IsNaN(z[i]) {
				z[i] = 0 // rounding has left nothing to judge by
			}
		}
		p := &pass{outliers: r.Outliers, miss: miss, z: z}
		next, scale := s.step(p, 2<<k)
		// The search for a period is costly, so it waits until the set stands still.
		if s.Series != nil && alike(next, r.Outliers) && s.Series.findRecurring(p.brief, miss) {
			next, scale = s.step(p, 2<<k)
		}
		r.Scale = scale
		// Further passes would only dig into a heavy tail, once they add nothing beyond it.
		apart := s.beyondTail(p, next)
		// Two rows that each make the other wild can take turns for ever.
		if alike(next, r.Outliers) || k > 0 && (alike(apart, lastApart) || alike(next, before)) || k == mostPasses-1 {
			r.Outliers = apart
			break
		}
		before, r.Outliers, lastApart = r.Outliers, next, apart
	}
	r.Signal = slices.ContainsFunc(start, func(o noise.Outlier) bool { return s.signal[o.Row] })
	if r.Changed = r.Signal || !alike(r.Outliers, start); !r.Changed {
		r.Outliers = start
	}
	return r, nil
}

// judge returns the rows that deserve to be outliers, the worst first, and the
// scale of the noise without them.
func (s *Search) judge(p *pass) (rows []int, scale float64) {
	limit, scale := Limit(s.Rows), 1.0
	if s.Rescale {
		if s.spread == 0 {
			sum, count := sumOfSquares(p.z, p.holds), len(p.z)-len(p.outliers)
			s.spread = min(1, math.Sqrt(sum/float64(count)))
		}
		scale = min(1, robustSD(p.z)/s.spread)
	}
	for row, z := range p.z {
		if math.Abs(z) > limit*scale && math.Abs(p.miss[row]) >= s.Least {
			rows = append(rows, row)
		}
	}
	if s.Series != nil {
		rows = s.withoutSignal(p, rows, limit, scale)
	}
	rows = slices.DeleteFunc(rows, func(row int) bool { return row < s.Settled || row < s.Known && !p.holds(row) })
	order.By(rows, func(row int) float64 { return -math.Abs(p.z[row]) })
	rows = rows[:min(len(rows), maxOutliers(s.Rows))]
	if !s.Rescale || len(rows) == 0 {
		return rows, 1
	}
	// The median is only a start. Learning will see the squares of all that are left.
	sorted := slices.Sorted(slices.Values(rows))
	sum := sumOfSquares(p.z, func(row int) bool {
		_, found := slices.BinarySearch(sorted, row)
		return found
	})
	for ; len(rows) > 0; rows = rows[:len(rows)-1] {
		scale = min(1, math.Sqrt(sum/float64(len(p.z)-len(rows)))/s.spread)
		mildest := p.z[rows[len(rows)-1]]
		if math.Abs(mildest) > limit*scale {
			return rows, scale
		}
		sum += mildest * mildest
	}
	return nil, 1
}

// withoutSignal returns those of the wild rows that are no part of a signal.
func (s *Search) withoutSignal(p *pass, wild []int, limit, scale float64) []int {
	brief, signal := s.Series.splitByDuration(s.Y, p.miss, wild)
	for _, row := range signal {
		if p.holds(row) {
			s.signal[row] = true
		}
	}
	for _, o := range p.outliers {
		if s.Series.recurring[o.Row] {
			s.signal[o.Row] = true
		}
	}
	p.brief = slices.Clone(brief)
	return slices.DeleteFunc(brief, func(row int) bool {
		return s.signal[row] || s.Series.recurring[row] || math.Abs(p.z[row]) < limit*s.Series.localScale(p, row, scale)
	})
}

// beyondTail returns those outliers that, in a pass, stand apart from the tail of the
// other rows. Where that is heavier than normal, its far end is the usual noise:
// new rows will have it too, and bands that left it out would be too narrow.
// A series has the spread near each row to go by instead.
func (s *Search) beyondTail(p *pass, outliers []noise.Outlier) []noise.Outlier {
	if !s.Rescale || s.Series != nil || len(outliers) == 0 {
		return outliers
	}
	const share, normal = 0.97, 2.17 // of normal values lie within so many sd
	usual, far := robustSD(p.z), Limit(s.Rows)
	rest := make([]float64, 0, len(p.z))
	for _, z := range p.z {
		if math.Abs(z) < far*usual {
			rest = append(rest, z)
		}
	}
	sd := sizeQuantile(rest, share) / normal / (1 + 1/math.Sqrt(float64(len(rest))))
	// From the median to that quantile the sd seems to grow by a factor. Allow it as much again.
	limit := far * sd * sd / usual
	return slices.DeleteFunc(slices.Clone(outliers), func(o noise.Outlier) bool {
		return sd > usual && math.Abs(p.z[o.Row]) < limit
	})
}

// step returns the next set of outliers, and the scale of the noise without them.
// Of the rows that judge returns, it takes those that are outliers already, the
// worst few others (more says how many), and any that are nearly as bad as those.
func (s *Search) step(p *pass, more int) (next []noise.Outlier, scale float64) {
	deserving, scale := s.judge(p)
	for _, o := range p.outliers {
		if o.Row < s.Settled && !s.signal[o.Row] {
			next = append(next, o)
		}
	}
	worst := 0.0
	for _, row := range deserving {
		z := math.Abs(p.z[row])
		if !p.holds(row) {
			if worst, more = max(worst, z), more-1; more < 0 && z < 0.7*worst {
				continue
			}
		}
		next = append(next, New(row, p.miss[row], z/scale))
	}
	order.By(next, func(o noise.Outlier) float64 { return float64(o.Row) })
	return next, scale
}

// WithoutRuns finds runs of at least [Run] outliers among rows that have no order but
// that of their arrival. It returns the new outliers that are part of no run, and
// the rows of the old ones that are.
func WithoutRuns(old, found []noise.Outlier) (kept []noise.Outlier, takenBack []int) {
	recent := old[max(0, len(old)-Run):]
	all := slices.Concat(recent, found)
	for lo, hi := 0, 0; lo < len(all); lo = hi {
		for hi < len(all) && all[hi].Row == all[lo].Row+hi-lo {
			hi++
		}
		for k := lo; k < hi && hi > len(recent); k++ {
			switch isRun, isOld := hi-lo >= Run, k < len(recent); {
			case isRun && isOld:
				takenBack = append(takenBack, all[k].Row)
			case !isRun && !isOld:
				kept = append(kept, all[k])
			}
		}
	}
	return kept, takenBack
}

// New returns the likeliest outlier for a row whose miss is z standard deviations.
func New(row int, miss, z float64) noise.Outlier {
	return noise.Outlier{Row: row, Variance: min(miss*miss*(1-1/(z*z)), math.MaxFloat64/4)}
}

// alike reports whether two sets agree but for one outlier in a hundred. Two
// variances agree if they differ in log likelihood by under about 0.05.
func alike(a, b []noise.Outlier) bool {
	same := 0
	for _, o := range a {
		if k, found := Find(b, o.Row); found && max(o.Variance, b[k].Variance) <= 1.5*min(o.Variance, b[k].Variance) {
			same++
		}
	}
	return 100*same > 99*max(len(a), len(b)) || len(a)+len(b) == 0
}

// sumOfSquares leaves out the rows for which skip is true. It asks only about
// those over 1 in size, since the others hardly count.
func sumOfSquares(z []float64, skip func(row int) bool) (sum float64) {
	for row, v := range z {
		if v*v <= 1 || !skip(row) {
			sum += v * v
		}
	}
	return sum
}

// robustSD estimates the sd of normal values about zero from their median size.
func robustSD(values []float64) float64 { return 1.4826 * sizeQuantile(values, 0.5) }

// sizeQuantile returns a quantile of the absolute values. Of many, it reads an
// evenly spread sample.
func sizeQuantile(values []float64, share float64) float64 {
	const enough = 4096
	step := len(values)/enough | 1
	sizes := make([]float64, 0, len(values)/step+1)
	for i := 0; i < len(values); i += step {
		sizes = append(sizes, math.Abs(values[i]))
	}
	return order.Quantile(sizes, share)
}
