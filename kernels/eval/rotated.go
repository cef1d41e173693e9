package eval

import "math"

// rotated is a stationary formula whose first length lies at an angle θ from the
// first input's axis. Each point has the features
//
//	u = x·cos θ + y·sin θ    v = y·cos θ − x·sin θ    u + v
//
// so a pair costs no more than it does along the axes.
type rotated struct {
	stationary
	angle    *Parameter
	sin, cos float64
}

func newRotated(n *Node, features *Layout) Formula {
	f := &rotated{angle: n.Param(KindAngle)}
	f.stationary = newStationary(n, features.reserve(3, f), 2)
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
		u, v := finite(x*f.cos+y*f.sin), finite(y*f.cos-x*f.sin)
		row[f.first], row[f.first+1], row[f.first+2] = u, v, finite(u+v)
	}
}

// backward uses ∂u/∂θ = v and ∂v/∂θ = −u, so that ∂r²/∂θ = 2·Δu·Δv·(1/l₁² − 1/l₂²).
// Since 2·Δu·Δv = (Δu + Δv)² − Δu² − Δv², that takes only one more sum of squares
// than the lengths do.
func (f *rotated) backward(w *Workspace, weights, k, tape []float64) {
	if !w.learns(f.angle) {
		f.stationary.backward(w, weights, k, tape)
		return
	}
	defer w.release(w.mark())
	larger, scales := max(f.scales[0], f.scales[1]), w.take(3)
	scales[0], scales[1], scales[2] = f.scales[0], f.scales[1], larger
	sums := f.squareSums(w, f.backwardToDistance(w, weights, k, tape), scales)
	if w.learns(&f.lengths[0]) {
		f.contractLengths(w, sums[:2])
	}
	along, across := f.scales[0]/larger, f.scales[1]/larger
	along, across = bounded(along*along), bounded(across*across)
	w.grad[f.angle.Index] += (sums[2] - sums[0]/along - sums[1]/across) * (along - across)
}

func (f *rotated) slope(w *Workspace, weights, k, tape []float64) {
	defer w.release(w.mark())
	by := f.featureSlopes(w, weights, tape[:len(k)])
	w.grad[f.node.Inputs[0]] += by[0]*f.cos - by[1]*f.sin
	w.grad[f.node.Inputs[1]] += by[0]*f.sin + by[1]*f.cos
}
