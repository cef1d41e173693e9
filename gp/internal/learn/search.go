package learn

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sort"

	"github.com/krige/krige/gp/internal/lbfgs"
)

const (
	// Budget is the flops that restarts may spend at effort 1.
	Budget = 1e11
	// However few the rows, an evaluation and its step cost as much as these
	// flops: in all, and for each axis.
	leastFlops, axisFlops = 1e6, 5e4

	// Gains in log likelihood too small to pursue: while comparing optima, and
	// at the end if evaluations are cheap.
	coarseTolerance, fineTolerance = 2e-3, 1e-6
	// cheapFlops is the most that a cheap evaluation costs.
	cheapFlops = 2e7
	// fieldTolerance is the gain for each row of a large field that is too small to pursue.
	fieldTolerance = 5e-6
	// minDescent is about the fewest evaluations that a descent from a new start takes.
	minDescent = 20

	// near is how close two points must be, along every axis, to share an optimum.
	near = 0.5
	// rivalMargin is how far an optimum may lie behind the best, in log posterior,
	// and still count in an average over values.
	rivalMargin = 5
)

// A search is the state of one call of Maximize. Its descents minimise the loss:
// the negative log likelihood, less the log prior as far as that applies.
type search struct {
	ctx            context.Context
	problem        *Problem
	data           *Data
	space          *space
	box            lbfgs.Problem
	values, slopes []float64 // scratch

	single bool // there are to be no restarts
	// A large field has several inputs and a cost that is linear in its many rows.
	largeField    bool
	budget, spent float64 // flops, for restarts and in all
	evaluations   int
	failure       error // why the last evaluation that failed did

	scanned   map[int]band // by axis
	peakMoves []move       // to the periodogram's runners-up

	// These concern the rows in use.
	objective Objective
	rows      int
	cost      float64        // of an evaluation, in flops
	tolerance float64        // a gain too small to pursue while comparing optima
	highest   float64        // log likelihood
	best      *lbfgs.Descent // nil until a start has succeeded
	optima    []optimum      // at which descents have ended
}

type optimum struct {
	z    []float64
	loss float64
}

func newSearch(ctx context.Context, p *Problem) *search {
	s := &search{ctx: ctx, problem: p, data: p.Data, space: newSpace(p), failure: errNotFinite, scanned: map[int]band{}}
	vector := s.space.vector
	s.box = lbfgs.Problem{Func: s.loss, Widths: s.widths}
	s.box.Lo, s.box.Hi = vector.Bounds()
	for i := range vector.Len() {
		if vector.Cyclic(i) > 0 {
			s.box.Lo[i], s.box.Hi[i] = math.Inf(-1), math.Inf(1)
		}
	}
	s.values, s.slopes = make([]float64, vector.Len()), make([]float64, vector.Len())
	if s.single = p.Effort == 0 || s.resumes() || s.data.constant; !s.single {
		s.budget = Budget * p.Effort
	}
	return s
}

// loss is the function that descents minimise.
func (s *search) loss(grad, z []float64) (float64, error) {
	s.space.vector.Values(s.values, z)
	logLikelihood, err := s.objective.Eval(s.ctx, grad, s.values)
	if s.ctx.Err() != nil {
		return 0, s.ctx.Err()
	}
	s.evaluations++
	s.spent += s.cost
	if err != nil {
		s.failure, logLikelihood = err, math.Inf(-1)
	}
	if logLikelihood > s.highest {
		s.highest = logLikelihood
	}
	if s.problem.Progress != nil && !math.IsInf(s.highest, 0) {
		s.problem.Progress(s.evaluations, s.highest)
	}
	s.space.vector.Slopes(s.slopes, z)
	for i := range grad {
		grad[i] *= s.slopes[i]
	}
	logPrior := s.logPrior(grad, z)
	for i := range grad {
		grad[i] = -grad[i]
	}
	return -logLikelihood - logPrior, nil
}

// logPrior returns as much of the log prior as applies, and adds its gradient to grad.
func (s *search) logPrior(grad, z []float64) float64 {
	if s.problem.Bayes {
		return s.space.vector.LogPrior(grad, z)
	}
	return s.space.vector.Penalty(grad, z)
}

// advance moves to more rows, and descends from the best point of the last
// ones, if any. It reports whether the optimum stayed about where it was. If
// not, the fewer rows misled, and the other starts are worth trying again.
func (s *search) advance(objective Objective, rows int) (settled bool, err error) {
	last, optima, growth := s.best, s.optima, float64(rows)/float64(s.rows)
	s.objective, s.rows, s.highest, s.best, s.optima = objective, rows, math.Inf(-1), nil, nil
	s.cost = max(objective.Flops(), leastFlops, axisFlops*float64(len(s.space.axes)))
	s.tolerance = cmp.Or(s.problem.Tolerance, coarseTolerance)
	if s.largeField {
		s.tolerance = max(s.tolerance, fieldTolerance*float64(rows))
	}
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
	if s.largeField && s.cost > (s.budget-s.spent)/minDescent {
		return true, nil
	}
	// The runner-up gets one evaluation to show that it suits these rows better.
	second := optimum{loss: math.Inf(1)}
	for _, o := range optima {
		if o.loss < second.loss && s.space.distance(o.z, last.X()) >= math.Ln10 {
			second = o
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
		return t.variance >= 0 && s.best.X()[t.variance] < s.space.negligible/2
	})
}

// explore descends from the given starts, and then from restarts while the
// budget lasts.
func (s *search) explore(starts [][]float64) error {
	if s.best != nil && s.spent >= s.budget {
		return nil
	}
	if err := s.descendFromEach(starts); err != nil {
		return err
	}
	if s.best == nil {
		if err := s.try(s.space.safestStart()); err != nil || s.best == nil {
			return err
		}
	}
	for z := range s.restarts {
		if s.spent >= s.budget {
			break
		}
		if err := s.try(z); err != nil {
			return err
		}
	}
	return nil
}

// descendFromEach descends from the starts, the likeliest first, so that the rest can soon
// be dropped. They matter more than restarts, and may spend the budget twice.
func (s *search) descendFromEach(starts [][]float64) error {
	descents := make([]*lbfgs.Descent, len(starts))
	for i, z := range starts {
		d, err := lbfgs.Start(&s.box, z)
		if err != nil {
			return err
		}
		rankedLoss := s.rankedLoss(d)
		place := sort.Search(i, func(j int) bool { return s.rankedLoss(descents[j]) > rankedLoss })
		copy(descents[place+1:], descents[place:i])
		descents[place] = d
	}
	for i, d := range descents {
		if i > 0 && !s.resumes() && s.spent > 2*s.budget {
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
	for step := 0; step < s.maxSteps() && !d.Done(s.tolerance); step++ {
		recent := math.Inf(1)
		if step >= window {
			recent = losses[step%window] - d.Value()
		}
		if s.hopeless(d, recent) {
			break
		}
		losses[step%window] = d.Value()
		if err := d.Step(s.tolerance); err != nil {
			return err
		}
	}
	if math.IsInf(d.Value(), 1) {
		return nil
	}
	if d.Done(s.tolerance) {
		s.optima = append(s.optima, optimum{slices.Clone(d.X()), d.Value()})
	}
	if s.best == nil || s.lag(d) < -s.tolerance {
		s.best = d
	}
	return nil
}

// rankedLoss returns the loss by which descents are compared. A prior holds the
// handicap of short periods already.
func (s *search) rankedLoss(d *lbfgs.Descent) float64 {
	if s.problem.Bayes {
		return d.Value()
	}
	return d.Value() + s.space.handicap(d.X())
}

// lag returns by how much d is behind the best descent.
func (s *search) lag(d *lbfgs.Descent) float64 { return s.rankedLoss(d) - s.rankedLoss(s.best) }

// hopeless reports whether a descent with such a recent gain is not worth
// another step: it nears a known optimum, or gains too slowly to catch up.
func (s *search) hopeless(d *lbfgs.Descent, recent float64) bool {
	const optimism = 3 // how many times its recent gain a descent may yet make
	if s.best == nil || s.lag(d) < 0 {
		return false
	}
	known := func(o optimum) bool { return d.Value() >= o.loss && s.space.distance(d.X(), o.z) < near }
	lag := s.lag(d)
	if s.problem.Bayes {
		lag -= rivalMargin
	}
	return slices.ContainsFunc(s.optima, known) || lag > optimism*(recent+d.ExpectedGain())
}

// polish takes the best descent the last of the way.
func (s *search) polish() error {
	if s.cost > cheapFlops || s.problem.Tolerance > 0 {
		return nil
	}
	for step := 0; step < s.maxSteps() && !s.best.Done(fineTolerance); step++ {
		if err := s.best.Step(fineTolerance); err != nil {
			return err
		}
	}
	return nil
}
