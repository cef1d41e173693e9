package gp

import (
	"context"
	"math"

	"github.com/krige/krige/gp/internal/order"
	"github.com/krige/krige/gp/internal/outlier"
)

// leastRowsForOutliers is the fewest rows in which outliers are sought unasked.
// In fewer, the steep end of a smooth function looks like one.
const leastRowsForOutliers = 16

// seeksOutliers reports whether outliers are sought among so many rows.
func (c *Config) seeksOutliers(rows int) bool {
	return c.findsOutliers() && (rows >= leastRowsForOutliers || c.Outliers == FindOutliers && rows > 2)
}

// fitWithOutliers fits a candidate that has no outliers yet. Where the config
// finds them, it returns the candidate with the best set.
func (l *learner) fitWithOutliers(c *candidate, how descent) (*candidate, error) {
	first, err := l.seeded(c)
	if err != nil {
		return nil, err
	}
	if err := l.fit(first, how); err != nil {
		return nil, err
	}
	best, err := l.reviseOutliers(first, how)
	if err != nil || first == c || !l.cheap(c) {
		return best, err
	}
	// The seeds may have been the sharpest part of the signal. Without them one
	// wild row can overflow the fit, which then is simply no rival.
	if l.fit(c, how) == nil && c.height() > best.height() {
		return l.reviseOutliers(c, how)
	}
	return best, l.ctx.Err()
}

// reviseOutliers returns a fitted candidate with the outliers that suit it best,
// starting from those that it has. That may be c itself.
//
// It takes turns: the outliers at fixed values, then the values.
func (l *learner) reviseOutliers(c *candidate, how descent) (*candidate, error) {
	const (
		mostRounds = 4
		// Where the noise falls to this share, the outliers had shaped the whole fit.
		misled = 0.7
		// Above this share, they have left it as it was.
		unchanged = 0.98
	)
	if !l.cfg.seeksOutliers(c.table.X.Rows) {
		return c, nil
	}
	for range mostRounds {
		revision, err := l.revise(c)
		if err != nil || !revision.Changed {
			return c, err
		}
		next, again := c.withOutliers(revision.Outliers), how
		again.start = c.result.Values
		again.resume = how.resume || !revision.Signal && revision.Scale > misled && len(c.result.Modes) == 1
		if err := l.fit(next, again); err != nil {
			return nil, err
		}
		if !revision.Signal && next.height() <= c.height() {
			break
		}
		next.result.Flops = max(next.result.Flops, c.result.Flops) // the budget for sampling follows it
		// A second turn follows only if the first has changed what the rows are judged by.
		settled := !revision.Signal && !l.cheap(c) && revision.Scale > unchanged
		if c = next; settled {
			break
		}
	}
	return c, nil
}

// revise returns the outliers that suit a candidate at its best values.
func (l *learner) revise(c *candidate) (outlier.Revision, error) {
	o, err := l.objective(c, nil)
	if err != nil {
		return outlier.Revision{}, err
	}
	series, err := l.seriesOf(c.table)
	if err != nil {
		return outlier.Revision{}, err
	}
	o.set(c.result.Values)
	search := outlier.Search{
		Rows: c.table.X.Rows, Series: series, Y: c.table.readings(), Rescale: !l.cfg.noiseVar().IsFixed(),
		Least: outlier.LeastMiss(c.table.Y, series, c.table.X.Rows),
		LeaveOneOut: func(outliers []Outlier) (miss, variance []float64, err error) {
			l.spent += o.Flops()
			return o.missesWith(l.ctx, outliers)
		},
	}
	return search.Revise(c.table.outliers)
}

// missesWith conditions p with other outliers. It returns its leave-one-out
// errors, and the variance that each would have were its row no outlier.
func (p *posterior) missesWith(ctx context.Context, outliers []Outlier) (miss, variance []float64, err error) {
	p.table = p.withOutliers(outliers)
	if err := p.condition(ctx, 0); err != nil {
		return nil, nil, err
	}
	if miss, variance, err = p.leaveOneOut(ctx); err != nil {
		return nil, nil, err
	}
	for _, o := range outliers {
		// The difference is lost to rounding where the outlier is vast.
		variance[o.Row] = max(variance[o.Row]-o.Variance, 1e-12*variance[o.Row])
	}
	return miss, variance, nil
}

// seeded returns c with the outliers that are plain without a model, or c itself
// if there are none or none are sought.
func (l *learner) seeded(c *candidate) (*candidate, error) {
	if !l.cfg.seeksOutliers(c.table.X.Rows) {
		return c, nil
	}
	series, err := l.seriesOf(c.table)
	if err != nil {
		return nil, err
	}
	seeds := outlier.Seeds
	if series != nil {
		seeds = series.Seeds
	}
	found := seeds(c.table.readings())
	if found = outlier.MissingBy(found, outlier.LeastMiss(c.table.Y, series, c.table.X.Rows)); len(found) > 0 {
		return c.withOutliers(found), nil
	}
	return c, nil
}

// seriesOf returns the series of the learner's rows, which t holds, or nil if they are none.
func (l *learner) seriesOf(t *table) (_ *outlier.Series, err error) {
	if l.series == nil {
		l.series, err = t.series(l.ctx)
	}
	return l.series, err
}

// cheap reports whether a further fit of a candidate would cost next to nothing.
func (l *learner) cheap(c *candidate) bool {
	const mostRows = 1000
	return c.table.X.Rows < mostRows && l.evaluationFlops(c, c.table.X.Rows) <= cheapFlops*max(1, l.cfg.effort())
}

// withOutliers returns a candidate of the same form, not yet fitted.
func (c *candidate) withOutliers(outliers []Outlier) *candidate {
	return &candidate{process: c.process, table: c.table.withOutliers(outliers), logOdds: c.logOdds}
}

// timeInput returns the only input that is a number, or −1 if there are more or none.
func (t *table) timeInput() int {
	if numbers := t.inputs.ofKind(Number, t.X.Cols); len(numbers) == 1 {
		return numbers[0]
	}
	return -1
}

// series returns the order of the rows along the time input, with a track for
// each combination of levels. It returns nil if there is no such input.
func (t *table) series(ctx context.Context) (*outlier.Series, error) {
	input := t.timeInput()
	if input < 0 {
		return nil, nil
	}
	if t.X.Cols == 1 {
		return outlier.NewSeries(ctx, t.X.Data[:t.X.Rows], nil)
	}
	groups := make([]int, t.X.Rows)
	for _, j := range t.inputs.ofKind(Category, t.X.Cols) {
		for i := range groups {
			groups[i] = groups[i]*t.inputs[j].Levels + int(t.X.Row(i)[j])
		}
	}
	return outlier.NewSeries(ctx, t.X.Col(input), groups)
}

// readings returns y without what drift inputs explain, which would hide its
// course from one row to the next.
func (t *table) readings() []float64 {
	if t.inputs.ofKind(Drift, t.X.Cols) != nil {
		return t.residuals()
	}
	return t.target
}

// outlierCharge returns what the outliers of a table cost in log probability.
func outlierCharge(t *table) float64 {
	return float64(len(t.outliers)) * outlier.Charge(max(1, t.X.Rows))
}

// carryOutliers returns the outliers of one table in the units of another, of the same rows.
func carryOutliers(from, to *table) []Outlier {
	if from.log == to.log || len(from.outliers) == 0 {
		return from.outliers
	}
	y := from.Y
	if from.log {
		y = to.Y
	}
	return carryVariances(from.outliers, y, order.Median(y), to.log)
}

// outliersWithoutLog returns those of a candidate, among the model's rows and in the units of y.
func (l *learner) outliersWithoutLog(c *candidate) []Outlier {
	return l.describe(c.withOutliers(carryOutliers(c.table, &table{Data: l.data}))).Outliers
}

// carryVariances turns outliers of y into those of ln y, or the reverse. Each
// variance stands for a miss, which is taken to point away from the usual y.
func carryVariances(outliers []Outlier, y []float64, usual float64, toLog bool) []Outlier {
	carried := make([]Outlier, len(outliers))
	for k, o := range outliers {
		reading := y[o.Row]
		miss := math.Copysign(math.Sqrt(o.Variance), reading-usual)
		if toLog {
			// Where the miss is nearly the whole reading, it no longer tells what was expected.
			expected := max(reading-miss, min(usual, reading/2))
			miss = math.Log(reading) - math.Log(expected)
		} else {
			miss = reading - math.Exp(math.Log(reading)-miss)
		}
		carried[k] = outlier.New(o.Row, miss, math.Inf(1))
	}
	return carried
}
