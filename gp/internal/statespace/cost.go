package statespace

import (
	"github.com/krige/krige/gp/internal/solver"
	"github.com/krige/krige/kernels/eval"
)

// flopsPerNanosecond is the speed of the dense solver on the core where the
// times below were measured.
const flopsPerNanosecond = 110

// Cheaper reports whether the solver can hold a kernel, and would condition on
// so many rows faster than the dense one. It reads none of the kernel's values.
func Cheaper(k *eval.Evaluator, inputs, rows int) bool {
	if inputs != 1 || measure(k.Root()).states > maxStates {
		return false
	}
	m, n := modelOf(k), float64(rows)
	const (
		margin    = 2500 // nanoseconds; on very few rows the dense solver predicts sooner
		setUpRows = 20
	)
	dense := n*n*n/3/flopsPerNanosecond + n*n*0.55*float64(len(m.factors)) + 15*n
	return margin+(n+setUpRows)*m.stepTime(m) < dense
}

func modelOf(k *eval.Evaluator) *model {
	m := new(model)
	m.set(k.Root())
	return m
}

func (m *model) unrolledTime() float64 {
	return 4 + 4*float64(len(m.factors)) + 1.3*float64(m.states*m.states)
}

func (m *model) pairedTime() float64 {
	terms := float64(len(m.terms))
	return 10*terms + 2.2*terms*terms
}

func (m *model) generalTime() float64 {
	time := float64(30 + 5*len(m.factors) + m.states*m.states)
	for _, t := range m.terms {
		for i := range t.factors {
			time += 0.3 * float64(t.size*t.size*t.factors[i].states)
		}
	}
	return time
}

func (*stateSpace) Flops(p *solver.Problem) float64 {
	// The gradient is a replay, the smoother, and vector work.
	m, passes := modelOf(p.Kernel), 3.4+0.4*float64(len(p.Basis))
	return float64(p.X.Rows) * m.stepTime(m) * passes * flopsPerNanosecond
}

// Bytes is an upper bound, since it must assume that rows and queries come in
// no order.
func (*stateSpace) Bytes(job solver.Job, p *solver.Problem, points int) float64 {
	const (
		fixedTracks = 23  // the fields of a block
		sorting     = 3.5 // numbers for each row or query
	)
	m, n, queries := modelOf(p.Kernel), float64(p.X.Rows), float64(points)
	moment := float64(m.momentLen())
	workspace := float64((3*(fixedTracks+m.blockTracks()) + m.gradientTracks()) * len(track{})) // a batch takes three blocks
	filtering := n * (float64(min(len(p.Basis), 1)) + moment/blockSteps)
	smoothing := n * 2 * moment / float64(m.legRows())

	numbers := workspace + n*sorting + float64(p.Targets())*(filtering+smoothing)
	switch job {
	case solver.Covariance:
		numbers += queries * (sorting + 2*float64(m.states))
	case solver.Draw:
		numbers += queries*sorting + n + filtering
	default: // a prediction sorts as many queries at a time as there are rows
		numbers += n * sorting
	}
	return 8 * numbers
}
