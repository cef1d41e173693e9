package eval

import (
	"math"

	"github.com/krige/krige/linalg/simd"
)

// rotated is a stationary formula whose first length lies at an angle θ from the
// first input's axis. Each point has the features
//
//	u = x·cos θ + y·sin θ    v = y·cos θ − x·sin θ
//
// so a pair costs no more than it does along the axes.
type rotated struct {
	stationary
	angle    *Parameter
	sin, cos float64
}

func newRotated(n *Node, features *Layout) Formula {
	f := &rotated{angle: n.Param(KindAngle)}
	f.stationary = newStationary(n, features.reserve(2, f), 2)
	return f
}

func (f *rotated) update() {
	f.stationary.update()
	f.sin, f.cos = math.Sincos(math.Remainder(f.angle.Value, 180) * degree)
}

func (f *rotated) makeFeatures(p *Points, from int) {
	finite := func(v float64) float64 { return min(max(v, -math.MaxFloat64), math.MaxFloat64) }
	for i := from; i < p.count; i++ {
		row := p.row(i)
		x, y := row[f.node.Inputs[0]], row[f.node.Inputs[1]]
		row[f.first], row[f.first+1] = finite(x*f.cos+y*f.sin), finite(y*f.cos-x*f.sin)
	}
}

// backward uses ∂u/∂θ = v and ∂v/∂θ = −u, so that ∂r²/∂θ = 2·Δu·Δv·(1/l₁² − 1/l₂²).
func (f *rotated) backward(w *Workspace, weights, k, tape []float64) {
	f.stationary.backward(w, weights, k, tape)
	if !w.learns(f.angle) {
		return
	}
	defer w.release(w.mark())
	weighted, diff := tape[:len(k)], w.take(len(k))
	along, across := f.scales[0], f.scales[1]
	simd.Diff(diff, w.pairs(f.first), along)
	simd.Mul(weighted, weighted, diff)
	simd.Diff(diff, w.pairs(f.first+1), across)
	w.grad[f.angle.Index] += 2 * simd.Dot(weighted, diff) * (bounded(along/across) - bounded(across/along))
}

func (f *rotated) slope(w *Workspace, weights, k, tape []float64) {
	defer w.release(w.mark())
	by := f.featureSlopes(w, weights, tape[:len(k)])
	w.grad[f.node.Inputs[0]] += by[0]*f.cos - by[1]*f.sin
	w.grad[f.node.Inputs[1]] += by[0]*f.sin + by[1]*f.cos
}
