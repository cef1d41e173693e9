package gp

import (
	"context"
	"slices"

	"github.com/krige/krige/gp/internal/solver"
)

// Clone returns a model that can be changed while others use m. It may run
// beside any method that does not change m, and costs a copy of its factorisations.
func (m *Model) Clone() *Model {
	if !m.fitted() {
		return new(Model)
	}
	return m.withMembers(m.members)
}

// Members returns the processes that the model averages, each as a model of its
// own, and their weights, which sum to 1. It costs what [Model.Clone] does.
func (m *Model) Members() (members []*Model, weights []float64) {
	for i := 0; m.fitted() && i < len(m.members); i++ {
		if one := m.members[i]; one.weight > negligible {
			weights = append(weights, one.weight)
			one.weight = 1
			alone := m.withMembers([]member{one})
			alone.findings = findings{reserve: m.reserve}
			members = append(members, alone)
		}
	}
	return members, weights
}

// withMembers returns a copy of m that holds copies of the given members. It
// shares only storage that neither model will write to.
func (m *Model) withMembers(members []member) *Model {
	m.ownsData.Store(false)
	c := &Model{state: m.state}
	c.data, c.members = m.data.clipped(), slices.Clone(members)
	tables := map[*table]*table{}
	for i := range c.members {
		p := &c.members[i].posterior
		if tables[p.table] == nil {
			tables[p.table] = p.clipped()
		}
		p.table, p.rowNoise, p.jitter.work = tables[p.table], slices.Clip(p.rowNoise), nil
		if cloner, ok := p.solver.(solver.Cloner); ok {
			p.solver = cloner.Clone(p.problem())
		} else {
			p.recondition()
		}
	}
	return c
}

// recondition conditions p again on a new solver. That succeeded before, on the
// same rows with the same jitter, so it has no error to report.
func (p *posterior) recondition() {
	ctx := context.Background()
	p.solver, p.beta = p.kind.New(), nil
	if p.solver.Condition(ctx, p.problem()) != nil || p.estimateMean() != nil {
		// Rows that were added one by one were rounded otherwise, and may have needed less jitter.
		twin, _ := p.onNewSolver(ctx, p.kind)
		*p = *twin
	}
}
