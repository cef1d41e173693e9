package eval

import (
	"math"

	"github.com/krige/krige/linalg/simd"
)

// category is variance·scaleₐ·scale_b·correlation_ab for the levels a and b of two
// points. It is also the leaf's [Levels].
//
// The features of a point are level·count, 1 and level, so that an inner product
// gives a pair its cell in the matrix of levels. Its tape holds those cells.
type category struct {
	node         *Node
	count        int
	sizes        []int // the count of levels of each input
	scales       []Parameter
	correlations correlations
	first        int       // feature
	table        []float64 // k by cell; nil where there are more cells than a strip has pairs
}

// NewCategory makes the formula of a covariance between levels.
func NewCategory(n *Node, features *Layout) Formula {
	f := &category{node: n, count: levelCount(n.spec, n.Inputs, features.columns)}
	for _, input := range n.Inputs {
		size := max(features.columns[input].Levels, 1)
		if len(n.Inputs) == 1 {
			size = f.count
		}
		f.sizes, features.limits = append(f.sizes, size), append(features.limits, limit{input, size})
	}
	addScales(n, f.count)
	f.correlations = newCorrelations(n, f.count)
	f.scales, f.first, n.Levels = n.byRole(RoleScale), features.reserve(3, f), f
	if f.count <= stripLen/f.count {
		f.table = make([]float64, f.count*f.count)
	}
	return f
}

// addScales adds the scales of the levels to the leaf n. The first is never
// learned, since the variance already multiplies them all.
func addScales(n *Node, levels int) {
	arg := n.spec.Arg(RoleScale)
	if g := arg.Given; g.Mode == Fixed && g.count() == 1 || g.Mode == LeftOut && levels > severalLevels {
		levels = 1 // one serves all
	}
	for a := range levels {
		p := n.addParam(arg, a)
		if levels > 1 {
			p.subscript[0] = a + 1
		}
		if a == 0 {
			if p.Index = -1; p.HasRange {
				p.Value = min(max(1, p.Lo), p.Hi)
			}
		}
	}
}

// list returns the current scales or correlations, as a user would give them.
func (f *category) list(role Role) (values []float64) {
	if role == RoleScale {
		return appendValues(nil, f.scales)
	}
	if one, ok := f.correlations.(common); ok {
		return []float64{one.at(1, 0)}
	}
	for a := range f.count {
		for b := range a {
			values = append(values, f.correlations.at(a, b))
		}
	}
	return values
}

func (f *category) Count() int { return f.count }

// Of gives a row that [Evaluator.Check] would refuse the nearest level.
func (f *category) Of(row []float64) (level int) {
	for d, input := range f.node.Inputs {
		level *= f.sizes[d]
		if v := row[input]; v > 0 {
			level += int(math.Min(v, float64(f.sizes[d]-1)))
		}
	}
	return level
}

func (f *category) Cov(a, b int) float64 {
	scale := forInput(f.scales, a).Value * forInput(f.scales, b).Value
	if a == b {
		return scale
	}
	return scale * f.correlations.at(max(a, b), min(a, b))
}

func (f *category) Contract(grad, weights []float64) { f.contractCells(grad, weights, 1) }

// contractCells is Contract with the weights multiplied by a factor.
func (f *category) contractCells(grad, weights []float64, factor float64) {
	for cell, weight := range weights[:f.count*f.count] {
		f.contractPair(grad, cell/f.count, cell%f.count, factor*weight)
	}
}

// contractPair adds weight·∂Cov(a, b) to grad.
func (f *category) contractPair(grad []float64, a, b int, weight float64) {
	if weight == 0 {
		return
	}
	scaleA, scaleB, byLog := forInput(f.scales, a), forInput(f.scales, b), weight*f.Cov(a, b)
	if scaleA.Index >= 0 {
		grad[scaleA.Index] += byLog
	}
	if scaleB.Index >= 0 {
		grad[scaleB.Index] += byLog
	}
	if a != b {
		f.correlations.contract(grad, max(a, b), min(a, b), weight*scaleA.Value*scaleB.Value)
	}
}

func (f *category) makeFeatures(p *Points, from int) {
	for i := from; i < p.count; i++ {
		row := p.row(i)
		level := float64(f.Of(row))
		row[f.first], row[f.first+1], row[f.first+2] = level*float64(f.count), 1, level
	}
}

func (f *category) update() {
	f.correlations.update()
	for cell := range f.table {
		f.table[cell] = f.node.variance * f.Cov(cell/f.count, cell%f.count)
	}
}

func (f *category) tapeLen() int { return 1 }

// levelsOf returns the two levels of a cell.
func (f *category) levelsOf(cell float64) (a, b int) {
	a = int(cell / float64(f.count))
	return a, int(cell - float64(a)*float64(f.count))
}

func (f *category) forward(w *Workspace, k, tape []float64) {
	cells := k
	if tape != nil {
		cells = tape[:len(k)]
	}
	simd.Inner(cells, w.mixedPairs(f.first, f.first+1), 2, 1, 0)
	if table := f.table; table != nil {
		for c, cell := range cells {
			k[c] = table[int(cell)]
		}
		return
	}
	for c, cell := range cells {
		k[c] = f.node.variance * f.Cov(f.levelsOf(cell))
	}
}

func (f *category) backward(w *Workspace, weights, k, cells []float64) {
	w.contract(&f.node.Params[0], weights, k)
	if f.table == nil {
		for c, weight := range weights {
			a, b := f.levelsOf(cells[c])
			f.contractPair(w.grad, a, b, f.node.variance*weight)
		}
		return
	}
	defer w.release(w.mark())
	sums := w.take(len(f.table))
	clear(sums)
	for c, weight := range weights {
		sums[int(cells[c])] += weight
	}
	f.contractCells(w.grad, sums, f.node.variance)
}

func (*category) slope(_ *Workspace, _, _, _ []float64) {}
