package kernels

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/krige/krige/kernels/eval"
	"github.com/krige/krige/linalg/phrase"
)

// maxText is the most bytes that Parse reads.
const maxText = 16 << 20

// A ParseError says why a text is no valid kernel. It matches [ErrInvalid].
type ParseError struct {
	Character int // where the fault lies, counted from 1; 0 if in the text as a whole
	Reason    string
}

func (e *ParseError) Error() string {
	if e.Character == 0 {
		return "kernels: " + e.Reason
	}
	return fmt.Sprintf("kernels: at character %d: %s", e.Character, e.Reason)
}

// Unwrap returns [ErrInvalid].
func (e *ParseError) Unwrap() error { return ErrInvalid }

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
// that does not depend on the data. An error is a *[ParseError].
func Parse(text string) (Kernel, error) { return ParseNamed(text, nil) }

// ParseNamed is [Parse] for inputs that have the given names, which may stand in
// place of their numbers:
//
//	se(inputs=[lon, lat]) * matern12(inputs="depth (m)")
//
// A name needs quotes, single or double, if it is a whole number or holds a comma
// or a closing bracket. The kernel that results prints with numbers.
func ParseNamed(text string, names []string) (Kernel, error) {
	p, err := newParser(text, names)
	if err != nil {
		return nil, err
	}
	k, err := p.sum(0)
	if err != nil {
		return nil, err
	}
	if p.token != "" {
		return nil, p.expected(`"+", "*" or the end of the text`)
	}
	if reason := whyInvalid(k); reason != "" {
		return nil, &ParseError{Reason: reason}
	}
	return k, nil
}

// whyInvalid returns why k is invalid whatever the data, or "".
func whyInvalid(k Kernel) string {
	var err *eval.KernelError
	if errors.As(eval.Validate(k), &err) {
		return err.Text()
	}
	return ""
}

type parser struct {
	scanner
	columns map[string]int // by name; -1 for a name that several have
	leaves  int
}

// newParser returns a parser at the first token of a text.
func newParser(text string, names []string) (*parser, error) {
	if len(text) > maxText {
		return nil, &ParseError{Reason: fmt.Sprintf("the text is too long: it has more than %d MiB", maxText>>20)}
	}
	p := &parser{scanner: scanner{text: text}, columns: map[string]int{}}
	for column, name := range names {
		if _, taken := p.columns[name]; taken {
			column = -1
		}
		if name != "" {
			p.columns[name] = column
		}
	}
	p.next()
	return p, nil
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
		return nil, p.errorAt(p.at, tooDeep())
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
		return nil, p.errorAt(start, tooManyLeaves())
	}
	s, err := p.kernelName()
	if err != nil {
		return nil, err
	}
	if p.accept("(") && !p.accept(")") {
		if err := p.arguments(s); err != nil {
			return nil, err
		}
	}
	k := s.Build(s)
	if reason := whyInvalid(k); reason != "" {
		return nil, p.errorAt(start, reason)
	}
	return k, nil
}

// kernelName reads the name of a leaf, and returns its description.
func (p *parser) kernelName() (*eval.Spec, error) {
	var names []string
	for _, k := range named() {
		s := k.Spec()
		if p.accept(s.Name) {
			return s, nil
		}
		names = append(names, s.Name)
	}
	known := strings.Join(names, ", ")
	switch {
	case p.token == radialName || p.token == funcName:
		return nil, p.errorAt(p.at, p.token+" holds a Go function, so it cannot be read from text")
	case !p.atWord():
		return nil, p.expected("a kernel (" + known + ")")
	}
	if own := equivalent(p.token, names); own != "" {
		return nil, p.errorAt(p.at, fmt.Sprintf("unknown kernel %s; here it is called %s. The kernels are %s", phrase.Quote(p.token), own, known))
	}
	return nil, p.errorAt(p.at, fmt.Sprintf("unknown kernel %s; the kernels are %s", phrase.Quote(p.token), known))
}

// keysOf lists what may stand between a leaf's parentheses.
func keysOf(s *eval.Spec) []string {
	var keys []string
	for _, arg := range s.Args {
		keys = append(keys, arg.Role.String())
	}
	if s.Whole.Key != "" {
		keys = append(keys, s.Whole.Key)
	}
	for _, o := range options {
		if s.Options&o.option != 0 {
			keys = append(keys, o.key)
		}
	}
	if !s.NoInputs {
		keys = append(keys, inputsKey)
	}
	return keys
}

// arguments reads up to and including a leaf's closing parenthesis.
func (p *parser) arguments(s *eval.Spec) error {
	keys := keysOf(s)
	for seen := []string(nil); ; {
		key := p.token
		switch {
		case slices.Contains(seen, key):
			return p.errorAt(p.at, s.Name+" has "+key+" twice")
		case key == "range" && slices.Contains(keys, "length"): // the word of geostatistics
			return p.errorAt(p.at, s.Name+" has no range; here it is called length")
		case !slices.Contains(keys, key):
			return p.expected("a parameter of " + s.Name + " (" + strings.Join(keys, ", ") + ")")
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
func (p *parser) argument(s *eval.Spec, key string) (err error) {
	for _, o := range options {
		if key == o.key {
			s.Chosen |= o.option
			return nil
		}
	}
	if !p.accept("=") {
		return p.expected(`"=" after ` + key)
	}
	switch key {
	case s.Whole.Key:
		s.Whole.Value, err = p.whole(key)
	case inputsKey:
		s.Inputs, err = list(p, p.column)
	default:
		var value Param
		value, err = p.param(key)
		i := slices.IndexFunc(s.Args, func(arg eval.Arg) bool { return arg.Role.String() == key })
		s.Args[i].Given = value.given
	}
	return err
}

// column reads an input's number or name, and returns its place from 0.
func (p *parser) column() (int, error) {
	start := p.scanner
	name, ok := p.name()
	if _, err := strconv.Atoi(name); !ok || len(p.columns) == 0 || err == nil && strings.HasPrefix(start.text[start.at:], name) {
		p.scanner = start
		input, err := p.whole(inputsKey)
		return input - 1, err
	}
	switch column, found := p.columns[name]; {
	case !found:
		return 0, p.errorAt(start.at, "no input is named "+phrase.Quote(name))
	case column < 0:
		return 0, p.errorAt(start.at, "several inputs are named "+phrase.Quote(name)+"; give a number")
	default:
		return column, nil
	}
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
