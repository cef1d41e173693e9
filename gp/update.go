package gp

import (
	"context"
	"math"
	"slices"

	"github.com/krige/krige/gp/internal/prob"
	"github.com/krige/krige/gp/internal/solver"
	"github.com/krige/krige/linalg/phrase"
)

// Add conditions the model on more rows, which need error bars exactly if the
// fit had them. It learns no value anew, but works out the mean again, and
// weighs each member by how well it predicted the new rows. A member then equals,
// up to rounding, a fit of all rows with its kernel and noise given.
//
// Where the config finds outliers, new rows are screened for them. Once five in a
// run are wild they are a change: the model takes them back, and follows.
//
// A row costs O(n²) on the dense solver. On the state-space solver, a reading
// after the last one costs O(1) unless the mean is Average or Median.
//
// Add costs as much as a fit with every value given where it takes outliers back,
// where the jitter has to change, and where a y that is not positive makes a chosen
// logarithm give way. A new level of a category has no values yet, so it makes the
// model learn again.
func (m *Model) Add(data Data) error {
	if !m.fitted() {
		return errNoModel
	}
	if err := data.check(); err != nil {
		return err
	}
	if err := m.checkCoordinates(data.X); err != nil || data.X.Rows == 0 {
		return err
	}
	switch {
	case data.YErr == nil && m.data.YErr != nil:
		return errorf("the model was fitted with error bars, so new rows need them too")
	case data.YErr != nil && m.data.YErr == nil:
		return errorf("the model was fitted without error bars, so new rows cannot have them")
	}
	described, err := describeInputs(m.config.Inputs, data.X)
	if err != nil {
		return err
	}
	ctx, all, from := context.Background(), m.data, m.data.X.Rows
	if err := m.refuseRows(from + data.X.Rows); err != nil {
		return err
	}
	all.push(&data, 0, data.X.Rows)
	m.place.wrap(rowsOf(all.X, from, data.X.Rows))
	switch {
	case !slices.Equal(described, m.config.Inputs):
		cfg := m.config
		cfg.Inputs = described
		return shiftRow(m.learnAgain(ctx, &all, &cfg), -from)
	case m.config.Transform == "" && slices.Min(data.Y) <= 0 && slices.ContainsFunc(m.members, func(one member) bool { return one.log }):
		return m.dropLogarithm(ctx, &all)
	}
	return m.extend(ctx, &all)
}

// refuseRows returns an error if the members would pass the limit on memory with so
// many rows. Planning costs more than adding a reading to a series, so it looks ahead.
func (m *Model) refuseRows(rows int) error {
	if rows <= m.plannedRows {
		return nil
	}
	ahead := rows + rows/8
	if sameSolvers, err := m.planRows(ahead); sameSolvers && err == nil {
		m.plannedRows = ahead
		return nil
	}
	_, err := m.planRows(rows)
	return err
}

// planRows reports whether the members would keep their solvers with so many rows,
// and refuses those if they would pass the limit on memory.
func (m *Model) planRows(rows int) (sameSolvers bool, err error) {
	held := 0.0
	sameSolvers = true
	for i := range m.members {
		plan := newPlan(&m.members[i].process, m.config.Inputs, &m.data, rows)
		sameSolvers = sameSolvers && plan.kind == m.members[i].kind
		err = plan.refuse(solver.Condition, 0, held, m.config.MaxBytes) // the last one counts them all
		held += plan.bytes(solver.Condition, 0)
	}
	return sameSolvers, err
}

// extend moves the model to data that hold its rows and then more.
func (m *Model) extend(ctx context.Context, all *Data) error {
	from, screened := m.data.X.Rows, m.screen(ctx, all)
	err := m.moveTo(ctx, all,
		func(t *table) (*table, bool, error) {
			next, sameMean, err := t.extended(all)
			if err != nil {
				return nil, false, err
			}
			outliers, sameNoise := screened.apply(t.outliers, t.log, all.Y)
			next.setOutliers(outliers)
			return next, sameMean && sameNoise, nil
		},
		func(p *posterior) (touched, done bool) {
			extender, ok := p.solver.(solver.Extender)
			if !ok {
				return false, false
			}
			p.updateNoise(from)
			done = p.extendJitter(from) && extender.Extend(ctx, p.problem()) == nil
			return done, done
		})
	if err == nil && m.reserve != nil && len(screened.found)+len(screened.takenBack) > 0 {
		reserve := *m.reserve
		reserve.Outliers, _ = screened.apply(slices.Clip(reserve.Outliers), false, all.Y)
		m.reserve = &reserve
	}
	return err
}

// dropLogarithm moves the model to data that hold a y with no logarithm. It keeps
// the members that model y itself. If the best one does not, the reserve takes its
// place, and with nothing to keep the model learns again.
func (m *Model) dropLogarithm(ctx context.Context, all *Data) error {
	members := slices.DeleteFunc(m.describeMembers(), func(one Member) bool { return one.Transform == Log || one.Weight == 0 })
	next := &Model{state: m.state}
	if m.best().log {
		next.findings = findings{learnedRows: m.learnedRows} // they spoke of the logarithm
		if m.reserve != nil {
			members = slices.Insert(members, 0, *m.reserve)
		}
	} else if m.members[0].weight == 0 {
		members = slices.Insert(members, 0, m.members[0].describe())
	}
	if len(members) == 0 {
		return m.learnAgain(ctx, all, &m.config)
	}
	if !slices.ContainsFunc(members, func(one Member) bool { return one.Weight > 0 }) {
		members[0].Weight = 1
	}
	next.reserve = nil
	next.alternatives = slices.DeleteFunc(slices.Clone(next.alternatives), func(a Alternative) bool { return a.Transform == Log })
	if err := next.assemble(ctx, members, m.bytesBeside(nil)); err != nil {
		return err
	}
	if err := next.extend(ctx, all); err != nil {
		return err
	}
	m.state = next.state
	return nil
}

// Remove takes out the given rows, which count from 0 as in [Model.Data]. It is
// the reverse of [Model.Add].
//
// A row costs O(n²) on the dense solver, and a call O(n) on the state-space
// solver. A model with jitter is fitted again, since it may now need less.
func (m *Model) Remove(rows ...int) error {
	if !m.fitted() {
		return errNoModel
	}
	if len(rows) == 0 {
		return nil
	}
	sorted := slices.Sorted(slices.Values(rows))
	for i, row := range sorted {
		if row < 0 || row >= m.data.X.Rows {
			return errorf("cannot remove row %d from a model of %s", row, phrase.Plural(m.data.X.Rows, "row"))
		}
		if i > 0 && row == sorted[i-1] {
			return errorf("cannot remove row %d twice", row)
		}
	}
	ctx, left := context.Background(), m.data.without(sorted)
	m.plannedRows = 0 // fewer rows may suit another solver
	err := m.moveTo(ctx, &left,
		func(t *table) (*table, bool, error) {
			next, err := t.shortened(&left, sorted)
			return next, true, err
		},
		func(p *posterior) (touched, done bool) {
			remover, ok := p.solver.(solver.Remover)
			if !ok || p.jitter.share > 0 {
				return false, false
			}
			p.rowNoise = nil // the old one must outlast a failure
			p.updateNoise(0)
			return true, remover.Remove(ctx, p.problem(), sorted) == nil
		})
	if err == nil && m.reserve != nil {
		reserve := *m.reserve
		reserve.Outliers = withoutRows(reserve.Outliers, sorted)
		m.reserve = &reserve
	}
	return err
}

// A tableChange returns the table that takes the place of t, and whether a
// solver can be updated from one to the other.
type tableChange func(t *table) (next *table, updatable bool, err error)

// A solverChange brings the solver of p to its new table. It reports whether it
// altered the solver, and whether it succeeded.
type solverChange func(p *posterior) (touched, done bool)

// moveTo gives the model other data, and weighs its members again. Where a
// solver cannot be updated, a new one starts from nothing, beside the old one.
//
// After an error, or a panic in a user's kernel, the model is as it was.
func (m *Model) moveTo(ctx context.Context, data *Data, change tableChange, update solverChange) (err error) {
	old := append(make([]member, 0, 1), m.members...) // a lone member needs no allocation
	touched, finished := make([]bool, len(old)), false
	defer func() {
		for i := 0; !finished && i < len(old); i++ {
			if m.members[i] = old[i]; touched[i] {
				m.members[i].recondition()
			}
		}
	}()
	var logWeights []float64 // a lone member has none
	for i := 0; len(old) > 1 && i < len(old); i++ {
		logWeights = append(logWeights, math.Log(old[i].weight)-old[i].restrictedLikelihood())
	}
	var next *table
	var updatable, otherOutliers bool
	for i := range m.members {
		p := &m.members[i].posterior
		if i == 0 || p.table != old[i-1].table { // members that share a table stand together
			if next, updatable, err = change(p.table); err != nil {
				return err
			}
			otherOutliers = otherOutliers || !updatable || len(next.outliers) != len(p.outliers)
		}
		p.table, p.beta = next, nil
		kind, done := p.kind, false
		if data.X.Rows > m.plannedRows {
			kind = newPlan(&p.process, p.inputs, data, data.X.Rows).kind
		}
		if updatable && kind == p.kind {
			touched[i] = true // should update panic
			touched[i], done = update(p)
		}
		if done {
			err = p.estimateMean()
		} else {
			*p = unconditioned(&p.process, next, kind)
			if err = p.plan().refuse(solver.Condition, 0, bytesBeside(old, nil), m.config.MaxBytes); err == nil {
				err = p.condition(ctx, 0)
			}
		}
		if err != nil {
			return err
		}
	}
	if logWeights != nil {
		reweigh(m.members, old, logWeights, otherOutliers)
	}
	m.data, finished = *data, true
	old[0].discard() // a clone has a table of its own
	return nil
}

// reweigh weighs members that have moved to other data, by the change in their likelihood.
// logWeights holds each one's old log weight less its old restricted likelihood.
func reweigh(moved, old []member, logWeights []float64, otherOutliers bool) {
	for i := range moved {
		logWeights[i] += logPriorChange(old[i].table, moved[i].table)
		logWeights[i] += moved[i].restrictedLikelihood()
	}
	if otherOutliers {
		before := outlierLogWeights(old)
		for i, after := range outlierLogWeights(moved) {
			logWeights[i] += after - before[i]
		}
	}
	prob.Normalize(logWeights)
	for i := range moved {
		moved[i].weight = logWeights[i]
	}
}
