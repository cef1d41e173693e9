package statespace

import (
	"github.com/krige/krige/gp/internal/solver"
	"github.com/krige/krige/kernels"
)

// flopsPerNanosecond is the speed of the dense solver on the core where the
// times below were measured.
const flopsPerNanosecond = 110

// Cheaper reports whether the solver can hold a kernel, and would condition on
// so many rows faster than the dense one. It reads none of the kernel's values.
func Cheaper(k *kernels.Evaluator, inputs, rows int) bool {
	if inputs != 1 || measure(k.Root()).states > maxStates {
		return false
	}
	m, n := modelOf(k), float64(rows)
	const setUp = 8000 // nanoseconds more than the dense solver takes
	dense := n*n*n/3/flopsPerNanosecond + n*n/2*float64(len(m.factors))
	return setUp+n*m.stepTime() < dense
}

func modelOf(k *kernels.Evaluator) *model {
	m := new(model)
	m.set(k.Root())
	return m
}

// stepTime returns about how many nanoseconds it takes to filter a row.
func (m *model) stepTime() float64 {
	if d := m.states; d < 5 {
		return float64(6 + 4*d)
	}
	return 30 + float64(m.states)*(2*float64(m.states)+0.7*float64(m.aTracks))
}

func (*stateSpace) Flops(p *solver.Problem) float64 {
	const gradientPasses = 3 // a replay, the smoother, and about as much in vector work
	rowTime := modelOf(p.Kernel).stepTime() * float64(p.Targets()+gradientPasses)
	return float64(p.X.Rows) * rowTime * flopsPerNanosecond
}

func (*stateSpace) Bytes(job solver.Job, p *solver.Problem, points int) float64 {
	const (
		fixedTracks = 21  // the fields of a block
		sorting     = 2.5 // numbers for each row
		query       = 5.5 // numbers for each point
	)
	m, n := modelOf(p.Kernel), float64(p.X.Rows)
	moment := float64(m.momentLen())
	workspace := float64((fixedTracks + m.blockTracks() + m.gradientTracks()) * len(track{}))
	filtering := n * (1 + moment/blockSteps)
	smoothing := n * 2 * moment / float64(m.legRows())

	numbers := workspace + n*sorting + float64(p.Targets())*(filtering+smoothing)
	switch job {
	case solver.Covariance:
		numbers += float64(points) * (query + 2*float64(m.states))
	case solver.Draw:
		numbers += float64(points)*query + workspace + n + filtering + smoothing
	default:
		numbers += float64(min(points, sortedTogether(p.X.Rows))) * query
	}
	return 8 * numbers
}
