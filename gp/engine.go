package gp

import (
	"github.com/krige/krige/gp/internal/dense"
	"github.com/krige/krige/gp/internal/solver"
	"github.com/krige/krige/gp/internal/statespace"
	"github.com/krige/krige/kernels"
)

// An engine is a solver, and which of the two it is.
type engine struct {
	solver.Solver
	series bool
}

func newEngine(series bool) engine {
	if series {
		return engine{statespace.New(), true}
	}
	return engine{dense.New(), false}
}

// chooseEngine returns a new solver of the kind that is cheaper for a problem.
func chooseEngine(kernel *kernels.Evaluator, inputs, rows int) engine {
	return newEngine(statespace.Cheaper(kernel, inputs, rows))
}

// engineFor returns the solver of p if a fit of so many rows would choose its
// kind, and otherwise a new one of the other kind.
func (p *posterior) engineFor(rows int) engine {
	staysSeries := p.solver.series && rows >= p.X.Rows // more rows only add to its lead
	if staysSeries || statespace.Cheaper(p.kernel, p.X.Cols, rows) == p.solver.series {
		return p.solver
	}
	return newEngine(!p.solver.series)
}

// afresh returns p not yet conditioned, with a new solver of the given kind.
func (p *posterior) afresh(series bool) posterior {
	return posterior{table: p.table, kernel: p.kernel, noise: p.noise, solver: newEngine(series)}
}
