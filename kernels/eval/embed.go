package eval

import (
	"math"
	"math/bits"

	"github.com/krige/krige/linalg"
	"github.com/krige/krige/linalg/simd"
)

// Embed returns the rows of x as points of a Euclidean space in which near points
// are the most correlated, at the current values. The map does not depend on x.
//
// For one kernel of r², distance in that space is r. The squared distances of a
// product's factors add up, and those of a sum's terms are averaged by their
// variances. A kernel with no length at all keeps the inputs as they are.
func (e *Evaluator) Embed(x linalg.Matrix) linalg.Matrix {
	m := metric{scales: make([]float64, e.features.width)}
	m.add(e.root, 1)
	var features []int
	for feature, scale := range m.scales {
		if scale > 0 {
			features = append(features, feature)
		}
	}
	if features == nil {
		features = e.checked.numbers
		for _, input := range features {
			m.scales[input] = 1
		}
	}
	width := len(features)
	for _, c := range m.categories {
		width += c.digits
	}
	dst := linalg.NewMatrix(x.Rows, max(width, 1))
	var p Points
	for first := 0; first < x.Rows; first += covRows {
		e.Prepare(&p, bandOf(x, first), 0)
		for i := range p.count {
			m.place(dst.Row(first+i), p.row(i), features)
		}
	}
	return dst
}

// A metric is a distance under construction.
type metric struct {
	scales     []float64 // of each feature
	categories []levelCode
}

// A levelCode places a level by its binary digits, which keeps any two levels at
// least a step apart in few dimensions.
type levelCode struct {
	levels Levels
	digits int
	step   float64
}

// A measurer is a formula that has a notion of distance.
type measurer interface {
	// measure adds its squared distance, times weight², to m.
	measure(m *metric, weight float64)
}

// add is measure for any node.
func (m *metric) add(n *Node, weight float64) {
	if f, ok := n.formula.(measurer); ok {
		f.measure(m, weight)
	}
	var total float64
	for _, child := range n.Children {
		total += measuredVariance(child)
	}
	for _, child := range n.Children {
		if n.Op == OpSum {
			m.add(child, weight*math.Sqrt(measuredVariance(child)/representable(total)))
		} else {
			m.add(child, weight)
		}
	}
}

// measuredVariance returns the variance of n, or 0 if it has no notion of distance.
func measuredVariance(n *Node) float64 {
	for _, leaf := range n.Leaves() {
		if _, ok := leaf.formula.(measurer); ok {
			return representable(n.variance)
		}
	}
	return 0
}

// stretch adds (scale·difference)² in one feature to the squared distance.
func (m *metric) stretch(feature int, scale float64) {
	m.scales[feature] = min(math.Hypot(m.scales[feature], scale), math.MaxFloat64)
}

// place sets dst to the embedding of a point.
func (m *metric) place(dst, point []float64, features []int) {
	for d, feature := range features {
		dst[d] = min(max(point[feature]*m.scales[feature], -simd.MaxDistance), simd.MaxDistance)
	}
	dst = dst[len(features):]
	for _, c := range m.categories {
		level := c.levels.Of(point)
		for d := range c.digits {
			dst[d] = c.step * float64(level>>d&1)
		}
		dst = dst[c.digits:]
	}
}

func (f *stationary) measure(m *metric, weight float64) {
	for d, scale := range f.scales {
		m.stretch(f.first+d, weight*scale)
	}
}

// measure matches the curvature of k at 0, where the chord is the phase.
func (f *cycle) measure(m *metric, weight float64) {
	var curvature float64
	for j, c := range f.byPhase {
		curvature += c * float64(j+1)
	}
	m.stretch(f.circle.first, weight*math.Sqrt(curvature))
	m.stretch(f.circle.first+1, weight*math.Sqrt(curvature))
}

func (f *oscillator) measure(m *metric, weight float64) { m.stretch(f.node.Inputs[0], weight*f.rate) }

// measure takes the inputs as they are, since a user's function declares no length.
func (f *pairwise) measure(m *metric, weight float64) {
	for _, input := range f.node.Inputs {
		m.stretch(input, weight)
	}
}

// measure sets levels as far apart as points whose squared exponential equals the
// typical size of their correlation.
func (f *category) measure(m *metric, weight float64) {
	levels := min(f.count, severalLevels)
	var mean float64
	for a := range levels {
		for b := range a {
			mean += math.Abs(f.correlations.at(a, b)) / float64(pairsOf(levels))
		}
	}
	step := math.Sqrt(-2 * math.Log(min(max(mean, 0.01), 1)))
	m.categories = append(m.categories, levelCode{f, bits.Len(uint(f.count - 1)), weight * step})
}
