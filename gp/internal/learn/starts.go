package learn

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
)

// openings returns the starts that come before any restart.
func (s *search) openings() ([][]float64, error) {
	if s.space.periodOpenings != nil {
		return s.space.periodOpenings(s)
	}
	return s.plainOpenings(), nil
}

// plainOpenings returns the user's start and the usual one.
func (s *search) plainOpenings() [][]float64 {
	given, usual := s.space.point((*axis).given), s.space.usual()
	if s.single || slices.Equal(usual, given) {
		return [][]float64{given}
	}
	return [][]float64{given, usual}
}

func (s *space) usual() []float64 { return s.point((*axis).usualStart) }

func (a *axis) usualStart() float64 { return a.usual }

// given returns the user's start, or else the usual one.
func (a *axis) given() float64 { return cmp.Or(a.start, a.usual) }

// safest returns the start at which the covariance is least likely singular.
func (a *axis) safest() float64 {
	switch a.kind {
	case noise:
		return a.unit
	case length, resonance:
		return a.finest / 3
	}
	return a.usual
}

// restarts yields further starts, most of them made from the best point as it
// is at the time.
func (s *search) restarts(yield func([]float64) bool) {
	if s.rescaled(yield) && s.moved(yield) {
		s.scattered(yield)
	}
}

// distinct is the least difference in loss between optima that count as two.
const distinct = 0.1

// rescaled yields the usual start with a lone term's lengths at other powers of
// ten, from the span down to the gaps. It leaves out a term of many inputs,
// whose distances are all alike.
func (s *search) rescaled(yield func([]float64) bool) bool {
	scales := s.space.terms[0].scales
	if len(s.space.terms) > 1 || len(scales) == 0 || len(s.space.axes[scales[0]].Node.Inputs) > fewInputs {
		return true
	}
	first := &s.space.axes[scales[0]]
	for share := 1.0; share*first.unit > max(first.finest/2, first.lo); share /= 10 {
		z, rung := s.space.usual(), math.Log(share)
		covered := func(z []float64) bool { return math.Abs(z[scales[0]]-rung) < math.Ln10/2 }
		if covered(z) || covered(s.best.X()) {
			continue
		}
		for _, i := range scales {
			z[i] = rung
		}
		if i := s.space.noise; i >= 0 {
			z[i] = max(z[i], s.best.X()[i]-math.Ln2)
		}
		if !yield(z) {
			return false
		}
	}
	return true
}

// moved yields the best point after each move in turn, until all have failed
// to improve it.
func (s *search) moved(yield func([]float64) bool) bool {
	moves := s.space.moves()
	for i, misses := 0, 0; misses < len(moves); i, misses = (i+1)%len(moves), misses+1 {
		z, before := slices.Clone(s.best.X()), s.best.Value()
		if moves[i](z) && !yield(z) {
			return false
		}
		if s.best.Value() < before-distinct {
			misses = -1
		}
	}
	return true
}

// scattered yields the best point with half its values drawn at random around
// their usual starts, until several in a row have failed. At the default effort
// a kernel of one length, which the other restarts cover well, gets none.
func (s *search) scattered(yield func([]float64) bool) {
	const sd = 1.5
	random := rand.New(rand.NewPCG(1, 2))
	usual := s.space.usual()
	patience := 4 * (s.problem.Effort*float64(len(usual)) - 3)
	for misses := 0; float64(misses) < patience; misses++ {
		z, before := slices.Clone(s.best.X()), s.best.Value()
		for i := range z {
			if s.space.axes[i].kind != period && random.IntN(2) == 0 {
				z[i] = usual[i] + sd*random.NormFloat64()
			}
		}
		if !yield(z) {
			return
		}
		if s.best.Value() < before-distinct {
			misses = -1
		}
	}
}
