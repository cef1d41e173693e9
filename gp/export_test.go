package gp

import (
	"slices"
	"testing"

	"github.com/krige/krige/gp/internal/dense"
	"github.com/krige/krige/gp/internal/solver"
)

// AddCoreSolver puts on the list, until the test ends, a solver named core that
// has no optional method and is always the cheapest.
func AddCoreSolver(t *testing.T) {
	kind, before := dense.Kind, solvers
	kind.Name = "core"
	kind.New = func() solver.Solver { return struct{ solver.Solver }{dense.Kind.New()} }
	kind.Flops = func(solver.Job, *solver.Problem) float64 { return 1 }
	solvers = append(slices.Clip(solvers), &kind)
	t.Cleanup(func() { solvers = before })
}
