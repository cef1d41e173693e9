package vecchia

import (
	"context"

	"github.com/krige/krige/linalg"
	"github.com/krige/krige/linalg/packed"
)

// Inverse takes UUᵀ for C⁻¹. Leaving a row out is then exact for the density
// that the likelihood stands for, and draws on the rows that have it for a
// neighbour as well as on its own.
func (s *vecchia) Inverse(ctx context.Context, diagonal []float64, weights linalg.Matrix) error {
	clear(diagonal)
	for target := range s.Targets() {
		clear(weights.Row(target))
	}
	return new(pass).run(ctx, s, &inverse{s, diagonal, weights}, 0)
}

// inverse is the stage that multiplies by U.
type inverse struct {
	s        *vecchia
	diagonal []float64
	weights  linalg.Matrix
}

func (v *inverse) begin(w *worker) {
	w.keepWhitened(len(v.s.columns))
	w.byMember = packed.Resize(w.byMember, taskRows/lanes*len(w.u))
}

func (v *inverse) use(w *worker) {
	w.whiten(v.s.columns)
	y, shift := line(w.whitened[len(v.s.Basis)][w.done:], 0), v.s.origin-v.s.Offset
	for i, u := range w.u {
		y[i%lanes] += shift * u
	}
	copy(w.batchByMember(), w.u)
}

func (v *inverse) commit(w *worker) {
	w.eachMember(v.s.graph, func(_ int, member int32, u float64) { v.diagonal[member] += u * u })
	for j, z := range w.whitened {
		weights := v.weights.Row((j + 1) % len(w.whitened))
		w.eachMember(v.s.graph, func(i int, member int32, u float64) { weights[member] += u * z[i] })
	}
}
