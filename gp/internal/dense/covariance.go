package dense

import (
	"context"
	"slices"

	"github.com/krige/krige/gp/internal/solver"
	"github.com/krige/krige/kernels/eval"
	"github.com/krige/krige/linalg/packed"
	"github.com/krige/krige/linalg/simd"
)

// covariance is a kernel matrix with a given diagonal. As a [packed.Source] it
// has that diagonal, and as a [packed.ColumnSource] the kernel's own.
type covariance struct {
	team     *team
	kernel   *eval.Evaluator
	points   *eval.Points
	diagonal []float64
}

func (c *covariance) Fill(worker int, dst []float64, i, j int) {
	c.kernel.Panel(&c.team.workers[worker].kernel, dst, c.points, j, c.points, i)
	for k := max(i, j); k < j+len(dst)/simd.Lanes; k++ {
		dst[simd.Lanes*(k-j)+k-i] = c.diagonal[k]
	}
}

func (c *covariance) Diagonal(dst []float64) {
	c.kernel.Diagonal(&c.team.workers[0].kernel, dst, c.points, 0)
}

func (c *covariance) Column(dst []float64, j int) {
	c.kernel.Row(&c.team.workers[0].kernel, dst, c.points, j, c.points)
}

// factorize makes l the factor of c, whose first rows it may factorise already.
func (c *covariance) factorize(ctx context.Context, l *packed.Triangle) error {
	lowRank, workers := &c.team.lowRank, len(c.team.workers)
	if l.Order() == 0 && mayHaveLowRank(c.kernel) && lowRank.Approximate(c, c.diagonal, &c.team.workers[0].cross) {
		return l.FactorizeLowRank(ctx, lowRank, solver.MinPivot, min(workers, packed.Workers(lowRank.Flops())))
	}
	return l.Extend(ctx, c, c.diagonal[l.Order():], solver.MinPivot, workers)
}

// mayHaveLowRank reports whether a kernel is smooth and of one input. Then a few
// functions span its matrix, unless its lengths are short. A user's function is
// left out, since it may be no covariance.
func mayHaveLowRank(k *eval.Evaluator) bool {
	return len(k.Columns()) == 1 && !rough(k.Root()) && !k.HasFunc()
}

func rough(n *eval.Node) bool {
	switch n.Form {
	case eval.FormMatern, eval.FormOscillator, eval.FormNugget:
		return true
	}
	return slices.ContainsFunc(n.Children, rough)
}
