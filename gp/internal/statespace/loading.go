package statespace

import (
	"math"

	"github.com/krige/krige/kernels/eval"
	"github.com/krige/krige/linalg/packed"
	"github.com/krige/krige/linalg/simd"
)

// A loading is a leaf of the kernel that is an inner product of a few functions
// of the point: k(x, x′) = φ(x)·φ(x′).
//
// For a cycle they are the cosine and the sine of each harmonic, times the root
// of its weight. For a category they are the level's row of a Cholesky factor.
type loading struct {
	leaf  *eval.Node
	count int // of the functions
	hAt   int // their first track, which follows that of the phase or the level

	period float64   // of a cycle
	root   []float64 // of a category: the factor, by rows
}

// addLoading multiplies t by a cycle or a category.
func (m *model) addLoading(t *term, leaf *eval.Node) {
	l := loading{leaf: leaf, count: m.measureLeaf(leaf).states}
	l.hAt = 1 + reserve(&m.hTracks, 1+l.count)
	if l.isCycle() {
		l.period = leaf.Param(eval.KindPeriod).Value
	} else {
		used := len(m.roots)
		m.roots = packed.Lengthen(m.roots, used+l.count*l.count)
		l.root = m.roots[used:]
		l.factorize()
	}
	m.loadings = append(m.loadings, l)
	t.copies *= l.count
}

func (l *loading) isCycle() bool { return l.leaf.Form == eval.FormCycle }

func (l *loading) row(matrix []float64, level int) []float64 { return matrix[level*l.count:][:l.count] }

// factorize works out the root of a category's covariance. That may be singular,
// and then a pivot that is lost in rounding leaves a column of zeros.
func (l *loading) factorize() {
	clear(l.root)
	for i := range l.leaf.Levels.Count() {
		row := l.row(l.root, i)
		for j := range i + 1 {
			whole, other := l.leaf.Levels.Cov(i, j), l.row(l.root, j)
			switch rest := whole - dot(row[:j], other); {
			case j < i && other[j] > 0:
				row[j] = rest / other[j]
			case j == i && rest > lostPivot*whole:
				row[j] = math.Sqrt(rest)
			}
		}
	}
}

// phase returns the fraction of a turn that a time lies past a whole number of
// periods. The remainder is exact, however many periods have gone by.
func phase(time, period float64) float64 {
	switch turns := time / period; {
	case math.Abs(turns) < 1:
		return turns
	case math.Abs(turns) < 0x1p50:
		return math.FMA(-math.RoundToEven(turns), period, time) / period
	default:
		return math.Remainder(time, period) / period
	}
}

// setPoint gives a step its row of x, for computeLoadings.
func (b *block) setPoint(step int, point []float64) {
	for i := range b.model.loadings {
		if l := &b.model.loadings[i]; l.isCycle() {
			b.h[l.hAt-1][step] = phase(point[b.model.column], l.period)
		} else {
			b.h[l.hAt-1][step] = float64(l.leaf.Levels.Of(point))
		}
	}
}

// computeLoadings works out h at the points of the steps.
func (b *block) computeLoadings() {
	n := b.lanes
	for i := range b.model.loadings {
		l := &b.model.loadings[i]
		input, phi := &b.h[l.hAt-1], b.h[l.hAt:][:l.count]
		clear(input[b.steps:n])
		if !l.isCycle() {
			for step, level := range input[:n] {
				setColumn(phi, step, l.row(l.root, int(level)))
			}
			continue
		}
		for j, harmonic := range l.leaf.Harmonics {
			cos, sin, amplitude := phi[2*j][:n], phi[2*j+1][:n], math.Sqrt(harmonic.Weight)
			simd.SinCos(sin, cos, input[:], float64(j+1))
			scale(cos, cos, amplitude)
			scale(sin, sin, amplitude)
		}
	}
	for k := range b.model.terms {
		if t := &b.model.terms[k]; len(t.loadings) > 1 {
			for c := range t.copies {
				b.multiplyLoadings(b.h[t.hAt+c][:n], ones[:], t, c, nil)
			}
		}
	}
}

// multiplyLoadings sets dst to x times the functions that make the loading of a
// copy, without that of the leaf left out, if there is one. The function of the
// term's first leaf changes fastest from copy to copy.
func (b *block) multiplyLoadings(dst, x []float64, t *term, c int, leftOut *loading) {
	copy(dst, x)
	for i := range t.loadings {
		l := &t.loadings[i]
		if l != leftOut {
			simd.Mul(dst, dst, b.h[l.hAt+c%l.count][:])
		}
		c /= l.count
	}
}

// addPrior sets sum to x plus the variance of f at each step.
func (b *block) addPrior(sum, x []float64) {
	plain := 0.0
	for k := range b.model.terms {
		if t := &b.model.terms[k]; len(t.loadings) == 0 {
			plain += t.variance
		}
	}
	square := b.scratch.lead[:b.lanes]
	simd.Affine(sum, x, 1, plain)
	for k := range b.model.terms {
		if t := &b.model.terms[k]; len(t.loadings) > 0 {
			for c := range t.copies {
				scale(square, b.h[t.hAt+c][:], t.variance)
				simd.MulAdd(sum, square, b.h[t.hAt+c][:])
			}
		}
	}
}

// loadingSlope returns the derivative by time of a copy's loading at a step.
func (b *block) loadingSlope(t *term, c, step int) (slope float64) {
	for i, stride := 0, 1; i < len(t.loadings); i++ {
		l := &t.loadings[i]
		if l.isCycle() {
			partner, harmonic := l.quarterTurn(c, stride)
			slope += 2 * math.Pi * harmonic / l.period * b.h[t.hAt+partner][step]
		}
		stride *= l.count
	}
	return slope
}

// quarterTurn returns the copy whose loading, times a signed harmonic number, is
// the derivative of that of copy c by the cycle's angle. The copies of the
// cycle's functions lie stride apart.
func (l *loading) quarterTurn(c, stride int) (partner int, harmonic float64) {
	function := c / stride % l.count
	if harmonic = float64(function/2 + 1); function%2 == 0 {
		return c + stride, -harmonic
	}
	return c - stride, harmonic
}

// slopeByDecay returns the derivative of the logarithm of a harmonic's weight.
func slopeByDecay(h eval.Harmonic) float64 {
	if h.Weight == 0 {
		return 0
	}
	return h.ByDecay / h.Weight
}

// addByLoadings adds the derivatives by the parameters of a term's loadings,
// given byH, those by the loading of each copy. flows has a running sum for each
// of its leaves, which starts at 0 after the last row.
func (b *block) addByLoadings(grad []float64, t *term, byH []track, flows []float64) {
	for i, stride := 0, 1; i < len(t.loadings); i++ {
		l := &t.loadings[i]
		if l.isCycle() {
			b.addByDecay(grad, t, l, stride, byH)
			b.addByPeriod(grad, t, l, stride, byH, &flows[i])
		} else {
			b.addByLevels(grad, t, l, stride, byH)
		}
		stride *= l.count
	}
}

func (b *block) addByDecay(grad []float64, t *term, l *loading, stride int, byH []track) {
	if decay := l.leaf.Param(eval.KindDecay); learned(decay) {
		for c := range t.copies {
			grad[decay.Index] += slopeByDecay(l.leaf.Harmonics[c/stride%l.count/2]) / 2 * b.sum(&byH[c], &b.h[t.hAt+c])
		}
	}
}

// addByPeriod sums the derivative by each row's angle times that angle. It sums
// by parts, as each step's angle times the derivative by the angles of all later
// rows, so that neither the origin of time nor a long gap costs digits.
func (b *block) addByPeriod(grad []float64, t *term, l *loading, stride int, byH []track, flow *float64) {
	period := l.leaf.Param(eval.KindPeriod)
	if !learned(period) {
		return
	}
	byAngle, part := b.scratch.values[0][:b.lanes], b.scratch.values[1][:b.lanes]
	clear(byAngle)
	for c := range t.copies {
		partner, harmonic := l.quarterTurn(c, stride)
		scale(part, b.h[t.hAt+partner][:], harmonic)
		simd.MulAdd(byAngle, part, byH[c][:])
	}
	later, sum, horizon := *flow, 0.0, min(t.horizon(), simd.MaxDistance*l.period)
	for step := b.steps - 1; step >= 0; step-- {
		if later += byAngle[step]; b.dt[step] < horizon {
			sum += later * b.dt[step]
		}
	}
	*flow = later
	grad[period.Index] -= 2 * math.Pi * sum / l.period
}

// addByLevels gathers the derivative by each element of the root, and takes it
// back through the factorisation.
func (b *block) addByLevels(grad []float64, t *term, l *loading, stride int, byH []track) {
	b.byRoot = packed.Resize(b.byRoot, len(l.root))
	clear(b.byRoot)
	byFunction := b.scratch.values[0][:b.lanes]
	for c := range t.copies {
		b.multiplyLoadings(byFunction, byH[c][:], t, c, l)
		function := c / stride % l.count
		for step, level := range b.h[l.hAt-1][:b.steps] {
			b.byRoot[int(level)*l.count+function] += byFunction[step]
		}
	}
	for i := l.count - 1; i >= 0; i-- {
		row, byRow := l.row(l.root, i), l.row(b.byRoot, i)
		clear(byRow[i+1:])
		for j := i; j >= 0; j-- {
			other, byOther, byRest := l.row(l.root, j), l.row(b.byRoot, j), 0.0
			switch {
			case other[j] == 0:
			case j == i:
				byRest = byRow[j] / (2 * row[j])
			default:
				byRest = byRow[j] / other[j]
				byOther[j] -= byRest * row[j]
			}
			for k := range j {
				byRow[k] -= byRest * other[k]
				byOther[k] -= byRest * row[k]
			}
			byRow[j] = byRest
		}
	}
	l.leaf.Levels.Contract(grad, b.byRoot)
}
