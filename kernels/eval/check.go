package eval

import (
	"math"
	"slices"

	"github.com/krige/krige/linalg/phrase"
)

// maxWidth limits the inputs of all leaves together. Each may need parameters,
// and within this limit the text of a fitted kernel is short enough to be parsed.
const maxWidth = 250_000

// maxCells limits the inputs of the data times the leaves.
const maxCells = 1_000_000

// Validate returns a *[KernelError] if k is invalid whatever the data.
func Validate(k Kernel) error { return new(checker).check(specOf(k)) }

// A checker checks the leaves of one kernel, in order.
type checker struct {
	columns             []Column // nil where no data is in sight
	numbers, categories []int    // their places

	width    int // the inputs of the leaves so far
	leaves   int
	hasNoise bool
}

func (c *checker) check(s *Spec) error {
	if err := c.walk(s, true); err != nil {
		return err
	}
	return nil
}

// inputsOf returns the columns that a leaf sees, or nil if they are not known.
func (c *checker) inputsOf(s *Spec) []int {
	switch {
	case s.Inputs != nil:
		return s.Inputs
	case s.Sees == Category:
		return c.categories
	default:
		return c.numbers
	}
}

// walk checks s. It is outermost if nothing but sums lie around it.
func (c *checker) walk(s *Spec, outermost bool) *KernelError {
	if s.Op == OpLeaf {
		return c.leaf(s, outermost)
	}
	for _, part := range s.Parts {
		if err := c.walk(part, outermost && s.Op == OpSum); err != nil {
			return err
		}
	}
	return nil
}

func (c *checker) leaf(s *Spec, outermost bool) *KernelError {
	if c.leaves++; !s.NoInputs {
		c.width += len(c.inputsOf(s))
	}
	switch {
	case s.Fault != "":
		return &KernelError{Reason: s.Fault}
	case max(c.width, len(c.columns)) > maxWidth:
		return invalid("too many inputs: all parts of a kernel together may have %d", maxWidth)
	case c.leaves*len(c.columns) > maxCells:
		return invalid("%d inputs are too many: times the number of kernels in the expression, they may come to %d", len(c.columns), maxCells)
	case s.Alone == nil:
	case !outermost:
		return invalid("%s is the noise, so it may stand only in the outermost sum, not in a product", s.Name)
	case c.hasNoise:
		return invalid("%s is the noise, so it may stand only once", s.Name)
	default:
		c.hasNoise = true
	}
	for _, check := range [...]func(*checker, *Spec) *KernelError{
		(*checker).values, (*checker).options, (*checker).inputs, (*checker).counts, (*checker).levels,
	} {
		if err := check(c, s); err != nil {
			err.Leaf = s.Name
			return err
		}
	}
	return nil
}

func (*checker) values(s *Spec) *KernelError {
	for i := range s.Args {
		if err := s.Args[i].check(); err != nil {
			return err
		}
	}
	switch w := s.Whole; {
	case w.Key == "", 1 <= w.Value && w.Value <= w.Most, w.Value == 0 && w.Default > 0:
		return nil
	default:
		return invalid("%s must be given, as a whole number from 1 to %d", w.Key, w.Most)
	}
}

func (a *Arg) check() *KernelError {
	g := a.Given
	switch {
	case g.Mode != LeftOut && g.List.Len() == 0:
		return invalid("%v has no value", a.Role)
	case g.count() > 1 && a.Per == PerLeaf:
		return invalid("%v takes one value, not %d", a.Role, g.count())
	}
	for i := range g.List.Len() {
		if need := a.requirement(g.List.At(i)); need != "" {
			return invalid("%v must be %s, not %v", a.Role, need, g.List.At(i))
		}
	}
	if g.Mode == Ranged && g.List.At(0) >= g.List.At(1) {
		return invalid("%v has the range %v:%v, whose first end must be the lower", a.Role, g.List.At(0), g.List.At(1))
	}
	return nil
}

// requirement returns what a number of the argument must be and v is not, or "".
func (a *Arg) requirement(v float64) string {
	domain := a.Kind.domain()
	mayBeZero := a.Given.Mode == Fixed && (a.Kind == KindVariance || a.Kind == KindOffset)
	switch {
	case math.IsNaN(v) || math.IsInf(v, 0):
		return "finite"
	case domain == Correlation && math.Abs(v) > 1:
		return "from -1 to 1"
	case domain == Correlation && math.Abs(v) == 1 && a.Given.Mode == Started:
		return "between -1 and 1 to start from"
	case domain != Positive, v > 0, v == 0 && mayBeZero:
		return ""
	case mayBeZero:
		return "0 or more"
	default:
		return "positive"
	}
}

func (*checker) options(s *Spec) *KernelError {
	length := s.Arg(RoleLength)
	if length == nil {
		return nil
	}
	switch lengths := length.Given.count(); {
	case s.Has(Isotropic) && lengths > 1:
		return invalid("isotropic takes one length, not %d", lengths)
	case s.Has(Sphere) && lengths > 1:
		return invalid("sphere takes one length, in km, not %d", lengths)
	case s.Has(Sphere) && s.hasAngle():
		return invalid("sphere has one length, so it cannot be rotated")
	case s.hasAngle() && s.Arg(RoleAngle).Given.Mode != Fixed && (s.Has(Isotropic) || length.Given.Mode == Fixed && lengths == 1):
		return invalid("one length is the same in all directions, so there is no angle to learn")
	}
	return nil
}

const namesInput = "inputs names input %d (counted from 1)"

// inputs checks the columns that a leaf has chosen.
func (c *checker) inputs(s *Spec) *KernelError {
	if s.Inputs != nil && len(s.Inputs) == 0 {
		return invalid("inputs is empty")
	}
	sorted := slices.Clone(s.Inputs)
	slices.Sort(sorted)
	for i, input := range sorted {
		switch {
		case input < 0:
			return invalid(namesInput+", which cannot exist", input+1)
		case i > 0 && input == sorted[i-1]:
			return invalid(namesInput+" twice", input+1)
		case c.columns == nil:
		case input >= len(c.columns):
			return invalid(namesInput+", but the data has %s", input+1, phrase.Plural(len(c.columns), "input"))
		case c.columns[input].Kind == s.Sees:
		case s.Sees == Category:
			return invalid(namesInput+", which is no category", input+1)
		case c.columns[input].Kind == Category:
			return invalid(namesInput+", a category, which only the kernel category sees", input+1)
		default:
			return invalid(namesInput+", a drift, which enters the mean and no kernel", input+1)
		}
	}
	return nil
}

// counts checks the number of a leaf's inputs.
func (c *checker) counts(s *Spec) *KernelError {
	if s.NoInputs || s.Inputs == nil && c.columns == nil {
		return nil
	}
	inputs := len(c.inputsOf(s))
	switch {
	case inputs == 0 && s.Sees == Category:
		return invalid("no input is a category")
	case inputs == 0:
		return invalid("every input is a category or a drift, so none is left for it")
	case s.Has(Sphere) && inputs != 2:
		return invalid("sphere takes 2 inputs, longitude and latitude, not %d; choose with inputs=[1, 2]", inputs)
	case s.hasAngle() && inputs != 2:
		return invalid("an angle needs 2 inputs, not %d; choose with inputs=[1, 2]", inputs)
	case s.MaxInputs > 0 && inputs > s.MaxInputs:
		return invalid("takes at most %s, not %d; choose with inputs=[1]", phrase.Plural(s.MaxInputs, "input"), inputs)
	}
	for _, a := range s.Args {
		if n := a.Given.count(); a.Per == PerInput && n > 1 && n != inputs {
			return invalid("%v has %d values for %s", a.Role, n, phrase.Plural(inputs, "input"))
		}
	}
	return nil
}

func (c *checker) levels(s *Spec) *KernelError {
	if s.Sees != Category {
		return nil
	}
	if c.columns == nil {
		return checkLevels(s, max(listedLevels(s), 1))
	}
	return checkLevels(s, levelCount(s, c.inputsOf(s), c.columns))
}
