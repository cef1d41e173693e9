package gp

import (
	"math"
	"slices"

	"github.com/krige/krige/gp/internal/solver"
)

const (
	// At effort 1, forms are compared on at most so many rows, and on so few that
	// an evaluation of the plain form costs at most so many flops.
	choiceRows, choiceFlops = 30_000, 3e9
	// On the dense solver a few rows less save much. There an evaluation costs at
	// most denseShare of one on all rows, or else denseFlops.
	denseShare, denseFlops = 0.15, 1.6e8
	leastChoiceRows        = 400
	// finalists is the most forms that are compared again on all rows.
	finalists = 4
)

// forChoice returns l, or a learner of fewer rows if it has too many to try many forms on.
func (l *learner) forChoice(plain *candidate) (*learner, error) {
	effort, all := max(1, l.cfg.effort()), l.data.X.Rows
	size := int(min(float64(all), choiceRows*effort))
	limit := choiceFlops
	if whole := newPlan(&plain.process, l.cfg.Inputs, &l.data, all); whole.kind == fallback {
		limit = min(limit, max(denseShare*whole.flops(solver.Gradient), denseFlops))
	}
	for l.evaluationFlops(plain, size) > limit*effort && size > leastChoiceRows {
		size -= size / 20
	}
	if size > all-all/4 { // too little is saved to pay for the fit of all rows
		return l, nil
	}
	v, err := l.viewOf(plain.table)
	if err != nil {
		return nil, err
	}
	rows := v.scales.Subset(size)
	few := &learner{ctx: l.ctx, cfg: l.cfg, data: l.data.pick(rows), previous: l.previous, held: l.held, evaluations: l.evaluations}
	places := slices.Repeat([]int{-1}, all)
	for place, row := range rows {
		places[row] = place
	}
	few.standsFor = places
	if l.standsFor != nil { // the model also holds copies of l's rows
		few.standsFor = make([]int, len(l.standsFor))
		for row, original := range l.standsFor {
			few.standsFor[row] = places[original]
		}
	}
	return few, nil
}

// confirm returns the best of some candidates, which were ranked on fewer rows than
// l has. Where the kernels came close, the other rows decide, by how well each
// predicts them at the values that it has.
func (l *learner) confirm(ranked []*candidate) (*candidate, error) {
	best := ranked[0]
	rivals := slices.DeleteFunc(slices.Clone(ranked), func(c *candidate) bool {
		form := *c.form
		form.Kernel = best.form.Kernel
		return !form.equal(best.form) || c.evidence() < best.evidence()-hopeless
	})
	if len(rivals) < 2 {
		return best, nil
	}
	like, err := l.newCandidate(*best.form, nil)
	if err != nil {
		return nil, err
	}
	if like, err = l.seeded(like); err != nil {
		return nil, err
	}
	highest := math.Inf(-1)
	for _, rival := range rivals[:min(len(rivals), finalists)] {
		all, err := l.logLikelihoodOf(rival, like)
		if score := rival.evidence() + all - rival.result.Modes[0].LogLikelihood; err == nil && score > highest {
			best, highest = rival, score
		}
	}
	return best, l.ctx.Err()
}

// logLikelihoodOf returns that of a candidate's form and values on the table of another.
func (l *learner) logLikelihoodOf(fitted, like *candidate) (float64, error) {
	c, err := l.newCandidate(*fitted.form, like)
	if err != nil {
		return 0, err
	}
	o, err := l.objective(c, nil)
	if err != nil {
		return 0, err
	}
	return o.Eval(l.ctx, nil, fitted.result.Values)
}

// fitAllRows fits the best form of some candidates that were ranked on fewer rows.
func (l *learner) fitAllRows(ranked []*candidate) (*candidate, error) {
	chosen, err := l.confirm(ranked)
	if err != nil {
		return nil, err
	}
	c, err := l.newCandidate(*chosen.form, nil)
	if err != nil {
		return nil, err
	}
	return l.fitWithOutliers(c, descent{start: chosen.result.Values, resume: true, tolerance: comparing})
}
