package gp

import (
	"cmp"
	"context"
	"fmt"

	"github.com/krige/krige/gp/internal/learn"
	"github.com/krige/krige/gp/internal/param"
	"github.com/krige/krige/gp/internal/solver"
	"github.com/krige/krige/linalg/message"
	"github.com/krige/krige/linalg/simd"
)

// Relearn learns again what the fit learned, now from all rows that the model
// holds. It descends from the present values and makes no restarts, which suits
// a model that has had a few rows added.
func (m *Model) Relearn(ctx context.Context) error {
	if !m.fitted() {
		return errNoModel
	}
	if err := checkContext(ctx); err != nil || m.free() == 0 {
		return err
	}
	// The present model stays whole until the next one is.
	plan := m.p.plan()
	if err := plan.refuse(solver.Gradient, 0, plan.bytes(solver.Condition, 0), m.config.MaxBytes); err != nil {
		return err
	}
	var values []float64
	for _, p := range m.p.kernel.Free() {
		values = append(values, p.Value)
	}
	next := *m
	next.p = m.p.afresh(m.p.solver)
	next.p.kernel = m.p.kernel.Clone()
	if err := next.learn(ctx, append(values, m.p.noise)[:m.free()]); err != nil {
		return err
	}
	if err := next.p.condition(ctx, 0); err != nil {
		return err
	}
	*m = next
	return nil
}

// learn sets the values that the config leaves out, and the warnings. If resume
// is not nil, it is the only start.
func (m *Model) learn(ctx context.Context, resume []float64) error {
	all := m.p.table
	if all.X.Rows == 0 {
		return message.Error("gp: there are no rows to learn from: add data, or give all values of the kernel and the noise")
	}
	if originals := originalRows(ctx, &all.Data); originals != nil {
		all = all.pick(originals)
		if err := all.setMean(m.p.mean); err != nil {
			return err
		}
	}
	if err := checkContext(ctx); err != nil {
		return err
	}
	residuals, subsetMean := all.Data, Mean(Zero)
	residuals.Y = make([]float64, all.X.Rows)
	for i, y := range all.target {
		residuals.Y[i] = y - all.offset
	}
	if trend, ok := all.mean.(estimated); ok {
		subsetMean = trend.detrend(residuals.Y, all)
	}
	if !simd.Finite(residuals.Y) {
		return errOverflow
	}
	problem := &learn.Problem{
		Data: learn.NewData(ctx, all.X, m.p.kernel.Columns(), residuals.Y, all.YErr, nil), Kernel: m.p.kernel,
		Effort: max(0, cmp.Or(m.config.Effort, 1)),
		Objective: func(rows []int) (learn.Objective, error) {
			if rows == nil {
				return m.objective(all), nil
			}
			subset := residuals.pick(rows)
			return m.objective(subset), subset.setMean(subsetMean)
		},
	}
	if !m.noise.IsFixed() {
		problem.Noise = []param.Request{{Name: "noise_var", Kind: param.NoiseVariance, Given: m.noise}}
	}
	if resume != nil {
		problem.Starts, problem.Resume = [][]float64{resume}, true
	}
	if report := m.config.Progress; report != nil {
		problem.Progress = func(evaluations int, best float64) { report(Progress{evaluations, best}) }
	}
	result, err := learn.Maximize(ctx, problem)
	if err != nil {
		return cmp.Or(checkContext(ctx), wrap("learning failed", err))
	}
	m.p.set(result.Values)
	m.warnings = nil
	for _, w := range result.Warnings {
		m.warnings = append(m.warnings, w.Text(func(input int) string { return fmt.Sprint("input ", input+1) }))
	}
	return nil
}

// An objective is a posterior in the service of learning.
type objective posterior

func (m *Model) objective(t *table) *objective {
	o := &objective{table: t, noise: m.p.noise}
	o.kernel, o.solver = m.p.kernel.Clone(), chooseSolver(m.p.kernel, t.X.Cols, t.X.Rows)
	return o
}

func (o *objective) Eval(ctx context.Context, grad, values []float64) (float64, error) {
	return (*posterior)(o).evaluate(ctx, grad, values)
}

func (o *objective) Flops() float64 {
	return o.solver.Flops(solver.Gradient, &(*posterior)(o).plan().outline)
}
