package vecchia

import (
	"cmp"
	"math"

	"github.com/krige/krige/kernels/eval"
	"github.com/krige/krige/linalg"
	"github.com/krige/krige/linalg/simd"
)

// An embedding places rows in a Euclidean space where those that the kernel ties
// most closely are nearest. Its squared distance is the sum of each leaf's r²,
// weighted by that leaf's share of the variance. It keeps the values that the
// kernel had when it was made.
type embedding struct {
	axes   []axis
	scales []float64
	index  map[axis]int
	origin []float64 // a row, from which straight axes are measured
}

// An axis is a function of a row. Leaves that have the same one share it.
type axis struct {
	shape         shape
	first, second int     // the inputs that it reads
	a, b          float64 // as the shape says
	levels        *levelLine
}

// A levelLine gives each level of a category a coordinate.
type levelLine struct {
	eval.Levels
	coordinates []float64
}

type shape uint8

const (
	straight shape = iota // a·first + b·second
	wave                  // cos(2π·first/a − b)
	equator               // cos(latitude)·cos(longitude − b)
	polar                 // sin(latitude)
	level                 // the coordinate of the row's level
)

func (a *axis) of(row, origin []float64) float64 {
	const radians = math.Pi / 180
	first, second := row[a.first], row[a.second]
	switch a.shape {
	case straight: // halves cannot overflow
		return 2 * (a.a*(first/2-origin[a.first]/2) + a.b*(second/2-origin[a.second]/2))
	case wave:
		return math.Cos(2*math.Pi*(math.Mod(first, a.a)/a.a) - a.b)
	case equator:
		return math.Cos(second*radians) * math.Cos(math.Remainder(first, 360)*radians-a.b)
	case polar:
		return math.Sin(second * radians)
	default:
		return a.levels.coordinates[a.levels.Of(row)]
	}
}

// newEmbedding returns the embedding for the kernel's present values. The rows
// of x give a scale to inputs that have no length.
func newEmbedding(kernel *eval.Evaluator, x linalg.Matrix) *embedding {
	e := &embedding{index: map[axis]int{}, origin: make([]float64, len(kernel.Columns()))}
	if x.Rows > 0 {
		copy(e.origin, x.Row(0))
	}
	var lengthless []*eval.Node
	shares := map[*eval.Node]float64{}
	shareVariance(kernel.Root(), 1, x, shares)
	for _, leaf := range kernel.Root().Leaves() {
		if !e.addLeaf(leaf, math.Sqrt(shares[leaf])) {
			lengthless = append(lengthless, leaf)
		}
	}
	seen := map[int]bool{}
	for _, a := range e.axes {
		seen[a.first], seen[a.second] = true, true
	}
	for _, leaf := range lengthless {
		for _, input := range leaf.Inputs {
			if !seen[input] {
				e.add(along(input), math.Sqrt(shares[leaf])/spread(x, input))
			}
		}
	}
	if len(e.axes) == 0 {
		e.add(along(0), 0)
	}
	return e
}

// dimensions returns the number of axes that the kernel's embedding has.
func dimensions(kernel *eval.Evaluator) int { return len(newEmbedding(kernel, linalg.Matrix{}).axes) }

func along(input int) axis { return axis{first: input, second: input, a: 1} }

// addLeaf adds the axes of a leaf, and reports whether it has a scale of its own.
func (e *embedding) addLeaf(leaf *eval.Node, weight float64) bool {
	const quarter, earthRadius = math.Pi / 2, 6371
	type use struct {
		kind  eval.Kind
		input int
	}
	values := map[use]float64{}
	for _, p := range leaf.Params {
		for _, input := range p.Inputs {
			values[use{p.Kind, input}] = p.Value
		}
	}
	value := func(kind eval.Kind, input int) float64 { return cmp.Or(values[use{kind, input}], 1) }
	switch in := leaf.Inputs; {
	case leaf.Form == eval.FormConstant:
	case leaf.Levels != nil:
		e.add(axis{shape: level, first: in[0], second: in[0], levels: lineUp(leaf.Levels)}, weight)
	case leaf.Sphere:
		scale := weight * earthRadius / value(eval.KindLength, in[0])
		e.add(axis{shape: equator, first: in[0], second: in[1]}, scale)
		e.add(axis{shape: equator, first: in[0], second: in[1], b: quarter}, scale)
		e.add(axis{shape: polar, first: in[0], second: in[1]}, scale)
	case leaf.Param(eval.KindAngle) != nil:
		sin, cos := math.Sincos(eval.Angle.Coordinate(leaf.Param(eval.KindAngle).Value))
		e.add(axis{first: in[0], second: in[1], a: cos, b: sin}, weight/leaf.Param(eval.KindLength).Value)
		e.add(axis{first: in[0], second: in[1], a: -sin, b: cos}, weight/value(eval.KindLength, in[1]))
	case leaf.Param(eval.KindLength) != nil:
		for _, input := range in {
			e.add(along(input), weight/value(eval.KindLength, input))
		}
	case leaf.Param(eval.KindPeriod) != nil:
		for _, input := range in {
			for _, phase := range [...]float64{0, quarter} {
				circle := axis{shape: wave, first: input, second: input, a: value(eval.KindPeriod, input), b: phase}
				e.add(circle, weight/value(eval.KindPhaseLength, input))
			}
		}
	case leaf.Param(eval.KindResonance) != nil:
		e.add(along(in[0]), weight*2*math.Pi/value(eval.KindResonance, in[0]))
	default:
		return false
	}
	return true
}

func (e *embedding) add(a axis, scale float64) {
	i, ok := e.index[a]
	if !ok {
		e.index[a] = len(e.axes)
		i, e.axes, e.scales = len(e.axes), append(e.axes, a), append(e.scales, 0)
	}
	e.scales[i] = min(math.Hypot(e.scales[i], scale), math.MaxFloat64)
}

// lineUp puts the levels of a category on a line, each as far from the one
// before as an r that gives their correlation. A negative one is as informative.
func lineUp(levels eval.Levels) *levelLine {
	line := make([]float64, max(levels.Count(), 1))
	for a := 1; a < len(line); a++ {
		correlation := math.Abs(levels.Cov(a, a-1)) / math.Sqrt(levels.Cov(a, a)) / math.Sqrt(levels.Cov(a-1, a-1))
		if line[a] = line[a-1]; correlation < 1 {
			line[a] += math.Sqrt(2 * (1 - correlation))
		}
	}
	return &levelLine{levels, line}
}

// shareVariance hands a share of the variance down to the leaves under n.
func shareVariance(n *eval.Node, share float64, x linalg.Matrix, shares map[*eval.Node]float64) {
	shares[n] = share
	whole := 0.0
	if n.Op == eval.OpSum {
		whole = variance(n, x)
	}
	for _, child := range n.Children {
		part := 1.0
		if whole > 0 && whole <= math.MaxFloat64 {
			part = variance(child, x) / whole
		}
		shareVariance(child, share*part, x, shares)
	}
}

// variance returns a typical k(x, x) of a node.
func variance(n *eval.Node, x linalg.Matrix) float64 {
	switch n.Op {
	case eval.OpSum:
		sum := 0.0
		for _, child := range n.Children {
			sum += variance(child, x)
		}
		return sum
	case eval.OpProduct:
		product := 1.0
		for _, child := range n.Children {
			product *= variance(child, x)
		}
		return product
	}
	if n.Degree == 0 {
		return n.Param(eval.KindVariance).Value
	}
	square := 0.0
	for _, input := range n.Inputs {
		square += math.Pow(spread(x, input), 2)
	}
	return n.Param(eval.KindVariance).Value * n.Size(eval.Extent{Square: square})
}

// spread returns half the range of an input, or 1 if it has none.
func spread(x linalg.Matrix, input int) float64 {
	lo, hi := math.Inf(1), math.Inf(-1)
	for i := range x.Rows {
		lo, hi = min(lo, x.Row(i)[input]), max(hi, x.Row(i)[input])
	}
	if half := hi/2 - lo/2; half > 0 {
		return half
	}
	return 1
}

// place sets dst to the coordinates of a row.
func (e *embedding) place(dst, row []float64) {
	const far = simd.MaxDistance / 1e6 // keeps the sum of the squares under the cap of SqDist
	for d := range dst {
		coordinate := min(max(e.axes[d].of(row, e.origin), -math.MaxFloat64), math.MaxFloat64)
		dst[d] = min(max(coordinate*e.scales[d], -far), far)
	}
}

// places returns the coordinates of the rows of x.
func (e *embedding) places(x linalg.Matrix) linalg.Matrix {
	places := linalg.NewMatrix(x.Rows, len(e.axes))
	for i := range x.Rows {
		e.place(places.Row(i), x.Row(i))
	}
	return places
}
