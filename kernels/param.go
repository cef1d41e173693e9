package kernels

import (
	"math"

	"github.com/krige/krige/linalg/message"
)

// A Param says whether a parameter is given or learned. The zero value learns
// it, from a start that suits the data. A Param is immutable and comparable.
//
// Values are finite and positive, except that a variance or an offset may be
// fixed at 0. They are checked where the kernel is used.
type Param struct {
	mode    mode
	numbers numbers
}

type mode uint8

const (
	leftOut mode = iota
	fixed
	started
	ranged
)

// Fixed gives a parameter its value. A length, or the period of [Periodic],
// may have one for each input.
func Fixed(v ...float64) Param { return Param{fixed, pack(v)} }

// Start learns a parameter from the given value, or from one for each input.
func Start(v ...float64) Param { return Param{started, pack(v)} }

// Range learns a parameter between lo and hi.
func Range(lo, hi float64) Param { return Param{ranged, pack([]float64{lo, hi})} }

// Values returns a copy of the values of [Fixed] or [Start], and otherwise nil.
func (p Param) Values() []float64 {
	if p.count() == 0 {
		return nil
	}
	return p.numbers.values()
}

// IsFixed reports whether p was made by [Fixed].
func (p Param) IsFixed() bool { return p.mode == fixed }

// Bounds returns the ends of a [Range], and whether p is one.
func (p Param) Bounds() (lo, hi float64, ok bool) {
	if p.mode != ranged {
		return 0, 0, false
	}
	return p.numbers.at(0), p.numbers.at(1), true
}

// count returns the length of Values.
func (p Param) count() int {
	if p.mode == ranged {
		return 0
	}
	return p.numbers.len()
}

// check returns an error, which starts with the role's name, unless p suits it.
func (p Param) check(role Role, perInput bool) error {
	switch {
	case p.mode != leftOut && p.numbers.len() == 0:
		return message.Error("%v has no value", role.String())
	case p.count() > 1 && !perInput:
		return message.Error("%v takes one value, not %v", role.String(), p.count())
	}
	mayBeZero := p.mode == fixed && (role == RoleVariance || role == RoleOffset)
	for i := range p.numbers.len() {
		v, need := p.numbers.at(i), "positive"
		switch {
		case math.IsNaN(v) || math.IsInf(v, 0):
			need = "finite"
		case v > 0, v == 0 && mayBeZero:
			continue
		case mayBeZero:
			need = "0 or more"
		}
		return message.Error("%v must be %v, not %v", role.String(), need, v)
	}
	if lo, hi, ok := p.Bounds(); ok && lo >= hi {
		return message.Error("%v has the range %v, whose first end must be the lower", role.String(), p.String())
	}
	return nil
}

// numbers is a list of float64, 8 bytes each. Unlike a slice, a string is
// immutable and lets the structs that hold it be compared.
type numbers string

func pack(values []float64) numbers {
	b := make([]byte, 0, 32)
	for _, v := range values {
		for shift := 0; shift < 64; shift += 8 {
			b = append(b, byte(math.Float64bits(v)>>shift))
		}
	}
	return numbers(b)
}

func (n numbers) len() int { return len(n) / 8 }

func (n numbers) at(i int) float64 {
	b := n[8*i:][:8]
	return math.Float64frombits(uint64(b[0]) | uint64(b[1])<<8 | uint64(b[2])<<16 | uint64(b[3])<<24 |
		uint64(b[4])<<32 | uint64(b[5])<<40 | uint64(b[6])<<48 | uint64(b[7])<<56)
}

func (n numbers) values() []float64 {
	v := make([]float64, n.len())
	for i := range v {
		v[i] = n.at(i)
	}
	return v
}

// A Role is the meaning of a parameter.
type Role int

// The roles, in the order in which a kernel lists its parameters.
const (
	RoleVariance Role = iota
	RoleLength
	RolePeriod
	RoleAlpha
	RoleQuality
	RoleOffset
	RoleUser // one of a Func's own parameters
)

// String returns the name that the parameter has in a kernel's text.
func (r Role) String() string {
	if r < 0 || r > RoleUser {
		return "unknown"
	}
	return roleNames[r]
}

var roleNames = [...]string{"variance", "length", "period", "alpha", "quality", "offset", "param"}

var usualKinds = [...]Kind{KindVariance, KindLength, KindPeriod, KindShape, KindQuality, KindOffset, KindUser}
