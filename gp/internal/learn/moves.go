package learn

import (
	"math"
	"slices"

	"github.com/krige/krige/kernels/eval"
)

// A move changes an optimum into a start that may lead to a better one. It
// reports false if it makes no sense there.
type move func(z []float64) bool

// moves returns the moves of the space, the most promising first.
func (s *space) moves() []move {
	moves := append(slices.Clip(s.periodMoves), s.termMoves()...)
	for i := range s.axes {
		if a := &s.axes[i]; a.Role == eval.RoleLength || a.kind == resonance {
			moves = append(moves, shorten(i))
		} else if a.Role == eval.RoleUser {
			for _, factor := range [...]float64{0.1, 10, 1e-3, 1e3} { // nothing is known of its scale
				moves = append(moves, multiply(i, factor))
			}
		}
	}
	if len(s.terms) > 1 {
		moves = append(moves, s.peaks...)
	}
	return append(moves, s.sharpen)
}

// loneMoves is termMoves for a kernel of one term.
func (s *space) loneMoves() []move {
	if t := s.terms[0]; len(t.scales) > fewInputs {
		return []move{s.smooth(t)}
	}
	return nil
}

// otherPeriods returns the moves of a period, which the periodogram tells from
// its multiples only roughly.
func (s *space) otherPeriods(i int) (moves []move) {
	for _, factor := range [...]float64{1. / 2, 1. / 3, 2, 3} {
		moves = append(moves, s.multiplyPeriod(i, factor))
	}
	return append(moves, s.addCycles(i, 0.5), s.addCycles(i, -0.5))
}

// multiplyPeriod also divides the kernel's length, which is a share of the
// period, so that the detail stays the same.
func (s *space) multiplyPeriod(i int, factor float64) move {
	a := &s.axes[i]
	return func(z []float64) bool {
		value := factor * a.value(z[i])
		z[i] = a.coordinate(value)
		for _, j := range s.siblings(a, eval.RoleLength) {
			z[j] -= math.Log(factor)
		}
		return a.lo <= value && value <= a.hi && a.cycles(value) > 1./4
	}
}

// addCycles tries the next fringe of a period that repeats only a few times,
// where the periodogram takes part of the wave for a trend.
func (s *space) addCycles(i int, more float64) move {
	a := &s.axes[i]
	return func(z []float64) bool {
		cycles := a.cycles(a.value(z[i])) + more
		z[i] = a.coordinate(a.unit / cycles)
		return 0 < cycles && cycles < 5
	}
}

// reset puts a term's values, except periods, back at their usual starts.
func (s *space) reset(z []float64, t *term) {
	for i := range s.axes {
		if a := &s.axes[i]; a.kind != period && slices.Contains(t.leaves, a.Node) {
			z[i] = a.coordinate(a.usual)
		}
	}
}

// retune tries a candidate period beside what the other terms have learned.
func (s *space) retune(c candidate) move {
	return func(z []float64) bool {
		s.tune(z, c)
		return true
	}
}

// smooth makes a term's short lengths long and its variance large. The term is
// then close to a polynomial, a regime that descents seldom reach unaided.
func (s *space) smooth(t *term) move {
	return func(z []float64) bool {
		for _, i := range t.scales {
			z[i] = max(z[i], s.axes[i].coordinate(s.axes[i].usual)) + math.Ln2
		}
		if t.variance >= 0 {
			z[t.variance] += math.Ln10
		}
		return true
	}
}

// sharpen halves the lengths and cuts the noise, so that the kernel may explain
// detail that has passed for noise.
func (s *space) sharpen(z []float64) bool {
	if s.noise < 0 || z[s.noise] < faint {
		return false
	}
	z[s.noise] -= math.Ln10
	for i := range s.axes {
		if s.axes[i].Role == eval.RoleLength {
			z[i] = min(z[i], math.Ln10) - math.Ln2
		}
	}
	return true
}

func multiply(i int, factor float64) move {
	return func(z []float64) bool {
		z[i] += math.Log(factor)
		return true
	}
}

// shorten cuts a length to a tenth. One that has run off towards infinity comes
// back to half the span, so that its input has a say again.
func shorten(i int) move {
	return func(z []float64) bool {
		z[i] = min(z[i]-math.Ln10, -math.Ln2)
		return true
	}
}
