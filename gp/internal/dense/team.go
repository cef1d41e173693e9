package dense

import (
	"sync"

	"github.com/krige/krige/kernels/eval"
	"github.com/krige/krige/linalg/packed"
)

// A team holds scratch for each worker of one call. All models share one pool of
// teams, so that a small fit allocates no scratch.
type team struct {
	workers    []scratch
	covariance covariance // while it is factorised
	lowRank    packed.LowRank
	inverse    packed.Inverse // of a small model; a large one is not kept
}

type scratch struct {
	kernel eval.Workspace
	query  eval.Points
	cross  packed.Buffer // K⁎ for a band of query points, or the columns of lowRank
	vector []float64
}

var teams = sync.Pool{New: func() any { return new(team) }}

func newTeam(workers int) *team {
	t := teams.Get().(*team)
	t.workers = packed.Lengthen(t.workers, workers)
	return t
}

func (t *team) release() { teams.Put(t) }
