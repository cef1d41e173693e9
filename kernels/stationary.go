package kernels

import "github.com/krige/krige/linalg/simd"

// A profile is all that sets one stationary kernel apart: its value as a
// function of r², on a strip of pairs. It may take scratch from w, which its
// caller releases.
type profile func(w *Workspace, c curve)

// A curve holds the arguments and results of a profile.
type curve struct {
	variance float64
	shape    float64   // the one further parameter that the kernel may have
	r2       []float64 // the squared distances; a profile may overwrite them

	k       []float64 // to be set to the values, the variance included
	slope   []float64 // to be set to ∂k/∂r², finite even at 0; nil if not wanted
	byShape []float64 // to be set to ∂k/∂ln shape; nil if not wanted
}

// kinkFloor stands in for a smaller r in a slope that divides by r. The slope
// is then multiplied by a difference that is 0, or nearly.
const kinkFloor = 1e-50

// plain has the fields of a stationary kernel with no further parameter.
type plain = struct {
	Variance, Length Param
	Isotropic        bool
	Inputs           Inputs
}

// plainSpec describes a kernel that has just the fields of plain.
func plainSpec[K interface {
	~plain
	Kernel
}](name string, k K, f profile) *spec {
	s := stationarySpec(name, plain(k), f)
	s.kernel = func(s *spec) Kernel {
		return K{s.params[RoleVariance], s.params[RoleLength], s.isotropic, s.inputs}
	}
	return s
}

// stationarySpec describes what all stationary kernels share. Inlined, it would
// stand twice in the program for each of them.
//
//go:noinline
func stationarySpec(name string, k plain, f profile) *spec {
	return &spec{
		name: name, roles: 1 << RoleLength, perInput: 1 << RoleLength, takesInputs: true, level: true,
		params:    params{RoleVariance: k.Variance, RoleLength: k.Length},
		isotropic: k.Isotropic, inputs: k.Inputs,
		profile: f, formula: newStationary,
	}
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

func newStationary(n *Node, features *layout) formula {
	f := &stationary{
		node: n, lengths: n.byRole(RoleLength),
		first: features.adjacent(n.Inputs), scales: make([]float64, len(n.Inputs)),
	}
	if last := &n.Params[len(n.Params)-1]; last.Role != RoleLength {
		f.shape = last
	}
	return f
}

// lengthOf returns the length that scales the given one of f's features.
func (f *stationary) lengthOf(feature int) *Parameter {
	if len(f.scales) > len(f.node.Inputs) {
		feature /= 2 // a periodic kernel has two for each input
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
	c := curve{variance: f.node.variance, r2: w.take(n), k: k}
	if tape != nil {
		c.slope = tape[:n]
	}
	if f.shape != nil {
		c.shape = f.shape.Value
		if tape != nil && w.learns(f.shape) {
			c.byShape = tape[n:]
		}
	}
	simd.SqDist(c.r2, w.pairs(f.first), f.scales)
	f.node.spec.profile(w, c)
	w.release(mark)
}

// backward leaves the weights times ∂k/∂r² at the start of the tape.
func (f *stationary) backward(w *Workspace, weights, k, tape []float64) {
	weighted := tape[:len(k)]
	simd.Mul(weighted, weighted, weights)
	w.contract(&f.node.Params[0], weights, k)
	if f.shape != nil {
		w.contract(f.shape, weights, tape[len(k):])
	}
	if w.learns(&f.lengths[0]) {
		// ∂r²/∂ln length = −2·(d/length)²
		mark := w.mark()
		sums := w.take(len(f.scales))
		clear(sums)
		simd.SqDistSums(sums, weighted, w.pairs(f.first), f.scales)
		for d, sum := range sums {
			w.grad[f.lengthOf(d).Index] -= 2 * sum
		}
		w.release(mark)
	}
}

// slope uses ∂r²/∂x = 2·d/length².
func (f *stationary) slope(w *Workspace, weights, k, tape []float64) {
	defer w.release(w.mark())
	weighted, diff := tape[:len(k)], w.take(len(k))
	simd.Mul(weighted, weighted, weights)
	for d, scale := range f.scales {
		simd.Diff(diff, w.pairs(f.first+d), scale)
		w.grad[f.node.Inputs[d]] += 2 * simd.Dot(weighted, diff) * scale
	}
}
