package statespace

import "github.com/krige/krige/kernels/eval"

// maxStates bounds the size of the state, which grows exponentially with the
// number of factors in a product, while a step costs up to its cube.
const maxStates = 64

// A model is a kernel multiplied out into a sum of products. Its state is
// those of its terms end to end, so A and Q are block diagonal.
type model struct {
	terms   []term   // the largest first
	factors []factor // of all terms
	sweeps  []sweep  // of all factors
	states  int
	prior   float64 // the variance of f

	aTracks, qTracks int // the lengths of a block's a and q

	*routines
	// These are the methods of block, if the kernel is a sum or a product.
	kronecker       func(b *block, dst []track, t *term, swapped *factor, standIn []track)
	multiplyFactors func(b *block, q []track, t *term)
}

// A term is a product of factors, and its state is the Kronecker product of
// theirs. The stationary covariance of that is variance·I, and its first
// coordinate is the term's share of f.
type term struct {
	factors  []factor
	variance float64
	summand  int // of the kernel's outermost sum
	at, size int // its place in the state
	aAt, qAt int // its first tracks of A and of Q
}

// A stateSize describes a kernel once it is multiplied out.
type stateSize struct{ terms, states int }

// measure returns the size of a kernel's model. If it has none, or too large
// a one, the count of states exceeds maxStates.
func measure(node *eval.Node) stateSize {
	tooLarge := stateSize{states: maxStates + 1}
	var total stateSize
	switch node.Name {
	case "sum":
	case "product":
		total = stateSize{1, 1}
	case "constant", "matern12":
		return stateSize{1, 1}
	case "matern32", "sho":
		return stateSize{1, 2}
	case "matern52":
		return stateSize{1, 3}
	default:
		return tooLarge
	}
	for _, child := range node.Children {
		if c := measure(child); node.Name == "sum" {
			total = stateSize{total.terms + c.terms, total.states + c.states}
		} else {
			total = stateSize{total.terms * c.terms, total.states * c.states}
		}
		if total.states > maxStates {
			return tooLarge
		}
	}
	return total
}

// set makes m the model of a kernel at its current values, reusing its storage.
func (m *model) set(root *eval.Node) {
	*m = model{terms: m.terms[:0], factors: m.factors[:0], sweeps: m.sweeps[:0]}
	if root.Children != nil {
		_ = root.Accept((*builder)(m))
		return
	}
	t := term{variance: 1, size: 1}
	m.multiply(&t, root)
	m.addTerm(&t, 0)
}

// A builder is a model as a [eval.Visitor], which never fails. Only through
// it is the code for each kind of kernel reached, so that the linker drops that
// of the kinds which a program does not have.
//
// The method of a leaf completes the last factor, and sets the routines that
// serve it if it stands alone.
type builder model

func (*builder) Periodic(*eval.Node) error { return nil }

func (v *builder) Constant(*eval.Node) error { return v.matern(&constant, &unrolled1) }
func (v *builder) Matern12(*eval.Node) error { return v.matern(&matern12, &unrolled1) }
func (v *builder) Matern32(*eval.Node) error { return v.matern(&matern32, &unrolled2) }

func (v *builder) matern(m *matern, alone *routines) error {
	f := &v.factors[len(v.factors)-1]
	f.states, f.drift, f.matern, v.routines = m.states, m.drift, m, alone
	f.setRate(m.rate, 1)
	return nil
}

func (v *builder) Oscillator(leaf *eval.Node) error {
	v.factors[len(v.factors)-1].oscillate(leaf)
	v.routines = &unrolled2
	return nil
}

// Combination builds the whole model.
func (v *builder) Combination(root *eval.Node) error {
	m := (*model)(v)
	summands := []*eval.Node{root}
	if root.Name == "sum" {
		summands = root.Children
	}
	for j, summand := range summands {
		for k := range measure(summand).terms {
			t, first := term{variance: 1, summand: j, size: 1}, len(m.factors)
			m.multiplyOut(&t, summand, k)
			m.addTerm(&t, first)
			m.placeLastTerm()
		}
	}
	m.kronecker, m.multiplyFactors = (*block).kronecker, (*block).multiplyFactors
	switch m.routines = unrolled(m.shape()); {
	case m.routines != nil:
	case m.terms[0].size <= 2:
		m.routines = &paired
	default:
		m.routines = &general
		m.planSweeps()
	}
	return nil
}

// shape returns the sizes of the terms as decimal digits, or 0 if they are many.
func (m *model) shape() (digits int) {
	if m.states > 9 {
		return 0
	}
	for _, t := range m.terms {
		digits = 10*digits + t.size
	}
	return digits
}

// addTerm adds t, whose factors are those from the given one on.
func (m *model) addTerm(t *term, first int) {
	t.factors, t.at, t.qAt = m.factors[first:], m.states, m.qTracks
	t.aAt = t.factors[0].aAt
	if len(t.factors) > 1 {
		t.aAt = m.aTracks
		m.aTracks += t.size * t.size
	}
	m.states += t.size
	m.prior += t.variance
	m.qTracks += triangle(t.size)
	m.terms = append(m.terms, *t)
}

// placeLastTerm moves that term ahead of all that are smaller.
func (m *model) placeLastTerm() {
	i := len(m.terms) - 1
	t := m.terms[i]
	for ; i > 0 && m.terms[i-1].size < t.size; i-- {
		m.terms[i] = m.terms[i-1]
		t.at = m.terms[i].at
		m.terms[i].at += t.size
	}
	m.terms[i] = t
}

// multiplyOut multiplies t by the k-th term of node.
func (m *model) multiplyOut(t *term, node *eval.Node, k int) {
	switch node.Name {
	case "sum":
		for _, child := range node.Children {
			terms := measure(child).terms
			if k < terms {
				m.multiplyOut(t, child, k)
				return
			}
			k -= terms
		}
	case "product":
		for _, child := range node.Children {
			terms := measure(child).terms
			m.multiplyOut(t, child, k%terms)
			k /= terms
		}
	default:
		m.multiply(t, node)
	}
}

// multiply adds a leaf to the factors, and multiplies t by it.
func (m *model) multiply(t *term, leaf *eval.Node) {
	m.factors = append(m.factors, factor{})
	f := &m.factors[len(m.factors)-1]
	f.set(leaf, m.aTracks+1)
	if v := (*builder)(m); leaf.Name == "matern52" {
		_ = v.matern(&matern52, &unrolled3)
	} else {
		_ = leaf.Accept(v)
	}
	m.aTracks += 1 + f.states*f.states
	t.size *= f.states
	t.variance *= f.variance.Value
}

// A moment is a vector and a symmetric matrix of the size of the state: (m, P)
// or (r, N). It is stored as the vector, then the lower triangle by rows.

// momentLen returns the number of values in a moment.
func (m *model) momentLen() int { return m.states + triangle(m.states) }

// stationary sets dst to the moment of the state before any reading.
func (m *model) stationary(dst []float64) {
	clear(dst)
	for k := range m.terms {
		t := &m.terms[k]
		for i := t.at; i < t.at+t.size; i++ {
			dst[m.states+lower(i, i)] = t.variance
		}
	}
}

// observe returns h·x.
func (m *model) observe(x []float64) (f float64) {
	for i := range m.terms {
		f += x[m.terms[i].at]
	}
	return f
}

// triangle returns the number of values in a lower triangle of n rows.
func triangle(n int) int { return n * (n + 1) >> 1 }

// lower returns the place of element (i, j) of a symmetric matrix in its lower
// triangle.
func lower(i, j int) int { return triangle(max(i, j)) + min(i, j) }
