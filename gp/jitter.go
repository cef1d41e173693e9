package gp

import (
	"context"
	"errors"

	"github.com/krige/krige/gp/internal/solver"
	"github.com/krige/krige/linalg/simd"
)

// jitter is the variance added to the diagonal of C so that it factorises.
type jitter struct {
	variance float64
	share    float64 // of C's mean diagonal
	trace    float64 // of C; known only if there is jitter
}

// diagonalRows is how many rows are prepared at once for the diagonal of K.
const diagonalRows = 256

// factorize conditions the solver with the first jitter that succeeds, passing
// over those well under least.
func (p *posterior) factorize(ctx context.Context, least float64) error {
	p.jitter = jitter{}
	for _, share := range [...]float64{0, 1e-10, 1e-9, 1e-8, 1e-7, 1e-6, 1e-5, 1e-4} {
		if share > 0 {
			if p.jitter.share == 0 {
				p.jitter.trace = p.trace(0)
			}
			if !finite(p.jitter.trace) {
				return errNoDiagonal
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
			return interrupted(err)
		}
	}
	return errSingular
}

// trace sums the diagonal of C, without jitter, from a row on.
func (p *posterior) trace(from int) float64 {
	s := borrow()
	defer s.release()
	sum := 0.0
	for ; from < p.X.Rows; from += diagonalRows {
		x := rowsOf(p.X, from, diagonalRows)
		diagonal := s.numbers(x.Rows)
		p.kernel.Prepare(&s.points, x, 0)
		p.kernel.Diagonal(&s.kernel, diagonal, &s.points, 0)
		block := p.noise * float64(x.Rows)
		for i, k := range diagonal {
			block += k
			if p.rowNoise != nil {
				block += p.rowNoise[from+i]
			}
		}
		sum += block
	}
	return sum
}

// addTraceGradient adds to grad weight times the derivatives of the trace of K
// by the logarithms of the kernel's free values.
func (p *posterior) addTraceGradient(grad []float64, weight float64) {
	s := borrow()
	defer s.release()
	for from := 0; from < p.X.Rows; from += simd.Lanes {
		x := rowsOf(p.X, from, simd.Lanes)
		weights := s.numbers(simd.Lanes * x.Rows)
		clear(weights)
		for i := range x.Rows {
			weights[simd.Lanes*i+i] = weight
		}
		p.kernel.Prepare(&s.points, x, 0)
		p.kernel.Contract(&s.kernel, grad, weights, &s.points, 0, &s.points, 0)
	}
}

// extendJitter takes the rows from a given one on into the trace, and reports
// whether the jitter is still the same share of the mean diagonal.
func (p *posterior) extendJitter(from int) bool {
	j := &p.jitter
	if j.share == 0 {
		return true
	}
	j.trace += p.trace(from)
	change := j.share*(j.trace/float64(p.X.Rows))/j.variance - 1
	return change*change < 1e-9*1e-9 // the rounding of a sum of ten million terms
}
