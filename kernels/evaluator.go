package kernels

// An Evaluator is a kernel compiled for a count of inputs, with a current value
// for each parameter. It works on blocks of pairs, and checks no arguments.
//
// Its methods may run concurrently, each with its own [Workspace], except Set.
// Set, Prepare and those that take a Workspace allocate nothing in steady state.
type Evaluator struct {
	source   *spec
	columns  []int // 0, 1, …: all inputs
	kinds    []Column
	features layout
	root     *Node
	terms    []*Node // the root's children if it is a sum, else the root
	free     []*Parameter
	white    *spec // may be nil
}

// Noise returns the variance of the kernel's [White] term, if it has one.
func (e *Evaluator) Noise() (variance Param, ok bool) {
	if e.white == nil {
		return Param{}, false
	}
	return e.white.params[RoleVariance], true
}

// Free returns the parameters to learn, in the order of the kernel's text. The
// caller must not change them.
func (e *Evaluator) Free() []*Parameter { return e.free }

// Set gives each parameter of Free a value. Points must then be prepared again.
func (e *Evaluator) Set(values []float64) {
	for i, p := range e.free {
		p.Value = values[i]
	}
	e.root.update()
}

// Clone returns an evaluator with the same values, which can be set on its own.
func (e *Evaluator) Clone() *Evaluator {
	c := compile(e.source, len(e.columns))
	c.kinds = e.kinds
	for i, p := range e.free {
		c.free[i].Value = p.Value
	}
	c.root.update()
	return c
}

// Kernel returns the kernel, without [White], fixed at the current values.
func (e *Evaluator) Kernel() Kernel { return e.root.kernel() }

// Root returns the structure of the kernel, without [White].
func (e *Evaluator) Root() *Node { return e.root }

// PairFlops returns about how many flops of a factorisation take as long as one
// value of the kernel does.
func (e *Evaluator) PairFlops() float64 {
	return float64(40*len(e.terms) + 4*e.features.width)
}

// HasFunc reports whether the kernel holds a [Radial] or a [Func].
func (e *Evaluator) HasFunc() bool { return e.root.hasFunc() }

// Terms returns an evaluator for each term of the outermost sum, fixed at the
// current values. They accept the Points of e, though their clones do not.
func (e *Evaluator) Terms() []*Evaluator {
	// The layout depends on the structure alone, so whole has that of e.
	whole := compile(e.Kernel().spec(), len(e.columns))
	terms := make([]*Evaluator, len(whole.terms))
	for i, n := range whole.terms {
		terms[i] = &Evaluator{
			source: n.spec, kinds: e.kinds, columns: whole.columns, features: whole.features,
			root: n, terms: whole.terms[i : i+1],
		}
	}
	return terms
}
