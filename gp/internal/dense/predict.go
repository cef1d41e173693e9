package dense

import (
	"context"

	"github.com/krige/krige/kernels/eval"
	"github.com/krige/krige/linalg"
	"github.com/krige/krige/linalg/packed"
	"github.com/krige/krige/linalg/simd"
)

// fewPoints is the count up to which vector code along the rows, a point at a
// time, beats a panel that is mostly padding.
const fewPoints = 2

func (s *dense) Predict(ctx context.Context, means linalg.Matrix, variance []float64, x linalg.Matrix) error {
	weights := s.allWeights()
	if x.Rows > fewPoints {
		return s.predict(ctx, &prediction{kernel: s.Kernel, weights: weights, means: means, variance: variance, x: x})
	}
	t := newTeam(1)
	defer t.release()
	w := &t.workers[0]
	s.Kernel.Prepare(&w.query, x, 0)
	if variance != nil {
		s.Kernel.Diagonal(&w.kernel, variance[:x.Rows], &w.query, 0)
	}
	for i := range x.Rows {
		k := s.crossRow(w, i)
		for target, alpha := range weights {
			means.Row(i)[target] = simd.Dot(k, alpha)
		}
		if variance != nil {
			s.l.SolveVec(k, 0, s.grain)
			variance[i] -= simd.Dot(k, k)
		}
	}
	return nil
}

// crossRow returns the row of K⁎ for one of w's query points.
func (s *dense) crossRow(w *scratch, i int) []float64 {
	w.vector = packed.Resize(w.vector, simd.Pad(s.X.Rows))
	s.Kernel.Row(&w.kernel, w.vector, &w.query, i, s.points)
	clear(w.vector[s.X.Rows:])
	return w.vector
}

func (s *dense) Slopes(means linalg.Matrix, variance, x []float64) error {
	t := newTeam(1)
	defer t.release()
	w := &t.workers[0]
	s.Kernel.Prepare(&w.query, linalg.Matrix{Rows: 1, Cols: len(x), Data: x, Stride: len(x)}, 0)
	for target, alpha := range s.allWeights() {
		clear(means.Row(target))
		s.Kernel.Slope(&w.kernel, means.Row(target), alpha, &w.query, 0, s.points)
	}
	if variance == nil {
		return nil
	}
	// ∇(k⁎⁎ − k⁎ᵀC⁻¹k⁎) = ∇k⁎⁎ − 2·(C⁻¹k⁎)ᵀ∇k⁎
	k := s.crossRow(w, 0)
	s.l.SolveVec(k, 0, s.grain)
	s.l.SolveBackVec(k)
	simd.Affine(k, k, -2, 0)
	clear(variance)
	s.Kernel.DiagonalSlope(&w.kernel, variance, &w.query, 0)
	s.Kernel.Slope(&w.kernel, variance, k, &w.query, 0, s.points)
	return nil
}

func (s *dense) Terms(ctx context.Context, dst, x linalg.Matrix, beta []float64) error {
	if x.Rows == 0 {
		return nil
	}
	weights := [][]float64{s.residualWeights(nil, beta)}
	for j, term := range s.Kernel.Terms() {
		column := linalg.Matrix{Rows: dst.Rows, Cols: 1, Data: dst.Data[j:], Stride: dst.Stride}
		if err := s.predict(ctx, &prediction{kernel: term, weights: weights, means: column, x: x}); err != nil {
			return err
		}
	}
	return nil
}

// A prediction has a task for each band of query points, so its memory does
// not grow with their number.
type prediction struct {
	kernel   *eval.Evaluator // the solver's, or one of its terms
	weights  [][]float64
	means    linalg.Matrix
	variance []float64
	x        linalg.Matrix
	solved   packed.Panels // if not nil, gets K⁎L⁻ᵀ

	s    *dense
	team *team
}

func (s *dense) predict(ctx context.Context, job *prediction) error {
	n, m := s.X.Rows, job.x.Rows
	pairFlops := job.kernel.PairFlops()
	if job.solves() {
		pairFlops += float64(n)
	}
	job.s, job.team = s, newTeam(packed.Workers(float64(m)*float64(n)*pairFlops))
	defer job.team.release()
	return packed.Run(ctx, job, packed.Bands(m), len(job.team.workers))
}

func (p *prediction) solves() bool { return p.variance != nil || p.solved != nil }

func (p *prediction) Do(worker, task int) error {
	s, w, n := p.s, &p.team.workers[worker], p.s.X.Rows
	x, first := p.x, task*packed.BandRows
	x.Rows, x.Data = min(x.Rows-first, packed.BandRows), x.Data[first*x.Stride:]
	s.Kernel.Prepare(&w.query, x, 0)

	var cross packed.Panels
	switch {
	case p.solved != nil:
		cross = p.solved[first/simd.Lanes : simd.Pad(first+x.Rows)/simd.Lanes]
	case p.solves():
		cross = w.cross.Panels(x.Rows, n)
	default: // one panel serves again and again, and stays in the cache
		cross = w.cross.Panels(1, n)
	}
	for i := 0; i < x.Rows; i += simd.Lanes {
		panel := cross[i/simd.Lanes%len(cross)]
		p.kernel.Panel(&w.kernel, panel[:simd.Lanes*n], s.points, 0, &w.query, i)
		clear(panel[simd.Lanes*n:])
		for target, alpha := range p.weights {
			var means [simd.Lanes]float64
			simd.MulVec(means[:], panel, alpha)
			for r, mean := range means[:min(simd.Lanes, x.Rows-i)] {
				p.means.Data[(first+i+r)*p.means.Stride+target] = mean
			}
		}
	}
	if p.solves() {
		s.l.Solve(cross, s.grain)
	}
	if p.variance != nil {
		variance := p.variance[first:][:x.Rows]
		p.kernel.Diagonal(&w.kernel, variance, &w.query, 0)
		for i, panel := range cross {
			var explained [simd.Lanes]float64
			simd.DotLanes(explained[:], panel, panel)
			for r, v := range explained[:min(simd.Lanes, x.Rows-simd.Lanes*i)] {
				variance[simd.Lanes*i+r] -= v
			}
		}
	}
	return nil
}
