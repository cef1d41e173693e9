package gp

import (
	"fmt"
	"math"
	"slices"

	"github.com/krige/krige/gp/internal/bayes"
	"github.com/krige/krige/gp/internal/learn"
	"github.com/krige/krige/gp/internal/order"
	"github.com/krige/krige/gp/internal/prob"
	"github.com/krige/krige/gp/internal/solver"
)

const (
	// mostDraws is the number of members where the rows leave the values wide open.
	mostDraws = 16
	// Under leastDraws, the members' own scatter would outweigh what they add.
	leastDraws = 6
	// The number of members is drawsPerShare × learned values / rows, since doubt
	// about the values adds about the share values / rows to a variance.
	drawsPerShare = 400
	// memberFlops is the most that conditioning all members but one may cost, at effort 1.
	memberFlops = 2e9

	// A form is averaged if it has at least this weight, and is among the best few.
	leastWeight, mostForms = 0.03, 4

	// Up to ampleRows rows, inference may cost as much as the search did. More rows
	// leave less to correct, so its share falls, down to leastShare.
	ampleRows, leastShare = 200, 0.2

	keptDraws = 128 // for Model.ValueDraws
)

// weigh works out the evidence of a fitted candidate, by Laplace's approximation.
func (l *learner) weigh(c *candidate) error {
	if c.posterior != nil {
		return nil
	}
	problem, err := l.inference(c, c.result.Flops)
	if err != nil {
		return err
	}
	c.posterior, err = bayes.Laplace(l.ctx, problem)
	return err
}

// inference returns the problem of finding the posterior of a candidate's values,
// whose search took the given flops.
func (l *learner) inference(c *candidate, searched float64) (*bayes.Problem, error) {
	v, err := l.viewOf(c.table)
	if err != nil {
		return nil, err
	}
	scarcity := min(ampleRows/float64(c.table.X.Rows), 1)
	return &bayes.Problem{
		Vector: c.result.Vector, Modes: c.result.Modes, Rows: c.table.X.Rows, Subset: v.scales.Subset,
		Objective: func(rows []int) (bayes.Objective, error) { return l.objective(c, rows) },
		Budget:    searched * max(scarcity*scarcity, leastShare), Effort: l.cfg.effort(),
	}, nil
}

// evidence returns the logarithm of the probability of a weighed candidate, but for a constant.
// Where that is out of range, as for a period that a float64 cannot resolve, it is
// the least that there is, so that the candidate can still be ranked and weighted.
func (c *candidate) evidence() float64 {
	if evidence := c.posterior.LogEvidence() + c.logPrior(); finite(evidence) {
		return evidence
	}
	return -math.MaxFloat64
}

// rank sorts weighed candidates, the most probable first. It returns those that
// deserve a place in the average, and their weights.
func rank(candidates []*candidate) ([]*candidate, []float64) {
	order.By(candidates, func(c *candidate) float64 { return -c.evidence() })
	weights := make([]float64, min(len(candidates), mostForms))
	for i := range weights {
		weights[i] = candidates[i].evidence()
	}
	prob.Normalize(weights)
	for len(weights) > 1 && weights[len(weights)-1] < leastWeight {
		weights = weights[:len(weights)-1]
	}
	return candidates[:len(weights)], weights
}

// average returns the members that a model of so many rows averages over, drawn
// from the fitted candidates, and the intervals, alternatives and warnings.
func (l *learner) average(candidates []*candidate, rows int) ([]Member, findings, error) {
	if best := candidates[0]; l.cfg.Estimate == MaxLikelihood || len(best.values) == 0 {
		only := l.describe(best)
		only.Weight = 1
		return []Member{only}, findings{warnings: l.warnings(best)}, nil
	}
	for _, c := range candidates {
		// A candidate's own last descent may have been a short one, from another's optimum.
		if err := l.refine(c, max(c.result.Flops, l.spent/float64(len(candidates)))); err != nil {
			return nil, findings{}, err
		}
	}
	candidates, weights := rank(candidates)
	return l.members(candidates, weights, rows), l.findings(candidates, weights), l.ctx.Err()
}

// refine improves on Laplace's approximation of a candidate's posterior, within a
// budget that follows the flops that its search took.
func (l *learner) refine(c *candidate, searched float64) error {
	problem, err := l.inference(c, searched)
	if err == nil && c.posterior == nil {
		c.posterior, err = bayes.Laplace(l.ctx, problem)
	}
	if err != nil {
		return err
	}
	return c.posterior.Refine(l.ctx, problem)
}

// drawsWanted returns how many members would do for a candidate alone, or 0 if its values are settled.
func (c *candidate) drawsWanted() int {
	switch count := drawsPerShare * len(c.values) / c.table.X.Rows; {
	case count >= mostDraws || len(c.posterior.Rivals()) > 0:
		return mostDraws
	case count >= leastDraws:
		return count
	}
	return 0
}

// draws returns up to count sets of a candidate's values, each of which the rows can be conditioned on.
func (l *learner) draws(c *candidate, count int) [][]float64 {
	if count < 2 {
		return nil
	}
	draws := c.posterior.Draws(count)
	if c.posterior.Sampled() {
		return draws
	}
	// Those of a normal approximation have never been tried.
	o, err := l.objective(c, nil)
	if err != nil {
		return nil
	}
	return slices.DeleteFunc(draws, func(values []float64) bool {
		_, err := o.Eval(l.ctx, nil, values)
		return err != nil
	})
}

// members draws from each candidate in proportion to its weight, as far as time
// and memory allow. One whose values are settled has just its most probable ones.
func (l *learner) members(candidates []*candidate, weights []float64, rows int) (members []Member) {
	bytes, flops := float64(memoryLimit(l.cfg.MaxBytes))-l.held, memberFlops*max(1, l.cfg.effort())
	for i, c := range candidates {
		plan := newPlan(&c.process, l.cfg.Inputs, &l.data, rows)
		size, cost := plan.bytes(solver.Condition, 0), plan.flops(solver.Condition)
		mode := l.describe(c)
		if i == 0 {
			bytes -= plan.bytes(solver.Inverse, 0) // it holds the mode, and room for leave-one-out
		}
		room := int(min(bytes/size, flops/cost, mostDraws))
		draws := l.draws(c, min(int(math.Round(float64(c.drawsWanted())*weights[i])), room))
		count := len(draws)
		if count < 2 {
			if i == 0 || room > 0 {
				mode.Weight = weights[i]
				members = append(members, mode)
				bytes, flops = bytes-size, flops-cost
			}
			continue
		}
		if i == 0 {
			members = append(members, mode)
		}
		for _, values := range draws {
			mode.Values, mode.Weight = values, weights[i]/float64(count)
			members = append(members, mode)
		}
		bytes, flops = bytes-float64(count)*size, flops-float64(count)*cost
	}
	return members
}

// findings returns the intervals, draws and warnings of the first of the ranked
// candidates, and the other forms and periods as alternatives.
func (l *learner) findings(candidates []*candidate, weights []float64) findings {
	best := candidates[0]
	f := findings{warnings: l.warnings(best)}
	for _, interval := range best.posterior.Intervals() {
		f.intervals = append(f.intervals, Interval(interval))
	}
	if len(best.values) <= bayes.MaxValues {
		f.draws = shaped(slices.Concat(best.posterior.Draws(keptDraws)...), keptDraws, len(best.values))
	} else {
		f.warnings = append(f.warnings, Warning{ManyValues, fmt.Sprintf(
			"%d values are learned, and at most %d can be averaged over, so the bands may be too narrow", len(best.values), bayes.MaxValues)})
	}
	for i, c := range candidates {
		own := weights[i]
		for _, rival := range c.posterior.Rivals() {
			own -= weights[i] * rival.Weight
			if weight := weights[i] * rival.Weight; weight >= leastWeight/3 {
				f.alternatives = append(f.alternatives, c.alternative(rival.Values, weight))
			}
		}
		if i > 0 {
			f.alternatives = append(f.alternatives, c.alternative(c.result.Values, max(own, 0)))
		}
	}
	order.By(f.alternatives, func(a Alternative) float64 { return -a.Weight })
	return f
}

// alternative returns the candidate's form with its kernel fixed at the given values.
func (c *candidate) alternative(values []float64, weight float64) Alternative {
	at := c.clone()
	at.set(values)
	a := Alternative{*c.form, weight}
	a.Kernel = at.kernel.Kernel()
	return a
}

// warningKinds gives the names that users know the search's warnings by.
var warningKinds = map[learn.WarningKind]WarningKind{
	learn.FewRows: FewRows, learn.ConstantY: ConstantY, learn.AllNoise: AllNoise, learn.NoConvergence: NoConvergence,
	learn.AtBound: AtBound, learn.ShortScan: ShortScan, learn.NoPeriod: NoPeriod,
}

func (l *learner) warnings(c *candidate) (warnings []Warning) {
	for _, w := range c.result.Warnings {
		text := w.Text(inputs(l.cfg.Inputs).name)
		if _, given := c.table.mean.(MeanFunc); w.Kind == learn.AllNoise && (given || len(c.table.basis) > 1) {
			text = "but for the mean, " + text
		}
		warnings = append(warnings, Warning{warningKinds[w.Kind], text})
	}
	return warnings
}
