package eval

import "strconv"

// An Evaluator is a kernel compiled for the columns of x, with a current value
// for each parameter. It works on blocks of pairs, and checks no arguments.
//
// Its methods may run concurrently, each with its own [Workspace], except Set.
// Set, Prepare and those that take a Workspace allocate nothing in steady state.
type Evaluator struct {
	source   *Spec
	checked  *checker // which knows the columns
	features Layout
	root     *Node
	terms    []*Node // the root's children if it is a sum, else the root
	free     []*Parameter
}

// Columns returns the columns that e was compiled for. The caller must not
// change them.
func (e *Evaluator) Columns() []Column { return e.checked.columns }

// Free returns the parameters to learn, in the order of the kernel's text. The
// caller must not change them.
func (e *Evaluator) Free() []*Parameter { return e.free }

// Names returns the names of Free, such as se.length[2] and se#2.variance.
func (e *Evaluator) Names() []string {
	names := make([]string, 0, len(e.free))
	seen := map[string]int{}
	for _, leaf := range e.root.Leaves() {
		prefix := leaf.Name
		if seen[leaf.Name]++; seen[leaf.Name] > 1 {
			prefix += "#" + strconv.Itoa(seen[leaf.Name])
		}
		for i := range leaf.Params {
			if p := &leaf.Params[i]; p.Index >= 0 {
				names = append(names, prefix+"."+p.Name())
			}
		}
	}
	return names
}

// Set gives each parameter of Free a value. Points must then be prepared again.
func (e *Evaluator) Set(values []float64) {
	for i, p := range e.free {
		p.Value = values[i]
	}
	e.root.update()
}

// Clone returns an evaluator with the same values, which can be set on its own.
func (e *Evaluator) Clone() *Evaluator {
	c := compile(e.source, e.checked)
	for i, p := range e.free {
		c.free[i].Value = p.Value
	}
	c.root.update()
	return c
}

// Kernel returns the kernel, without its noise, fixed at the current values.
func (e *Evaluator) Kernel() Kernel {
	s := e.root.fixed()
	return s.Build(s)
}

// Root returns the structure of the kernel, without its noise.
func (e *Evaluator) Root() *Node { return e.root }

// PairFlops returns about how many flops of a factorisation take as long as one
// value of the kernel does.
func (e *Evaluator) PairFlops() float64 {
	return float64(40*len(e.terms) + 4*e.features.width)
}

// HasFunc reports whether the kernel calls a user's Go function.
func (e *Evaluator) HasFunc() (found bool) {
	e.source.eachLeaf(func(s *Spec) { found = found || s.HasFunc })
	return found
}

// Terms returns an evaluator for each term of the outermost sum, fixed at the
// current values. They accept the Points of e, though their clones do not.
func (e *Evaluator) Terms() []*Evaluator {
	// The layout depends on the structure alone, so whole has that of e.
	whole := compile(e.root.fixed(), e.checked)
	terms := make([]*Evaluator, len(whole.terms))
	for i, n := range whole.terms {
		terms[i] = &Evaluator{
			source: n.spec, checked: e.checked, features: whole.features,
			root: n, terms: whole.terms[i : i+1],
		}
	}
	return terms
}
