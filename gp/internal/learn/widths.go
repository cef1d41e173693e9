package learn

import (
	"math"
)

// leastWidth keeps a descent from crawling where the guess of widths is too low.
const leastWidth = 1.0 / 30

// widths sets dst to about how far each coordinate can move from z before the loss
// changes much.
//
// A large field pins a short term down far more tightly than a long one. A descent
// that took them for equal would expect no gain from the long one, and stop short.
func (s *search) widths(dst, z []float64) {
	s.space.vector.Widths(dst, z)
	if !s.largeField || !s.resumes() || len(s.space.terms) < 2 {
		return
	}
	fewest := float64(s.rows)
	for _, t := range s.space.terms {
		fewest = min(fewest, s.patches(t, z))
	}
	for i := range s.space.axes {
		patches := float64(s.rows)
		if leaf := s.space.axes[i].leaf(); leaf != nil {
			patches = s.patches(s.space.termOf(leaf), z)
		}
		dst[i] *= max(math.Sqrt(fewest/patches), leastWidth)
	}
}

// patches returns about how many independent values of a term the rows show.
func (s *search) patches(t *term, z []float64) float64 {
	if len(t.scales) == 0 {
		return float64(s.rows)
	}
	var logCount float64
	for _, i := range t.scales {
		a := &s.space.axes[i]
		logCount += max(-z[i], 0) * float64(len(a.parameter.Inputs))
	}
	return min(math.Exp(logCount), float64(s.rows))
}
