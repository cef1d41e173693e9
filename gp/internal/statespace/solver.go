package statespace

import (
	"context"
	"math"
	"sync"

	"github.com/krige/krige/gp/internal/solver"
	"github.com/krige/krige/linalg/packed"
	"github.com/krige/krige/linalg/simd"
)

type stateSpace struct {
	filtering

	// Predictions leave these behind for the next.
	smoothing            smoothing
	ofMeans, ofVariances trail
}

// forget drops what predictions have left behind, and keeps its storage.
func (s *stateSpace) forget() {
	s.smoothing.once = sync.Once{}
	s.ofMeans.moments, s.ofVariances.moments = s.ofMeans.moments[:0], s.ofVariances.moments[:0]
}

// A filtering is a problem and what the filter keeps of it.
type filtering struct {
	problem solver.Problem
	model   *model
	timeline
	starts   []float64 // (m, P) before each block of rows
	gains    []float64 // of the first blocks, for their means; see gainsLen
	barriers []barrier // that stretches have found, in order

	// Adding rows may fail, so its progress takes the place of the last only at its end.
	done, pending progress
}

// progress is what the filter has made of the rows so far.
type progress struct {
	summary solver.Summary
	moments []float64 // (m, P) after the last row
}

func (s *stateSpace) Summary() *solver.Summary { return &s.done.summary }

func (s *stateSpace) Condition(ctx context.Context, p solver.Problem) error {
	column := s.model.column
	s.model.set(p.Kernel.Root())
	s.forget()
	if column == s.model.column && s.holds(p.X) {
		return s.restart(ctx, &p)
	}
	return s.sortAndRestart(ctx, &p)
}

func (s *stateSpace) Remove(ctx context.Context, p solver.Problem, _ []int) error {
	s.forget()
	return s.sortAndRestart(ctx, &p)
}

func (s *stateSpace) Extend(ctx context.Context, p solver.Problem) (err error) {
	s.forget()
	next := s.filtering
	if next.extend(p.X, s.model.column) && p.Offset == s.problem.Offset {
		next.problem = p
		err = next.advance(ctx, len(s.times))
	} else {
		next = filtering{model: s.model} // The present storage must outlast a failure.
		err = next.sortAndRestart(ctx, &p)
	}
	if err == nil {
		s.filtering = next
	}
	return err
}

// sortAndRestart is restart for a problem whose timeline is not yet known.
func (f *filtering) sortAndRestart(ctx context.Context, p *solver.Problem) (err error) {
	if f.timeline, err = newTimeline(ctx, p.X, f.model.column); err != nil {
		return err
	}
	return f.restart(ctx, p)
}

// restart filters a problem from its first row. The model and the timeline
// must be its own.
func (f *filtering) restart(ctx context.Context, p *solver.Problem) error {
	f.problem, f.done.summary.LogDet = *p, 0
	f.done.summary.R.Reset(p.Targets())
	f.done.moments = resize(f.done.moments, f.model.momentsLen(p.Targets()))
	f.model.stationary(f.done.moments)
	f.gains, f.barriers = f.gains[:0], f.barriers[:0]
	return f.advance(ctx, 0)
}

// advance filters the rows from the given rank on. What it writes before a
// failure lies beyond all that describes the earlier rows.
func (f *filtering) advance(ctx context.Context, from int) error {
	b := f.model.borrow(f.problem.Targets())
	defer b.release()
	n, size, next := len(f.times), len(f.done.moments), &f.pending
	f.starts = packed.Lengthen(f.starts, (n/blockSteps+1)*size)
	next.moments, next.summary.LogDet = append(next.moments[:0], f.done.moments...), f.done.summary.LogDet
	next.summary.R.Set(&f.done.summary.R)
	from, err := f.filterParts(ctx, b, from)
	if err == nil {
		err = f.filterRows(ctx, b, from, n)
	}
	if err == nil {
		f.done, f.pending = f.pending, f.done
	}
	return err
}

// filterRows takes f.pending from rank lo to rank hi, a block at a time.
func (f *filtering) filterRows(ctx context.Context, b *block, lo, hi int) error {
	next := &f.pending
	for ; lo < hi; lo += b.steps {
		if err := ctx.Err(); err != nil {
			return err
		}
		if lo%blockSteps == 0 {
			copy(f.start(lo), next.moments)
		}
		f.loadRows(b, lo, min(lo-lo%blockSteps+blockSteps, hi))
		b.model.method.filter(b, next.moments)
		b.model.method.filtered(b, next.moments, b.steps)
		if !b.absorb(&next.summary) {
			return solver.ErrSingular
		}
		f.keepGains(b, lo, hi)
	}
	return nil
}

// start returns the place of (m, P) before a rank that starts a block.
func (f *filtering) start(rank int) []float64 {
	size := len(f.done.moments)
	return f.starts[rank/blockSteps*size:][:size]
}

// loadRows makes the rows of ranks lo to hi the steps of b, with as many of the
// targets as it has.
func (f *filtering) loadRows(b *block, lo, hi int) {
	times, n := f.times[lo:hi], hi-lo
	if n > 0 {
		b.dt[0] = times[0] - f.times[max(lo-1, 0)]
		whole := (n - 1) &^ (simd.Lanes - 1)
		simd.Combine(b.dt[1:][:whole], times[1:], times, 1, -1, 0)
		for i := whole + 1; i < n; i++ {
			b.dt[i] = times[i] - times[i-1]
		}
	}
	b.setSteps(n)
	f.loadReadings(b, layout{first: lo})
}

// loadReadings gives the steps of b their loadings, noise and targets.
func (f *filtering) loadReadings(b *block, at layout) {
	b.loadPoints(&f.timeline, at)
	if noise := b.noise[:b.lanes]; f.problem.RowNoise == nil {
		scale(noise, ones[:], f.problem.Noise)
	} else {
		at.gather(noise[:b.steps], f.problem.RowNoise, f.rows)
		simd.Affine(noise, noise, 1, f.problem.Noise)
	}
	for target := range b.y {
		f.loadTarget(b.y[target][:b.steps], target, at)
	}
}

// loadPoints works out the loadings of b, whose steps are some of those of t.
func (b *block) loadPoints(t *timeline, at layout) {
	if len(b.model.loadings) > 0 {
		for step := range b.steps {
			b.setPoint(step, t.point(at.rank(step)))
		}
		b.computeLoadings()
	}
}

// column returns what a target is made of: values, less an offset.
func (f *filtering) column(target int) (values []float64, offset float64) {
	if target == 0 {
		return f.problem.Y, f.problem.Offset
	}
	return f.problem.Basis[target-1], 0
}

// loadTarget sets dst, the start of a track, to a target at some ranks.
func (f *filtering) loadTarget(dst []float64, target int, at layout) {
	values, offset := f.column(target)
	if at.gather(dst, values, f.rows); offset != 0 {
		dst = dst[:simd.Pad(len(dst))]
		simd.Affine(dst, dst, 1, -offset)
	}
}

// absorb adds the filtered steps of b to a summary, and reports whether their
// pivots are all sound. It overwrites the innovations.
func (b *block) absorb(summary *solver.Summary) bool {
	n := b.lanes
	precision, shrinkage, outside := b.precision[:n], b.scratch.values[0][:n], b.scratch.values[1][:n]
	copy(precision[b.steps:], ones[:])
	b.addPrior(shrinkage, b.noise[:])
	simd.Mul(shrinkage, shrinkage, precision)

	// Whatever clamping changes is out of bounds, and a NaN stays one.
	simd.Clamp(outside, shrinkage, 0, 1/solver.MinPivot)
	simd.Combine(outside, outside, shrinkage, 1, -1, 0)
	logDet := -simd.SumLog(precision)
	if math.IsNaN(logDet) || simd.Dot(outside[:b.steps], outside[:b.steps]) != 0 {
		return false
	}
	summary.LogDet += logDet
	summary.R.Absorb(b.whiten(), 0)
	return true
}

// whiten returns columns with the inner products of the innovations over their
// standard deviations, in the order of a summary.
func (b *block) whiten() [][]float64 {
	work, targets := &b.scratch.values[0], len(b.y)
	b.columns = resize(b.columns, targets)
	if targets == 1 { // Only its norm counts, which takes one root.
		simd.Mul(work[:b.lanes], b.innovation[0][:], b.precision[:])
		work[0] = math.Sqrt(b.sum(work, &b.innovation[0]))
		b.columns[0] = work[:1]
		return b.columns
	}
	simd.Sqrt(work[:b.lanes], b.precision[:])
	for j := range b.columns {
		z := b.innovation[(j+1)%targets][:b.lanes]
		simd.Mul(z, z, work[:])
		b.columns[j] = z[:b.steps]
	}
	return b.columns
}
