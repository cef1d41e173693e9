package vecchia

import (
	"context"

	"github.com/krige/krige/linalg/packed"
	"github.com/krige/krige/linalg/simd"
)

// gradient is the stage that differentiates the likelihood.
//
// A row's conditional is the density of its members over that of its neighbours.
// With z = L⁻¹r, whose last element is ζ, its derivative is uᵀ(∂C)v, where
//
//	v = L⁻ᵀ[ζ·z₁, …, ζ·z_M, (ζ² − 1)/2]
type gradient struct {
	s           *vecchia
	residual    []float64 // by position
	grad, byRow []float64
	byNoise     float64
}

func (s *vecchia) Gradient(ctx context.Context, grad, byRow, beta []float64) (byNoise float64, err error) {
	g := &s.gradient
	g.s, g.grad, g.byRow, g.byNoise = s, grad, byRow, 0
	g.residual = packed.Resize(g.residual, s.X.Rows)
	for i, y := range s.columns[len(s.Basis)] {
		g.residual[i] = y + (s.origin - s.Offset)
	}
	for j, b := range beta {
		for i, h := range s.columns[j] {
			g.residual[i] -= b * h
		}
	}
	clear(grad)
	clear(byRow)
	err = s.pass.run(ctx, s, g, 0)
	g.grad, g.byRow = nil, nil
	return g.byNoise, err
}

// begin makes room for a sum for each parameter, and then one for the noise.
func (g *gradient) begin(w *worker) {
	w.record = true
	w.vectors, w.byMember = packed.Resize(w.vectors, 4*len(w.u)), packed.Resize(w.byMember, taskRows/lanes*len(w.u))
	w.sums = packed.Resize(w.sums, len(g.grad)+1)
	clear(w.sums)
}

func (g *gradient) use(w *worker) {
	u, v, order := w.u, w.vectors[:len(w.u)], len(w.u)/lanes
	w.gather(v, g.residual)
	w.eachFiller(func(member, lane int) { v[lanes*member+lane] = 0 })
	simd.BatchSolve(v, w.factor)
	zeta := *line(v, order-1)
	for i := range order - 1 {
		z := line(v, i)
		for lane := range z {
			z[lane] *= zeta[lane]
		}
	}
	for lane, z := range zeta {
		line(v, order-1)[lane] = (z*z - 1) / 2
	}
	for lane := w.filled; lane < lanes; lane++ {
		for i := range order {
			v[lanes*i+lane] = 0
		}
	}
	simd.BatchSolveBack(v, w.factor)

	// The weights, which take the place of the factor, are uvᵀ + vuᵀ below the
	// diagonal and half of that on it. With u, v, u side by side for each
	// member, that is an inner product of two pairs.
	triples, byMember := w.vectors[len(u):], w.batchByMember()
	for i := range order {
		*line(triples, 3*i), *line(triples, 3*i+1), *line(triples, 3*i+2) = *line(u, i), *line(v, i), *line(u, i)
	}
	simd.Inner(w.factor, &simd.Pairs{A: triples, B: triples[lanes:], BStep: 3 * lanes, Batch: true}, 2, 1, 0)
	simd.Mul(byMember, u, v)
	for i := range order {
		*onDiagonal(w.factor, i) = *line(byMember, i)
	}
	w.sums[len(g.grad)] += simd.Dot(u, v)
	g.s.Kernel.ContractMatrices(&w.kernel, w.sums[:len(g.grad)], w.factor, &w.batch)
}

func (g *gradient) commit(w *worker) {
	for f := range g.grad {
		g.grad[f] += w.sums[f]
	}
	g.byNoise += w.sums[len(g.grad)]
	if g.byRow != nil {
		w.eachMember(g.s.graph, func(_ int, member int32, value float64) { g.byRow[member] += value })
	}
}
