package kernels

// A Kernel is a covariance function k(x, x′). Only the types of this package
// implement it. Kernels can be compared with ==, except those that hold a Go
// function: [Radial] and [Func].
type Kernel interface {
	// String returns the text form, which [Parse] reads back to the same bits.
	String() string

	spec() *spec
}

// named lists the kernels that Parse knows.
func named() []Kernel {
	return []Kernel{
		SquaredExp{}, Matern12{}, Matern32{}, Matern52{}, RationalQuadratic{}, Spherical{},
		Periodic{}, Oscillator{}, Linear{}, Polynomial{}, Constant{}, White{},
	}
}

// A spec describes a kernel of any type, so that parsing, printing, checking
// and compiling are each written once. A leaf is a kernel without parts. A spec
// shares nothing with its kernel that a user could change.
type spec struct {
	name  string
	parts []*spec // of a sum or product
	fault string  // why the kernel cannot be used, where only its type can tell

	// What a leaf takes.
	roles       roleSet // beside the variance
	perInput    roleSet // those of them that may have a value for each input
	takesInputs bool
	maxInputs   int // 0 for any number
	takesDegree bool

	// What it was given.
	params    params
	user      []Param
	isotropic bool
	inputs    Inputs
	degree    int

	// kernel makes a kernel of the same type from what s was given.
	kernel func(s *spec) Kernel
	// formula makes what evaluates a leaf, and join the whole node of a sum or product.
	formula func(n *Node, features *layout) formula
	join    func(*Evaluator, *spec) *Node
	visit   func(Visitor, *Node) error // may be nil
	profile profile                    // of a stationary kernel
	standIn Kernel                     // of white: what is left where it stands alone
	// level says that k(x, x) of a leaf is its variance at every x.
	level bool
	form  Form
	order int
	op    Op
	kinds [RoleUser + 1]Kind // where not the usual one for the role
}

type params [RoleUser]Param

type roleSet uint8

func (s roleSet) has(r Role) bool { return s&(1<<r) != 0 }

func (s *spec) takes(r Role) bool { return r == RoleVariance || s.roles.has(r) }

// specOf is k.spec(), for a kernel that may be nil.
func specOf(k Kernel) *spec {
	if k == nil {
		return &spec{fault: "the kernel is nil"}
	}
	return k.spec()
}

// An invalid kernel stands for one that could not be made, and says why.
type invalid string

func (k invalid) String() string { return "invalid(" + string(k) + ")" }

func (k invalid) spec() *spec {
	return &spec{fault: string(k), kernel: func(*spec) Kernel { return k }}
}
