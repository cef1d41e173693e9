package learn

import (
	"math"
	"slices"

	"github.com/krige/krige/gp/internal/param"
	"github.com/krige/krige/kernels/eval"
)

// A move changes a point into a start that may lead to a better optimum. It
// reports false if it makes no sense there.
type move func(z []float64) bool

// moves returns what to try from the best point, the most promising first. The
// peak moves are those to the periodogram's runners-up.
func (s *space) moves(peakMoves []move) []move {
	moves := slices.Concat(s.periodMoves(), s.sharpCycleMoves(), s.angleMoves(), s.signMoves(), s.termMoves())
	for i := range s.axes {
		switch s.axes[i].Kind {
		case param.Length, param.Detail, param.Resonance:
			moves = append(moves, shorten(i))
		case param.Unknown:
			moves = append(moves, multiply(i, 0.1), multiply(i, 10), multiply(i, 1e-3), multiply(i, 1e3))
		}
	}
	if len(s.terms) > 1 {
		moves = append(moves, peakMoves...)
	}
	return append(moves, s.explainNoise)
}

// termMoves returns the moves that concern whole terms.
func (s *space) termMoves() (moves []move) {
	for i, t := range s.terms {
		for _, other := range s.terms[:i] {
			if s.rivals(t, other) {
				moves = append(moves, swap(t, other))
			}
		}
	}
	for _, t := range s.terms {
		if len(t.scales) > fewInputs {
			moves = append(moves, s.smooth(t))
		}
	}
	if len(s.terms) > 1 {
		moves = append(moves, s.reviveWeakest(0.1), s.reviveWeakest(0.4), s.reviveWeakest(0.7))
	}
	return moves
}

// swap puts two terms in each other's roles.
func swap(a, b *term) move {
	return func(z []float64) bool {
		if a.variance >= 0 && b.variance >= 0 {
			z[a.variance], z[b.variance] = z[b.variance], z[a.variance]
		}
		for k := range min(len(a.scales), len(b.scales)) {
			z[a.scales[k]], z[b.scales[k]] = z[b.scales[k]], z[a.scales[k]]
		}
		return true
	}
}

// reset puts a term's values, except periods, back at their usual starts.
func (s *space) reset(z []float64, t *term) {
	for i := range s.axes {
		if a := &s.axes[i]; a.Kind != param.Period && slices.Contains(t.leaves, a.leaf()) {
			z[i] = s.usual[i]
		}
	}
}

// reviveWeakest resets the weakest term that has lengths, at a scale between the
// gaps (0) and the span (1) on a logarithmic ruler. It makes the term as strong as
// the noise, from which it may then take something over.
func (s *space) reviveWeakest(scale float64) move {
	return func(z []float64) bool {
		var weakest *term
		for _, t := range s.terms {
			if len(t.scales) > 0 && t.variance >= 0 && !t.periodic && (weakest == nil || z[t.variance] < z[weakest.variance]) {
				weakest = t
			}
		}
		if weakest == nil {
			return false
		}
		s.reset(z, weakest)
		if len(s.noises) > 0 {
			z[weakest.variance] = math.Log(math.Exp(s.noiseLevel(z)) + s.bars)
		}
		for _, i := range weakest.scales {
			z[i] = (1 - scale) * s.axes[i].Coordinate(s.axes[i].finest)
		}
		return true
	}
}

// smooth makes a term's short lengths long and its variance large. The term is
// then close to a polynomial, a regime that descents seldom reach unaided.
func (s *space) smooth(t *term) move {
	return func(z []float64) bool {
		for _, i := range t.scales {
			z[i] = max(z[i], s.usual[i]) + math.Ln2
		}
		if t.variance >= 0 {
			z[t.variance] += math.Ln10
		}
		return true
	}
}

// explainNoise halves the lengths and cuts the noise, so that the kernel may
// explain detail that has passed for noise.
func (s *space) explainNoise(z []float64) bool {
	if len(s.noises) == 0 || s.noiseLevel(z) < s.negligible {
		return false
	}
	for i := range s.axes {
		switch s.axes[i].Kind {
		case param.NoiseVariance:
			z[i] -= math.Ln10
		case param.Length, param.Detail:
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

// angleMoves returns moves that turn each learned angle by 45°, 90° and 135°. An
// ellipse is also made at least twice as long as wide, since a circle has no direction.
func (s *space) angleMoves() (moves []move) {
	for i := range s.axes {
		if s.axes[i].Kind != param.Angle {
			continue
		}
		for _, eighths := range [...]float64{2, 1, 3} {
			moves = append(moves, func(z []float64) bool {
				s.normalizeAngles(z)
				z[i] += eighths * math.Pi / 4
				if a := &s.axes[i]; a.Ranged && z[i] > a.Coordinate(a.Hi) {
					z[i] -= math.Pi
				}
				for _, e := range s.ellipses {
					if e.angle == i {
						mean := (z[e.first] + z[e.second]) / 2
						z[e.first], z[e.second] = mean+math.Ln2/2, mean-math.Ln2/2
					}
				}
				return true
			})
		}
	}
	return moves
}

// signMoves returns a move for each level of a category that reverses the signs of
// its correlations with the others, which keeps their matrix positive definite.
func (s *space) signMoves() (moves []move) {
	for _, t := range s.terms {
		for _, leaf := range t.leaves {
			correlations := parametersOf(leaf, eval.KindCorrelation)
			if len(correlations) == 0 || correlations[0].Index < 0 {
				continue
			}
			for level := range leaf.Levels.Count() {
				if moves = append(moves, reverseLevel(correlations, level)); len(correlations) == 1 {
					break
				}
			}
		}
	}
	return moves
}

// reverseLevel returns the move that changes the sign of one level's correlations.
// The parameters are a loading for each level, or else correlations that run by
// rows of the lower triangle.
func reverseLevel(correlations []*eval.Parameter, level int) move {
	return func(z []float64) bool {
		row, column := 1, 0
		for k, p := range correlations {
			if loading := p.Role == eval.RoleLoading; loading && k == level || !loading && (row == level || column == level) {
				z[p.Index] = -z[p.Index]
			}
			if column++; column == row {
				row, column = row+1, 0
			}
		}
		return true
	}
}

// fineMoves returns changes of the usual start that each give one term of a sum a
// length of a few gaps. In a long series all the usual lengths are far longer, and
// a descent from there may leave the finest detail to a term that suits it badly.
func (s *space) fineMoves() (moves []move) {
	const few, far = 5, 100 // gaps
	for _, t := range s.terms {
		if len(t.scales) != 1 || !slices.ContainsFunc(s.terms, func(other *term) bool { return s.rivals(t, other) }) {
			continue
		}
		if a := &s.axes[t.scales[0]]; a.Inputs == 1 && a.Kind == param.Length && a.Usual > far*a.finest {
			moves = append(moves, func(z []float64) bool {
				z[t.scales[0]] = a.Coordinate(few * a.finest)
				return true
			})
		}
	}
	return moves
}

// trendMoves returns changes of the usual start for a kernel with a polynomial
// term. Such terms get the variance that each degree needs far from the origin,
// and all else the variance that a straight line leaves.
func (s *space) trendMoves() (moves []move) {
	if s.degree == 0 || s.leverage < 10 && s.data.offLine > 0.01 {
		return nil
	}
	for degree := range min(s.degree, 3) + 1 {
		moves = append(moves, func(z []float64) bool {
			for _, t := range s.terms {
				switch {
				case t.variance < 0:
				case t.isTrend():
					z[t.variance] += float64(degree) * math.Log(s.leverage)
				default:
					z[t.variance] += math.Log(s.data.offLine * s.data.variance / s.data.meanSquare)
				}
			}
			for _, i := range s.noises {
				z[i] = s.axes[i].Coordinate(s.axes[i].Least)
			}
			return true
		})
	}
	return moves
}
