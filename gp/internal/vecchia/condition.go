package vecchia

import (
	"context"
	"math"
	"sync"

	"github.com/krige/krige/gp/internal/qr"
	"github.com/krige/krige/gp/internal/solver"
	"github.com/krige/krige/kernels/eval"
	"github.com/krige/krige/linalg/packed"
	"github.com/krige/krige/linalg/simd"
)

type vecchia struct {
	solver.Problem
	graph *graph

	// The problem by position.
	points  eval.Points
	noise   []float64
	columns [][]float64 // Basis…, Y − origin
	origin  float64     // the Offset at the last Condition

	whitening whitening
	summary   solver.Summary
	gradient  gradient
	pass      pass

	epoch int // counts the changes, so that what follows from the problem can tell that it is stale
	predictionState
	cells sync.Pool
}

func (s *vecchia) Condition(ctx context.Context, p solver.Problem) error {
	if !s.hasGraphFor(&p) {
		s.graph = nil // its memory is free for the next
		g, err := newGraph(ctx, &p)
		if err != nil {
			return err
		}
		s.graph = g
	}
	s.origin, s.predictionState = p.Offset, predictionState{}
	s.adopt(p, 0)
	s.whitening.logDet = 0
	s.whitening.r.Reset(p.Targets() + 1)
	if err := s.pass.run(ctx, s, &s.whitening, 0); err != nil {
		return err
	}
	s.summarize()
	return nil
}

// hasGraphFor reports whether p has the rows of the last problem. Their neighbours
// then stay, so that the likelihood is a smooth function of the kernel's values.
func (s *vecchia) hasGraphFor(p *solver.Problem) bool {
	return s.graph != nil && p.X.Rows > 0 && p.X.Rows == s.X.Rows && p.X.Cols == s.X.Cols &&
		&p.X.Data[0] == &s.X.Data[0] && neighbours(p) == s.graph.degree
}

// adopt moves to p, and copies its rows from a position on.
func (s *vecchia) adopt(p solver.Problem, from int) {
	s.Problem, s.whitening.s = p, s
	s.epoch++
	rows := s.graph.rows
	p.Kernel.Prepare(&s.points, s.graph.x, from)
	s.noise, s.columns = packed.Lengthen(s.noise, len(rows)), packed.Lengthen(s.columns, p.Targets())
	for position := from; position < len(rows); position++ {
		s.noise[position] = p.NoiseAt(int(rows[position]))
	}
	for j := range s.columns {
		column, source, offset := packed.Lengthen(s.columns[j], len(rows)), p.Y, s.origin
		if j < len(p.Basis) {
			source, offset = p.Basis[j], 0
		}
		for position := from; position < len(rows); position++ {
			column[position] = source[rows[position]] - offset
		}
		s.columns[j] = column
	}
}

// Extend puts a few new rows at the end of the order, where they change no other
// row's conditional. Every search has to look at those, so once they are many it
// starts again.
func (s *vecchia) Extend(ctx context.Context, p solver.Problem) error {
	_, built := s.graph.tree.Span(0)
	old, logDet := s.Problem, s.whitening.logDet
	if neighbours(&p) != s.graph.degree || float64(p.X.Rows-built) > min(4*math.Sqrt(float64(built)), float64(built)/8) {
		return s.replace(ctx, p)
	}
	var r qr.Triangle
	r.Set(&s.whitening.r)
	err := s.graph.extend(ctx, p.X)
	if err == nil {
		s.adopt(p, old.X.Rows)
		err = s.pass.run(ctx, s, &s.whitening, old.X.Rows)
	}
	if err != nil {
		s.graph.truncate(old.X.Rows)
		s.adopt(old, old.X.Rows)
		s.whitening.logDet, s.whitening.r = logDet, r
		return err
	}
	s.summarize()
	return nil
}

// replace is Condition on new rows, but changes nothing if it fails.
func (s *vecchia) replace(ctx context.Context, p solver.Problem) error {
	next := new(vecchia)
	if err := next.Condition(ctx, p); err != nil {
		return err
	}
	s.graph, s.points, s.noise, s.columns = next.graph, next.points, next.noise, next.columns
	s.origin, s.whitening, s.summary, s.predictionState = next.origin, next.whitening, next.summary, predictionState{}
	s.adopt(p, p.X.Rows)
	return nil
}

func (s *vecchia) Summary() *solver.Summary { return &s.summary }

// summarize takes the factor of [Basis…, Y − origin, 1] to that of the targets.
func (s *vecchia) summarize() {
	z, order := &s.whitening, s.Targets()
	z.columns = packed.Lengthen(z.columns, order)
	for j := range z.columns {
		z.columns[j] = packed.Resize(z.columns[j], order+1)
	}
	for i := range order + 1 {
		row := z.r.Row(i)
		for j, column := range z.columns {
			column[i] = row[j]
		}
		if s.origin != s.Offset {
			z.columns[order-1][i] += (s.origin - s.Offset) * row[order]
		}
	}
	s.summary.LogDet = z.logDet
	s.summary.R.Reset(order)
	s.summary.R.Absorb(z.columns, 0)
}

// whitening is the stage that sums up the likelihood. It whitens a column of ones
// beside the targets, so that Extend can follow a change of Offset.
type whitening struct {
	s       *vecchia
	logDet  float64
	r       qr.Triangle // of Uᵀ[Basis…, Y − origin, 1]
	columns [][]float64 // scratch
}

func (z *whitening) begin(w *worker) {
	w.keepWhitened(len(z.s.columns) + 1)
	w.sums = append(w.sums[:0], 0)
}

func (z *whitening) use(w *worker) {
	w.whiten(z.s.columns)
	ones := w.whitened[len(z.s.columns)][w.done:][:lanes]
	clear(ones)
	simd.Fill(w.vectors, 1)
	simd.DotLanes(ones, w.u, w.vectors)
	for _, reciprocal := range w.u[len(w.u)-lanes:][:w.filled] {
		w.sums[0] -= 2 * math.Log(reciprocal)
	}
}

func (z *whitening) commit(w *worker) {
	for j := range w.whitened {
		w.whitened[j] = w.whitened[j][:w.end-w.first]
	}
	z.logDet += w.sums[0]
	z.r.Absorb(w.whitened, 0)
}
