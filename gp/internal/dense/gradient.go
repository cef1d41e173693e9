package dense

import (
	"context"

	"github.com/krige/krige/gp/internal/solver"
	"github.com/krige/krige/linalg"
	"github.com/krige/krige/linalg/packed"
	"github.com/krige/krige/linalg/simd"
)

// A gradient contracts W = ααᵀ − C⁻¹ with the kernel's derivatives, a piece at
// a time: ∂ ln N/∂θ = ½ Σ W∘∂C/∂θ, for all θ in one pass.
type gradient struct {
	s       *dense
	team    *team
	alpha   []float64
	byRow   []float64 // the caller's, or nil
	inverse packed.Inverse
	gram    packed.Gram

	// Each band of rows has count sums of its own: one for each parameter, then one
	// for the noise. So the order of adding does not depend on the workers.
	sums  []float64
	count int
}

func (s *dense) Gradient(ctx context.Context, grad, byRow, beta []float64) (byNoise float64, err error) {
	if s.gradient == nil {
		s.gradient = &gradient{s: s}
	}
	g := s.gradient
	g.team = newTeam(packed.Workers(flops(solver.Gradient, &s.Problem) / 3))
	defer g.team.release()
	g.byRow = byRow
	g.alpha, g.count = s.residualWeights(g.alpha, beta), len(grad)+1
	g.sums = packed.Resize(g.sums, g.count*packed.Bands(s.X.Rows))
	clear(g.sums)
	if err := g.inverse.Compute(ctx, &s.l, packed.Grain(1/s.scale), len(g.team.workers)); err != nil {
		return 0, err
	}
	if err := g.gram.SubtractInverse(ctx, g, &g.inverse, len(g.team.workers)); err != nil {
		return 0, err
	}
	clear(grad)
	for sums := g.sums; len(sums) > 0; sums = sums[g.count:] {
		for f := range grad {
			grad[f] += sums[f]
		}
		byNoise += sums[len(grad)]
	}
	return byNoise, nil
}

func (g *gradient) Fill(_ int, dst []float64, i, j int) {
	simd.Inner(dst, &simd.Pairs{A: g.alpha[j:], B: g.alpha[i:], AStep: 1}, 1, 1, 0)
}

func (g *gradient) Visit(worker int, w []float64, i, j int) {
	sums := g.sums[i/packed.BandRows*g.count:][:g.count]
	// A block below the diagonal stands for its mirror too, which cancels the ½.
	if at := simd.Lanes * (i - j); at < len(w) {
		diagonal := w[at:]
		simd.Affine(diagonal, diagonal, 0.5, 0)
		for k := 0; k < len(diagonal); k += simd.Lanes + 1 {
			sums[g.count-1] += diagonal[k]
			if g.byRow != nil {
				g.byRow[i+k/simd.Lanes] = diagonal[k]
			}
		}
	}
	g.s.Kernel.Contract(&g.team.workers[worker].kernel, sums[:g.count-1], w, g.s.points, j, g.s.points, i)
}

func (s *dense) Inverse(ctx context.Context, diagonal []float64, weights linalg.Matrix) error {
	t := newTeam(0)
	defer t.release()
	inverse := &t.inverse
	if s.X.Rows > 2*packed.BandRows {
		inverse = new(packed.Inverse)
	}
	if err := inverse.Compute(ctx, &s.l, packed.Grain(1/s.scale), packed.Workers(packed.ExtendFlops(0, s.X.Rows))); err != nil {
		return err
	}
	inverse.Diagonal(diagonal)
	for target, alpha := range s.allWeights() {
		copy(weights.Row(target), alpha)
	}
	return nil
}
