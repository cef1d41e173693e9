package dense

import (
	"github.com/krige/krige/gp/internal/qr"
	"github.com/krige/krige/gp/internal/solver"
	"github.com/krige/krige/kernels/eval"
	"github.com/krige/krige/linalg/packed"
	"github.com/krige/krige/linalg/simd"
)

// Kind describes the dense solver, which has every optional method.
var Kind = solver.Kind{
	Name:    "dense",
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
	const (
		workspace = 32 << 10 // of the kernel, for each worker
		headers   = 32       // for each row: its share of the slices of panels, and of the gradient's sums
	)
	n, m := float64(simd.Pad(p.X.Rows)), float64(simd.Pad(points))
	point, triangle := p.Kernel.PointBytes(), packed.Bytes(p.X.Rows)
	total := triangle + n*(point+headers+8*float64(2*p.Targets()+3)) + qr.Bytes(p.Targets(), p.X.Rows)
	if mayHaveLowRank(p.Kernel) {
		total += packed.LowRankBytes(p.X.Rows)
	}

	// Each busy worker holds a band of rows or of query points, and their kernel with every row.
	workers := float64(packed.Workers(flops(solver.Gradient, p) + m*(n+m)*(n+p.Kernel.PairFlops())))
	bands, band := min(workers, float64(max(1, packed.Bands(points)))), packed.BandRows*(point+8*(n+1))
	switch job {
	case solver.Condition:
	case solver.Gradient, solver.Inverse:
		total += triangle + 8*simd.TilePanels*simd.Lanes*n
		total += workers * 8 * packed.BandRows * min(n, 2*packed.BandRows)
	case solver.Draw:
		total += 8*m*(m+2*packed.BandRows) + packed.Bytes(points)
		fallthrough
	case solver.Covariance:
		total += m * (point + headers + 8*n)
		band += 8 * packed.BandRows * min(m, 2*packed.BandRows)
	}
	total += workers*workspace + bands*band
	return total + min(total/25, 256<<10) // The allocator rounds sizes up, by a page at most.
}
