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
	smoothing smoothing
}

// A filtering is a problem and what the filter keeps of it.
type filtering struct {
	problem solver.Problem
	model   *model
	timeline
	starts []float64 // (m, P) before each block of rows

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
	s.smoothing.once = sync.Once{}
	if column == s.model.column && s.holds(p.X) {
		return s.restart(ctx, &p)
	}
	return s.sortAndRestart(ctx, &p)
}

func (s *stateSpace) Remove(ctx context.Context, p solver.Problem, _ []int) error {
	s.smoothing.once = sync.Once{}
	return s.sortAndRestart(ctx, &p)
}

func (s *stateSpace) Extend(ctx context.Context, p solver.Problem) (err error) {
	s.smoothing.once = sync.Once{}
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
	for lo := from; lo < n; lo += b.steps {
		if err := ctx.Err(); err != nil {
			return err
		}
		if lo%blockSteps == 0 {
			copy(f.starts[lo/blockSteps*size:], next.moments)
		}
		f.loadRows(b, lo, min(lo-lo%blockSteps+blockSteps, n))
		b.model.method.filter(b, next.moments)
		b.model.method.filtered(b, next.moments, b.steps)
		logDet, ok := b.logDet()
		if !ok {
			return solver.ErrSingular
		}
		next.summary.LogDet += logDet
		next.summary.R.Absorb(b.whiten(), 0)
	}
	f.done, f.pending = f.pending, f.done
	return nil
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
	b.loadPoints(&f.timeline, lo)

	if noise := b.noise[:b.lanes]; f.problem.RowNoise == nil {
		scale(noise, ones[:], f.problem.Noise)
	} else {
		f.gather(noise[:n], f.problem.RowNoise, lo)
		simd.Combine(noise, noise, noise, 1, 0, f.problem.Noise)
	}
	for target := range b.y {
		f.loadTarget(b.y[target][:n], target, lo)
	}
}

// loadPoints works out the loadings of b, whose steps are those of t from a rank on.
func (b *block) loadPoints(t *timeline, rank int) {
	if len(b.model.loadings) > 0 {
		for step := range b.steps {
			b.setPoint(step, t.point(rank+step))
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

// loadTarget sets dst, the start of a track, to a target from the given rank on.
func (f *filtering) loadTarget(dst []float64, target, rank int) {
	values, offset := f.column(target)
	if f.gather(dst, values, rank); offset != 0 {
		dst = dst[:simd.Pad(len(dst))]
		simd.Combine(dst, dst, dst, 1, 0, -offset)
	}
}

// whiten divides the innovations by their standard deviations, and returns them
// in the order of a summary.
func (b *block) whiten() [][]float64 {
	root, targets := b.scratch.values[0][:b.lanes], len(b.y)
	simd.Sqrt(root, b.precision[:])
	b.columns = resize(b.columns, targets)
	for j := range b.columns {
		z := b.innovation[(j+1)%targets][:b.lanes]
		simd.Mul(z, z, root)
		b.columns[j] = z[:b.steps]
	}
	return b.columns
}

// logDet returns the sum of the logarithms of the block's pivots, and whether
// they are all sound. It multiplies their mantissas and adds their exponents,
// so that one logarithm serves and nothing overflows.
func (b *block) logDet() (_ float64, ok bool) {
	const (
		mantissaBits = 52
		bias         = 1023
		minNormal    = 0x1p-1022
	)
	n := b.lanes
	precision, shrinkage, outside := b.precision[:n], b.scratch.values[0][:n], b.scratch.values[1][:n]
	copy(precision[b.steps:], ones[:])
	b.prior(&b.scratch.values[0])
	add(shrinkage, b.noise[:])
	simd.Mul(shrinkage, shrinkage, precision)

	// Whatever clamping changes is out of bounds, and a NaN stays one.
	simd.Clamp(outside, shrinkage, 0, 1/solver.MinPivot)
	simd.Combine(outside, outside, shrinkage, 1, -1, 0)
	if simd.Dot(outside[:b.steps], outside[:b.steps]) != 0 {
		return 0, false
	}
	mantissa := func(bits uint64) float64 { return math.Float64frombits(bits&(1<<mantissaBits-1) | bias<<mantissaBits) }
	even, odd, exponent, least := 1.0, 1.0, uint64(0), uint64(math.MaxUint64)
	for i := 0; i < len(precision)-1; i += 2 {
		x, y := math.Float64bits(precision[i]), math.Float64bits(precision[i+1])
		even, odd = even*mantissa(x), odd*mantissa(y)
		exponent, least = exponent+x>>mantissaBits+y>>mantissaBits, min(least, x, y)
	}
	return -math.Log(even*odd) - math.Ln2*float64(int(exponent)-bias*n), least >= math.Float64bits(minNormal)
}
