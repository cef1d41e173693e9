package statespace

import (
	"context"
	"math"
	"sync"

	"github.com/krige/krige/gp/internal/order"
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
	summary solver.Summary
	pending solver.Summary // the same while rows are added, which may fail
	targets []filtered
}

// filtered is what the filter keeps of one target.
type filtered struct {
	starts []float64 // (m, P) before each block of rows
	end    []float64 // (m, P) after the last row
	next   []float64 // the same while rows are added, which may fail
}

// inputs returns the times of a problem's rows.
func inputs(p *solver.Problem) []float64 { return p.X.Data[:p.X.Rows] }

func (s *stateSpace) Condition(ctx context.Context, p solver.Problem) error {
	x, last := inputs(&p), inputs(&s.problem)
	if len(x) == 0 || len(x) != len(last) || &x[0] != &last[0] {
		times, rows, err := order.Sort(ctx, x)
		if err != nil {
			return err
		}
		s.timeline = timeline{times, rows}
	}
	s.smoothing.once = sync.Once{}
	s.model.set(p.Kernel.Root())
	return s.restart(ctx, &p)
}

func (s *stateSpace) Remove(ctx context.Context, p solver.Problem, _ []int) error {
	s.smoothing.once = sync.Once{}
	s.timeline = timelineOf(inputs(&p))
	return s.restart(ctx, &p)
}

func (s *stateSpace) Extend(ctx context.Context, p solver.Problem) error {
	s.smoothing.once = sync.Once{}
	before := s.filtering
	line, inOrder := s.extended(inputs(&p))
	if !inOrder {
		line = timelineOf(inputs(&p))
	}
	s.timeline = line
	var err error
	if inOrder && p.Offset == before.problem.Offset {
		s.problem = p
		err = s.advance(ctx, len(before.times))
	} else {
		s.targets, s.summary = nil, solver.Summary{} // those before must outlast a failure
		err = s.restart(ctx, &p)
	}
	if err != nil {
		s.filtering = before
	}
	return err
}

// restart filters a problem from its first row. The model and the timeline
// must be its own.
func (f *filtering) restart(ctx context.Context, p *solver.Problem) error {
	f.problem, f.summary.LogDet = *p, 0
	f.summary.R.Reset(p.Targets())
	f.targets = packed.Lengthen(f.targets, p.Targets())
	for i := range f.targets {
		t := &f.targets[i]
		t.end = packed.Lengthen(t.end, f.model.momentLen())
		f.model.stationary(t.end)
	}
	return f.advance(ctx, 0)
}

// advance filters the rows from the given rank on. What it writes before a
// failure lies beyond all that describes the earlier rows.
func (f *filtering) advance(ctx context.Context, from int) error {
	b := f.model.borrow()
	defer b.release()
	n, size, targets := len(f.times), f.model.momentLen(), len(f.targets)
	b.spare, b.columns = packed.Lengthen(b.spare, targets), packed.Lengthen(b.columns, targets)
	f.pending.LogDet = f.summary.LogDet
	f.pending.R.Set(&f.summary.R)
	for i := range f.targets {
		t := &f.targets[i]
		t.starts = packed.Lengthen(t.starts, (n/blockSteps+1)*size)
		t.next = append(t.next[:0], t.end...)
	}
	for lo := from; lo < n; lo += b.steps {
		if err := ctx.Err(); err != nil {
			return err
		}
		f.loadRows(b, lo, min(lo-lo%blockSteps+blockSteps, n))
		for i := range f.targets {
			t := &f.targets[i]
			if lo%blockSteps == 0 {
				copy(t.starts[lo/blockSteps*size:], t.next)
			}
			f.loadTarget(b.y[:b.steps], i, lo)
			setColumn(b.filtered, 0, t.next)
			if i == 0 {
				b.model.filterThrough(b)
			} else {
				b.model.filterMean(b)
			}
			getColumn(t.next, b.filtered, b.steps)
			b.whiten(&b.spare[i], i == 0)
			b.columns[(i+targets-1)%targets] = b.spare[i][:b.steps]
		}
		logDet, ok := b.logDet()
		if !ok {
			return solver.ErrSingular
		}
		f.pending.LogDet += logDet
		f.pending.R.Absorb(b.columns, 0)
	}
	f.summary, f.pending = f.pending, f.summary
	for i := range f.targets {
		copy(f.targets[i].end, f.targets[i].next)
	}
	return nil
}

// loadRows makes the rows of ranks lo to hi the steps of b, all but their targets.
func (f *filtering) loadRows(b *block, lo, hi int) {
	times, n := f.times[lo:hi], hi-lo
	b.dt[0] = times[0] - f.times[max(lo-1, 0)]
	whole := (n - 1) &^ (simd.Lanes - 1)
	simd.Combine(b.dt[1:][:whole], times[1:], times, 1, -1, 0)
	for i := whole + 1; i < n; i++ {
		b.dt[i] = times[i] - times[i-1]
	}
	b.transitions(n)

	if noise := b.noise[:b.lanes]; f.problem.RowNoise == nil {
		scale(noise, b.scratch.ones[:], f.problem.Noise)
	} else {
		f.gather(noise[:n], f.problem.RowNoise, lo)
		simd.Combine(noise, noise, noise, 1, 0, f.problem.Noise)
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
	f.gather(dst, values, rank)
	dst = dst[:simd.Pad(len(dst))]
	simd.Combine(dst, dst, dst, 1, 0, -offset)
}

// whiten sets dst to the innovations over their standard deviations. The first
// target of a block works those out.
func (b *block) whiten(dst *track, first bool) {
	if first {
		simd.Sqrt(b.weight[:b.lanes], b.precision[:])
	}
	simd.Mul(dst[:b.lanes], b.weight[:], b.innovation[:])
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
	product, exponent := 1.0, -bias*b.steps
	for i, precision := range b.precision[:b.steps] {
		if !(precision >= minNormal && precision*(b.model.prior+b.noise[i]) <= 1/solver.MinPivot) {
			return 0, false
		}
		bits := math.Float64bits(precision)
		exponent += int(bits >> mantissaBits)
		product *= math.Float64frombits(bits&(1<<mantissaBits-1) | bias<<mantissaBits)
	}
	return -math.Log(product) - math.Ln2*float64(exponent), true
}

func (s *stateSpace) Summary() *solver.Summary { return &s.summary }
