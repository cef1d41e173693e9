package eval

import (
	"math"

	"github.com/krige/krige/linalg/simd"
)

// periodic is a profile of the distance between points on circles. With
// Δ = 2π (x − x′)/period, that is r² = Σ (2 − 2 cos Δ)/length², whose derivative
// by Δ is 2 sin Δ/length².
type periodic struct {
	stationary
	circles *circles
}

// NewPeriodic makes the formula of a [Profile] whose inputs each have a period.
func NewPeriodic(n *Node, features *Layout) Formula {
	c := newCircles(n, features)
	return &periodic{newStationary(n, c.first, 2*len(n.Inputs)), c}
}

func (f *periodic) backward(w *Workspace, weights, k, tape []float64) {
	f.stationary.backward(w, weights, k, tape)
	if !w.learns(&f.circles.periods[0]) {
		return
	}
	defer w.release(w.mark())
	weighted, sine, turns := tape[:len(k)], w.take(len(k)), w.take(len(k))
	for d, input := range f.node.Inputs {
		f.circles.sines(w, sine, turns, d)
		period, scale := forInput(f.circles.periods, d), f.scales[2*d]
		simd.Diff(turns, w.pairs(input), bounded(1/period.Value))
		simd.Mul(sine, sine, turns)
		w.grad[period.Index] -= 4 * math.Pi * simd.Dot(weighted, sine) * scale * scale
	}
}

func (f *periodic) slope(w *Workspace, weights, k, tape []float64) {
	defer w.release(w.mark())
	weighted, sine, scratch := tape[:len(k)], w.take(len(k)), w.take(len(k))
	simd.Mul(weighted, weighted, weights)
	for d, input := range f.node.Inputs {
		f.circles.sines(w, sine, scratch, d)
		frequency, scale := bounded(1/forInput(f.circles.periods, d).Value), f.scales[2*d]
		w.grad[input] += 4 * math.Pi * simd.Dot(weighted, sine) * scale * scale * frequency
	}
}
