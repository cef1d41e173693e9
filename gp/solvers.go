package gp

import (
	"context"

	"github.com/krige/krige/gp/internal/dense"
	"github.com/krige/krige/gp/internal/solver"
	"github.com/krige/krige/gp/internal/statespace"
	"github.com/krige/krige/gp/internal/vecchia"
)

// solvers lists the kinds of solver. A problem goes to the cheapest that accepts it.
var solvers = []*solver.Kind{
	&dense.Kind,
	&statespace.Kind,
	&vecchia.Kind,
}

// fallback does whatever optional work another solver does not.
var fallback = &dense.Kind

// cheapestSolver returns the kind that conditions on a problem in the least
// time, or nil if none accepts it. Only the problem's outline is read.
func cheapestSolver(p *solver.Problem) (best *solver.Kind) {
	for _, kind := range solvers {
		if kind.Accepts(p) && (best == nil || kind.Flops(solver.Condition, p) < best.Flops(solver.Condition, p)) {
			best = kind
		}
	}
	return best
}

// unconditioned returns a posterior of a process on a table, with a new solver.
func unconditioned(pr *process, t *table, kind *solver.Kind) posterior {
	return posterior{table: t, process: *pr, kind: kind, solver: kind.New()}
}

// onNewSolver returns p conditioned on a new solver of the given kind, with no less jitter.
func (p *posterior) onNewSolver(ctx context.Context, kind *solver.Kind) (*posterior, error) {
	t := unconditioned(&p.process, p.table, kind)
	return &t, t.condition(ctx, p.jitter.variance)
}

// solverWith returns the solver of p if it has the optional interface T. Otherwise
// it returns the fallback, conditioned on the same rows.
func solverWith[T any](ctx context.Context, p *posterior, maxBytes int64) (T, error) {
	able, ok := p.solver.(T)
	if ok {
		return able, nil
	}
	plan := p.plan()
	held := plan.bytes(solver.Condition, 0)
	plan.kind = fallback
	if err := plan.refuse(solver.Condition, 0, held, maxBytes); err != nil {
		return able, err
	}
	twin, err := p.onNewSolver(ctx, fallback)
	if err != nil {
		return able, err
	}
	return twin.solver.(T), nil
}
