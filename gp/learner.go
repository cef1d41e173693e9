package gp

import (
	"context"
	"math"
	"slices"
	"strings"

	"github.com/krige/krige/gp/internal/bayes"
	"github.com/krige/krige/gp/internal/learn"
	"github.com/krige/krige/gp/internal/outlier"
	"github.com/krige/krige/gp/internal/param"
	"github.com/krige/krige/gp/internal/solver"
	"github.com/krige/krige/kernels/eval"
	"github.com/krige/krige/linalg/phrase"
	"github.com/krige/krige/linalg/simd"
)

// A learner fits candidates to one set of rows.
type learner struct {
	ctx      context.Context
	cfg      *Config
	data     Data     // the rows that count
	previous *process // the best of the model that is learned again, or nil
	held     float64  // the bytes of that model

	// standsFor gives, for each row of the model, the row of data that stands for
	// it, or −1. It is nil if the two have the same rows.
	standsFor []int

	evaluations *int        // so far, for the report of progress
	spent       float64     // flops
	views       []*view     // of the tables so far, the latest last
	shared      []posterior // one for each exact kind of solver, whose storage all candidates use

	series *outlier.Series // of the rows, once it is needed
}

// A candidate is one form with one set of outliers, and what was learned of it.
type candidate struct {
	process
	table *table

	result    learn.Result
	posterior *bayes.Posterior // nil until it is weighed
	logOdds   float64          // of the form, before the data
}

// A view is what package learn needs of a table: y less its mean, and the scales
// from which starts and priors follow.
type view struct {
	table     *table
	residuals []float64
	scales    *learn.Data
}

// A descent says how to look for a candidate's best values.
type descent struct {
	effort    float64   // for restarts
	start     []float64 // a further start, or nil; NaN stands for a value's usual start
	resume    bool      // that start is the only one
	tolerance float64   // the gain not worth pursuing, or 0 for the finest
}

// newCandidate returns a form that is not yet fitted, or an error if the form does
// not suit the rows or the limit on memory. Unless like is nil, it takes over that
// candidate's outliers, and shares its table if the transform and mean agree.
func (l *learner) newCandidate(form Form, like *candidate) (*candidate, error) {
	pr, err := newProcess(l.cfg, &form, &l.data, nil)
	if err != nil {
		return nil, err
	}
	rows := max(l.data.X.Rows, len(l.standsFor)) // the form has to hold all of the model's
	if err := newPlan(&pr, l.cfg.Inputs, &l.data, rows).refuse(solver.Gradient, 0, l.held, l.cfg.MaxBytes); err != nil {
		return nil, err
	}
	c := &candidate{process: pr}
	if like != nil && like.form.Transform == form.Transform && like.form.Mean.String() == form.Mean.String() {
		c.table = like.table
		return c, nil
	}
	if c.table, err = newTable(&l.data, l.cfg.Inputs, &form); err == nil && like != nil {
		c.table = c.table.withOutliers(carryOutliers(like.table, c.table))
	}
	return c, err
}

// viewOf returns the view of a table. The last few are kept, since their scans
// for periods are costly, but no more, since each holds several columns.
func (l *learner) viewOf(t *table) (*view, error) {
	const kept = 4
	if i := slices.IndexFunc(l.views, func(v *view) bool { return v.table == t }); i >= 0 {
		v := l.views[i]
		l.views = append(slices.Delete(l.views, i, i+1), v)
		return v, nil
	}
	v := &view{table: t, residuals: t.residuals()}
	if !simd.Finite(v.residuals) {
		return nil, errOverflow
	}
	if len(l.views) == 0 {
		v.scales = learn.NewData(l.ctx, t.X, t.inputs.columns(t.X.Cols), v.residuals, t.YErr, t.outlierRows())
	} else {
		v.scales = l.views[0].scales.With(v.residuals, t.YErr, t.outlierRows())
	}
	l.views = append(slices.Delete(l.views, 0, max(0, len(l.views)+1-kept)), v)
	return v, l.ctx.Err()
}

// objective returns the likelihood of a candidate on the given rows, or on all
// if they are nil. Those on all rows share a solver, so an evaluation of one
// undoes that of another.
func (l *learner) objective(c *candidate, rows []int) (*objective, error) {
	t := c.table
	if rows != nil {
		var err error
		if t, err = l.subsetTable(c.table, rows); err != nil {
			return nil, err
		}
	}
	pr, kind := c.clone(), newPlan(&c.process, t.inputs, &t.Data, t.X.Rows).kind
	o := &objective{posterior: unconditioned(&pr, t, kind)}
	// An approximate solver adapts itself to the first values that it sees.
	if rows != nil || c.neighbours > 0 {
		return o, nil
	}
	if i := slices.IndexFunc(l.shared, func(p posterior) bool { return p.kind == kind }); i >= 0 {
		o.solver = l.shared[i].solver
	} else {
		l.shared = append(l.shared, posterior{kind: kind, solver: o.solver})
	}
	return o, nil
}

// subsetTable returns a table of the residuals of t at the given rows. So few rows
// may be collinear, so of an estimated mean only the intercept is fitted again.
func (l *learner) subsetTable(t *table, rows []int) (*table, error) {
	v, err := l.viewOf(t)
	if err != nil {
		return nil, err
	}
	form := Form{Mean: Zero}
	if len(t.basis) > 0 {
		form.Mean = Constant
	}
	picked := (&Data{t.X, v.residuals, t.YErr}).pick(rows)
	subset, err := newTable(&picked, nil, &form)
	if err != nil {
		return nil, err
	}
	return subset.withOutliers(t.outliersAmong(rows)), nil
}

// fit finds the most probable values of a candidate.
func (l *learner) fit(c *candidate, how descent) error {
	if len(c.values) == 0 {
		return l.fitGiven(c)
	}
	v, err := l.viewOf(c.table)
	if err != nil {
		return err
	}
	problem := &learn.Problem{
		Data: v.scales, Kernel: c.kernel, Noise: c.noise.Requests(),
		Objective: func(rows []int) (learn.Objective, error) { return l.objective(c, rows) },
		Bayes:     l.cfg.Estimate == Bayes,
		Effort:    how.effort, Resume: how.resume, Tolerance: how.tolerance, Progress: l.progress(c),
	}
	if problem.Priors, err = l.priors(c); err != nil {
		return err
	}
	if l.cfg.Kernel == nil {
		problem.MinRepeats = leastRepeats
	}
	if how.start != nil {
		problem.Starts = [][]float64{how.start}
	}
	if c.result, err = learn.Maximize(l.ctx, problem); err != nil {
		return err
	}
	c.posterior, l.spent = nil, l.spent+c.result.Flops
	if c.neighbours == 0 || how.resume {
		return nil
	}
	// The neighbours were found at other lengths than those just learned.
	flops := c.result.Flops
	err = l.fit(c, descent{start: c.result.Values, resume: true, tolerance: max(how.tolerance, 1)})
	c.result.Flops += flops
	return err
}

// fitGiven is fit for a candidate with no value to learn.
func (l *learner) fitGiven(c *candidate) error {
	o, err := l.objective(c, nil)
	if err != nil {
		return err
	}
	logLikelihood, err := o.Eval(l.ctx, nil, nil)
	c.result = learn.Result{Modes: []learn.Mode{{LogLikelihood: logLikelihood}}}
	return err
}

// progress returns the callback by which one search reports to Config.Progress,
// or nil if there is none.
func (l *learner) progress(c *candidate) func(evaluations int, best float64) {
	if l.cfg.Progress == nil {
		return nil
	}
	before := *l.evaluations
	return func(evaluations int, best float64) {
		*l.evaluations = before + evaluations
		l.cfg.Progress(Progress{*l.evaluations, best + c.table.logJacobian})
	}
}

// priors returns Config.Priors, or an error unless each names a learned, positive value.
func (l *learner) priors(c *candidate) (map[string]param.LogNormal, error) {
	if l.cfg.Priors == nil {
		return nil, nil
	}
	names, priors := c.names(), map[string]param.LogNormal{}
	var unknown []string
	for name, prior := range l.cfg.Priors {
		if priors[name] = param.LogNormal(prior); !slices.Contains(names, name) {
			unknown = append(unknown, name)
		}
	}
	if unknown != nil { // the least name, since a map has no order
		return nil, configError("a prior is given for %s, but the learned values are %s",
			phrase.Quote(slices.Min(unknown)), phrase.Abridge(strings.Join(names, ", "), 400))
	}
	for i, name := range names {
		if _, given := priors[name]; given && c.domain(i) != eval.Positive {
			return nil, configError("%s may be negative, so it cannot have a log-normal prior", name)
		}
	}
	return priors, nil
}

// previousValues returns the values of the model that is learned again, as a
// start for a candidate. It returns nil unless that has the candidate's form.
func (l *learner) previousValues(c *candidate) []float64 {
	if l.previous == nil || !l.previous.form.equal(c.form) {
		return nil
	}
	start, names := make([]float64, len(c.values)), l.previous.names()
	for i, name := range c.names() { // a new level of a category brings new values
		if start[i] = math.NaN(); i < len(names) && names[i] == name {
			start[i] = l.previous.values[i]
		}
	}
	return start
}

// height returns the logarithm of the posterior density at the candidate's best
// values, but for a constant. Under MaxLikelihood it has no prior of the values.
func (c *candidate) height() float64 {
	best := &c.result.Modes[0]
	return best.LogLikelihood + best.LogPrior + c.logPrior()
}

// logPrior returns what makes the log densities of different candidates comparable:
// the odds of the form and its outliers before the data, and the transform's Jacobian.
func (c *candidate) logPrior() float64 {
	return c.logOdds - outlierCharge(c.table) + c.table.logJacobian
}
