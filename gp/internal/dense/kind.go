package dense

import (
	"github.com/krige/krige/gp/internal/qr"
	"github.com/krige/krige/gp/internal/solver"
	"github.com/krige/krige/kernels/eval"
	"github.com/krige/krige/linalg/packed"
)

// Kind describes the dense solver, which has every optional method.
var Kind = solver.Kind{
	Name:    "dense",
	Advice:  "use fewer rows",
	New:     func() solver.Solver { return &dense{points: new(eval.Points)} },
	Accepts: func(p *solver.Problem) bool { return p.Neighbours == 0 },
	Flops:   flops,
	Bytes:   bytes,
}

var _ interface {
	solver.Extender
	solver.Remover
	solver.Cloner
	solver.Sloper
	solver.Splitter
	solver.Joint
} = (*dense)(nil)

func flops(job solver.Job, p *solver.Problem) float64 {
	const rowFlops = 1650 // A row's pivot and bookkeeping take some 15 ns.
	n := float64(p.X.Rows)
	if job == solver.Gradient {
		return n*n*n + 2*n*n*p.Kernel.PairFlops()
	}
	return n*n*n/3 + n*n*p.Kernel.PairFlops() + n*rowFlops
}

func bytes(job solver.Job, p *solver.Problem, points int) float64 {
	n, m, point := float64(p.X.Rows), float64(points), p.Kernel.PointBytes()
	triangle := packed.Bytes(p.X.Rows)
	held := triangle + n*point + 8*n*(2*float64(p.Targets())+min(n, packed.BandRows)) + qr.Bytes(p.Targets(), p.X.Rows)
	switch job {
	case solver.Gradient, solver.Inverse:
		return held + triangle
	case solver.Covariance:
		return held + m*(point+8*n)
	case solver.Draw:
		return held + m*(point+8*(n+m)) + packed.Bytes(points)
	default:
		return held
	}
}
