package statespace

import (
	"sort"

	"github.com/krige/krige/linalg/simd"
)

// A batch is a run of queries, each with its two neighbours: (m, P) of the row
// before it and (r, N) of the row after. Given those, no query needs another,
// so they are all vector work. With A and Q from the row before to the query,
// and B the A from there to the row after,
//
//	mean = hᵀA·(m + P·Aᵀs) + hᵀQ·s        s = Bᵀr
//	variance = hᵀc − (B·c)ᵀN·(B·c)         c = A·P·Aᵀh + Q·h
//
// It moves through all queries in one pass backward over the rows, which ends
// at the earliest query and keeps nothing.
type batch struct {
	// The caller sets these, and then calls begin.
	rows      *filtering
	queries   timeline
	target    int // with beta, as for replay
	beta      []float64
	variances bool // whether to smooth the N that they need

	first         int    // the rank of its first query
	before, after *block // with a step for each query
	columns       []int  // of each query, in the tracks of smoothed

	smoothed *block // holds the neighbours of the queries that follow lo to hi rows
	lo, hi   int
}

// begin puts q past the last query. It must be released.
func (q *batch) begin() {
	f := q.rows
	q.first, q.lo, q.hi = len(q.queries.times), len(f.times), len(f.times)
	q.smoothed, q.before, q.after = f.model.borrow(), f.model.borrow(), f.model.borrow()
	f.loadMoment(q.smoothed, q.target, q.beta, q.lo)
	clear(q.smoothed.carry)
	setColumn(q.smoothed.adjoint, 0, q.smoothed.carry)
}

func (q *batch) release() {
	q.after.release()
	q.before.release()
	q.smoothed.release()
}

// next moves to the run of queries before this one, and reports whether there is one.
func (q *batch) next() bool {
	for b, end := q.smoothed, q.first; end > 0; {
		start := 0
		if q.lo > 0 {
			start = sort.SearchFloat64s(q.queries.times[:end], q.rows.times[q.lo-1])
		}
		if start < end {
			q.first = max(start, end-blockSteps)
			q.load(q.queries.times[q.first:end])
			return true
		}
		q.lo, q.hi = blockBefore(q.lo), q.lo-1
		q.rows.replay(b, q.lo, q.target, q.beta)
		if q.variances {
			b.model.smooth(b, 0, b.steps)
		} else {
			b.model.smoothMean(b)
		}
	}
	return false
}

// load makes some queries the batch.
func (q *batch) load(queries []float64) {
	times, lo, hi := q.rows.times, q.lo, q.hi
	q.columns = q.before.source[:len(queries)]
	rank := lo + sort.Search(hi-lo, func(i int) bool { return times[lo+i] > queries[0] })
	for i, time := range queries {
		for rank < hi && times[rank] <= time {
			rank++
		}
		q.columns[i], q.before.dt[i], q.after.dt[i] = rank-lo, 0, 0
		if rank > 0 {
			q.before.dt[i] = time - times[rank-1]
		}
		if rank < len(times) {
			q.after.dt[i] = times[rank] - time
		}
	}
	q.before.transitions(len(queries))
	q.after.moves(len(queries), false)
	q.fetch(q.before.filtered, q.smoothed.filtered)
}

// fetch sets each of dst to the queries' columns of its counterpart in src.
func (q *batch) fetch(dst, src []track) {
	for k := range dst {
		to, from := dst[k][:len(q.columns)], &src[k]
		for i, column := range q.columns {
			to[i] = from[column]
		}
	}
}

// shares returns the posterior mean of each term of the model.
func (q *batch) shares() []track {
	b, d := q.before, q.before.model.states
	r, s, state := q.after.adjoint[:d], q.after.gain, b.gain
	q.fetch(r, q.smoothed.adjoint)
	q.after.moveTracks(s, r, true)
	b.moveTracks(r, s, true)
	b.multiplyTracks(state, b.filtered[d:], r)
	for k := range b.model.terms {
		t, share := &b.model.terms[k], r[k][:b.lanes]
		a, noise := b.termTracks(t)
		clear(share)
		for j := range t.size {
			x := state[t.at+j][:b.lanes]
			add(x, b.filtered[t.at+j][:])
			simd.MulAdd(share, a[j][:], x)
			simd.MulAdd(share, noise[triangle(j)][:], s[t.at+j][:])
		}
	}
	return r[:len(b.model.terms)]
}

// mean returns the posterior mean of f.
func (q *batch) mean() []float64 {
	shares := q.shares()
	for k := 1; k < len(shares); k++ {
		add(shares[0][:q.before.lanes], shares[k][:])
	}
	return shares[0][:len(q.columns)]
}

// variance returns the posterior variance of f.
func (q *batch) variance() []float64 {
	b, d := q.before, q.before.model.states
	u, v, n := b.gain, q.after.gain, q.after.adjoint[d:]
	for k := range b.model.terms {
		t := &b.model.terms[k]
		copy(u[t.at:], b.a[t.aAt:][:t.size])
	}
	b.multiplyTracks(v, b.filtered[d:], u)
	b.moveTracks(u, v, false)
	variance, explained := b.scratch.values[0][:b.lanes], b.scratch.values[1][:b.lanes]
	clear(variance)
	for k := range b.model.terms {
		t := &b.model.terms[k]
		noise := b.q[t.qAt:]
		for j := range t.size {
			add(u[t.at+j][:b.lanes], noise[triangle(j)][:])
		}
		add(variance, u[t.at][:])
	}
	q.after.moveTracks(v, u, false)
	q.fetch(n, q.smoothed.adjoint[d:])
	b.multiplyTracks(u, n, v)
	clear(explained)
	for i := range u {
		simd.MulAdd(explained, u[i][:], v[i][:])
	}
	simd.Combine(variance, variance, explained, 1, -1, 0)
	return variance[:len(q.columns)]
}

// moveTracks sets dst = A·x, or Aᵀx, at every step.
func (b *block) moveTracks(dst, x []track, transpose bool) {
	for k := range b.model.terms {
		t := &b.model.terms[k]
		a := b.a[t.aAt:]
		down, across := t.size, 1
		if transpose {
			down, across = 1, t.size
		}
		for i := range t.size {
			sum := dst[t.at+i][:b.lanes]
			simd.Mul(sum, a[i*down][:], x[t.at][:])
			for j := 1; j < t.size; j++ {
				simd.MulAdd(sum, a[i*down+j*across][:], x[t.at+j][:])
			}
		}
	}
}

// multiplyTracks sets dst to a symmetric matrix times x, at every step.
func (b *block) multiplyTracks(dst, matrix, x []track) {
	for i := range dst {
		sum := dst[i][:b.lanes]
		simd.Mul(sum, matrix[triangle(i)][:], x[0][:])
		for j := 1; j < len(x); j++ {
			simd.MulAdd(sum, matrix[lower(i, j)][:], x[j][:])
		}
	}
}
