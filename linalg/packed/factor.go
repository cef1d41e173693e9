package packed

import (
	"context"
	"math"
	"sync"

	"github.com/krige/krige/linalg/simd"
)

// A PivotError is the row, from 0, at which a factorisation failed.
type PivotError int

func (PivotError) Error() string { return "packed: the matrix is not positive definite" }

// ExtendFlops returns the cost of extending a factor from one order to another.
func ExtendFlops(from, to int) float64 {
	a, b := float64(from), float64(to)
	return (b*b*b - a*a*a) / 3
}

// Factorize makes t the factor of the matrix whose lower triangle src makes, and
// whose diagonal is given, reusing its storage. A pivot is refused unless its
// square is at least minPivot times its element of the diagonal. After an error,
// which is a [PivotError] or that of ctx, t has order 0.
func (t *Triangle) Factorize(ctx context.Context, src Source, diagonal []float64, minPivot float64, workers int) error {
	t.Reset()
	return t.grow(ctx, src, diagonal, minPivot, workers)
}

// Extend is [Triangle.Factorize] for a matrix whose leading part t factorises
// already. diagonal is that of the new rows. After an error, t is as before.
func (t *Triangle) Extend(ctx context.Context, src Source, diagonal []float64, minPivot float64, workers int) error {
	if len(diagonal) == 1 && t.n > 0 {
		return t.appendFrom(src, diagonal[0], minPivot)
	}
	return t.grow(ctx, src, diagonal, minPivot, workers)
}

func (t *Triangle) grow(ctx context.Context, src Source, diagonal []float64, minPivot float64, workers int) error {
	if len(diagonal) == 0 {
		return nil
	}
	old, first := t.n, t.n/lanes
	t.spare = t.spare[:0]
	if old%lanes != 0 { // the last panel is worked out again
		t.spare = append(t.spare, t.panels[first]...)
	}
	t.resize(old + len(diagonal))

	least := math.MaxFloat64
	for _, d := range diagonal {
		if d < least && d > 0 {
			least = d
		}
	}
	for i := lanes * first; i < old; i++ { // the grain must suit the rows that are redone
		least = min(least, t.pivot(i)*t.pivot(i))
	}
	job := &t.job
	job.t, job.old, job.src = t, old, src
	job.diagonal, job.minPivot, job.grain = diagonal, minPivot, Grain(math.Sqrt(least))
	err := job.run(ctx, workers)
	job.t, job.src, job.diagonal = nil, nil, nil
	if err != nil {
		copy(t.panels[first], t.spare)
		t.resize(old)
	}
	return err
}

// A factorJob is a left-looking factorisation. A task finishes one sweep of
// columns in one band, from filling it on. Tasks go down the bands, sweep by
// sweep, and wait only for the bands that they read, so the workers need no
// barrier. Where a band of A starts with zeros, so does that of L, and no work
// is spent on them.
type factorJob struct {
	t        *Triangle
	old      int // its order before
	src      Source
	diagonal []float64 // of the rows from old on
	minPivot float64
	grain    float64

	tasks  []factorTask
	starts []int // for each band, as far as it has been filled

	mu       sync.Mutex
	advanced sync.Cond
	swept    []int // the finished tasks of each band
}

type factorTask struct{ band, sweep int }

const sweepBands = sweepBlocks / bandPanels

// run does the factorisation. A matrix of one sweep needs no plan and no locks,
// and fits the cache whole, so it is taken as one band unless there are zeros to skip.
func (f *factorJob) run(ctx context.Context, workers int) error {
	if len(f.t.panels) > sweepBlocks {
		return Run(ctx, f, f.plan(), workers)
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	all := band{panels: f.t.panels[f.old/lanes:], first: f.old / lanes, padding: padding(f.t.n)}
	count := len(f.t.panels)
	f.fill(0, &all, 0, count)
	if f.old > 0 || count <= bandPanels || !isZero(f.t.panels[count-1]) {
		return f.solve(&all, 0, count)
	}
	for index := range Bands(f.t.n) {
		a := bandOf(f.t.panels, f.t.n, index, false)
		a.skipZeros(a.first)
		if err := f.solve(&a, 0, count); err != nil {
			return err
		}
	}
	return nil
}

// plan lists the tasks and returns their count.
func (f *factorJob) plan() int {
	first, bands := f.old/BandRows, Bands(f.t.n)
	f.advanced.L = &f.mu
	f.swept = Resize(f.swept, bands)
	clear(f.swept)
	f.starts = Resize(f.starts, bands)
	clear(f.starts)
	f.tasks = f.tasks[:0]
	for sweep := 0; sweep*sweepBands < bands; sweep++ {
		for b := max(first, sweep*sweepBands); b < bands; b++ {
			f.tasks = append(f.tasks, factorTask{b, sweep})
		}
	}
	return len(f.tasks)
}

func (f *factorJob) Do(worker, task int) error {
	index, sweep := f.tasks[task].band, f.tasks[task].sweep
	// A task that fails still counts as finished: those that wait for it then
	// compute rubbish, but no one hangs, and the first error is the one kept.
	defer f.finish(index)

	a := bandOf(f.t.panels, f.t.n, index, false)
	if done := f.old/lanes - a.first; done > 0 {
		a.panels, a.first = a.panels[done:], a.first+done
	}
	j0 := sweep * sweepBlocks
	j1 := min(j0+sweepBlocks, len(f.t.panels))
	above := min(index, (sweep+1)*sweepBands) // the end of the bands whose rows are these columns

	f.await(index, index+1, sweep)
	f.fill(worker, &a, j0, j1)
	if a.start = f.starts[index]; a.start == j0 {
		a.skipZeros(min(j1, a.first))
		f.starts[index] = a.start
	}
	f.await(sweep*sweepBands, above, sweep)
	update := product{c: a.panels, b: f.t.panels, j0: j0, j1: j1, depth: j0, lower: true}
	update.subtract(&a)
	f.await(sweep*sweepBands, above, sweep+1)
	return f.solve(&a, j0, j1)
}

// solve finishes the columns j0 to j1 of a band, once the products of the columns
// before j0 have been subtracted.
func (f *factorJob) solve(a *band, j0, j1 int) error {
	j0 = max(j0, a.start)
	f.t.solveTile(a.panels, simd.Padding{Rows: a.padding}, j0, min(j1, a.first), f.grain)
	if a.first >= j1 {
		return nil
	}
	return f.factorCorner(a, j0)
}

func (f *factorJob) fill(worker int, a *band, j0, j1 int) {
	for p, panel := range a.panels {
		row := lanes * (a.first + p)
		end := min(j1, a.first+p+1)
		fill(f.src, worker, panel[block*j0:block*end], row, lanes*j0, f.t.n)
		for i := f.t.n; i < lanes*end; i++ {
			panel[lanes*i+i%lanes] = 1
		}
	}
}

// factorCorner finishes the triangle that a band has on the diagonal.
func (f *factorJob) factorCorner(a *band, j0 int) error {
	for j, rows := a.first, a.panels; len(rows) > 0; j, rows = j+1, rows[1:] {
		diagonal, b := rows[0][block*j:], rows[0][block*j0:block*j]
		simd.FactorAfter(diagonal, b, f.t.n-lanes*j, f.grain)
		if len(rows) > 1 {
			simd.Padding{Rows: a.padding}.Tile(rows[1:], block*j, rows[1:], block*j0, b, diagonal, nil, f.grain)
		}
	}
	return f.checkPivots(max(lanes*a.first, f.old), min(lanes*(a.first+len(a.panels)), f.t.n))
}

// checkPivots reports the first pivot in the rows from to to that is refused.
func (f *factorJob) checkPivots(from, to int) error {
	for i := from; i < to; {
		p := i / lanes
		corner := (*[block]float64)(f.t.panels[p][block*p:])
		for _, d := range f.diagonal[i-f.old : min(lanes*(p+1), to)-f.old] {
			if pivot := corner[(lanes+1)*(i&(lanes-1))]; !(pivot > 0) || pivot*pivot < f.minPivot*d {
				return PivotError(i)
			}
			i++
		}
	}
	return nil
}

// await returns once the bands from to to have finished so many sweeps.
func (f *factorJob) await(from, to, sweeps int) {
	from = max(from, f.old/BandRows)
	if sweeps == 0 || from >= to {
		return
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	for b := from; b < to; b++ {
		for f.swept[b] < sweeps {
			f.advanced.Wait()
		}
	}
}

func (f *factorJob) finish(band int) {
	f.mu.Lock()
	f.swept[band]++
	f.mu.Unlock()
	f.advanced.Broadcast()
}
