package gp

import (
	"github.com/krige/krige/gp/internal/dense"
	"github.com/krige/krige/gp/internal/solver"
	"github.com/krige/krige/gp/internal/statespace"
	"github.com/krige/krige/kernels/eval"
)

func newSolver(series bool) solver.Solver {
	if series {
		return statespace.New()
	}
	return dense.New()
}

func isSeries(s solver.Solver) bool { return s.Name() != dense.Name }

// chooseSolver returns a new solver of the kind that is cheaper for a problem.
func chooseSolver(kernel *eval.Evaluator, inputs, rows int) solver.Solver {
	return newSolver(statespace.Cheaper(kernel, inputs, rows))
}

// solverFor returns the solver of p if a fit of so many rows would choose its
// kind, and otherwise a new one of the other kind.
func (p *posterior) solverFor(rows int) solver.Solver {
	series := isSeries(p.solver)
	staysSeries := series && rows >= p.X.Rows // more rows only add to its lead
	if staysSeries || statespace.Cheaper(p.kernel, p.X.Cols, rows) == series {
		return p.solver
	}
	return newSolver(!series)
}

// afresh returns p not yet conditioned, with a new solver of the same kind as like.
func (p *posterior) afresh(like solver.Solver) posterior {
	return posterior{table: p.table, kernel: p.kernel, noise: p.noise, solver: newSolver(isSeries(like))}
}
