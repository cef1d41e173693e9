package kernels

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/krige/krige/linalg/message"
)

// maxText is the most bytes that Parse reads.
const maxText = 16 << 20

// The keys that are no Role.
const (
	degreeKey    = "degree"
	isotropicKey = "isotropic"
	inputsKey    = "inputs"
)

// Parse reads a kernel from its text form:
//
//	se(variance=0.27, length=140)     given; one number serves every input
//	matern32(length=[1, 20, 300])     given, one for each input
//	matern52                          learned, a length for each input
//	matern52(isotropic)               learned, one length for all inputs
//	periodic(period=0.05:2)           learned within a range
//	se(length=~140)                   learned from this start
//	se(inputs=[1, 3])                 on some inputs only, counted from 1
//	(se + linear) * periodic + white  sums, products and parentheses
//
// The text may have up to 16 MiB, within the limits of [Sum]. Parse checks all
// that does not depend on the data.
func Parse(text string) (Kernel, error) {
	if len(text) > maxText {
		return nil, errors.New("kernels: the text is too long: it has more than " + strconv.Itoa(maxText>>20) + " MiB")
	}
	p := parser{scanner: scanner{text: text}}
	p.next()
	k, err := p.sum(0)
	if err != nil {
		return nil, err
	}
	if p.token != "" {
		return nil, p.expected(`"+", "*" or the end of the text`)
	}
	if err := check(k.spec(), unknownInputs); err != nil {
		return nil, err
	}
	return k, nil
}

type parser struct {
	scanner
	leaves int
}

// sum reads terms, inside the given number of parentheses.
func (p *parser) sum(nesting int) (Kernel, error) {
	var terms, factors []Kernel
	for {
		k, err := p.factor(nesting)
		if err != nil {
			return nil, err
		}
		factors = append(factors, k)
		if p.accept("*") {
			continue
		}
		terms, factors = append(terms, Product(factors...)), factors[:0]
		if !p.accept("+") {
			return Sum(terms...), nil
		}
	}
}

func (p *parser) factor(nesting int) (Kernel, error) {
	if p.token != "(" {
		return p.leaf()
	}
	if nesting == maxNesting {
		return nil, faultAt(p.at, tooDeep())
	}
	p.next()
	k, err := p.sum(nesting + 1)
	if err == nil && !p.accept(")") {
		return nil, p.expected(`"+", "*" or ")"`)
	}
	return k, err
}

func (p *parser) leaf() (Kernel, error) {
	start := p.at
	if p.leaves++; p.leaves > maxLeaves {
		return nil, faultAt(start, tooManyLeaves())
	}
	s, err := p.name()
	if err != nil {
		return nil, err
	}
	if p.accept("(") && !p.accept(")") {
		if err := p.arguments(s); err != nil {
			return nil, err
		}
	}
	if err := s.check(unknownInputs); err != nil {
		return nil, faultAt(start, err.Error())
	}
	return s.kernel(s), nil
}

func (p *parser) name() (*spec, error) {
	var names []string
	for _, k := range named() {
		s := k.spec()
		if p.accept(s.name) {
			return s, nil
		}
		names = append(names, s.name)
	}
	known := strings.Join(names, ", ")
	switch {
	case p.token == radialName || p.token == funcName:
		return nil, faultAt(p.at, p.token+" holds a Go function, so it cannot be read from text")
	case p.atWord():
		return nil, faultAt(p.at, "unknown kernel "+message.Quote(p.token)+"; the kernels are "+known)
	default:
		return nil, p.expected("a kernel (" + known + ")")
	}
}

// keys lists what may stand between the leaf's parentheses.
func (s *spec) keys() []string {
	var keys []string
	for role := range RoleUser {
		if s.takes(role) {
			keys = append(keys, role.String())
		}
	}
	if s.takesDegree {
		keys = append(keys, degreeKey)
	}
	if s.takes(RoleLength) {
		keys = append(keys, isotropicKey)
	}
	if s.takesInputs {
		keys = append(keys, inputsKey)
	}
	return keys
}

// arguments reads up to and including a leaf's closing parenthesis.
func (p *parser) arguments(s *spec) error {
	keys := s.keys()
	for seen := []string(nil); ; {
		key := p.token
		switch {
		case slices.Contains(seen, key):
			return faultAt(p.at, s.name+" has "+key+" twice")
		case !slices.Contains(keys, key):
			return p.expected("a parameter of " + s.name + " (" + strings.Join(keys, ", ") + ")")
		}
		seen = append(seen, key)
		p.next()
		if err := p.argument(s, key); err != nil {
			return err
		}
		if p.accept(")") {
			return nil
		}
		if !p.accept(",") {
			return p.expected(`"," or ")"`)
		}
	}
}

// argument reads what follows a key.
func (p *parser) argument(s *spec, key string) (err error) {
	if key == isotropicKey {
		s.isotropic = true
		return nil
	}
	if !p.accept("=") {
		return p.expected(`"=" after ` + key)
	}
	switch key {
	case degreeKey:
		s.degree, err = p.whole(key)
	case inputsKey:
		var columns []int
		columns, err = list(p, func() (int, error) {
			input, err := p.whole(key)
			return input - 1, err
		})
		s.inputs = On(columns...)
	default:
		role := RoleVariance
		for role.String() != key {
			role++
		}
		s.params[role], err = p.param(key)
	}
	return err
}

func (p *parser) param(key string) (Param, error) {
	number := func() (float64, error) { return p.number(key) }
	isStart := p.accept("~")
	isList := p.token == "["
	values, err := list(p, number)
	switch {
	case err != nil:
		return Param{}, err
	case isStart:
		return Start(values...), nil
	case !isList && p.accept(":"):
		hi, err := number()
		return Range(values[0], hi), err
	default:
		return Fixed(values...), nil
	}
}

// list reads one item, or several in brackets.
func list[T any](p *parser, item func() (T, error)) ([]T, error) {
	var items []T
	for bracketed := p.accept("["); ; {
		v, err := item()
		if err != nil {
			return nil, err
		}
		items = append(items, v)
		if !bracketed || p.accept("]") {
			return items, nil
		}
		if !p.accept(",") {
			return nil, p.expected(`"," or "]"`)
		}
	}
}

func (p *parser) number(key string) (float64, error) {
	p.widenToNumber()
	v, err := strconv.ParseFloat(p.token, 64)
	if err != nil {
		return 0, p.expected("a finite number for " + key)
	}
	p.next()
	return v, nil
}

func (p *parser) whole(key string) (int, error) {
	p.widenToNumber()
	v, err := strconv.ParseInt(p.token, 10, 32)
	if err != nil || v < 1 {
		return 0, p.expected("a whole number from 1 for " + key)
	}
	p.next()
	return int(v), nil
}
