package kernels

import (
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/krige/krige/kernels/eval"
)

// Limits on the size of a kernel, whether it is parsed or built in Go.
const (
	maxLeaves  = 1000
	maxNesting = 100 // parentheses within parentheses
)

const (
	sumName     = "sum"
	productName = "product"
)

// Sum returns the kernel k₁ + k₂ + …. Terms that are sums are merged into it.
//
// A kernel may have up to 1000 leaves and nest 100 parentheses deep. A larger
// one, or a sum of nothing, gives an error where it is used.
func Sum(terms ...Kernel) Kernel { return combine(sumName, terms) }

// Product returns the kernel k₁ · k₂ · …, within the limits of [Sum]. Factors
// that are products are merged into it.
//
// A product needs only one variance, so the first that is left out is learned
// and the others are 1. All of those are 1 if another factor sets the scale:
// one whose variance is not left out, or a sum with a learned variance.
func Product(factors ...Kernel) Kernel { return combine(productName, factors) }

// Terms returns the terms of a sum, and for any other kernel just k.
func Terms(k Kernel) []Kernel { return split(sumName, k) }

// Factors returns the factors of a product, and for any other kernel just k.
func Factors(k Kernel) []Kernel { return split(productName, k) }

func split(name string, k Kernel) []Kernel {
	k = canonical(k)
	if c, ok := k.(combination); ok && c.name == name {
		return c.parts()
	}
	return []Kernel{k}
}

// canonical returns k as a value of this package's own types. A pointer to one
// is a Kernel too, as is a struct that embeds one, but those may change.
func canonical(k Kernel) Kernel {
	if eval.IsNil(k) {
		return nil
	}
	if t := reflect.TypeOf(k); t.PkgPath() == ownPath && t.Comparable() {
		return k // it holds nothing that could change
	}
	s := k.Spec()
	return s.Build(s)
}

var ownPath = reflect.TypeFor[combination]().PkgPath()

// A combination is a sum or product. It chains its parts, since a slice of them
// could not be compared.
type combination struct {
	name            string
	rest, last      Kernel // rest is the first part, or a combination of the same name
	leaves, nesting int
}

func (c combination) String() string {
	var texts []string
	for _, part := range c.parts() {
		text := part.String()
		if inner, ok := part.(combination); ok && inner.name == sumName {
			text = "(" + text + ")"
		}
		texts = append(texts, text)
	}
	if c.name == sumName {
		return strings.Join(texts, " + ")
	}
	return strings.Join(texts, " * ")
}

func (c combination) parts() []Kernel {
	parts := []Kernel{c.last}
	for {
		rest, ok := c.rest.(combination)
		if !ok || rest.name != c.name {
			break
		}
		c = rest
		parts = append(parts, c.last)
	}
	parts = append(parts, c.rest)
	slices.Reverse(parts)
	return parts
}

func (c combination) MarshalText() ([]byte, error) { return marshal(c) }

func (c combination) Spec() *eval.Spec {
	s := &eval.Spec{Name: c.name, Op: eval.OpSum}
	for _, part := range c.parts() {
		s.Parts = append(s.Parts, part.Spec())
	}
	if c.name == productName {
		s.Op = eval.OpProduct
		keepOneVariance(s.Parts)
	}
	s.Build = func(s *eval.Spec) eval.Kernel {
		parts := make([]Kernel, len(s.Parts))
		for i, part := range s.Parts {
			parts[i] = part.Build(part)
		}
		return combine(s.Name, parts)
	}
	return s
}

// keepOneVariance fixes at 1 the variances that a product does not need.
func keepOneVariance(factors []*eval.Spec) {
	isLeftOut := func(f *eval.Spec) bool { return f.Op == eval.OpLeaf && varianceOf(f) == Param{} }
	scaled := slices.ContainsFunc(factors, func(f *eval.Spec) bool {
		return !isLeftOut(f) && (f.Op == eval.OpLeaf || learnsVariance(f))
	})
	for _, f := range factors {
		if isLeftOut(f) {
			if scaled {
				f.Args[0] = Fixed(1).asVariance()
			}
			scaled = true
		}
	}
}

// learnsVariance reports whether a variance in or under s is free.
func learnsVariance(s *eval.Spec) bool {
	if s.Op == eval.OpLeaf {
		return !varianceOf(s).IsFixed()
	}
	return slices.ContainsFunc(s.Parts, learnsVariance)
}

func combine(name string, kernels []Kernel) Kernel {
	var whole Kernel
	var leaves, nesting int
	for _, k := range kernels {
		for _, part := range split(name, k) {
			switch part := part.(type) {
			case nil:
				return invalid("a " + name + " holds a nil kernel")
			case invalid:
				return part
			case combination:
				leaves += part.leaves
				if part.name == sumName {
					part.nesting++
				}
				nesting = max(nesting, part.nesting)
			default:
				leaves++
			}
			switch {
			case leaves > maxLeaves:
				return invalid(tooManyLeaves())
			case nesting > maxNesting:
				return invalid(tooDeep())
			case whole == nil:
				whole = part
			default:
				whole = combination{name, whole, part, leaves, nesting}
			}
		}
	}
	if whole == nil {
		return invalid("a " + name + " needs at least one kernel")
	}
	return whole
}

func tooManyLeaves() string {
	return "the kernel is too long: it combines more than " + strconv.Itoa(maxLeaves) + " kernels"
}

func tooDeep() string {
	return "the kernel is nested more than " + strconv.Itoa(maxNesting) + " deep"
}
