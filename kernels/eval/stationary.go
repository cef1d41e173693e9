package eval

import "github.com/krige/krige/linalg/simd"

// A Profile is all that sets one stationary kernel apart: its value as a
// function of r², on a strip of pairs.
type Profile func(Curve)

// A Curve holds the arguments and results of a [Profile]. Its slices have one length.
type Curve struct {
	Variance float64
	Shape    float64   // the parameter of KindShape, if the kernel has one
	R2       []float64 // the squared distances; a profile may overwrite them
	Scratch  []float64

	K       []float64 // to be set to the values, the variance included
	Slope   []float64 // to be set to ∂k/∂r², finite even at 0; nil if not wanted
	ByShape []float64 // to be set to ∂k/∂ln shape; nil if not wanted
}

// stationary is the formula of a profile. Its tape holds the slope, and then
// the derivative by the shape if there is one.
type stationary struct {
	node    *Node
	lengths []Parameter
	shape   *Parameter // may be nil
	first   int        // the first of the features that distances are taken over
	scales  []float64  // 1/length for each of them
}

// NewStationary makes the formula of a [Profile] of the distance between two
// points: along the axes, along rotated axes, or through the Earth.
func NewStationary(n *Node, features *Layout) Formula {
	switch {
	case n.Sphere:
		return newSphere(n, features)
	case n.spec.hasAngle():
		return newRotated(n, features)
	}
	f := newStationary(n, features.adjacent(n.Inputs), len(n.Inputs))
	return &f
}

// newStationary takes distances over count features, from the first on.
func newStationary(n *Node, first, count int) stationary {
	return stationary{
		node: n, lengths: n.byRole(RoleLength), shape: n.Param(KindShape),
		first: first, scales: make([]float64, count),
	}
}

// lengthOf returns the length that scales the given one of f's features.
func (f *stationary) lengthOf(feature int) *Parameter {
	if len(f.scales) > len(f.node.Inputs) {
		feature /= 2 // a circle has two for each input, and a sphere only one length
	}
	return forInput(f.lengths, feature)
}

func (f *stationary) update() {
	for d := range f.scales {
		f.scales[d] = bounded(1 / f.lengthOf(d).Value)
	}
}

func (f *stationary) tapeLen() int {
	if f.shape != nil {
		return 2
	}
	return 1
}

func (f *stationary) forward(w *Workspace, k, tape []float64) {
	mark, n := w.mark(), len(k)
	c := Curve{Variance: f.node.variance, R2: w.take(n), Scratch: w.take(n), K: k}
	if tape != nil {
		c.Slope = tape[:n]
	}
	if f.shape != nil {
		c.Shape = f.shape.Value
		if tape != nil && w.learns(f.shape) {
			c.ByShape = tape[n:]
		}
	}
	simd.SqDist(c.R2, w.pairs(f.first), f.scales)
	f.node.spec.Profile(c)
	w.release(mark)
}

// backward leaves the weights times ∂k/∂r² at the start of the tape.
func (f *stationary) backward(w *Workspace, weights, k, tape []float64) {
	weighted := f.backwardToDistance(w, weights, k, tape)
	if w.learns(&f.lengths[0]) {
		mark := w.mark()
		f.contractLengths(w, f.squareSums(w, weighted, f.scales))
		w.release(mark)
	}
}

// backwardToDistance is backward for the parameters that leave r² as it is. It
// returns the start of the tape, which it sets to the weights times ∂k/∂r².
func (f *stationary) backwardToDistance(w *Workspace, weights, k, tape []float64) []float64 {
	weighted := tape[:len(k)]
	simd.Mul(weighted, weighted, weights)
	w.contract(&f.node.Params[0], weights, k)
	if f.shape != nil {
		w.contract(f.shape, weights, tape[len(k):])
	}
	return weighted
}

// squareSums returns, as scratch of w, Σ weighted·(scale·difference)² for the
// feature of each scale.
func (f *stationary) squareSums(w *Workspace, weighted, scales []float64) []float64 {
	sums := w.take(len(scales))
	clear(sums)
	simd.SqDistSums(sums, weighted, w.pairs(f.first), scales)
	return sums
}

// contractLengths uses ∂r²/∂ln length = −2·(d/length)².
func (f *stationary) contractLengths(w *Workspace, squareSums []float64) {
	for d, sum := range squareSums {
		w.grad[f.lengthOf(d).Index] -= 2 * sum
	}
}

func (f *stationary) slope(w *Workspace, weights, k, tape []float64) {
	defer w.release(w.mark())
	for d, slope := range f.featureSlopes(w, weights, tape[:len(k)]) {
		w.grad[f.node.Inputs[d]] += slope
	}
}

// featureSlopes returns, as scratch of w, Σ weights·∂k by each feature of the
// first point. It overwrites byR2, which holds ∂k/∂r².
func (f *stationary) featureSlopes(w *Workspace, weights, byR2 []float64) []float64 {
	slopes, diff := w.take(len(f.scales)), w.take(len(weights))
	simd.Mul(byR2, byR2, weights)
	for d, scale := range f.scales {
		// ∂r²/∂x = 2·d/length²
		simd.Diff(diff, w.pairs(f.first+d), scale)
		slopes[d] = 2 * simd.Dot(byR2, diff) * scale
	}
	return slopes
}
