package eval

import (
	"math"

	"github.com/krige/krige/linalg/simd"
)

// cycle is variance·Σ wⱼ·cos jΔ, with Δ = 2π d/period. Clenshaw's recurrence sums
// the series from cos Δ alone, so a pair needs no sine or cosine of its own. Its
// tape holds cos Δ.
type cycle struct {
	node          *Node
	circle        *circles
	period, decay *Parameter

	// The coefficients of cos jΔ in k and ∂k/∂decay, and of sin jΔ in −∂k/∂Δ, at a
	// variance of 1.
	weights, byDecay, byPhase []float64
}

// NewCycle makes the formula of a sum of harmonics whose weights decay as a power.
func NewCycle(n *Node, features *Layout) Formula {
	count := n.spec.Whole.get()
	n.Harmonics = make([]Harmonic, count)
	f := &cycle{
		node: n, circle: newCircles(n, features), period: n.Param(KindPeriod), decay: n.Param(KindDecay),
		weights: make([]float64, count), byDecay: make([]float64, count), byPhase: make([]float64, count),
	}
	if count == 1 {
		f.decay.Index = -1 // one harmonic has all the weight at any decay
	}
	return f
}

func (f *cycle) update() {
	// Powers are taken relative to the strongest harmonic, so none overflows.
	strongest := 1.0
	if f.decay.Value < 0 {
		strongest = float64(len(f.weights))
	}
	var total, meanLog float64
	for j := range f.weights {
		f.weights[j] = math.Pow(float64(j+1)/strongest, -f.decay.Value)
		total += f.weights[j]
	}
	for j := range f.weights {
		if f.weights[j] /= total; f.weights[j] < Negligible {
			f.weights[j] = 0
		}
		meanLog += f.weights[j] * math.Log(float64(j+1))
	}
	for j, weight := range f.weights {
		f.byDecay[j], f.byPhase[j] = weight*(meanLog-math.Log(float64(j+1))), weight*float64(j+1)
		f.node.Harmonics[j] = Harmonic{weight, f.byDecay[j]}
	}
}

func (f *cycle) tapeLen() int { return 1 }

func (f *cycle) forward(w *Workspace, k, tape []float64) {
	defer w.release(w.mark())
	cos := tape
	if cos == nil {
		cos = w.take(len(k))
	}
	// By way of the chord, equal phases have a cosine of exactly 1.
	simd.SqDist(cos, w.pairs(f.circle.first), []float64{1, 1})
	simd.Affine(cos, cos, -0.5, 1)
	cosineSeries(w, k, cos, f.weights)
	simd.Affine(k, k, f.node.variance, 0)
}

func (f *cycle) backward(w *Workspace, weights, k, cos []float64) {
	defer w.release(w.mark())
	w.contract(&f.node.Params[0], weights, k)
	derivative := w.take(len(k))
	if w.learns(f.decay) {
		cosineSeries(w, derivative, cos, f.byDecay)
		w.grad[f.decay.Index] += f.node.variance * simd.Dot(weights, derivative)
	}
	if w.learns(f.period) { // ∂Δ/∂ln period = −Δ
		turns := w.take(len(k))
		f.fall(w, derivative, cos)
		simd.Diff(turns, w.pairs(f.node.Inputs[0]), bounded(1/f.period.Value))
		simd.Mul(derivative, derivative, turns)
		w.grad[f.period.Index] += 2 * math.Pi * simd.Dot(weights, derivative) * f.node.variance
	}
}

func (f *cycle) slope(w *Workspace, weights, k, cos []float64) {
	defer w.release(w.mark())
	fall := w.take(len(k))
	f.fall(w, fall, cos)
	w.grad[f.node.Inputs[0]] -= 2 * math.Pi * simd.Dot(weights, fall) * f.node.variance / f.period.Value
}

// fall sets dst to −∂k/∂Δ at a variance of 1.
func (f *cycle) fall(w *Workspace, dst, cos []float64) {
	y1, scratch := clenshaw(w, cos, f.byPhase)
	f.circle.sines(w, dst, scratch, 0)
	simd.Mul(dst, dst, y1)
}

// cosineSeries sets dst to Σ c[j−1]·cos jΔ. It takes scratch from w.
func cosineSeries(w *Workspace, dst, cos, c []float64) {
	y1, y2 := clenshaw(w, cos, c)
	simd.Mul(y1, y1, cos)
	simd.Combine(dst, y1, y2, 1, -1, 0)
}

// clenshaw runs yⱼ = c[j−1] + 2·cos Δ·yⱼ₊₁ − yⱼ₊₂ down from zeros, in scratch from w. Then
//
//	Σ c[j−1]·cos jΔ = y₁·cos Δ − y₂    Σ c[j−1]·sin jΔ = y₁·sin Δ
func clenshaw(w *Workspace, cos, c []float64) (y1, y2 []float64) {
	y1, y2 = w.take(len(cos)), w.take(len(cos))
	product := w.take(len(cos))
	simd.Fill(y1, c[len(c)-1])
	clear(y2)
	for j := len(c) - 2; j >= 0; j-- {
		simd.Mul(product, cos, y1)
		simd.Combine(y2, product, y2, 2, -1, c[j])
		y1, y2 = y2, y1
	}
	return y1, y2
}
