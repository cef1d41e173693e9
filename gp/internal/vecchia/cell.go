package vecchia

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/krige/krige/gp/internal/dense"
	"github.com/krige/krige/gp/internal/kdtree"
	"github.com/krige/krige/gp/internal/solver"
	"github.com/krige/krige/kernels/eval"
	"github.com/krige/krige/linalg"
	"github.com/krige/krige/linalg/packed"
)

// cellRows returns how many of the nearest rows a cell takes one by one. In
// many inputs, far more rows are nearly as close as the nearest.
func cellRows(p *solver.Problem) int {
	rows := 5 * min(max(p.Neighbours, 20), MaxNeighbours)
	if p.X.Cols > 4 {
		return max(rows, min(8*p.Neighbours, 5*MaxNeighbours))
	}
	return rows
}

// cellEntries returns how many rows and blocks a cell is conditioned on.
func cellEntries(p *solver.Problem) int { return 2 * cellRows(p) }

// A predictor answers for the points of a cell, as the methods of a solver do.
type predictor interface {
	Predict(ctx context.Context, means linalg.Matrix, variance []float64, x linalg.Matrix) error
	Covariance(ctx context.Context, dst, x linalg.Matrix) error
	solver.Sloper
	solver.Splitter
}

// exact is what is needed of the dense solver.
type exact interface {
	solver.Solver
	predictor
}

// A cell is an exact solver on the rows around a centre, and the scratch of one
// goroutine. It stays conditioned while it waits in the pool, so that successive
// calls for nearby points cost one factorisation.
type cell struct {
	predictor // one of the next two
	dense     exact
	induced   induced

	epoch  int // of the solver that it belongs to, or 0 if it is not conditioned
	centre []float64

	problem  solver.Problem
	spareX   []float64 // a solver may take the same slice for the same values
	entries  []int32
	values   []float64 // for gather
	search   kdtree.Search
	place    []float64 // of one query point, and then its centre
	nearest  [10]int32
	kernel   eval.Workspace
	points   eval.Points
	diagonal []float64
	x, out   []float64 // for some query points
	variance []float64
	root     packed.Triangle
}

// borrow returns a cell, which goes back by s.cells.Put.
func (s *vecchia) borrow() *cell {
	if c, ok := s.cells.Get().(*cell); ok {
		return c
	}
	return &cell{dense: dense.Kind.New().(exact)}
}

// locate returns the centre of the cell of a query point, valid until the next call.
//
// Centres lie on grids whose spacing is a power of two, chosen by how far off the
// point's nearest rows are. A cell is then small enough that its entries, twice as
// many, hold about all of those rows for each of its points.
func (c *cell) locate(s *vecchia, row []float64) []float64 {
	g := s.graph
	c.place = packed.Resize(c.place, len(g.embedding.axes))
	if s.oneCell() {
		clear(c.place)
		return c.place
	}
	g.embedding.place(c.place, row)
	// The early rows are a random sample, in which a few reach as far as many do in all.
	_, built := g.tree.Span(0)
	sample := int(float64(built) * float64(len(c.nearest)) / float64(cellRows(&s.Problem)))
	_, radius := c.search.Nearest(c.nearest[:], g.tree, c.place, sample)
	dims := float64(len(c.place))
	if side := 2 * radius * (math.Exp2(1/dims) - 1) / math.Sqrt(dims); side > 0 {
		_, exponent := math.Frexp(side / math.Sqrt2)
		side = math.Ldexp(1, exponent)
		for d, v := range c.place {
			c.place[d] = side * math.Floor(v/side+0.5)
		}
	}
	return c.place
}

// moveTo conditions c on the rows and blocks around a centre.
func (c *cell) moveTo(ctx context.Context, s *vecchia, centre []float64) error {
	if s.inducing != nil {
		c.predictor, c.induced.inducing = &c.induced, s.inducing
		return nil
	}
	if c.predictor = c.dense; c.epoch == s.epoch && slices.Equal(c.centre, centre) {
		return nil
	}
	c.epoch, c.centre, c.entries = 0, append(c.centre[:0], centre...), c.entries[:0]
	if s.fewRows() {
		for position := range s.X.Rows {
			c.entries = append(c.entries, int32(position))
		}
	} else {
		c.entries = packed.Resize(c.entries, cellRows(&s.Problem))
		c.search.Nearest(c.entries, s.graph.tree, centre, s.X.Rows)
		slices.Sort(c.entries)
		c.entries = c.search.Cover(c.entries, s.graph.tree, centre, cellEntries(&s.Problem), s.blocks.whole)
	}
	c.gather(s)
	// Rows that are sound among a few neighbours may be singular among many.
	err := c.dense.Condition(ctx, c.problem)
	for share := 10 * solver.MinPivot; errors.Is(err, solver.ErrSingular) && share < maxJitter; share *= 10 {
		for i, prior := range c.priorVariance(s, c.problem.X) {
			c.problem.RowNoise[i] += share * prior
		}
		err = c.dense.Condition(ctx, c.problem)
	}
	if err == nil {
		c.epoch = s.epoch
	}
	return err
}

// maxJitter is the share of the prior variance beyond which adding to a diagonal
// no longer makes up for rounding, but hides a kernel that is no covariance.
const maxJitter = 1e-4

// priorVariance returns k(x, x) for the rows of x, valid until the next call.
func (c *cell) priorVariance(s *vecchia, x linalg.Matrix) []float64 {
	c.diagonal = packed.Resize(c.diagonal, x.Rows)
	s.Kernel.Prepare(&c.points, x, 0)
	s.Kernel.Diagonal(&c.kernel, c.diagonal, &c.points, 0)
	return c.diagonal
}

// gather sets c.problem from c.entries.
func (c *cell) gather(s *vecchia) {
	p, inputs := &c.problem, s.X.Cols
	p.Kernel, p.Offset = s.Kernel, s.Offset-s.origin
	p.X.Data, c.spareX = c.spareX[:0], p.X.Data
	p.RowNoise, p.Y, p.Basis = p.RowNoise[:0], p.Y[:0], packed.Lengthen(p.Basis, len(s.Basis))
	for j := range p.Basis {
		p.Basis[j] = p.Basis[j][:0]
	}
	both := matrix(&c.values, 2, inputs+len(s.columns))
	for _, entry := range c.entries {
		var o observation
		values := both.Row(0)
		if entry >= 0 {
			o = s.row(values, int(entry))
		} else if block, ok := s.block(values, both.Row(1), int(^entry), c.entries[:cellRows(&s.Problem)]); ok {
			o = block
		} else {
			continue
		}
		p.X.Data = append(p.X.Data, values[:inputs]...)
		p.RowNoise = append(p.RowNoise, o.noise+o.bias*o.bias)
		p.Y = append(p.Y, values[len(values)-1])
		for j := range p.Basis {
			p.Basis[j] = append(p.Basis[j], values[inputs+j])
		}
	}
	p.X.Rows, p.X.Cols, p.X.Stride = len(p.Y), inputs, inputs
}

// matrix returns a matrix of undefined content, in storage that it grows if need be.
func matrix(storage *[]float64, rows, cols int) linalg.Matrix {
	*storage = packed.Resize(*storage, rows*cols)
	return linalg.Matrix{Rows: rows, Cols: cols, Stride: cols, Data: *storage}
}

// pick returns the given rows of x, valid until the next call.
func (c *cell) pick(x linalg.Matrix, rows []int32) linalg.Matrix {
	picked := matrix(&c.x, len(rows), x.Cols)
	for i, row := range rows {
		copy(picked.Row(i), x.Row(int(row)))
	}
	return picked
}
