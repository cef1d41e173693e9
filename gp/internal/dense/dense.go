// Package dense is the solver for any kernel. It keeps the Cholesky factor of
// the covariance matrix: n³/3 flops and n²/2 numbers.
package dense

import (
	"context"
	"errors"
	"math"
	"slices"
	"sync"

	"github.com/krige/krige/gp/internal/solver"
	"github.com/krige/krige/kernels/eval"
	"github.com/krige/krige/linalg/packed"
	"github.com/krige/krige/linalg/simd"
)

// dense is the solver. Its vectors are padded with zeros to a multiple of simd.Lanes.
type dense struct {
	solver.Problem
	points   *eval.Points // allocated apart, since pooled scratch points to them and must not keep the factor alive
	diagonal []float64    // of C
	scale    float64      // the square root of the largest element of diagonal
	grain    float64      // to which L⁻¹k⁎ is rounded; from the least element, so that one vast error bar does not coarsen it
	l        packed.Triangle

	whitened [][]float64 // L⁻¹[Basis… Y−Offset], in the order of the summary
	summary  solver.Summary
	ones     []float64 // the start of L⁻¹1, with which Extend corrects whitened for a new Offset

	// The likelihood needs no weights, so they wait for the first prediction.
	weightsOnce sync.Once
	weights     [][]float64 // C⁻¹t for each target

	gradient *gradient
}

func (s *dense) Condition(ctx context.Context, p solver.Problem) error {
	s.l.Reset()
	if err := s.factorize(ctx, &p); err != nil {
		return err
	}
	s.whiten(p, 0)
	return nil
}

func (s *dense) Extend(ctx context.Context, p solver.Problem) error {
	old := s.X.Rows
	if err := s.factorize(ctx, &p); err != nil {
		s.Kernel.Prepare(s.points, s.X, old)
		s.diagonal = s.diagonal[:old]
		return err
	}
	kept := old &^ (simd.Lanes - 1) // The rows of the last panel were factorised again.
	if shift := s.Offset - p.Offset; shift != 0 {
		known := len(s.ones)
		s.ones = packed.Lengthen(s.ones, simd.Pad(p.X.Rows))
		for i := known; i < len(s.ones); i++ {
			s.ones[i] = 1
		}
		s.l.SolveVec(s.ones, known, 0)
		s.ones = s.ones[:kept]
		y := s.whitened[len(s.Basis)]
		simd.Combine(y[:kept], y, s.ones, 1, shift, 0)
	}
	s.whiten(p, kept)
	return nil
}

func (s *dense) Remove(ctx context.Context, p solver.Problem, rows []int) error {
	// A deletion costs as much as factorising some 25 rows does.
	if len(rows) > 1+p.X.Rows/25 {
		return s.Condition(ctx, p)
	}
	for i := len(rows) - 1; i >= 0; i-- {
		s.l.Delete(rows[i])
	}
	t := newTeam(1)
	defer t.release()
	s.prepare(t, &p, 0)
	s.whiten(p, 0)
	return nil
}

// prepare works out the points and the diagonal of C for the rows from on.
func (s *dense) prepare(t *team, p *solver.Problem, from int) {
	p.Kernel.Prepare(s.points, p.X, from)
	s.diagonal = packed.Lengthen(s.diagonal, p.X.Rows)
	p.Kernel.Diagonal(&t.workers[0].kernel, s.diagonal[from:], s.points, from)
	for i := from; i < p.X.Rows; i++ {
		s.diagonal[i] += p.NoiseAt(i)
	}
}

// factorize works out L for the rows of p that it lacks.
func (s *dense) factorize(ctx context.Context, p *solver.Problem) error {
	from, n := s.l.Order(), p.X.Rows
	t := newTeam(packed.Workers(packed.ExtendFlops(from, n) + float64(n-from)*float64(n/2)*p.Kernel.PairFlops()))
	defer t.release()
	s.prepare(t, p, from)
	t.covariance = covariance{t, p.Kernel, s.points, s.diagonal}
	err := t.covariance.factorize(ctx, &s.l)
	t.covariance = covariance{}
	if err != nil && !errors.Is(err, ctx.Err()) {
		return solver.ErrSingular
	}
	return err
}

// whiten makes p the solver's problem, once L is its factor. It solves for the
// targets from the given row on, and updates the summary.
func (s *dense) whiten(p solver.Problem, from int) {
	n := p.X.Rows
	s.Problem, s.weightsOnce = p, sync.Once{}
	s.ones = s.ones[:min(from, len(s.ones))]
	least, largest := math.MaxFloat64, 0.0
	for _, d := range s.diagonal {
		if d > largest {
			largest = d
		}
		if d < least {
			least = d
		}
	}
	s.scale, s.grain = math.Sqrt(largest), packed.Grain(math.Sqrt(least))
	s.whitened = packed.Lengthen(s.whitened, p.Targets())
	for j, z := range s.whitened {
		z = packed.Lengthen(z, simd.Pad(n))
		if j == len(p.Basis) {
			for i := from; i < n; i++ {
				z[i] = p.Y[i] - p.Offset
			}
		} else {
			copy(z[from:n], p.Basis[j][from:])
		}
		clear(z[n:])
		s.l.SolveVec(z, from, 0)
		s.whitened[j] = z
	}
	s.summary.LogDet = s.l.LogDet()
	s.summary.R.Reset(p.Targets())
	s.summary.R.Absorb(s.whitened, 0)
}

func (s *dense) Summary() *solver.Summary { return &s.summary }

func (s *dense) Clone(p solver.Problem) solver.Solver {
	c := &dense{Problem: p, points: new(eval.Points), diagonal: slices.Clone(s.diagonal), scale: s.scale, grain: s.grain}
	p.Kernel.Prepare(c.points, p.X, 0)
	c.l.Set(&s.l)
	for _, z := range s.whitened {
		c.whitened = append(c.whitened, slices.Clone(z))
	}
	c.summary.LogDet = s.summary.LogDet
	c.summary.R.Set(&s.summary.R)
	return c
}

// allWeights returns C⁻¹t for each target t.
func (s *dense) allWeights() [][]float64 {
	s.weightsOnce.Do(func() {
		s.weights = packed.Lengthen(s.weights, len(s.whitened))
		for j, z := range s.whitened {
			target := (j + 1) % len(s.whitened)
			s.weights[target] = append(s.weights[target][:0], z...)
			s.l.SolveBackVec(s.weights[target])
		}
	})
	return s.weights
}

// residualWeights returns C⁻¹r, in the storage of dst, where r is target 0 less
// the basis times beta.
func (s *dense) residualWeights(dst, beta []float64) []float64 {
	dst = append(dst[:0], s.whitened[len(s.Basis)]...)
	for j, b := range beta {
		simd.Combine(dst, dst, s.whitened[j], 1, -b, 0)
	}
	s.l.SolveBackVec(dst)
	return dst
}
