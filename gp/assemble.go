package gp

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/krige/krige/gp/internal/solver"
)

// assemble conditions the given members on the model's data, and makes them its
// own. further is the memory, in bytes, that is held elsewhere meanwhile.
func (m *Model) assemble(ctx context.Context, members []Member, further float64) error {
	assembled := make([]member, len(members))
	total := 0.0
	for i := range members {
		described, p := &members[i], &assembled[i].posterior
		if i > 0 && described.sameForm(&members[i-1]) {
			before := &assembled[i-1].posterior
			*p = unconditioned(&before.process, before.table, before.kind)
			p.process = before.clone()
		} else if err := m.prepare(p, described); err != nil {
			return err
		}
		if err := cmp.Or(checkContext(ctx), p.checkValues(described.Values)); err != nil {
			return err
		}
		p.set(described.Values)
		if err := p.plan().refuse(solver.Condition, 0, further, m.config.MaxBytes); err != nil {
			return err
		}
		further, total = further+p.plan().bytes(solver.Condition, 0), total+described.Weight
	}
	if math.Abs(total-1) < 1e-12 {
		total = 1 // weights that were saved keep their bits
	}
	for i := range assembled {
		// Starting from the known jitter spares the attempts that failed, and keeps
		// the model the same where rounding would now let one of them pass.
		if err := assembled[i].condition(ctx, members[i].Jitter); err != nil {
			return err
		}
		assembled[i].weight = members[i].Weight / total
	}
	m.members, m.plannedRows = assembled, 0
	return nil
}

// prepare makes p a posterior of a member's form on the model's data, with no values yet.
func (m *Model) prepare(p *posterior, described *Member) error {
	own := described.clone()
	own.Mean, _ = own.Mean.checked()
	own.Kernel = ownCopy(own.Kernel)
	pr, err := newProcess(&m.config, &own.Form, &m.data, append([]NoiseSpan{}, own.Spans...))
	if err != nil {
		return err
	}
	plan := newPlan(&pr, m.config.Inputs, &m.data, m.data.X.Rows)
	if err := cmp.Or(pr.checkPoints(m.data.X), plan.refuse(solver.Condition, 0, 0, m.config.MaxBytes)); err != nil {
		return err
	}
	t, err := newTable(&m.data, m.config.Inputs, &own.Form)
	if err != nil {
		return err
	}
	*p = unconditioned(&pr, t.withOutliers(own.Outliers), plan.kind)
	return nil
}

// sameForm reports whether two members differ only in their values.
func (m *Member) sameForm(other *Member) bool {
	return m.equal(&other.Form) && slices.Equal(m.Outliers, other.Outliers) && slices.Equal(m.Spans, other.Spans)
}
