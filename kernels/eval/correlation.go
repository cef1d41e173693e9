package eval

import "math"

// correlations are those between the levels of a category. Each way to learn them
// gives a valid matrix for all values of its parameters.
type correlations interface {
	update()
	// at returns the correlation of two levels, where b < a.
	at(a, b int) float64
	// contract adds weight·∂at(a, b) to grad, by each free parameter's atanh.
	contract(grad []float64, a, b int, weight float64)
}

// The more levels there are, the fewer numbers are learned for each.
const (
	fewLevels     = 5  // up to here, a correlation for each pair
	severalLevels = 16 // up to here, a scale and a loading for each level
)

// newCorrelations adds the parameters of the correlations to the leaf n, which
// must get no others afterwards.
func newCorrelations(n *Node, levels int) correlations {
	arg, first := *n.spec.Arg(RoleCorrelation), len(n.Params)
	listed, leftOut := arg.Given.count() > 1, arg.Given.Mode == LeftOut
	switch {
	case listed && arg.Given.Mode == Fixed:
		addPairs(n, &arg, levels)
		return listedCorrelations(n.Params[first:])
	case listed || leftOut && 2 < levels && levels <= fewLevels:
		return newPartials(n, arg, levels)
	case leftOut && fewLevels < levels && levels <= severalLevels:
		arg.Role = RoleLoading
		for a := range levels {
			p := n.addParam(&arg, a)
			p.subscript[0], p.mostNegative = a+1, 1
		}
		return loadings(n.Params[first:])
	default:
		return newCommon(n.addParam(&arg, 0), levels)
	}
}

// addPairs adds a parameter for each pair of levels.
func addPairs(n *Node, arg *Arg, levels int) {
	for a := range levels {
		for b := range a {
			p := n.addParam(arg, pairsOf(a)+b)
			p.subscript, p.mostNegative = [2]int{a + 1, b + 1}, 1
		}
	}
}

// byAtanh returns the derivative of a correlation by its coordinate.
func byAtanh(v float64) float64 { return (1 - v) * (1 + v) }

// listedCorrelations are all given.
type listedCorrelations []Parameter

func (listedCorrelations) update() {}

func (l listedCorrelations) at(a, b int) float64 { return l[pairsOf(a)+b].Value }

func (listedCorrelations) contract([]float64, int, int, float64) {}

// common is one correlation for all pairs. A value that so many levels cannot
// share counts as the lowest that they can.
type common struct {
	param  *Parameter
	lowest float64
}

func newCommon(p *Parameter, levels int) common {
	lowest := lowestCommon(levels)
	if p.mostNegative = -lowest; p.HasRange { // whose ends need finite coordinates
		p.Lo, p.Hi = max(p.Lo, lowest*mostCorrelation), min(p.Hi, mostCorrelation)
		p.Lo = min(p.Lo, p.Hi)
		p.Value = (p.Lo + p.Hi) / 2
	}
	if levels == 1 {
		p.Index = -1
	}
	return common{p, lowest}
}

func (common) update() {}

func (c common) at(_, _ int) float64 { return max(c.param.Value, c.lowest) }

func (c common) contract(grad []float64, _, _ int, weight float64) {
	if p := c.param; p.Index >= 0 && p.Value >= c.lowest {
		grad[p.Index] += weight * byAtanh(p.Value)
	}
}

// loadings are the correlations of the levels with one factor that they share.
// That of two levels is the product of theirs.
type loadings []Parameter

func (loadings) update() {}

func (l loadings) at(a, b int) float64 { return l[a].Value * l[b].Value }

func (l loadings) contract(grad []float64, a, b int, weight float64) {
	grad[l[a].Index] += weight * byAtanh(l[a].Value) * l[b].Value
	grad[l[b].Index] += weight * byAtanh(l[b].Value) * l[a].Value
}

// partials reach every correlation matrix. Their parameter z(a, j) is the partial
// correlation of the levels a and j, given those before j, and the matrix is L·Lᵀ with
//
//	L(a, j) = z(a, j) · Π √(1 − z(a, i)²) over i < j, where z(a, a) = 1
type partials struct {
	params []Parameter
	factor [][]float64 // the rows of L
	left   []float64   // the product above, for each parameter
}

func newPartials(n *Node, arg Arg, levels int) *partials {
	if arg.Given.Mode == Started {
		arg.Given.List = toPartials(arg.Given.List, levels)
	}
	first := len(n.Params)
	addPairs(n, &arg, levels)
	c := &partials{params: n.Params[first:], left: make([]float64, pairsOf(levels))}
	for i := range c.params {
		if p := &c.params[i]; p.subscript[1] > 1 { // with the first level, none is held constant
			p.Role = RolePartial
		}
	}
	for range levels {
		c.factor = append(c.factor, make([]float64, levels))
	}
	return c
}

// toPartials converts a list of correlations that is positive definite.
func toPartials(list List, levels int) List {
	factor := factorList(list, levels, 0)
	values := make([]float64, list.Len())
	for a := range levels {
		row := factor.Row(a)
		for j, rest := a-1, row[a]; j >= 0; j-- {
			rest = math.Hypot(rest, row[j])
			values[pairsOf(a)+j] = min(max(row[j]/rest, -mostCorrelation), mostCorrelation)
		}
	}
	return NewList(values...)
}

func (c *partials) update() {
	for a, row := range c.factor {
		left := 1.0
		for j := range a {
			z := c.params[pairsOf(a)+j].Value
			row[j], c.left[pairsOf(a)+j] = z*left, left
			left *= math.Sqrt(byAtanh(z))
		}
		row[a] = left
	}
}

func (c *partials) at(a, b int) (sum float64) {
	for j, v := range c.factor[b][:b+1] {
		sum += v * c.factor[a][j]
	}
	return min(max(sum, -1), 1)
}

func (c *partials) contract(grad []float64, a, b int, weight float64) {
	c.contractRow(grad, a, b, weight)
	c.contractRow(grad, b, a, weight)
}

// contractRow is contract for the parameters of row a of L. Each sets one element
// of the row, and shrinks all that follow it by the same share.
func (c *partials) contractRow(grad []float64, a, b int, weight float64) {
	row, other := c.factor[a], c.factor[b]
	following := row[a] * other[a]
	for j := a - 1; j >= 0; j-- {
		p := &c.params[pairsOf(a)+j]
		grad[p.Index] += weight * (byAtanh(p.Value)*c.left[pairsOf(a)+j]*other[j] - p.Value*following)
		following += row[j] * other[j]
	}
}
