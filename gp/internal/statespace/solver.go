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
	logDet  float64
	misfit  float64
	targets []filtered
}

// filtered is what the filter keeps of one target.
type filtered struct {
	whitened []float64 // only if the problem has a basis
	starts   []float64 // (m, P) before each block of rows
	end      []float64 // (m, P) after the last row
	next     []float64 // the same while rows are added, which may fail
}

// New returns a state-space solver, for the kernels that [Cheaper] accepts.
func New() solver.Solver { return &stateSpace{filtering: filtering{model: new(model)}} }

func (*stateSpace) Name() string { return "statespace" }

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

func (s *stateSpace) Remove(p solver.Problem, _ []int) error {
	s.smoothing.once = sync.Once{}
	s.timeline = timelineOf(inputs(&p))
	return s.restart(context.Background(), &p)
}

func (s *stateSpace) Extend(p solver.Problem) error {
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
		err = s.advance(context.Background(), len(before.times))
	} else {
		s.targets = nil // those before must outlast a failure
		err = s.restart(context.Background(), &p)
	}
	if err != nil {
		s.filtering = before
	}
	return err
}

// restart filters a problem from its first row. The model and the timeline
// must be its own.
func (f *filtering) restart(ctx context.Context, p *solver.Problem) error {
	f.problem, f.logDet, f.misfit = *p, 0, 0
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
	n, size, whiten := len(f.times), f.model.momentLen(), len(f.problem.Basis) > 0
	for i := range f.targets {
		t := &f.targets[i]
		if whiten {
			t.whitened = packed.Lengthen(t.whitened, n)
		}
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
				f.misfit += b.misfit()
			} else {
				b.model.filterMean(b)
			}
			getColumn(t.next, b.filtered, b.steps)
			if whiten {
				b.whiten(t.whitened[lo:])
			}
		}
		logDet, ok := b.logDet()
		if !ok {
			return solver.ErrSingular
		}
		f.logDet += logDet
	}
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

// misfit returns the sum of the squared innovations over their variances.
func (b *block) misfit() float64 {
	pulls := &b.scratch.values[0]
	simd.Mul(pulls[:b.lanes], b.precision[:], b.innovation[:])
	return b.sum(pulls, &b.innovation)
}

// whiten sets the start of dst to the innovations over their standard deviations.
func (b *block) whiten(dst []float64) {
	w := b.scratch.values[0][:b.lanes]
	simd.Sqrt(w, b.precision[:])
	simd.Mul(w, w, b.innovation[:])
	copy(dst, w[:b.steps])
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

func (s *stateSpace) LogDet() float64 { return s.logDet }

func (s *stateSpace) Misfit() float64 { return s.misfit }

func (s *stateSpace) Whitened(target int) []float64 {
	return s.targets[target].whitened[:len(s.times)]
}
