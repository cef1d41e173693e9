package statespace

import (
	"sync"

	"github.com/krige/krige/gp/internal/qr"
	"github.com/krige/krige/gp/internal/solver"
	"github.com/krige/krige/linalg/simd"
)

// Kind describes the state-space solver.
var Kind = solver.Kind{
	Name:    "statespace",
	Advice:  "use one input with a kernel made of matern12, matern32, matern52, sho, cycle, nugget, category and constant",
	New:     func() solver.Solver { return &stateSpace{filtering: filtering{model: new(model)}} },
	Accepts: func(p *solver.Problem) bool { return p.Neighbours == 0 && representable(p.Kernel.Root()) },
	Flops:   flops,
	Bytes:   bytes,
}

// flopsPerNanosecond is the speed of the dense solver on the core where the
// methods' step times were measured.
const flopsPerNanosecond = 110

// outlines holds models that serve only to be measured.
var outlines = sync.Pool{New: func() any { return new(model) }}

func flops(job solver.Job, p *solver.Problem) float64 {
	const (
		margin    = 2500 // nanoseconds; on very few rows the dense solver predicts sooner
		setUpRows = 20
	)
	m, _ := outlines.Get().(*model)
	defer outlines.Put(m)
	m.set(p.Kernel.Root())
	n, step := float64(p.X.Rows), m.method.stepTime(m)
	if job == solver.Gradient { // That adds a replay, the smoother, and vector work.
		return n * step * (3.4 + 0.4*float64(len(p.Basis))) * flopsPerNanosecond
	}
	return (margin + (n+setUpRows)*step) * flopsPerNanosecond
}

// bytes is an upper bound, since it must assume that rows and queries come in no order.
func bytes(job solver.Job, p *solver.Problem, points int) float64 {
	const fixedTracks = 52 // the fields of a block
	m, _ := outlines.Get().(*model)
	defer outlines.Put(m)
	m.set(p.Kernel.Root())
	n, queries, targets := float64(p.X.Rows), float64(points), p.Targets()
	moments := float64(m.momentsLen(targets))

	// A batch takes two blocks, and the pool may hand out either for either use.
	tracks := fixedTracks + 3*m.aTracks + 2*m.qTracks + m.hTracks + 3*targets
	perBlock := float64(tracks*len(track{})+m.method.numbers(m, targets)+blockSteps*p.X.Cols) + 3*moments
	workspace := 2 * (perBlock + blockSteps*p.Kernel.PointBytes()/8)

	if parts := m.partCount(p.X.Rows, targets); parts > 0 {
		const perProduct = 24 // with its assignment, and what the lists leave behind as they grow
		across := float64(simd.Width*m.acrossCells(targets) + perProduct*stepsAcross*m.stepProducts(targets))
		workspace += float64(min(parts, m.workers(p.X.Rows)))*(workspace/2+across) + float64(parts)*(moments+float64(targets*targets))
	}

	sorting := 3.5 // numbers for each row or query
	if p.X.Cols > 1 {
		sorting++
	}
	filtering := (n/blockSteps + 3) * moments
	smoothing := (n/float64(m.segmentRows())+1)*2*moments + 2*filtering // and two trails
	gains := min(n/blockSteps*float64(m.gainsLen(targets)), mostGains)
	numbers := workspace + n*sorting + filtering + gains + smoothing
	switch job {
	case solver.Covariance:
		numbers += queries*(sorting+2*float64(m.states)) + float64(m.states*simd.Pad(m.states))
	case solver.Draw:
		numbers += queries*sorting + n + filtering + gains
	default:
		numbers += float64(sortedTogether(p.X.Rows)) * sorting
	}
	return 8*numbers + 2*qr.Bytes(targets, blockSteps)
}
