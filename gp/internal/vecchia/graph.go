package vecchia

import (
	"context"
	"math/rand/v2"

	"github.com/krige/krige/gp/internal/kdtree"
	"github.com/krige/krige/gp/internal/solver"
	"github.com/krige/krige/linalg"
	"github.com/krige/krige/linalg/packed"
)

// A graph says which rows each row is conditioned on. It names rows by their
// positions in its tree, so that neighbours lie together in memory.
type graph struct {
	embedding *embedding
	tree      *kdtree.Tree
	rows      []int32       // of the problem, at each position
	x         linalg.Matrix // by position
	degree    int
	// edges has degree neighbours for each position. The first few rows of the
	// order have fewer, and fill the end of their lists with themselves.
	edges []int32
}

func newGraph(ctx context.Context, p *solver.Problem) (*graph, error) {
	g := &graph{embedding: newEmbedding(p.Kernel, p.X), degree: neighbours(p), x: linalg.Matrix{Cols: p.X.Cols, Stride: p.X.Cols}}
	var err error
	if g.tree, g.rows, err = kdtree.New(ctx, g.embedding.places(p.X)); err != nil {
		return nil, err
	}
	// Ranks belong to rows and not to positions, so that a small change in the
	// lengths makes only a small change in the graph.
	byRow, ranks := shuffled(p.X.Rows), make([]int32, p.X.Rows)
	for position, row := range g.rows {
		ranks[position] = byRow[row]
	}
	g.tree.SetRanks(ranks)
	return g, g.connect(ctx, p.X)
}

// shuffled returns the numbers below n in a random order, always the same.
func shuffled(n int) []int32 {
	numbers, rng := make([]int32, n), rand.New(rand.NewPCG(1988, 50))
	for i := range numbers {
		j := rng.IntN(i + 1)
		numbers[i], numbers[j] = numbers[j], int32(i)
	}
	return numbers
}

// extend adds the further rows of x at the end of the order.
func (g *graph) extend(ctx context.Context, x linalg.Matrix) error {
	place := make([]float64, len(g.embedding.axes))
	for row := len(g.rows); row < x.Rows; row++ {
		g.embedding.place(place, x.Row(row))
		g.tree.Append(place)
		g.rows = append(g.rows, int32(row))
	}
	return g.connect(ctx, x)
}

// truncate undoes extend.
func (g *graph) truncate(n int) {
	g.tree.Truncate(n)
	g.rows, g.edges = g.rows[:n], g.edges[:n*g.degree]
	g.x.Rows, g.x.Data = n, g.x.Data[:n*g.x.Cols]
}

// connect copies the rows of x that are new, and finds their neighbours.
func (g *graph) connect(ctx context.Context, x linalg.Matrix) error {
	from, n := g.x.Rows, len(g.rows)
	g.x.Rows, g.x.Data = n, packed.Lengthen(g.x.Data, n*x.Cols)
	g.edges = packed.Lengthen(g.edges, n*g.degree)
	workers := packed.Workers(float64(n-from) * 5e3 * float64(g.degree))
	job := &connection{graph: g, source: x, from: from, searches: make([]kdtree.Search, workers)}
	return packed.Run(ctx, job, tasks(n-from), workers)
}

func (g *graph) neighbours(position int) []int32 { return g.edges[position*g.degree:][:g.degree] }

// A connection is the job of finding neighbours.
type connection struct {
	*graph
	source   linalg.Matrix
	from     int
	searches []kdtree.Search // for each worker
}

func (c *connection) Do(worker, task int) error {
	first, place := c.from+task*taskRows, make([]float64, len(c.embedding.axes))
	for position := first; position < min(first+taskRows, len(c.rows)); position++ {
		copy(c.x.Row(position), c.source.Row(int(c.rows[position])))
		list := c.neighbours(position)
		if len(list) == 0 {
			continue
		}
		c.tree.Place(place, position)
		found, _ := c.searches[worker].Nearest(list, c.tree, place, c.tree.Rank(position))
		for j := found; j < len(list); j++ {
			list[j] = int32(position)
		}
	}
	return nil
}
