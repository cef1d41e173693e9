package statespace

import (
	"iter"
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
type batch struct {
	first         int    // the rank of its first query
	before, after *block // with a step for each query

	smoothed *block // holds the neighbours
	columns  []int  // of each query, in the tracks of smoothed
}

// batches answers many queries in one pass backward over the rows, which ends
// at the earliest query and keeps nothing. Its target is that of replay.
// Only if asked does it smooth the N that variances need.
func (f *filtering) batches(queries *timeline, target int, beta []float64, variances bool) iter.Seq[*batch] {
	return func(yield func(*batch) bool) {
		b := f.model.borrow()
		q := batch{first: len(queries.times), before: f.model.borrow(), after: f.model.borrow(), smoothed: b}
		defer b.release()
		defer q.before.release()
		defer q.after.release()
		// answer yields the queries that follow at least lo rows, and at most hi.
		answer := func(lo, hi int) (more bool) {
			start := 0
			if lo > 0 {
				start = sort.SearchFloat64s(queries.times[:q.first], f.times[lo-1])
			}
			for q.first > start {
				end := q.first
				q.first = max(start, end-blockSteps)
				q.load(queries.times[q.first:end], f.times, lo, hi)
				if !yield(&q) {
					return false
				}
			}
			return start > 0
		}

		n := len(f.times)
		f.loadMoment(b, target, beta, func(t *filtered) []float64 { return t.end })
		clear(b.carry)
		setColumn(b.adjoint, 0, b.carry)
		if !answer(n, n) {
			return
		}
		for lo := range f.replay(b, target, beta) {
			if variances {
				b.model.smooth(b, 0, b.steps)
			} else {
				b.model.smoothMean(b)
			}
			if !answer(lo, lo+b.steps-1) {
				return
			}
		}
	}
}

// load makes some queries the batch. Each follows between lo and hi rows, and
// the smoothed block starts at rank lo.
func (q *batch) load(queries, times []float64, lo, hi int) {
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
	q.after.moves(len(queries))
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
			simd.MulAdd(share, noise[lower(j, 0)][:], s[t.at+j][:])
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
	for _, t := range b.model.terms {
		copy(u[t.at:], b.a[t.aAt:][:t.size])
	}
	b.multiplyTracks(v, b.filtered[d:], u)
	b.moveTracks(u, v, false)
	variance, explained := b.scratch.values[0][:b.lanes], b.scratch.values[1][:b.lanes]
	clear(variance)
	for k := range b.model.terms {
		t := &b.model.terms[k]
		_, noise := b.termTracks(t)
		for j := range t.size {
			add(u[t.at+j][:b.lanes], noise[lower(j, 0)][:])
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
		a, _ := b.termTracks(t)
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
		simd.Mul(sum, matrix[lower(i, 0)][:], x[0][:])
		for j := 1; j < len(x); j++ {
			simd.MulAdd(sum, matrix[lower(i, j)][:], x[j][:])
		}
	}
}
