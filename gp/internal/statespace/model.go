package statespace

import (
	"math"

	"github.com/krige/krige/kernels/eval"
)

// maxStates bounds the size of the state, which grows exponentially with the
// number of factors in a product, while a step costs its square or more.
const maxStates = 128

// A model is a kernel multiplied out into a sum of products. Its state is
// those of its terms end to end, so A and Q are block diagonal.
type model struct {
	terms     []term // the largest first
	heads     []head
	variances []float64 // of each state: the diagonal of P∞
	states    int
	column    int // of x, which holds the time
	method    method

	// rotates says whether each harmonic of a cycle is a term whose state turns,
	// which suits the stepwise method. Otherwise a cycle is a loading.
	rotates bool

	aTracks, qTracks, hTracks int // how many tracks A, Q and the loadings take

	// The terms' slices lie in these.
	factors  []factor
	loadings []loading
	scalings []scaling
	roots    []float64
}

// A term is a Markov process, which is the Kronecker product of its factors and
// has the stationary covariance variance·I. The state holds independent copies
// of it, one for each loading, which weighs the copy's first coordinate in f.
type term struct {
	factors  []factor
	loadings []loading // whose Kronecker product gives the loadings
	scalings []scaling
	variance float64
	summand  int // of the kernel's outermost sum

	at, size, copies int // its place in the state
	aAt, qAt, hAt    int // its first tracks of A, of Q and of the loadings
}

// A head is a coordinate of the state that f sees, and the track of its loading.
type head struct{ state, track int }

// A scaling is a learned value that the variance of a term depends on.
type scaling struct {
	index int     // in the gradient
	slope float64 // of the logarithm of the variance
}

// A stateSize describes a kernel once it is multiplied out.
type stateSize struct{ terms, states int }

// measure returns the size of a node's model. If it has none, or too large a
// one, the count of states exceeds maxStates.
func (m *model) measure(node *eval.Node) stateSize {
	if node.Op == eval.OpLeaf {
		return m.measureLeaf(node)
	}
	total := m.measure(node.Children[0])
	for _, child := range node.Children[1:] {
		if total.states > maxStates {
			break
		}
		if c := m.measure(child); node.Op == eval.OpSum {
			total = stateSize{total.terms + c.terms, total.states + c.states}
		} else {
			total = stateSize{total.terms * c.terms, total.states * c.states}
		}
	}
	return total
}

func (m *model) measureLeaf(leaf *eval.Node) stateSize {
	size := stateSize{terms: 1, states: 1}
	switch leaf.Form {
	case eval.FormConstant, eval.FormNugget:
	case eval.FormMatern:
		size.states = leaf.Order + 1
	case eval.FormOscillator:
		size.states = 2
	case eval.FormCycle:
		if size.states = 2 * len(leaf.Harmonics); m.rotates {
			size.terms = len(leaf.Harmonics)
		}
	case eval.FormCategory:
		size.states = max(leaf.Levels.Count(), 1)
	case eval.FormNone:
		size.states = maxStates + 1
	}
	return size
}

// noColumn stands for the time of a kernel that sees none.
const noColumn = -1

// timeColumn returns the column of x that the leaves under a node see, apart
// from categories, and whether they agree on it with each other and with known.
func timeColumn(node *eval.Node, known int) (column int, ok bool) {
	if node.Op == eval.OpLeaf && node.Form != eval.FormConstant && node.Form != eval.FormCategory {
		if len(node.Inputs) != 1 {
			return known, false
		}
		return node.Inputs[0], known == noColumn || known == node.Inputs[0]
	}
	for _, child := range node.Children {
		if known, ok = timeColumn(child, known); !ok {
			return known, false
		}
	}
	return known, true
}

// representable reports whether a kernel has a model.
func representable(root *eval.Node) bool {
	_, ok := timeColumn(root, noColumn)
	return ok && new(model).measure(root).states <= maxStates
}

// set makes m the model of a kernel at its current values, reusing its storage.
func (m *model) set(root *eval.Node) {
	if m.measure(root).states <= mostUnrolled {
		m.build(root, true)
		if routines := unrolled(m.shape()); routines != nil {
			m.method = routines
			return
		}
	}
	m.build(root, false)
	m.method = chunked{}
}

func (m *model) build(root *eval.Node, rotates bool) {
	column, _ := timeColumn(root, noColumn)
	*m = model{
		column: max(column, 0), rotates: rotates, hTracks: 1, // The first track is all ones.
		terms: m.terms[:0], heads: m.heads[:0], variances: m.variances[:0],
		factors: m.factors[:0], loadings: m.loadings[:0], scalings: m.scalings[:0], roots: m.roots[:0],
	}
	summands := []*eval.Node{root}
	if root.Op == eval.OpSum {
		summands = root.Children
	}
	for j, summand := range summands {
		for k := range m.measure(summand).terms {
			m.addTerm(summand, k, j)
		}
	}
	for k := range m.terms {
		t := &m.terms[k]
		t.at = m.states
		for c := range t.copies {
			m.heads = append(m.heads, head{state: m.states, track: t.hAt + c})
			m.states += t.size
		}
	}
	m.variances = resize(m.variances, m.states)
	for k := range m.terms {
		t := &m.terms[k]
		for i := t.at; i < t.end(); i++ {
			m.variances[i] = t.variance
		}
	}
}

// shape returns the sizes of the terms as decimal digits, or 0 if there are loadings.
// It suits only small models.
func (m *model) shape() (digits int) {
	if len(m.loadings) > 0 {
		return 0
	}
	for k := range m.terms {
		digits = 10*digits + m.terms[k].size
	}
	return digits
}

// addTerm adds the k-th term of a node, which is the given summand.
// It keeps the terms in descending order of size.
func (m *model) addTerm(node *eval.Node, k, summand int) {
	t := term{variance: 1, summand: summand, size: 1, copies: 1}
	factors, loadings, scalings := len(m.factors), len(m.loadings), len(m.scalings)
	m.multiplyOut(&t, node, k)
	if len(m.factors) == factors {
		m.addFactor(&t, &constantLeaf, 0)
	}
	t.factors, t.loadings, t.scalings = m.factors[factors:], m.loadings[loadings:], m.scalings[scalings:]

	t.aAt, t.qAt = t.factors[0].aAt, reserve(&m.qTracks, triangle(t.size))
	if len(t.factors) > 1 {
		t.aAt = reserve(&m.aTracks, t.size*t.size)
	}
	if len(t.loadings) == 1 {
		t.hAt = t.loadings[0].hAt
	} else if len(t.loadings) > 1 {
		t.hAt = reserve(&m.hTracks, t.copies)
	}
	m.terms = append(m.terms, t)
	for i := len(m.terms) - 1; i > 0 && m.terms[i-1].size < t.size; i-- {
		m.terms[i], m.terms[i-1] = m.terms[i-1], t
	}
}

// reserve adds n to a count of tracks, and returns the first of the new ones.
func reserve(count *int, n int) int {
	*count += n
	return *count - n
}

// multiplyOut multiplies t by the k-th term of node.
func (m *model) multiplyOut(t *term, node *eval.Node, k int) {
	switch node.Op {
	case eval.OpSum:
		for _, child := range node.Children {
			terms := m.measure(child).terms
			if k < terms {
				m.multiplyOut(t, child, k)
				return
			}
			k -= terms
		}
	case eval.OpProduct:
		for _, child := range node.Children {
			terms := m.measure(child).terms
			m.multiplyOut(t, child, k%terms)
			k /= terms
		}
	case eval.OpLeaf:
		m.multiply(t, node, k)
	}
}

// multiply multiplies t by the k-th term of a leaf.
func (m *model) multiply(t *term, leaf *eval.Node, k int) {
	variance := leaf.Param(eval.KindVariance)
	m.scale(t, variance.Value, variance, 1)
	switch {
	case leaf.Form == eval.FormConstant:
	case leaf.Form == eval.FormCategory, leaf.Form == eval.FormCycle && !m.rotates:
		m.addLoading(t, leaf)
	default:
		if leaf.Form == eval.FormCycle {
			m.scale(t, leaf.Harmonics[k].Weight, leaf.Param(eval.KindDecay), slopeByDecay(leaf.Harmonics[k]))
		}
		m.addFactor(t, leaf, k)
	}
}

// scale multiplies the variance of t by a number, whose logarithm has the given
// slope by a parameter. That may be nil.
func (m *model) scale(t *term, number float64, p *eval.Parameter, slope float64) {
	t.variance *= number
	if learned(p) {
		m.scalings = append(m.scalings, scaling{p.Index, slope})
	}
}

func learned(p *eval.Parameter) bool { return p != nil && p.Index >= 0 }

// addFactor multiplies t by the process of a leaf's k-th term.
func (m *model) addFactor(t *term, leaf *eval.Node, k int) {
	m.factors = append(m.factors, factor{})
	f := &m.factors[len(m.factors)-1]
	f.set(leaf, k)
	f.aAt = 1 + reserve(&m.aTracks, 1+f.states*f.states)
	t.size *= f.states
}

// horizon returns a step after which the term has forgotten its state.
func (t *term) horizon() float64 {
	horizon := math.MaxFloat64
	for i := range t.factors {
		horizon = min(horizon, t.factors[i].horizon)
	}
	return horizon
}

// Moments are a symmetric matrix of the size of the state, and a vector for each
// target: P and m, or N and r. They are stored as the vector of target 0, the
// lower triangle by rows, and then the other vectors.

// momentsLen returns the number of values in the moments of so many targets.
func (m *model) momentsLen(targets int) int { return targets*m.states + triangle(m.states) }

// vectorAt returns the place of a target's vector in moments.
func (m *model) vectorAt(target int) int {
	if target == 0 {
		return 0
	}
	return m.momentsLen(target)
}

func (m *model) vector(moments []float64, target int) []float64 {
	return moments[m.vectorAt(target):][:m.states]
}

func (m *model) matrix(moments []float64) []float64 { return moments[m.states:][:triangle(m.states)] }

// stationary sets dst to the moments of the state before any reading.
func (m *model) stationary(dst []float64) {
	clear(dst)
	for i, variance := range m.variances {
		dst[m.states+lower(i, i)] = variance
	}
}

// copies yields each copy of each term, with its place in the state.
func (m *model) copies(yield func(t *term, at int) bool) {
	for k := range m.terms {
		t := &m.terms[k]
		for at := t.at; at < t.end(); at += t.size {
			if !yield(t, at) {
				return
			}
		}
	}
}

// end returns the place in the state after the term's last copy.
func (t *term) end() int { return t.at + t.copies*t.size }

// triangle returns the number of values in a lower triangle of n rows.
func triangle(n int) int { return n * (n + 1) >> 1 }

// lower returns the place of element (i, j) of a symmetric matrix in its lower
// triangle.
func lower(i, j int) int { return triangle(max(i, j)) + min(i, j) }
