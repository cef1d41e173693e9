package vecchia

import (
	"context"
	"math"

	"github.com/krige/krige/gp/internal/solver"
	"github.com/krige/krige/kernels/eval"
	"github.com/krige/krige/linalg/packed"
	"github.com/krige/krige/linalg/simd"
)

const (
	lanes = simd.Lanes
	// taskRows is the number of rows in a task, which then takes about a millisecond.
	taskRows = 64 * lanes
)

func tasks(rows int) int { return (rows + taskRows - 1) / taskRows }

// A pass factorises the covariance of each row and its neighbours, and hands
// them to a stage. The factors are not kept: working one out again takes about
// as long as fetching it from memory would.
type pass struct {
	s       *vecchia
	stage   stage
	from    int // position
	workers []worker
	turns   turnstile
}

// A stage is what a pass is for.
type stage interface {
	// begin readies a worker for a task.
	begin(w *worker)
	// use takes the batch that a worker has just factorised.
	use(w *worker)
	// commit adds a worker's task to the result. Tasks come one at a time, in order.
	commit(w *worker)
}

// A worker holds one batch. Each lane has a row's neighbours, and then the row.
type worker struct {
	first, end int // the positions of its task
	done       int // rows of the task before this batch
	filled     int // lanes; the others repeat the last row
	record     bool

	kernel   eval.Workspace
	batch    eval.Batch
	members  []int32   // a line for each
	factor   []float64 // L
	diagonal []float64 // of the covariance
	u        []float64 // the last row of L⁻¹, which takes the members' values to the row's whitened one

	// The stages' own.
	vectors  []float64
	sums     []float64
	whitened [][]float64 // for each row of the task
	byMember []float64   // for each batch of the task, a line for each member
}

func (p *pass) run(ctx context.Context, s *vecchia, stage stage, from int) error {
	rows := len(s.graph.rows) - from
	p.s, p.stage, p.from = s, stage, from
	p.workers = packed.Lengthen(p.workers, packed.Workers(float64(rows)*rowFlops(&s.Problem)))
	p.turns.reset()
	return packed.Run(ctx, p, tasks(rows), len(p.workers))
}

func (p *pass) Do(worker, task int) error {
	finished := false
	defer p.turns.leave(task, &finished)
	w := &p.workers[worker]
	w.first = p.from + task*taskRows
	w.end = min(w.first+taskRows, len(p.s.graph.rows))
	w.resize(p.s.graph.degree + 1)
	p.stage.begin(w)
	for w.done = 0; w.first+w.done < w.end; w.done += lanes {
		w.assemble(p.s)
		if !w.factorize() {
			return solver.ErrSingular
		}
		p.stage.use(w)
	}
	if p.turns.await(task) {
		p.stage.commit(w)
	}
	finished = true
	return nil
}

func (w *worker) resize(order int) {
	w.members, w.factor = packed.Resize(w.members, lanes*order), packed.Resize(w.factor, simd.BatchLen(order))
	w.diagonal, w.u = packed.Resize(w.diagonal, lanes*order), packed.Resize(w.u, lanes*order)
	w.record = false
}

func line(x []float64, i int) *[lanes]float64 { return (*[lanes]float64)(x[lanes*i:]) }

// onDiagonal returns the line of a batch that holds element (i, i).
func onDiagonal(batch []float64, i int) *[lanes]float64 { return line(batch[simd.BatchLen(i):], i) }

// assemble sets w.factor to the covariances of the next batch.
func (w *worker) assemble(s *vecchia) {
	first, degree := w.first+w.done, s.graph.degree
	w.filled = min(lanes, w.end-first)
	for lane := range lanes {
		position, members := first+min(lane, w.filled-1), w.members[lane:]
		for j, neighbour := range s.graph.neighbours(position) {
			members[lanes*j] = neighbour
		}
		members[lanes*degree] = int32(position)
	}
	w.batch.Gather(&s.points, w.members)
	s.Kernel.Matrices(&w.kernel, w.factor, &w.batch, w.record)
	for i := range degree + 1 {
		entry, noise := onDiagonal(w.factor, i), s.noise
		for lane, member := range (*[lanes]int32)(w.members[lanes*i:]) {
			entry[lane] += noise[member]
		}
		*line(w.diagonal, i) = *entry
	}
	w.eachFiller(w.detach)
}

// eachFiller calls visit for each member that only fills a short list.
func (w *worker) eachFiller(visit func(member, lane int)) {
	degree := len(w.members)/lanes - 1
	for lane, own := range w.members[lanes*degree:] {
		for i := degree - 1; i >= 0 && w.members[lanes*i+lane] == own; i-- {
			visit(i, lane)
		}
	}
}

// detach makes a member independent of the others, which gives it no weight.
func (w *worker) detach(member, lane int) {
	for other := range len(w.members) / lanes {
		if other != member {
			w.factor[simd.BatchLen(max(member, other))+lanes*min(member, other)+lane] = 0
		}
	}
}

// factorize sets w.factor and w.u, and reports whether all pivots are sound.
func (w *worker) factorize() bool {
	order, least := len(w.members)/lanes, math.MaxFloat64
	for _, d := range w.diagonal {
		if d < least {
			least = d
		}
	}
	simd.BatchFactor(w.factor, order, packed.Grain(math.Sqrt(least)))
	for i := range order {
		diagonal := line(w.diagonal, i)
		for lane, reciprocal := range onDiagonal(w.factor, i) {
			if !(reciprocal*diagonal[lane]*reciprocal <= 1/solver.MinPivot) {
				return false
			}
		}
	}
	clear(w.u)
	*line(w.u, order-1) = [lanes]float64{1, 1, 1, 1, 1, 1, 1, 1}
	simd.BatchSolveBack(w.u, w.factor)
	return true
}

// gather sets dst to the values of a column at the members.
func (w *worker) gather(dst, column []float64) {
	dst = dst[:len(w.members)]
	for i, member := range w.members {
		dst[i] = column[member]
	}
}

// whiten sets the batch's part of w.whitened[j] to Uᵀ·columns[j], for each j.
func (w *worker) whiten(columns [][]float64) {
	for j, column := range columns {
		w.gather(w.vectors, column)
		z := w.whitened[j][w.done:][:lanes]
		clear(z)
		simd.DotLanes(z, w.u, w.vectors)
	}
}

// keepWhitened makes room for so many whitened columns.
func (w *worker) keepWhitened(columns int) {
	w.vectors, w.whitened = packed.Resize(w.vectors, len(w.u)), packed.Lengthen(w.whitened, columns)
	for j := range w.whitened {
		w.whitened[j] = packed.Resize(w.whitened[j], taskRows)
	}
}

// batchByMember returns the part of w.byMember for the current batch.
func (w *worker) batchByMember() []float64 { return w.byMember[w.done/lanes*len(w.u):][:len(w.u)] }

// eachMember calls visit for each row of the task, counted from its first, with
// each of its members as a row of the problem, and that member's value in w.byMember.
func (w *worker) eachMember(g *graph, visit func(i int, member int32, value float64)) {
	for i := range w.end - w.first {
		values := w.byMember[i/lanes*len(w.u)+i%lanes:]
		for j, neighbour := range g.neighbours(w.first + i) {
			visit(i, g.rows[neighbour], values[lanes*j])
		}
		visit(i, g.rows[w.first+i], values[lanes*g.degree])
	}
}
