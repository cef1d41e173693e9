package statespace

import (
	"github.com/krige/krige/gp/internal/solver"
	"github.com/krige/krige/kernels/eval"
)

// flopsPerNanosecond is the speed of the dense solver on the core where the
// times below were measured.
const flopsPerNanosecond = 110

// Kind describes the state-space solver.
var Kind = solver.Kind{
	Name:    "statespace",
	Advice:  "use one input with a kernel made of matern12, matern32, matern52, sho and constant",
	New:     func() solver.Solver { return &stateSpace{filtering: filtering{model: new(model)}} },
	Accepts: accepts,
	Flops:   flops,
	Bytes:   bytes,
}

func accepts(p *solver.Problem) bool {
	return p.Neighbours == 0 && p.X.Cols == 1 && measure(p.Kernel.Root()).states <= maxStates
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

func flops(job solver.Job, p *solver.Problem) float64 {
	const (
		margin    = 2500 // nanoseconds; on very few rows the dense solver predicts sooner
		setUpRows = 20
	)
	m, n := modelOf(p.Kernel), float64(p.X.Rows)
	if job == solver.Gradient { // That adds a replay, the smoother, and vector work.
		return n * m.stepTime(m) * (3.4 + 0.4*float64(len(p.Basis))) * flopsPerNanosecond
	}
	return (margin + (n+setUpRows)*m.stepTime(m)) * flopsPerNanosecond
}

// bytes is an upper bound, since it must assume that rows and queries come in
// no order.
func bytes(job solver.Job, p *solver.Problem, points int) float64 {
	const (
		fixedTracks = 23  // the fields of a block
		sorting     = 3.5 // numbers for each row or query
	)
	m, n, queries := modelOf(p.Kernel), float64(p.X.Rows), float64(points)
	moment := float64(m.momentLen())
	workspace := float64((3*(fixedTracks+m.blockTracks()) + m.gradientTracks()) * len(track{})) // a batch takes three blocks
	filtering := n * moment / blockSteps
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
