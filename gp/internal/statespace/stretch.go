package statespace

import (
	"context"
	"math/bits"
	"sync"

	"github.com/krige/krige/gp/internal/solver"
	"github.com/krige/krige/linalg/packed"
	"github.com/krige/krige/linalg/simd"
)

// Most filters forget how they started. So a long series is cut into stretches,
// which go through the filter side by side, one to a vector lane. Each starts from
// the prior, and its rows count only once no trace of that start is left. The
// stretch before it runs on to that point:
//
//	lane 0    ····────────────────
//	lane 1                    ····────────────────
//	lane 2                                    ····────────────────
//
// The stretches that share a vector make up a part, and parts share the cores.
// Rows that no part covers are left to the ordinary filter. Those are all of them
// if the filter remembers for much of a stretch.

const (
	// stepsAcross is how many rows of each stretch fill a block.
	stepsAcross = blockSteps / simd.Width

	// leastStretch and leastBurnIn are the fewest rows of each that repay trying.
	leastStretch = 256
	leastBurnIn  = 64

	// leastPart is the fewest rows in each of several parts. Longer ones suit more kernels.
	leastPart = 1 << 17

	// forgottenBits is how far the trace of a start must fall: by the 53 bits of a
	// number, and by 20 more for the most that a pivot of solver.MinPivot magnifies it.
	forgottenBits = 73

	// mostProducts bounds those of a step, and so the length of a program.
	mostProducts = 2000
)

// A part is the rows of ranks lo to hi, and what the filter has made of them.
type part struct {
	lo, hi int
	burnIn int // the rows that each stretch took to forget
	progress
}

// A barrier is rows that a filter has forgotten its start over, from rank lo up to
// hi. Given those, the rows from hi on say nothing about the state before lo.
type barrier struct{ lo, hi int }

// endOfInfluence returns the rank up to which rows matter to the state before a given rank.
func (f *filtering) endOfInfluence(rank int) int {
	for _, b := range f.barriers {
		if b.lo >= rank {
			return b.hi
		}
	}
	return len(f.times)
}

// A partition is the job of filtering the parts of a series.
type partition struct {
	ctx   context.Context //nolint:containedctx // a task is too long to go unchecked
	rows  filtering
	parts []part
}

var partitions = sync.Pool{New: func() any { return new(partition) }}

// partCount returns the number of parts in so many rows. A power of two shares out evenly.
func (m *model) partCount(rows, targets int) int {
	stretch := stretchRows(rows)
	if stretch < leastStretch || m.mostBurnIn(stretch) < leastBurnIn || m.stepProducts(targets) > mostProducts || !simd.Vectorized() {
		return 0
	}
	return 1 << bits.Len(uint(rows/(2*leastPart)))
}

// stretchRows returns the length of a stretch in a part of so many rows. It leaves
// room for the last to run on by as much again.
func stretchRows(rows int) int { return (rows/stepsAcross - 1) / (simd.Width + 1) * stepsAcross }

// mostBurnIn returns for how many rows a stretch may forget its start, and still
// be quicker than the ordinary filter.
func (m *model) mostBurnIn(stretch int) int {
	const margin = 0.7 // for the probe, and for the error of the two estimates
	return int(float64(stretch) * min(1, margin*(m.method.stepTime(m)/m.stepTimeAcross()-1)))
}

// workers returns how many goroutines are worth having for so many rows.
func (m *model) workers(rows int) int {
	return packed.Workers(float64(rows) * m.method.stepTime(m) * flopsPerNanosecond)
}

// filterParts takes f.pending, which is at the given rank, to the end of the last
// part, if the rows from there on are enough for any. It returns the new rank.
func (f *filtering) filterParts(ctx context.Context, b *block, from int) (int, error) {
	rows := len(f.times) - from
	count := f.model.partCount(rows, len(b.y))
	if count == 0 {
		return from, nil
	}
	job, _ := partitions.Get().(*partition)
	job.ctx, job.rows, job.parts = ctx, *f, resize(job.parts, count)
	defer func() {
		*job = partition{parts: job.parts}
		partitions.Put(job)
	}()
	for i := range job.parts {
		job.parts[i].lo, job.parts[i].hi = from+rows/count*i, from+rows/count*(i+1)
	}
	if err := packed.Run(ctx, job, count, f.model.workers(rows)); err != nil {
		return 0, err
	}
	for i := range job.parts {
		if p := &job.parts[i]; p.lo < p.hi {
			if err := f.filterRows(ctx, b, from, p.lo); err != nil {
				return 0, err
			}
			f.pending.join(&p.progress, b)
			for start := p.lo; start < p.hi; start += (p.hi - p.lo) / simd.Width {
				f.barriers = append(f.barriers, barrier{start - p.burnIn, start})
			}
			from = p.hi
		}
	}
	return from, nil
}

// join adds the progress over the rows that come next, with b as scratch.
func (p *progress) join(next *progress, b *block) {
	copy(p.moments, next.moments)
	p.summary.LogDet += next.summary.LogDet
	r := &next.summary.R
	b.columns = resize(b.columns, r.Order())
	for i := range r.Order() {
		for j := range b.columns {
			b.columns[j] = r.Row(i)[j:][:1]
		}
		p.summary.R.Absorb(b.columns, 0)
	}
}

// Do filters a part, and narrows it to the rows that its stretches cover.
func (job *partition) Do(_, task int) error {
	f, p := &job.rows, &job.parts[task]
	b := f.model.borrow(f.problem.Targets())
	defer b.release()
	start := layout{first: simd.Pad(p.lo), stride: stretchRows(p.hi - p.lo)}
	at, forgot := f.burnIn(job.ctx, b, start)
	if p.lo, p.hi = at.first, at.first; !forgot {
		return nil
	}
	p.hi, p.burnIn = p.lo+simd.Width*at.stride, at.first-start.first
	p.moments, p.summary.LogDet = resize(p.moments, len(f.done.moments)), 0
	p.summary.R.Reset(len(b.y))
	b.across.write(b, false)
	for ; at.first < p.lo+at.stride; at.first += stepsAcross {
		if err := job.ctx.Err(); err != nil {
			return err
		}
		for lane := range simd.Width {
			if rank := at.rank(lane); rank%blockSteps == 0 {
				b.across.get(f.start(rank), lane)
			}
		}
		f.filterAcross(b, at)
		if !b.absorb(&p.summary) {
			return solver.ErrSingular
		}
	}
	b.across.get(p.moments, simd.Width-1)
	return nil
}

// burnIn filters the stretches from the prior until they have forgotten it, and
// returns where they then stand. It gives up as soon as they forget too slowly to
// get there in the rows that it can afford.
func (f *filtering) burnIn(ctx context.Context, b *block, at layout) (_ layout, forgot bool) {
	b.across.reset(b)
	b.across.write(b, true)
	for lane := range b.across.time {
		b.across.time[lane] = f.times[at.rank(lane)]
	}
	blocks := f.model.mostBurnIn(at.stride) / stepsAcross
	review, earlier := max(blocks/8, 2), b.across.lostBits(f.model) // The trace may grow at first.
	for done := 1; done <= blocks && ctx.Err() == nil; done++ {
		f.filterAcross(b, at)
		at.first += stepsAcross
		lost := b.across.lostBits(f.model)
		if lost >= forgottenBits {
			return at, true
		}
		if done == review {
			// The rate is that since the last review, which was at half this time.
			if rate := (lost - earlier) / float64(done/2); !(lost+rate*float64(blocks-done) >= forgottenBits) {
				break
			}
			review, earlier = 2*done, lost
		}
	}
	return at, false
}

// filterAcross takes each stretch through its next rows.
func (f *filtering) filterAcross(b *block, at layout) {
	times, last := b.scratch.values[0][:blockSteps], b.across.time[:]
	at.gather(times, f.times, nil)
	simd.Combine(b.dt[:simd.Width], times, last, 1, -1, 0)
	simd.Combine(b.dt[simd.Width:blockSteps], times[simd.Width:], times, 1, -1, 0)
	copy(last, times[blockSteps-simd.Width:])
	b.setSteps(blockSteps)
	f.loadReadings(b, at)
	b.compute(true)
	b.across.run()
}
