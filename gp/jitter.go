package gp

import (
	"context"
	"errors"

	"github.com/krige/krige/gp/internal/solver"
	"github.com/krige/krige/kernels/eval"
	"github.com/krige/krige/linalg/simd"
)

// jitter is the variance added to the diagonal of C so that it factorises.
type jitter struct {
	variance float64
	share    float64 // of C's mean diagonal
	trace    float64 // of C; known only if there is jitter
	work     *traceWork
}

// traceWork is the storage of [posterior.trace].
type traceWork struct {
	points eval.Points
	kernel eval.Workspace
	values [simd.Block]float64
}

// factorize conditions the solver with the smallest jitter that succeeds. It skips
// any under half of least.
func (p *posterior) factorize(ctx context.Context, least float64) error {
	p.jitter = jitter{work: p.jitter.work}
	for _, share := range [...]float64{0, 1e-10, 1e-9, 1e-8, 1e-7, 1e-6, 1e-5, 1e-4} {
		if share > 0 {
			if p.jitter.share == 0 {
				p.jitter.trace = p.trace(0, nil, 0)
			}
			if !finite(p.jitter.trace) {
				return errKernelNotFinite
			}
			p.jitter.share, p.jitter.variance = share, share*(p.jitter.trace/float64(max(1, p.X.Rows)))
		}
		if p.jitter.variance < least/2 {
			continue
		}
		switch err := p.solver.Condition(ctx, p.problem()); {
		case err == nil:
			return nil
		case !errors.Is(err, solver.ErrSingular):
			return solverError(ctx, err)
		}
	}
	return errSingular
}

// trace sums the diagonal of C, without jitter, from a row on. Unless grad is
// nil, it adds to it weight times the derivatives of that sum by the coordinates
// of the kernel's free values.
func (p *posterior) trace(from int, grad []float64, weight float64) (sum float64) {
	if p.jitter.work == nil {
		p.jitter.work = new(traceWork)
	}
	w := p.jitter.work
	for ; from < p.X.Rows; from += len(w.values) {
		x := rowsOf(p.X, from, len(w.values))
		p.kernel.Prepare(&w.points, x, 0)
		p.kernel.Diagonal(&w.kernel, w.values[:x.Rows], &w.points, 0)
		block := p.common * float64(x.Rows)
		for i, k := range w.values[:x.Rows] {
			block += k
			if p.rowNoise != nil {
				block += p.rowNoise[from+i]
			}
		}
		sum += block
		for i := 0; grad != nil && i < x.Rows; i += simd.Lanes {
			clear(w.values[:])
			rows := min(simd.Lanes, x.Rows-i)
			for r := range rows {
				w.values[simd.Lanes*r+r] = weight
			}
			p.kernel.Contract(&w.kernel, grad, w.values[:simd.Lanes*rows], &w.points, i, &w.points, i)
		}
	}
	return sum
}

// extendJitter adds the rows from a given one on to the trace. It reports whether
// the jitter is still the same share of the mean diagonal, and so can stay.
func (p *posterior) extendJitter(from int) bool {
	j := &p.jitter
	if j.share == 0 {
		return true
	}
	j.trace += p.trace(from, nil, 0)
	change := j.share*(j.trace/float64(p.X.Rows))/j.variance - 1
	return change*change < 1e-9*1e-9 // the rounding of a sum of ten million terms
}
