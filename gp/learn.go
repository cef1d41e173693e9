package gp

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/krige/krige/gp/internal/solver"
	"github.com/krige/krige/linalg/phrase"
)

// Relearn learns again what the fit learned, now from all rows that the model
// holds. It does what [Fit] would, and costs about as much. For the present form,
// it tries the present values as one more start.
func (m *Model) Relearn(ctx context.Context) error {
	if !m.fitted() {
		return errNoModel
	}
	if err := checkContext(ctx); err != nil || !m.config.learns(m.best()) {
		return err
	}
	return m.learnAgain(heeded(ctx), &m.data, &m.config)
}

// learns reports whether a fit of p has anything to learn.
func (c *Config) learns(p *posterior) bool {
	return len(p.values) > 0 || c.findsOutliers() && p.X.Rows > 0
}

// learnAgain replaces the model by a fit of data. The present one stays whole
// until the next is.
func (m *Model) learnAgain(ctx context.Context, data *Data, cfg *Config) error {
	next := &Model{state: state{config: *cfg}}
	var p posterior
	if err := next.setUp(&p, data); err != nil {
		return err
	}
	if err := p.plan().refuse(solver.Gradient, 0, m.bytesBeside(nil), cfg.MaxBytes); err != nil {
		return err
	}
	if err := next.learn(ctx, &p, m); err != nil {
		return err
	}
	m.state = next.state
	return nil
}

// learn sets the members and the findings. plain is the posterior of the form
// that the config gives. The previous model, which may be nil, offers a start.
func (m *Model) learn(ctx context.Context, plain *posterior, previous *Model) error {
	if m.data.X.Rows == 0 {
		return errorf("there are no rows to learn from: add data, or give all values of the kernel and the noise")
	}
	l := &learner{ctx: ctx, cfg: &m.config, data: m.data, evaluations: new(int)}
	if previous != nil {
		l.previous, l.held = &previous.best().process, previous.bytesBeside(nil)
	}
	first := &candidate{process: plain.process, table: plain.table}
	var warnings []Warning
	if copied := l.dropCopies(); copied > 0 {
		var err error
		if first.table, err = first.table.rebuilt(&l.data); err != nil {
			return err
		}
		warnings = append(warnings, Warning{CopiedRows,
			fmt.Sprintf("the table has %s; copies count once in learning", phrase.Plural(copied, "copied row"))})
	}
	candidates, reserve, err := l.search(first)
	if err != nil {
		return l.searchError(err)
	}
	members, found, err := l.average(candidates, m.data.X.Rows)
	if err != nil {
		return l.searchError(err)
	}
	if found.draws.CheckFinite() != nil || !finiteIntervals(found.intervals) {
		return errOverflow
	}
	found.reserve, found.warnings, found.learnedRows = reserve, append(warnings, found.warnings...), m.data.X.Rows
	m.findings = found
	return m.assemble(ctx, members, l.held)
}

// search returns the fitted candidates that the data allow, the best first. Where
// it chose a logarithm, reserve is the best form without one, which takes over if
// a y that is not positive is added later.
func (l *learner) search(plain *candidate) (candidates []*candidate, reserve *Member, err error) {
	if l.choosesForm() {
		return l.chooseForm(plain)
	}
	best, err := l.fitWithOutliers(plain, descent{effort: l.cfg.effort(), start: l.previousValues(plain)})
	return []*candidate{best}, nil, err
}

// searchError turns an error of the search into one for the caller of Fit.
func (l *learner) searchError(err error) error {
	switch {
	case l.ctx.Err() != nil:
		return checkContext(l.ctx)
	case errors.Is(err, ErrConfig), errors.As(err, new(*SizeError)):
		return err
	}
	return wrap("learning failed", err)
}

// dropCopies leaves the learner with one row of each set of copies, and returns
// how many rows it dropped.
func (l *learner) dropCopies() int {
	first := findCopies(l.ctx, &l.data)
	if first == nil {
		return 0
	}
	var originals []int
	for row, original := range first {
		if original == row {
			first[row], originals = len(originals), append(originals, row)
		} else {
			first[row] = first[original]
		}
	}
	l.data, l.standsFor = l.data.pick(originals), first
	return len(first) - len(originals)
}

// describe returns a candidate as a member of the model, at its most probable values.
func (l *learner) describe(c *candidate) Member {
	described := Member{Form: *c.form, Values: c.result.Values, Spans: c.spans}
	if l.standsFor == nil {
		described.Outliers = c.table.outliers
	}
	wild := c.table.outlierRows()
	for row := 0; len(wild) > 0 && row < len(l.standsFor); row++ {
		if k, ok := slices.BinarySearch(wild, l.standsFor[row]); ok {
			described.Outliers = append(described.Outliers, Outlier{Row: row, Variance: c.table.outliers[k].Variance})
		}
	}
	return described
}
