package vecchia

import (
	"github.com/krige/krige/gp/internal/dense"
	"github.com/krige/krige/gp/internal/kdtree"
	"github.com/krige/krige/gp/internal/qr"
	"github.com/krige/krige/gp/internal/solver"
	"github.com/krige/krige/linalg/packed"
	"github.com/krige/krige/linalg/simd"
)

// MaxNeighbours is the most rows that one row can be conditioned on. A problem
// may ask for more if it does not have that many.
const MaxNeighbours = 250

// Kind describes the solver.
var Kind = solver.Kind{
	Name: "vecchia",
	New:  func() solver.Solver { return new(vecchia) },
	Accepts: func(p *solver.Problem) bool {
		return p.Neighbours > 0 && neighbours(p) <= MaxNeighbours && p.X.Rows <= 1<<30
	},
	Flops: flops,
	Bytes: bytes,
}

var _ interface {
	solver.Extender
	solver.Sloper
	solver.Splitter
	solver.Joint
} = (*vecchia)(nil)

// neighbours returns how many rows the last row of a problem is conditioned on.
func neighbours(p *solver.Problem) int { return min(p.Neighbours, max(p.X.Rows-1, 0)) }

// rowFlops returns the cost of one row's conditional.
func rowFlops(p *solver.Problem) float64 {
	order := float64(neighbours(p) + 1)
	return order*order*order/2 + order*order*p.Kernel.PairFlops() + order*100*float64(2+p.Targets())
}

func flops(job solver.Job, p *solver.Problem) float64 {
	passes := 1.0
	if job == solver.Gradient {
		passes = 2.6
	}
	return passes * float64(p.X.Rows) * rowFlops(p)
}

func bytes(job solver.Job, p *solver.Problem, points int) float64 {
	n, order := float64(p.X.Rows), min(neighbours(p), MaxNeighbours)+1
	dims, columns := dimensions(p.Kernel), float64(p.X.Cols+p.Targets()+1)
	tree, building := kdtree.Bytes(p.X.Rows, dims)
	blocks := n / 2 * 8 * (columns + 2)
	held := tree + max(building+8*n*float64(dims), blocks) + n*(4*float64(order)+8*columns+p.Kernel.PointBytes())

	// Inducing points take a dozen matrices of their order, and a band of rows.
	inducing := float64(inducingLimit(p.X.Rows))
	held += 8 * inducing * (12*inducing + min(n, 16*packed.BandRows))

	cell := *p
	cell.X.Rows, cell.Neighbours = min(p.X.Rows, cellEntries(p)), 0
	worker := p.Kernel.BatchBytes(order) + 8*float64(simd.BatchLen(order)+taskRows*(order+p.Targets())) +
		qr.Bytes(p.Targets()+1, taskRows) + 16*float64(cell.X.Rows)*columns
	held += float64(points) * (8*float64(dims) + 4)
	if job == solver.Covariance || job == solver.Draw {
		given := min(p.Neighbours, MaxNeighbours)
		tree, building = kdtree.Bytes(points, dims)
		held += tree + building + float64(points)*(8*float64(dims+given)+64)
		worker += dense.Kind.Bytes(solver.Draw, &cell, min(points, firstLevel+groupNeighbours*given))
		if job == solver.Covariance {
			held += 8 * float64(points) * (3*inducing + float64(cell.X.Rows))
		}
	} else {
		worker += 16*inducing*float64(min(points, 4*packed.BandRows)) + dense.Kind.Bytes(solver.Condition, &cell, 0)
	}
	return held + worker*float64(packed.Workers(flops(solver.Gradient, p)+1e5*float64(points)))
}
