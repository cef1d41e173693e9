package learn

import (
	"context"
	"math"
	"slices"
	"sort"

	"github.com/krige/krige/gp/internal/lbfgs"
)

const (
	// defaultBudget is the flops that restarts may spend at effort 1.
	defaultBudget = 1e11
	// However few the rows, an evaluation and its step cost as much as these
	// flops: in all, and for each axis.
	leastFlops, axisFlops = 1e6, 5e4

	// Gains in log likelihood too small to pursue: while comparing optima, and
	// at the end if evaluations are cheap.
	roughly, finely = 2e-3, 1e-6
	// cheapFlops is the most that a cheap evaluation costs.
	cheapFlops = 2e7
)

// A search is the state of one call of Maximize. Its descents minimise the
// negative log likelihood, which is called the loss.
type search struct {
	ctx     context.Context
	problem *Problem
	data    *survey
	space   *space
	box     lbfgs.Problem
	values  []float64 // scratch

	single      bool    // there are to be no restarts
	budget      float64 // flops left
	evaluations int
	failure     error    // why the last evaluation that failed did
	notes       []string // warnings that arose on the way

	// These concern the rows in use.
	objective Objective
	rows      int
	cost      float64        // of an evaluation, in flops
	highest   float64        // log likelihood
	best      *lbfgs.Descent // nil until a start has succeeded
	ends      []end          // of the descents so far
}

// An end is where a descent stopped.
type end struct {
	z    []float64
	loss float64
}

func newSearch(ctx context.Context, p *Problem) *search {
	s := &search{ctx: ctx, problem: p, data: newSurvey(ctx, p.X, p.Y), failure: errNotFinite}
	s.space = newSpace(p, s.data)
	s.box = lbfgs.Problem{Func: s.loss, Lo: s.space.lo, Hi: s.space.hi, Widths: s.space.widths}
	s.values = make([]float64, len(s.space.axes))
	if s.single = p.Effort == 0 || p.Resume != nil || s.data.constant; !s.single {
		s.budget = defaultBudget * p.Effort
	}
	return s
}

// loss is the function that descents minimise.
func (s *search) loss(grad, z []float64) (float64, error) {
	s.space.values(s.values, z)
	logLikelihood, err := s.objective.Eval(s.ctx, grad, s.values)
	if s.ctx.Err() != nil {
		return 0, s.ctx.Err()
	}
	s.evaluations++
	s.budget -= s.cost
	if err != nil {
		s.failure, logLikelihood = err, math.Inf(-1)
	}
	if logLikelihood > s.highest {
		s.highest = logLikelihood
	}
	if s.problem.Progress != nil && !math.IsInf(s.highest, 0) {
		s.problem.Progress(s.evaluations, s.highest)
	}
	for i := range grad {
		grad[i] *= -s.space.axes[i].slope(z[i])
	}
	return -logLikelihood, nil
}

// advance moves to more rows, and descends from the best point of the last
// ones, if any. It reports whether the optimum stayed about where it was. If
// not, the fewer rows misled, and other starts deserve a new hearing.
func (s *search) advance(objective Objective, rows int) (settled bool, err error) {
	last, ends, growth := s.best, s.ends, float64(rows)/float64(s.rows)
	s.objective, s.rows, s.highest, s.best, s.ends = objective, rows, math.Inf(-1), nil, nil
	s.cost = max(objective.Flops(), leastFlops, axisFlops*float64(len(s.space.axes)))
	if last == nil {
		return false, nil
	}
	d, err := last.Branch(&s.box, last.X(), growth)
	if err != nil {
		return false, err
	}
	first := d.Value()
	if err := s.descend(d); err != nil || s.best == nil {
		return false, err
	}
	// The runner-up gets one evaluation to show that it suits these rows better.
	second := end{loss: math.Inf(1)}
	for _, e := range ends {
		if e.loss < second.loss && s.space.distance(e.z, last.X()) >= math.Ln10 {
			second = e
		}
	}
	if second.z != nil {
		if d, err = lbfgs.Start(&s.box, second.z); err == nil && d.Value() < first {
			err = s.descend(d)
		}
	}
	return s.space.distance(last.X(), s.best.X()) < math.Ln10 && !s.hasIdleTerm(), err
}

// hasIdleTerm reports whether a term has faded from the best point. No gradient
// brings it back, though more rows may show it a use.
func (s *search) hasIdleTerm() bool {
	return slices.ContainsFunc(s.space.terms, func(t *term) bool {
		return t.variance >= 0 && s.best.X()[t.variance] < faint/2
	})
}

// explore descends from the given starts, and then from restarts while the
// budget lasts.
func (s *search) explore(starts [][]float64) error {
	if s.best != nil && s.budget <= 0 {
		return nil
	}
	if err := s.race(starts); err != nil {
		return err
	}
	if s.best == nil {
		if err := s.try(s.space.point((*axis).safest)); err != nil || s.best == nil {
			return err
		}
	}
	var err error
	s.restarts(func(z []float64) bool {
		if s.budget <= 0 {
			return false
		}
		err = s.try(z)
		return err == nil
	})
	return err
}

// race descends from the starts, the likeliest first, so that the rest soon
// prove hopeless. They matter more than restarts, and may spend the budget twice.
func (s *search) race(starts [][]float64) error {
	field := make([]*lbfgs.Descent, len(starts))
	for i, z := range starts {
		d, err := lbfgs.Start(&s.box, z)
		if err != nil {
			return err
		}
		standing := s.standing(d)
		place := sort.Search(i, func(j int) bool { return s.standing(field[j]) > standing })
		copy(field[place+1:], field[place:i])
		field[place] = d
	}
	for i, d := range field {
		if i > 0 && (s.single || s.budget < -defaultBudget*s.problem.Effort) {
			break
		}
		if err := s.descend(d); err != nil {
			return err
		}
	}
	return nil
}

func (s *search) try(z []float64) error {
	d, err := lbfgs.Start(&s.box, z)
	if err != nil {
		return err
	}
	return s.descend(d)
}

// maxSteps ends a descent that makes no headway.
func (s *search) maxSteps() int { return min(200+20*len(s.space.axes), 3000) }

// descend follows d until it converges or is hopeless, and keeps it if it wins.
func (s *search) descend(d *lbfgs.Descent) error {
	const window = 4 // steps over which the pace is judged
	var losses [window]float64
	for step := 0; step < s.maxSteps() && !d.Done(roughly); step++ {
		recent := math.Inf(1)
		if step >= window {
			recent = losses[step%window] - d.Value()
		}
		if s.hopeless(d, recent) {
			break
		}
		losses[step%window] = d.Value()
		if err := d.Step(roughly); err != nil {
			return err
		}
	}
	if math.IsInf(d.Value(), 1) {
		return nil
	}
	if d.Done(roughly) {
		s.ends = append(s.ends, end{slices.Clone(d.X()), d.Value()})
	}
	if s.best == nil || s.lag(d) < -roughly {
		s.best = d
	}
	return nil
}

// standing returns the loss by which descents are compared.
func (s *search) standing(d *lbfgs.Descent) float64 { return d.Value() + s.space.handicap(d.X()) }

// lag returns by how much d is behind the best descent.
func (s *search) lag(d *lbfgs.Descent) float64 { return s.standing(d) - s.standing(s.best) }

// hopeless reports whether a descent with such a recent gain is not worth
// another step: it nears a known optimum, or gains too slowly to catch up.
func (s *search) hopeless(d *lbfgs.Descent, recent float64) bool {
	const (
		near = 0.5 // to an optimum, along every axis
		hope = 3   // times the recent gain that may yet come
	)
	if s.best == nil || s.lag(d) < 0 {
		return false
	}
	known := func(e end) bool { return d.Value() >= e.loss && s.space.distance(d.X(), e.z) < near }
	return slices.ContainsFunc(s.ends, known) || s.lag(d) > hope*(recent+d.Promise())
}

// polish takes the best descent the last of the way.
func (s *search) polish() error {
	if s.cost > cheapFlops {
		return nil
	}
	for step := 0; step < s.maxSteps() && !s.best.Done(finely); step++ {
		if err := s.best.Step(finely); err != nil {
			return err
		}
	}
	return nil
}
