package kernels

import (
	"errors"
	"math"
	"strconv"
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
	v := make([]float64, p.count())
	for i := range v {
		v[i] = p.numbers.at(i)
	}
	return v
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

// String returns p as it stands in a kernel's text: 2, [1, 2], ~2 or 1:2. The
// zero value, which that text leaves out, gives "".
func (p Param) String() string { return string(appendParam(nil, p)) }

// count returns the length of Values.
func (p Param) count() int {
	if p.mode == ranged {
		return 0
	}
	return p.numbers.len()
}

// check returns an error, which starts with the role's name, unless p suits it.
func (p Param) check(role Role, perInput bool) error {
	fault := func(text string) error { return errors.New(role.String() + " " + text) }
	switch {
	case p.mode != leftOut && p.numbers.len() == 0:
		return fault("has no value")
	case p.count() > 1 && !perInput:
		return fault("takes one value, not " + strconv.Itoa(p.count()))
	}
	mayBeZero := p.mode == fixed && (role == RoleVariance || role == RoleOffset)
	for i := range p.numbers.len() {
		switch v := p.numbers.at(i); {
		case math.IsNaN(v) || math.IsInf(v, 0):
			return fault("must be finite, not " + formatNumber(v))
		case v < 0 && mayBeZero:
			return fault("must be 0 or more, not " + formatNumber(v))
		case v <= 0 && !mayBeZero:
			return fault("must be positive, not " + formatNumber(v))
		}
	}
	if lo, hi, ok := p.Bounds(); ok && lo >= hi {
		return fault("has the range " + p.String() + ", whose first end must be the lower")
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
	var bits uint64
	for b := range 8 {
		bits |= uint64(n[8*i+b]) << (8 * b)
	}
	return math.Float64frombits(bits)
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
	names := [...]string{"variance", "length", "period", "alpha", "quality", "offset", "param"}
	if r < 0 || int(r) >= len(names) {
		return "Role(" + strconv.Itoa(int(r)) + ")"
	}
	return names[r]
}
