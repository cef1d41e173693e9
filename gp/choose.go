package gp

import (
	"slices"

	"github.com/krige/krige/gp/internal/learn"
	"github.com/krige/krige/gp/internal/outlier"
	"github.com/krige/krige/gp/internal/solver"
)

const (
	// leastRowsToChoose is the fewest rows on which a form is chosen.
	leastRowsToChoose = 5

	// choiceBudget is the flops, at effort 1, after which no further form is tried.
	choiceBudget = 6e11
	// Where an evaluation costs more than cheapFlops, a form gets no start but the
	// values of the best so far. Otherwise it gets restartShare of the effort.
	cheapFlops, restartShare = 2e7, 0.001
	// periodShare is that of a form with a new period, whose multiples must be tried
	// too. It is raised to pay for periodEvaluations on the rows that the search explores.
	periodShare, periodEvaluations, periodRows = 0.02, 100, 4000

	// comparing is the gain in log likelihood that cannot matter to the choice.
	// Where evaluations are not cheap, ending the descents sooner is worth a rougher one.
	comparing, comparingRoughly = 0.05, 0.3
	// hopeless is how far below the best form's height another's may lie, and its
	// evidence still be worth working out.
	hopeless = 12
	// An answer that has lost by decisive is tried again only where that is cheap.
	decisive = 45
)

// choosesForm reports whether the config leaves the form to the data, and they can tell.
func (l *learner) choosesForm() bool {
	return l.cfg.Kernel == nil && l.cfg.Estimate == Bayes && l.cfg.effort() > 0 &&
		l.data.X.Rows >= leastRowsToChoose && varies(l.data.Y) && len(inputs(l.cfg.Inputs).ofKind(Number, l.data.X.Cols)) > 0
}

// A chooser looks for the recipes of greatest evidence. From the plain one it
// changes one answer at a time, and keeps a change that gains.
type chooser struct {
	*learner
	layout *layout
	plain  Form
	tried  []trial // in order
	best   trial
	losses map[[2]int]float64 // by how much each question's answer last fell short in height
}

// A trial is a recipe and its fit, which is nil if it failed.
type trial struct {
	recipe recipe
	*candidate
}

// chooseForm is search where the form is left out.
func (l *learner) chooseForm(plain *candidate) (candidates []*candidate, reserve *Member, err error) {
	ch := &chooser{learner: l, plain: *plain.form, losses: map[[2]int]float64{}}
	if ch.layout, err = l.layout(plain.table); err != nil {
		return nil, nil, err
	}
	if ch.learner, err = l.forChoice(plain); err != nil {
		return nil, nil, err
	}
	if ch.learner != l {
		if plain, err = ch.newCandidate(ch.plain, nil); err != nil {
			return nil, nil, err
		}
	}
	if err := ch.run(plain); err != nil {
		return nil, nil, err
	}
	var weighed []*candidate
	var withoutLog *candidate
	for _, t := range ch.tried {
		if t.candidate == nil {
			continue
		}
		if t.posterior != nil {
			weighed = append(weighed, t.candidate)
		}
		if !t.table.log && (withoutLog == nil || t.height() > withoutLog.height()) {
			withoutLog = t.candidate
		}
	}
	if withoutLog != nil && slices.ContainsFunc(weighed, func(c *candidate) bool { return c.table.log }) {
		described := ch.describe(withoutLog)
		reserve = &described
	}
	if candidates, _ = rank(weighed); ch.learner == l {
		return candidates, reserve, nil
	}
	best, err := l.fitAllRows(weighed)
	if err == nil && reserve != nil {
		reserve.Outliers = l.outliersWithoutLog(best)
	}
	return []*candidate{best}, reserve, err
}

// layout describes the learner's rows, which t holds, for the choice.
func (l *learner) layout(t *table) (*layout, error) {
	const smallRegion = 30 // degrees
	series, err := l.seriesOf(t)
	if err != nil {
		return nil, err
	}
	x := l.data.X
	d := newLayout(l.cfg, x)
	least := slices.Min(l.data.Y)
	d.loggable = least > 0 && slices.Max(l.data.Y) > 1.1*least
	d.repeats = !ascends(&l.data) && firstEqual(l.ctx, &l.data, false) != nil
	d.ties = outlier.LeastMiss(l.data.Y, series, x.Rows) > 0
	if spans := spansOf(x, d.numbers[:1]); len(spans) > 0 {
		d.gap = (spans[0].Hi - spans[0].Lo) / float64(x.Rows)
	}
	if d.place != nil {
		d.small = !slices.ContainsFunc(spansOf(x, []int{d.place.lon, d.place.lat}), func(s NoiseSpan) bool { return s.Hi-s.Lo > smallRegion })
	}
	return d, nil
}

// evaluationFlops returns the cost of a candidate's likelihood and gradient on so many rows.
func (l *learner) evaluationFlops(c *candidate, rows int) float64 {
	return newPlan(&c.process, l.cfg.Inputs, &l.data, rows).flops(solver.Gradient)
}

// run fits the plain form, and then asks each question in turn until none gains.
func (ch *chooser) run(plain *candidate) error {
	plain, err := ch.fitWithOutliers(plain, ch.descentFor(plain, nil))
	if err != nil {
		return err
	}
	ch.best = trial{candidate: plain}
	ch.tried = []trial{ch.best}
	if err := ch.weigh(plain); err != nil {
		return err
	}
	for q, unchanged := 0, 0; unchanged < len(questions); q, unchanged = (q+1)%len(questions), unchanged+1 {
		before := ch.best.recipe
		if ch.ask(q); unchanged == len(questions)-1 {
			ch.askOtherTransform()
		}
		if ch.best.recipe != before {
			unchanged = 0
		}
	}
	return ch.ctx.Err()
}

// ask tries each answer to a question, beside the best recipe's other answers.
func (ch *chooser) ask(question int) {
	for answer := range questions[question].costs {
		if r := ch.best.recipe.with(question, answer); ch.worthTrying(r, question) {
			ch.try(r, question)
		}
	}
}

// worthTrying reports whether a recipe, which changes the best one's answer to a
// question, is new, suits the data, and can be paid for.
func (ch *chooser) worthTrying(r recipe, question int) bool {
	if ch.ctx.Err() != nil || !ch.layout.allows(r) || ch.spent > choiceBudget*ch.cfg.effort() {
		return false
	}
	if ch.costly(ch.best.candidate) && ch.losses[[2]int{question, r[question]}] > decisive {
		return false
	}
	return !slices.ContainsFunc(ch.tried, func(t trial) bool { return t.recipe == r })
}

// try fits a recipe, and makes it the best if it is. A form that cannot be
// fitted, as a linear mean on collinear inputs cannot, is passed over.
func (ch *chooser) try(r recipe, question int) {
	c, err := ch.fitRecipe(r)
	if err != nil {
		c = nil
	}
	ch.tried = append(ch.tried, trial{r, c})
	if c == nil {
		return
	}
	loss := ch.best.height() - c.height()
	ch.losses[[2]int{question, r[question]}] = loss
	if c.posterior != nil && c.evidence() > ch.best.evidence() {
		if r.cycles() > ch.best.recipe.cycles() {
			clear(ch.losses) // the other terms now have something else to explain
		}
		ch.losses[[2]int{question, ch.best.recipe[question]}] = -loss
		ch.best = trial{r, c}
	}
}

// fitRecipe returns the fit of a recipe, which is weighed unless it is hopeless,
// or nil if it would cost too much or is ruled out.
func (ch *chooser) fitRecipe(r recipe) (*candidate, error) {
	const dearest = 30 // times the flops of the best form, where an evaluation is not cheap
	c, err := ch.newCandidate(ch.layout.form(ch.plain, r), ch.best.candidate)
	if err != nil {
		return nil, err
	}
	rows := max(ch.data.X.Rows, len(ch.standsFor))
	if ch.evaluationFlops(c, rows) > max(cheapFlops, dearest*ch.evaluationFlops(ch.best.candidate, rows)) {
		return nil, nil
	}
	c.logOdds = r.logOdds()
	how := ch.descentFor(c, ch.inheritedValues(trial{r, c}))
	if r.cycles() > ch.best.recipe.cycles() {
		flops := periodEvaluations * ch.evaluationFlops(c, min(ch.data.X.Rows, periodRows))
		how.resume, how.effort = false, min(max(periodShare, flops/learn.Budget), 1)*ch.cfg.effort()
	}
	if err := ch.fit(c, how); err != nil {
		return nil, err
	}
	if !ch.cyclesAreReal(trial{r, c}) {
		return nil, nil
	}
	// Without its outliers a form could gain back at most what they cost.
	if c.height()+outlierCharge(c.table) < ch.best.height()-hopeless {
		return c, nil
	}
	if c, err = ch.reviseOutliers(c, how); err != nil || c.height() < ch.best.height()-hopeless {
		return c, err
	}
	return c, ch.weigh(c)
}

// costly reports whether a candidate's evaluations are too dear for restarts and second tries.
func (ch *chooser) costly(c *candidate) bool {
	return ch.evaluationFlops(c, ch.data.X.Rows) > cheapFlops*ch.cfg.effort()
}

// descentFor returns how to fit a candidate, given the values that it inherits, if any.
func (ch *chooser) descentFor(c *candidate, inherited []float64) descent {
	how := descent{effort: restartShare * ch.cfg.effort(), start: inherited, tolerance: comparing}
	if ch.costly(c) {
		how.resume, how.tolerance = inherited != nil, comparingRoughly
	}
	if previous := ch.previousValues(c); previous != nil {
		how.start, how.resume = previous, false
	}
	return how
}
