package vecchia

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/krige/krige/gp/internal/kdtree"
	"github.com/krige/krige/gp/internal/solver"
	"github.com/krige/krige/linalg"
	"github.com/krige/krige/linalg/packed"
)

const (
	// Points are drawn in levels, each a random sample 4 times as large as the last,
	// so that the early ones carry the long distances. The first is this large.
	firstLevel = 256
	// A group ends at so many points, or once they have so many times M neighbours
	// among them. In the first level all points of a cell are one group.
	groupPoints, groupNeighbours = 64, 4
)

// A simulation draws query points a group at a time, each given the entries of
// its cell and the nearest points that are already drawn. That is a linear map G
// from independent normal numbers, and GGᵀ approximates the posterior covariance.
type simulation struct {
	s       *vecchia
	x       linalg.Matrix
	centres linalg.Matrix
	groups  []group
}

// A group is some nearby points of one cell and level.
type group struct {
	rows  []int32 // of x: the points that it is conditioned on, and then its own
	given int     // the number of the former
}

func (s *vecchia) Draw(ctx context.Context, dst, x linalg.Matrix, rng *rand.Rand) error {
	sim, err := s.newSimulation(ctx, x)
	if err != nil {
		return err
	}
	// Draw by draw, so that asking for more draws leaves the first as they were.
	for draw := range dst.Cols {
		if err := ctx.Err(); err != nil {
			return err
		}
		for i := range dst.Rows {
			dst.Data[i*dst.Stride+draw] = rng.NormFloat64()
		}
	}
	return sim.apply(ctx, dst)
}

// Covariance, across cells, takes its correlations from GGᵀ, and its variances from Predict.
func (s *vecchia) Covariance(ctx context.Context, dst, x linalg.Matrix) error {
	if x.Rows == 0 {
		return nil
	}
	c, err := s.cellAt(ctx, x.Row(0))
	if err != nil {
		return err
	}
	defer s.cells.Put(c)
	if s.oneCell() {
		return c.Covariance(ctx, dst, x)
	}
	sim, err := s.newSimulation(ctx, x)
	if err != nil {
		return err
	}
	for i := range dst.Rows {
		clear(dst.Row(i))
		dst.Row(i)[i] = 1
	}
	if err := sim.apply(ctx, dst); err != nil {
		return err
	}
	for i := range dst.Rows {
		for j := range i {
			dst.Row(i)[j], dst.Row(j)[i] = dst.Row(j)[i], dst.Row(i)[j]
		}
	}
	variance, scales := make([]float64, x.Rows), make([]float64, x.Rows)
	if err := cmp.Or(sim.apply(ctx, dst), s.Predict(ctx, linalg.NewMatrix(x.Rows, s.Targets()), variance, x)); err != nil {
		return err
	}
	for i, v := range variance {
		row := dst.Row(i)
		if v > 0 && row[i] > 0 {
			scales[i] = math.Sqrt(v / row[i])
		}
		for j := range i {
			row[j] *= scales[i] * scales[j]
			dst.Row(j)[i] = row[j]
		}
		row[i] = v
	}
	return nil
}

// newSimulation orders the rows of x and cuts them into groups.
func (s *vecchia) newSimulation(ctx context.Context, x linalg.Matrix) (*simulation, error) {
	centres, err := s.centres(ctx, x)
	if err != nil {
		return nil, err
	}
	tree, rows, err := kdtree.New(ctx, s.graph.embedding.places(x))
	if err != nil {
		return nil, err
	}
	sequence, ranks := shuffled(x.Rows), make([]int32, x.Rows) // of positions in the tree
	var levels [][]int32
	for from, to := 0, firstLevel; from < x.Rows; from, to = to, 4*to {
		level := sequence[from:min(to, x.Rows)]
		slices.SortFunc(level, func(a, b int32) int { return cmp.Or(byCentre(centres, rows[a], rows[b]), cmp.Compare(a, b)) })
		levels = append(levels, level)
	}
	for rank, position := range sequence {
		ranks[position] = int32(rank)
	}
	tree.SetRanks(ranks)

	sim := &simulation{s: s, x: x, centres: centres}
	var search kdtree.Search
	nearest, place := make([]int32, min(s.Neighbours, MaxNeighbours)), make([]float64, centres.Cols)
	takenBy := make([]int32, x.Rows) // one more than the last group that was conditioned on each point
	for depth, level := range levels {
		for len(level) > 0 {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			var g group
			own, mark := 0, int32(len(sim.groups)+1)
			for ; own < len(level) && byCentre(centres, rows[level[0]], rows[level[own]]) == 0; own++ {
				if len(g.rows) > groupNeighbours*len(nearest) || depth > 0 && own == groupPoints {
					break
				}
				tree.Place(place, int(level[own]))
				found, _ := search.Nearest(nearest, tree, place, int(ranks[level[0]]))
				for _, position := range nearest[:found] {
					if takenBy[position] != mark {
						takenBy[position], g.rows = mark, append(g.rows, rows[position])
					}
				}
			}
			g.given = len(g.rows)
			for _, position := range level[:own] {
				g.rows = append(g.rows, rows[position])
			}
			sim.groups, level = append(sim.groups, g), level[own:]
		}
	}
	return sim, nil
}

// apply multiplies each column of dst by G. The groups are factorised side by
// side, and only take turns to use their factors.
func (sim *simulation) apply(ctx context.Context, dst linalg.Matrix) error {
	var turns turnstile
	var in, out packed.Buffer
	turns.reset()
	return sim.s.withCells(ctx, len(sim.groups), func(c *cell, task int) error {
		finished := false
		defer turns.leave(task, &finished)
		g := sim.groups[task]
		if err := c.moveTo(ctx, sim.s, sim.centres.Row(int(g.rows[g.given]))); err != nil {
			return err
		}
		root, err := c.squareRoot(ctx, sim.s, c.pick(sim.x, g.rows), g.given)
		if err != nil || !turns.await(task) {
			return err
		}
		for first := 0; first < dst.Cols; first += packed.BandRows {
			band := dst
			band.Cols, band.Data = min(dst.Cols-first, packed.BandRows), dst.Data[first:]
			g.draw(band, root, in.Panels(band.Cols, len(g.rows)), out.Panels(band.Cols, len(g.rows)))
		}
		finished = true
		return nil
	})
}

// draw replaces the group's rows of dst, which hold normal numbers, with draws.
// root is the Cholesky factor of the covariance of g.rows, or nil if that is 0.
func (g group) draw(dst linalg.Matrix, root *packed.Triangle, in, out packed.Panels) {
	load := func(from, to int) {
		for i := from; i < to; i++ {
			for draw, v := range dst.Row(int(g.rows[i])) {
				in[draw/lanes][lanes*i+draw%lanes] = v
			}
		}
	}
	for p := range in {
		clear(in[p])
		clear(out[p])
	}
	if root != nil {
		// Find the normal numbers that would have given the earlier points.
		load(0, g.given)
		root.Solve(in, 0)
		load(g.given, len(g.rows))
		root.SubtractMul(out, in)
	}
	for i := g.given; i < len(g.rows); i++ {
		row := dst.Row(int(g.rows[i]))
		for draw := range row {
			row[draw] = 0 - out[draw/lanes][lanes*i+draw%lanes]
		}
	}
}

// drawnNoiseShare returns the share of its variance by which a point that is already drawn
// counts as noisy. It was drawn under slightly different conditions, above all in
// another cell, and a smooth kernel would magnify the disagreement without bound.
func (s *vecchia) drawnNoiseShare() float64 {
	if s.oneCell() {
		return 1e-6
	}
	return 3e-4
}

// squareRoot factorises the cell's posterior covariance at the rows of x, of which
// the first are given, or returns nil if it is 0. The result is valid until the next call.
func (c *cell) squareRoot(ctx context.Context, s *vecchia, x linalg.Matrix, given int) (*packed.Triangle, error) {
	prior, cov := c.priorVariance(s, x), matrix(&c.out, x.Rows, x.Rows)
	least := slices.Max(prior) * 0x1p-200 // for a point whose prior variance is 0
	if least == 0 {
		return nil, nil
	}
	if err := c.Covariance(ctx, cov, x); err != nil {
		return nil, err
	}
	for i := range given {
		cov.Row(i)[i] *= 1 + s.drawnNoiseShare()
	}
	c.variance = packed.Resize(c.variance, x.Rows)
	source := &packed.Rows{N: x.Rows, Stride: x.Rows, Data: cov.Data}
	// Rounding is on the scale of the prior variance.
	for share := 1e-14; share < maxJitter; share *= 10 {
		for i := range c.variance {
			cov.Row(i)[i] += share * max(prior[i], least)
			c.variance[i] = cov.Row(i)[i]
		}
		if c.root.Factorize(ctx, source, c.variance, 0, 1) == nil {
			return &c.root, nil
		}
	}
	return nil, cmp.Or(ctx.Err(), solver.ErrSingular)
}
