package eval

// A Visitor has a method for each kind of node that has code of its own in gp.
type Visitor interface {
	Constant(leaf *Node) error
	Matern12(leaf *Node) error
	Matern32(leaf *Node) error
	Periodic(leaf *Node) error
	Oscillator(leaf *Node) error
	Combination(sumOrProduct *Node) error
}

// Accept calls the method of v for the kind of n, if there is one.
func (n *Node) Accept(v Visitor) error {
	switch {
	case n.Op != OpLeaf:
		return v.Combination(n)
	case n.Form == FormConstant:
		return v.Constant(n)
	case n.Form == FormMatern && n.Order == 0:
		return v.Matern12(n)
	case n.Form == FormMatern && n.Order == 1:
		return v.Matern32(n)
	case n.Form == FormOscillator:
		return v.Oscillator(n)
	case n.Param(KindPeriod) != nil:
		return v.Periodic(n)
	}
	return nil
}
