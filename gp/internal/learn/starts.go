package learn

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/krige/krige/gp/internal/param"
)

// firstStarts returns the starts that come before any restart: the caller's, the
// user's, the usual one, and those that periods, trends and fine gaps suggest.
func (s *search) firstStarts() (starts [][]float64, err error) {
	if err := s.findPeriods(); err != nil {
		return nil, err
	}
	add := func(z []float64) {
		if !slices.ContainsFunc(starts, func(other []float64) bool { return slices.Equal(z, other) }) {
			starts = append(starts, z)
		}
	}
	for _, values := range s.problem.Starts {
		add(s.space.point(func(i int) float64 { return values[i] }))
	}
	if s.resumes() {
		return starts, nil
	}
	// These come early, since an approximate solver suits itself to the first values that it sees.
	for _, z := range s.variogramStarts() {
		add(z)
	}
	base := s.space.point(func(i int) float64 { return s.space.axes[i].start })
	if add(base); !s.single {
		base = s.space.usual
		add(base)
	}
	// Their number and their length both grow with the number of periods, and all
	// starts are held and evaluated at once.
	const maxValues = 200_000
	changes := slices.Concat(s.space.trendMoves(), s.space.sharpCycleMoves(), s.space.fineMoves(), s.peakMoves)
	for _, change := range changes[:min(len(changes), maxValues/len(base))] {
		if z := slices.Clone(base); change(z) {
			for i := range z {
				if s.single && !math.IsNaN(s.space.axes[i].start) { // the one descent keeps the user's starts
					z[i] = base[i]
				}
			}
			add(z)
		}
	}
	return starts, nil
}

// resumes reports whether the caller's starts are the only ones.
func (s *search) resumes() bool { return s.problem.Resume && len(s.problem.Starts) > 0 }

// leavesOpen reports whether one of the caller's starts has no value for an axis.
func (s *search) leavesOpen(axis int) bool {
	return slices.ContainsFunc(s.problem.Starts, func(values []float64) bool { return math.IsNaN(values[axis]) })
}

// resumesWhole reports whether the caller's starts are the only ones, and give every value.
func (s *search) resumesWhole() bool {
	for i := range s.space.axes {
		if s.leavesOpen(i) {
			return false
		}
	}
	return s.resumes()
}

// safestStart returns the start at which the covariance is least likely singular.
func (s *space) safestStart() []float64 {
	return s.point(func(i int) float64 {
		switch a := &s.axes[i]; a.Kind {
		case param.NoiseVariance:
			return a.Unit
		case param.Length, param.Resonance:
			return a.finest / 3
		case param.Correlation:
			return 0
		}
		return math.NaN()
	})
}

// restarts yields further starts, most of them made from the best point as it
// is at the time.
func (s *search) restarts(yield func([]float64) bool) {
	if s.lengthLadder(yield) && s.movedStarts(yield) {
		s.randomStarts(yield)
	}
}

// distinct is the least difference in loss between optima that count as two.
const distinct = 0.1

// lengthLadder yields the usual start with a lone term's lengths at other powers
// of ten, from the span down to the gaps. It leaves out a term of many inputs,
// whose distances are all alike.
func (s *search) lengthLadder(yield func([]float64) bool) bool {
	scales := s.space.terms[0].scales
	if len(s.space.terms) > 1 || len(scales) == 0 || s.space.axes[scales[0]].Inputs > fewInputs {
		return true
	}
	first := &s.space.axes[scales[0]]
	for share := 1.0; share*first.Unit > max(first.finest/2, first.Lo); share /= 10 {
		z, rung := slices.Clone(s.space.usual), math.Log(share)
		covered := func(z []float64) bool { return math.Abs(z[scales[0]]-rung) < math.Ln10/2 }
		if covered(z) || covered(s.best.X()) {
			continue
		}
		for _, i := range scales {
			z[i] = rung
		}
		for _, i := range s.space.noises {
			z[i] = max(z[i], s.best.X()[i]-math.Ln2)
		}
		if !yield(z) {
			return false
		}
	}
	return true
}

// movedStarts yields the best point after each move in turn, until all have
// failed to improve it.
func (s *search) movedStarts(yield func([]float64) bool) bool {
	moves := s.space.moves(s.peakMoves)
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

// randomStarts yields the best point with half its values drawn at random around
// their usual starts, until several in a row have failed. At the default effort
// a kernel of one length, which the other restarts cover well, gets none.
func (s *search) randomStarts(yield func([]float64) bool) {
	const sd = 1.5
	// Periods have too many optima for chance to help, and the shape of the noise has one.
	drawn := func(a axis) bool {
		return a.Kind != param.Period && a.Kind != param.NoiseShape && a.Kind != param.BarScale
	}
	count := len(s.space.axes) - max(len(s.space.noises)-1, 0)
	for _, a := range s.space.axes {
		if a.parameter == nil && !drawn(a) {
			count--
		}
	}
	random := rand.New(rand.NewPCG(1, 2))
	patience := 4 * (s.problem.Effort*float64(count) - 3)
	for misses := 0; float64(misses) < patience; misses++ {
		z, before := slices.Clone(s.best.X()), s.best.Value()
		for i, a := range s.space.axes {
			if drawn(a) && random.IntN(2) == 0 {
				z[i] = s.space.usual[i] + sd*random.NormFloat64()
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
