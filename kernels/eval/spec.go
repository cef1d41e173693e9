package eval

import (
	"cmp"
	"reflect"
)

// A Kernel has the methods of kernels.Kernel, so each can be assigned to the other.
type Kernel interface {
	String() string
	MarshalText() ([]byte, error)
	Spec() *Spec
}

// A Spec describes a kernel of any type, so that parsing, printing, checking
// and compiling are each written once. A leaf is a kernel without parts. A Spec
// shares nothing with its kernel that a user could change.
type Spec struct {
	Name  string
	Op    Op
	Parts []*Spec // of a sum or product
	Fault string  // why the kernel cannot be used, where only its type can tell
	// Build returns the kernel that s describes, where s is this Spec or a copy
	// with other values.
	Build func(s *Spec) Kernel

	Args  []Arg // the variance first
	Whole Whole

	Options, Chosen Option // those that the leaf takes, and those that are set

	Inputs    []int      // nil for all the columns that it sees
	Sees      ColumnKind // Number or Category
	NoInputs  bool       // the leaf takes none
	MaxInputs int        // 0 for any number

	// Formula makes what evaluates the leaf. It may fill in the node's fields,
	// and add to its parameters.
	Formula func(*Node, *Layout) Formula
	Profile Profile // of [NewStationary] and [NewPeriodic]
	Form    Form
	Order   int // of FormMatern

	Uniform bool // k(x, x) is the variance at every x
	HasFunc bool // the leaf calls a user's Go function
	// Alone, if it is not nil, marks the leaf as noise, which is no part of the
	// compiled kernel. It is the kernel to compile if there is nothing else.
	Alone Kernel
}

// An Arg is a parameter as it stands in a kernel's text. It may hold several numbers.
type Arg struct {
	Role  Role
	Kind  Kind
	Per   Per
	Given Given
}

// Per says how many numbers an [Arg] may hold.
type Per uint8

// Where an Arg may hold several numbers, one may also serve for all.
const (
	PerLeaf   Per = iota // one
	PerInput             // one for each input
	PerLevels            // as the levels of a category need
)

// Whole is the one whole number that a leaf may take. It is never learned.
type Whole struct {
	Key         string // "" if the leaf takes none
	Value, Most int    // the Value is 0 if it is left out
	Default     int    // 0 if it must be given
}

func (w Whole) get() int { return cmp.Or(w.Value, w.Default) }

// An Option is a set of the words that may stand without a value in a leaf's text.
type Option uint8

// The options.
const (
	Isotropic Option = 1 << iota // one learned length serves all inputs
	Rotated                      // the angle is learned, unless it is given
	Sphere                       // the inputs are longitude and latitude
)

// Has reports whether the option is set in s.
func (s *Spec) Has(option Option) bool { return s.Chosen&option != 0 }

// Arg returns the first argument of a role, or nil.
func (s *Spec) Arg(role Role) *Arg {
	for i := range s.Args {
		if s.Args[i].Role == role {
			return &s.Args[i]
		}
	}
	return nil
}

// hasAngle reports whether the leaf s has an angle, given or learned.
func (s *Spec) hasAngle() bool {
	angle := s.Arg(RoleAngle)
	return angle != nil && (s.Has(Rotated) || angle.Given.Mode != LeftOut)
}

// eachLeaf calls visit for the leaves in or under s, in order.
func (s *Spec) eachLeaf(visit func(*Spec)) {
	if s.Op == OpLeaf {
		visit(s)
	}
	for _, part := range s.Parts {
		part.eachLeaf(visit)
	}
}

// IsNil reports whether k is nil or a nil pointer.
func IsNil(k Kernel) bool {
	v := reflect.ValueOf(k)
	return k == nil || v.Kind() == reflect.Pointer && v.IsNil()
}

// specOf is k.Spec(), for a kernel that may be nil.
func specOf(k Kernel) *Spec {
	if IsNil(k) {
		return &Spec{Fault: "the kernel is nil"}
	}
	return k.Spec()
}
