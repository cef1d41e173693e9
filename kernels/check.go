package kernels

import "github.com/krige/krige/linalg/message"

// unknownInputs stands for the count of inputs where no data is in sight.
const unknownInputs = -1

// maxWidth limits the inputs of all leaves together. Each may need parameters,
// and within this limit the text of a fitted kernel is short enough for Parse.
const maxWidth = 250_000

// maxCells limits the inputs of the data times the leaves.
const maxCells = 1_000_000

// check returns an error unless s is valid for the given count of inputs.
func check(s *spec, inputs int) error {
	c := checker{inputs: inputs}
	if err := c.walk(s, true); err != nil {
		return wrap("kernels", err)
	}
	return nil
}

func wrap(place string, err error) error { return message.Error("%v: %v", place, err.Error()) }

// A checker checks the leaves of one kernel, in order.
type checker struct {
	inputs   int
	width    int // the inputs of the leaves so far
	leaves   int
	hasWhite bool
}

func (c *checker) walk(s *spec, outermost bool) error {
	if s.parts == nil {
		return c.leaf(s, outermost)
	}
	for _, part := range s.parts {
		if err := c.walk(part, outermost && s.name == sumName); err != nil {
			return err
		}
	}
	return nil
}

func (c *checker) leaf(s *spec, outermost bool) error {
	if c.leaves++; s.takesInputs {
		c.width += min(max(s.inputs.count(c.inputs), 0), maxWidth+1)
	}
	switch {
	case s.fault != "":
		return message.Error("%v", s.fault)
	case max(c.width, c.inputs) > maxWidth:
		return message.Error("too many inputs: all parts of a kernel together may have %v", maxWidth)
	case c.leaves*c.inputs > maxCells:
		return message.Error("%v inputs are too many: times the number of kernels in the expression, they may come to %v", c.inputs, maxCells)
	case s.name != whiteName:
	case !outermost:
		return message.Error("white is the noise, so it may stand only in the outermost sum, not in a product")
	case c.hasWhite:
		return message.Error("white is the noise, so it may stand only once")
	default:
		c.hasWhite = true
	}
	return s.check(c.inputs)
}

// check returns an error unless the leaf s is valid in itself.
func (s *spec) check(inputs int) error {
	err := s.checkValues()
	if err == nil {
		err = s.checkInputs(inputs)
	}
	if err != nil {
		return wrap(s.name, err)
	}
	return nil
}

func (s *spec) checkValues() error {
	for role := range RoleUser {
		if err := s.params[role].check(role, s.perInput.has(role)); err != nil {
			return err
		}
	}
	for _, p := range s.user {
		if err := p.check(RoleUser, false); err != nil {
			return err
		}
	}
	if n := s.params[RoleLength].count(); s.isotropic && n > 1 {
		return message.Error("isotropic takes one length, not %v", n)
	}
	if s.takesDegree && (s.degree < 1 || s.degree > maxDegree) {
		return message.Error("degree must be given, as a whole number from 1 to %v", maxDegree)
	}
	return nil
}

func (s *spec) checkInputs(inputs int) error {
	if err := s.inputs.check(inputs); err != nil {
		return err
	}
	if inputs = s.inputs.count(inputs); inputs == unknownInputs {
		return nil
	}
	if s.maxInputs > 0 && inputs > s.maxInputs {
		return message.Error("takes at most %v input(s), not %v; choose with inputs=[1]", s.maxInputs, inputs)
	}
	for role := range RoleUser {
		if n := s.params[role].count(); n > 1 && n != inputs {
			return message.Error("%v has %v value(s) for %v input(s)", role.String(), n, inputs)
		}
	}
	return nil
}
