package packed

import "context"

// A Visitor makes a symmetric matrix S and takes S − X·Xᵀ, a piece at a time.
type Visitor interface {
	Source

	// Visit takes the piece that Fill made with the same arguments, and may
	// overwrite it. Pieces cover the lower triangle and whole diagonal blocks.
	// Those of the same BandRows rows come in a fixed order to one worker.
	Visit(worker int, piece []float64, i, j int)
}

// A Gram forms S − X·Xᵀ without storing it. The zero value is ready to use,
// and keeps its scratch from one call to the next.
type Gram struct {
	gramInput
	pieces []Buffer // for each worker
}

type gramInput struct {
	x       Panels
	n       int
	upper   bool
	visitor Visitor
}

// Subtract hands S − X·Xᵀ to v, where X is the first n rows of x.
func (g *Gram) Subtract(ctx context.Context, v Visitor, x Panels, n, workers int) error {
	return g.run(ctx, gramInput{x: x, n: n, visitor: v}, workers)
}

// SubtractInverse hands S − A⁻¹ to v, where u is that of A. It takes n³/3 flops.
func (g *Gram) SubtractInverse(ctx context.Context, v Visitor, u *Inverse, workers int) error {
	return g.run(ctx, gramInput{x: u.panels, n: u.n, upper: true, visitor: v}, workers)
}

func (g *Gram) run(ctx context.Context, in gramInput, workers int) error {
	g.gramInput, g.pieces = in, Lengthen(g.pieces, workers)
	return Run(ctx, (*visitJob)(g), Bands(in.n), workers)
}

// pieceBlocks is the width of the scratch that each worker has.
const pieceBlocks = 2 * bandPanels

// A visitJob has a task for each band.
type visitJob Gram

func (g *visitJob) Do(worker, task int) error {
	a := bandOf(g.x, g.n, task, g.upper)
	end := a.first + len(a.panels)
	c := g.pieces[worker].Panels(lanes*len(a.panels), lanes*min(pieceBlocks, end))
	for j0 := 0; j0 < end; j0 += pieceBlocks {
		j1 := min(j0+pieceBlocks, end)
		piece := func(p int) []float64 { return c[p][:block*(min(j1, a.first+p+1)-j0)] }
		for p := range c {
			fill(g.visitor, worker, piece(p), lanes*(a.first+p), lanes*j0, g.n)
		}
		update := product{c: c, origin: j0, b: g.x, j0: j0, j1: j1, depth: len(g.x[0]) / block, lower: true}
		update.subtract(&a)
		for p := range c {
			values := piece(p)
			g.visitor.Visit(worker, values[:min(len(values), lanes*(g.n-lanes*j0))], lanes*(a.first+p), lanes*j0)
		}
	}
	return nil
}
