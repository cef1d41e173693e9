package gp

import (
	"github.com/krige/krige/gp/internal/dense"
	"github.com/krige/krige/gp/internal/solver"
	"github.com/krige/krige/gp/internal/statespace"
	"github.com/krige/krige/kernels/eval"
)

// An engine is a solver that has every method in use here, and its kind.
type engine struct {
	fullSolver
	*solver.Kind
}

type fullSolver interface {
	solver.Solver
	solver.Extender
	solver.Remover
	solver.Sloper
	solver.Splitter
	solver.Joint
}

func newSolver(series bool) engine {
	kind := &dense.Kind
	if series {
		kind = &statespace.Kind
	}
	return engine{kind.New().(fullSolver), kind}
}

func isSeries(s engine) bool { return s.Kind == &statespace.Kind }

func seriesIsCheaper(kernel *eval.Evaluator, inputs, rows int) bool {
	p := &solver.Problem{Kernel: kernel}
	p.X.Rows, p.X.Cols = rows, inputs
	return statespace.Kind.Accepts(p) && statespace.Kind.Flops(solver.Condition, p) < dense.Kind.Flops(solver.Condition, p)
}

// chooseSolver returns a new solver of the kind that is cheaper for a problem.
func chooseSolver(kernel *eval.Evaluator, inputs, rows int) engine {
	return newSolver(seriesIsCheaper(kernel, inputs, rows))
}

// solverFor returns the solver of p if a fit of so many rows would choose its
// kind, and otherwise a new one of the other kind.
func (p *posterior) solverFor(rows int) engine {
	series := isSeries(p.solver)
	staysSeries := series && rows >= p.X.Rows // more rows only add to its lead
	if staysSeries || seriesIsCheaper(p.kernel, p.X.Cols, rows) == series {
		return p.solver
	}
	return newSolver(!series)
}

// afresh returns p not yet conditioned, with a new solver of the same kind as like.
func (p *posterior) afresh(like engine) posterior {
	return posterior{table: p.table, kernel: p.kernel, noise: p.noise, solver: newSolver(isSeries(like))}
}
