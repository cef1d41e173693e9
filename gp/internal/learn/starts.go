package learn

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/krige/krige/kernels"
)

// openings returns the starts that are tried whatever the budget: the user's,
// the usual one, and that with each other likely period. Without a budget there
// is only the first.
func (s *search) openings() ([][]float64, error) {
	others, err := s.findPeriods()
	if err != nil {
		return nil, err
	}
	starts := [][]float64{s.space.point((*axis).given)}
	if s.budget == 0 {
		return starts, nil
	}
	usual := s.space.point(func(a *axis) float64 { return a.usual })
	if !slices.Equal(usual, starts[0]) {
		starts = append(starts, usual)
	}
	for _, c := range others {
		starts = append(starts, s.space.tuned(usual, c))
	}
	return starts, nil
}

// given returns the user's start, or else the usual one.
func (a *axis) given() float64 { return cmp.Or(a.Start, a.usual) }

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

// restarts yields starts made from the best point, as it is at the time. It
// goes round again while that improves, and ends with random starts.
func (s *search) restarts(yield func([]float64) bool) {
	if !s.rescaled(yield) {
		return
	}
	for {
		before := s.best.Value()
		if !s.overtones(yield) || !s.swapped(yield) || !s.revived(yield) || !s.shortened(yield) {
			return
		}
		if s.best.Value() > before-distinct {
			break
		}
	}
	s.scattered(yield)
}

// distinct is the least difference in loss between optima that count as two.
const distinct = 0.1

// rescaled yields the usual start with the lengths of a term at other powers of
// ten, from the span down to the gaps. It leaves out terms of many inputs, whose
// distances are all alike.
func (s *search) rescaled(yield func([]float64) bool) bool {
	for _, t := range s.space.terms {
		if len(t.scales) == 0 || len(s.space.terms) > 1 {
			continue
		}
		first := &s.space.axes[t.scales[0]]
		if len(first.Node.Inputs) > fewInputs {
			continue
		}
		for share := 1.0; share*first.unit > max(first.finest/2, first.lo); share /= 10 {
			z := s.space.point(func(a *axis) float64 { return a.usual })
			if math.Abs(z[t.scales[0]]-math.Log(share)) < distinct {
				continue
			}
			for _, i := range t.scales {
				z[i] = math.Log(share)
			}
			if !yield(z) {
				return false
			}
		}
	}
	return true
}

// overtones yields the best point with a period at its multiples and fractions,
// which the periodogram tells apart only roughly.
func (s *search) overtones(yield func([]float64) bool) bool {
	for i := range s.space.axes {
		a := &s.space.axes[i]
		if a.kind != period {
			continue
		}
		for _, factor := range [...]float64{1. / 2, 1. / 3, 2, 3} {
			z := slices.Clone(s.best.X())
			value := factor * a.value(z[i])
			if value < a.lo || value > a.hi || a.cycles(value) < 1./2 {
				continue
			}
			z[i] = a.coordinate(value)
			// The same detail is a smaller share of a longer period.
			for _, j := range s.space.siblings(a, kernels.RoleLength) {
				z[j] -= math.Log(factor)
			}
			if !yield(z) {
				return false
			}
		}
	}
	return true
}

// swapped yields the best point with two rival terms in each other's roles.
func (s *search) swapped(yield func([]float64) bool) bool {
	sameName := func(a, b *kernels.Node) bool { return a.Name == b.Name }
	for i, a := range s.space.terms {
		for _, b := range s.space.terms[:i] {
			if !s.space.rivals(a, b) || slices.EqualFunc(a.leaves, b.leaves, sameName) {
				continue
			}
			z := slices.Clone(s.best.X())
			if a.variance >= 0 && b.variance >= 0 {
				z[a.variance], z[b.variance] = z[b.variance], z[a.variance]
			}
			for k := range min(len(a.scales), len(b.scales)) {
				z[a.scales[k]], z[b.scales[k]] = z[b.scales[k]], z[a.scales[k]]
			}
			if !yield(z) {
				return false
			}
		}
	}
	return true
}

// revived yields the best point with one term of a sum back at its usual start,
// and as strong as the noise, from which it may then take something over.
func (s *search) revived(yield func([]float64) bool) bool {
	if len(s.space.terms) < 2 {
		return true
	}
	last := len(s.space.axes) - 1
	for _, t := range s.space.terms {
		z := slices.Clone(s.best.X())
		for i := range s.space.axes {
			if a := &s.space.axes[i]; a.kind != period && slices.Contains(t.leaves, a.Node) {
				z[i] = a.coordinate(a.usual)
			}
		}
		if t.variance >= 0 && s.space.axes[last].kind == noise {
			z[t.variance] = z[last]
		}
		if !yield(z) {
			return false
		}
	}
	return true
}

// shortened yields the best point with one length at a time cut to a tenth. An
// input whose length has run off to infinity gets its say back.
func (s *search) shortened(yield func([]float64) bool) bool {
	for i := range s.space.axes {
		a := &s.space.axes[i]
		if a.Role != kernels.RoleLength && a.kind != resonance {
			continue
		}
		z := slices.Clone(s.best.X())
		z[i] = min(z[i]-math.Ln10, 0)
		if !yield(z) {
			return false
		}
	}
	return true
}

// scattered yields random points around the best, until so many in a row have
// brought nothing that more are unlikely to. The more optima have turned up, the
// longer that takes; an easy problem at the default effort gets none.
func (s *search) scattered(yield func([]float64) bool) {
	random := rand.New(rand.NewPCG(1, 2))
	usual := s.space.point(func(a *axis) float64 { return a.usual })
	for misses := 0; float64(misses+1) < s.problem.Effort*float64(len(s.space.axes))*1; misses++ {
		z, before := slices.Clone(s.best.X()), s.best.Value()
		for i := range z {
			if s.space.axes[i].kind != period && random.IntN(2) == 0 {
				z[i] = usual[i] + 1.5*random.NormFloat64()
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
