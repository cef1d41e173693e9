package eval

import (
	"math"

	"github.com/krige/krige/linalg"
	"github.com/krige/krige/linalg/phrase"
)

// Limits on the levels of a category.
const (
	maxLevels       = 100_000
	maxListedLevels = 500 // with a given correlation for each pair
)

// pairsOf returns the number of pairs among some levels. Pair (a, b), for b < a,
// stands at pairsOf(a) + b in a list of correlations.
func pairsOf(levels int) int { return levels * (levels - 1) / 2 }

// listedLevels returns the count of levels that a category's lists imply, or 0.
func listedLevels(s *Spec) int {
	if scales := s.Arg(RoleScale).Given.count(); scales > 1 {
		return scales
	}
	if pairs := s.Arg(RoleCorrelation).Given.count(); pairs > 1 {
		return int(math.Sqrt(2*float64(pairs))) + 1
	}
	return 0
}

// levelCount returns the count of a category's levels. Over several inputs, each
// combination of theirs is one.
func levelCount(s *Spec, inputs []int, columns []Column) int {
	if len(inputs) == 1 && columns[inputs[0]].Levels < 1 {
		return max(listedLevels(s), 1)
	}
	count := 1.0
	for _, input := range inputs {
		count *= float64(max(columns[input].Levels, 1))
	}
	return int(min(count, maxLevels+1))
}

// lowestCommon returns the lowest correlation that all pairs of levels can share.
func lowestCommon(levels int) float64 { return -1 / float64(max(levels-1, 1)) }

// checkLevels returns an error unless a category's arguments suit a count of levels.
func checkLevels(s *Spec, levels int) *KernelError {
	scales, given := s.Arg(RoleScale).Given.count(), s.Arg(RoleCorrelation).Given
	switch pairs, lowest := given.count(), lowestCommon(levels); {
	case levels > maxLevels:
		return invalid("it may have up to %d levels", maxLevels)
	case scales > 1 && scales != levels:
		return invalid("scale has %d values for %s", scales, phrase.Plural(levels, "level"))
	case pairs > 1 && levels > maxListedLevels:
		return invalid("a correlation for each pair is for up to %d levels, not %d; give one for all", maxListedLevels, levels)
	case pairs > 1 && pairs != pairsOf(levels):
		return invalid("correlation has %d values, but among %s it takes %d, or one for all", pairs, phrase.Plural(levels, "level"), pairsOf(levels))
	case pairs > 1 && given.Mode == Started && levels > severalLevels:
		return invalid("a start for each pair is for up to %d levels, not %d; give one for all", severalLevels, levels)
	case pairs > 1 && given.Mode == Started && factorList(given.List, levels, 0) == nil:
		return invalid("the correlations to start from must form a positive definite matrix")
	case pairs > 1 && factorList(given.List, levels, 1e-12*float64(levels)) == nil: // which allows for rounding
		return invalid("the correlations contradict each other: they form no positive semidefinite matrix")
	case pairs == 1 && given.List.At(0) < lowest, given.Mode == Ranged && given.List.At(1) <= lowest:
		return invalid("%d levels cannot all share a correlation under %.4g", levels, lowest)
	}
	return nil
}

// factorList returns the Cholesky factor of a list of correlations, with slack
// added to the diagonal, or nil if there is none.
func factorList(list List, levels int, slack float64) *linalg.Matrix {
	m := linalg.NewMatrix(levels, levels)
	for a := range levels {
		for b := range a {
			m.Row(a)[b] = list.At(pairsOf(a) + b)
		}
		m.Row(a)[a] = 1 + slack
	}
	var c linalg.Cholesky
	if c.Factorize(m) != nil || c.L(m) != nil {
		return nil
	}
	return &m
}
