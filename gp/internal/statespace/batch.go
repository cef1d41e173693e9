package statespace

import (
	"context"
	"sort"
	"sync"

	"github.com/krige/krige/kernels/eval"
	"github.com/krige/krige/linalg/packed"
)

// A batch is a run of queries that lie among the same block of rows. Once that
// is filtered and smoothed, no query needs another, so they are all vector work.
//
// It moves through all queries in one pass backward over the rows, from the last
// that matters to the earliest query. It skips what an earlier pass has left in its trail.
type batch struct {
	// The caller sets these, and then calls each.
	filtering *filtering
	queries   *timeline
	combined  bool // whether the only target is target 0 less the basis times beta
	beta      []float64
	variances bool              // whether to smooth the N that they need
	summands  []*eval.Evaluator // if their shares are wanted
	trail     *trail            // of passes with the same targets and variances; may be nil

	// It has a step for each query, whose source is the number of steps of rows before it.
	*block
	first     int // the rank of its first query
	evaluated int // the summand whose M⁎ the runs hold

	rows *block
	lo   int // the rank of its first row
}

// each calls use for every run of queries, from the last to the first.
func (q *batch) each(ctx context.Context, use func()) error {
	f, targets := q.filtering, 1
	if !q.combined {
		targets = f.problem.Targets()
	}
	q.rows, q.block = f.model.borrow(targets), f.model.borrowBare()
	defer q.rows.release()
	defer q.release()
	q.since.fit(f.model)
	q.until.fit(f.model)

	clear(q.rows.carry)
	q.lo = len(f.times) // Queries after the last row follow a block without steps.
	if end := f.endOfInfluence(f.rankAfter(q.queries.times[len(q.queries.times)-1]) + 1); end < q.lo {
		q.lo, q.trail = blockBefore(end), nil // What this pass leaves would not serve later queries.
	}
	for end := len(q.queries.times); end > 0; q.lo = blockBefore(q.lo) {
		if err := ctx.Err(); err != nil {
			return err
		}
		start := 0
		if q.lo > 0 {
			start = sort.SearchFloat64s(q.queries.times[:end], f.times[q.lo-1])
		}
		if start == end && q.trail.recall(q.rows.carry, q.lo) {
			continue
		}
		if q.combined || q.variances || !f.recallGains(q.rows, q.lo) {
			f.replay(q.rows, q.lo, q.beta)
		}
		f.model.method.smooth(q.rows, 0, q.rows.steps, q.variances)
		if q.rows.steps > 0 {
			q.trail.record(q.rows.carry, q.lo)
		}
		for ; end > start; end = q.first {
			q.first = max(start, end-blockSteps)
			q.load(q.queries.times[q.first:end])
			use()
		}
	}
	return nil
}

// A trail holds (r, N) before each of the last blocks, as far back as a pass has
// come. So many points can be predicted in several calls for little more than one.
type trail struct {
	mu      sync.Mutex
	last    int       // the first rank of the last block
	moments []float64 // from that block backward
}

// at returns the place of the block that starts at a rank.
func (t *trail) at(rank, size int) int { return (t.last - rank) / blockSteps * size }

// recall sets carry to the moments before the block that starts at a rank, if t has them.
func (t *trail) recall(carry []float64, rank int) bool {
	if t == nil {
		return false
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	at := t.at(rank, len(carry))
	return rank <= t.last && at < len(t.moments) && copy(carry, t.moments[at:]) > 0
}

// record is the reverse of recall. A pass calls it for every block that it smooths.
func (t *trail) record(carry []float64, rank int) {
	if t == nil {
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.moments) == 0 {
		t.last, t.moments = rank, packed.Resize(t.moments, (rank/blockSteps+1)*len(carry))[:0]
	}
	if t.at(rank, len(carry)) == len(t.moments) {
		t.moments = append(t.moments, carry...)
	}
}

// load makes some queries the batch. It joins each to the nearest rows at which
// the method knows the state.
func (q *batch) load(queries []float64) {
	times, together := q.filtering.times, q.model.method.stepsTogether()
	rows := times[q.lo:][:q.rows.steps]
	source, since, until := q.source[:len(queries)], q.since.dt[:len(queries)], q.until.dt[:len(queries)]
	clear(since)
	clear(until)
	passed := sort.Search(len(rows), func(i int) bool { return rows[i] > queries[0] })
	for i, time := range queries {
		for passed < len(rows) && rows[passed] <= time {
			passed++
		}
		source[i] = passed
		known := passed &^ (together - 1)
		if known > 0 {
			since[i] = time - rows[known-1]
		} else if q.lo > 0 {
			since[i] = time - times[q.lo-1]
		}
		if len(rows) > 0 {
			until[i] = rows[min(known+together, len(rows))-1] - time
		}
	}
	q.since.setSteps(len(queries))
	q.until.setSteps(len(queries))
	q.setSteps(len(queries))
	q.loadPoints(q.queries, layout{first: q.first})
	q.model.method.locate(q)
}

// means returns a target's posterior mean at the queries, or a summand's share.
func (q *batch) means(target, summand int) []float64 {
	q.model.method.mean(q, &q.precision, target, summand)
	return q.precision[:q.steps]
}

// posteriorVariances returns the variances at the queries.
func (q *batch) posteriorVariances() []float64 {
	q.model.method.variance(q, &q.inverse)
	return q.inverse[:q.steps]
}
