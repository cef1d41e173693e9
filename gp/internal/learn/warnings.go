package learn

import (
	"math"

	"github.com/krige/krige/linalg/message"
)

// warnings returns what a user should know about the values found.
func (s *search) warnings(values []float64) []string {
	rows, learned := s.problem.X.Rows, len(values)
	switch {
	case rows < 2*learned:
		s.note("too few points: %v row(s) cannot settle %v learned value(s); give some of them, or add data", rows, learned)
	case s.data.constant:
		s.note("y does not vary, so there is nothing to learn from")
	case -s.best.Value() < s.noiseLikelihood()+significant:
		s.note("the data look like all noise: the kernel explains them no better than independent scatter does")
	}
	if s.data.constant {
		return s.notes
	}
	if !s.best.Done(roughly) {
		s.note("no convergence: the likelihood was still rising when learning stopped")
	}
	for i, value := range values {
		if a := &s.space.axes[i]; a.lo < a.hi && (value == a.lo || value == a.hi) {
			s.noteBound(a, value)
		}
	}
	return s.notes
}

// note adds a warning, which it words as [message.Format] does.
//
//go:noinline
func (s *search) note(format string, args ...any) {
	s.notes = append(s.notes, message.Format(format, args...))
}

// significant is a gain in log likelihood that a fit to pure noise seldom makes.
const significant = 2

// noiseLikelihood returns the greatest log likelihood of the data as independent
// noise on top of their error bars.
func (s *search) noiseLikelihood() float64 {
	y, bars, unit := s.problem.Y, s.problem.YErr, s.data.meanSquare
	constant := -float64(len(y)) / 2 * (math.Log(2*math.Pi) + math.Log(unit))
	if bars == nil {
		return constant - float64(len(y))/2
	}
	level := 1.0 // the noise variance, in units
	for range 8 {
		// Fisher scoring: a weighted mean of what each square exceeds its bar by.
		var excess, total float64
		for i, bar := range bars {
			known := bar * bar / unit
			weight := 1 / ((level + known) * (level + known))
			excess, total = excess+weight*(y[i]*y[i]/unit-known), total+weight
		}
		level = max(excess/total, level/10)
	}
	var sum float64
	for i, bar := range bars {
		v := level + bar*bar/unit
		sum += math.Log(v) + y[i]*y[i]/unit/v
	}
	return constant - sum/2
}

// noteBound warns that a value is at a bound, and what that may mean.
func (s *search) noteBound(a *axis, value float64) {
	side, hint := "upper", ""
	if value == a.lo {
		side = "lower"
	}
	switch {
	case a.Hi > 0:
		hint = ": the best value may lie outside the range given"
	case a.kind == noise && value == a.lo && s.problem.YErr != nil:
		hint = ": the error bars account for all the scatter"
	case a.kind == noise && value == a.lo:
		hint = ": the data look free of noise"
	case a.kind == variance && value == a.lo:
		hint = ": the term adds nothing"
	case a.kind == length && value == a.hi:
		hint = ": the term does not vary with that input"
	}
	s.note("%v is at its %v bound, %r%v", s.name(a), side, value, hint)
}

// name returns an axis's parameter in words, such as "the length of se for input 2".
func (s *search) name(a *axis) string {
	if a.kind == noise {
		return "the noise variance"
	}
	name := message.Format("the %v of %v", a.Role.String(), a.Node.Name)
	namesakes, number := 0, 0
	for _, t := range s.space.terms {
		for _, leaf := range t.leaves {
			if leaf.Name == a.Node.Name {
				namesakes++
			}
			if leaf == a.Node {
				number = namesakes
			}
		}
	}
	if namesakes > 1 {
		name = message.Format("%v number %v", name, number)
	}
	if len(a.Inputs) == 1 && s.problem.X.Cols > 1 && a.kind != variance {
		name = message.Format("%v for input %v", name, a.Inputs[0]+1)
	}
	return name
}
