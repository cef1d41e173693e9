package statespace

import "github.com/krige/krige/linalg/simd"

// In a batch each query has two neighbours: (m, P) of the row before it and
// (r, N) of the row after. With A and Q from the row before to the query, and B
// the A from there to the row after,
//
//	mean = hᵀA·m + cᵀBᵀr        variance = hᵀc − (B·c)ᵀN·(B·c)        c = A·P·Aᵀh + Q·h
//
// The spare tracks of the queries hold hᵀA, c and B·c, and then scratch.

func (*stepwise) stepsTogether() int { return 1 }

func (*stepwise) batchTracks(q *batch) (seen, cross, moved, scratch []track) {
	d := q.model.states
	scratch = q.spareTracks(5*d + triangle(d))
	return cut(&scratch, d), cut(&scratch, d), cut(&scratch, d), scratch
}

func (s *stepwise) locate(q *batch) {
	seen, cross, moved, scratch := s.batchTracks(q)
	q.since.compute(true)
	q.until.compute(false)
	for k := range q.model.terms {
		t := &q.model.terms[k]
		for j := range t.size {
			copy(seen[t.at+j][:q.lanes], q.since.a[t.aAt+j][:])
		}
	}
	p := scratch[:triangle(len(seen))]
	q.fetch(p, q.rows.forward[len(seen):])
	q.multiplyTracks(moved, p, seen)
	q.since.moveTracks(cross, moved, false)
	for k := range q.model.terms {
		t := &q.model.terms[k]
		for j := range t.size {
			add(cross[t.at+j][:q.lanes], q.since.q[t.qAt+triangle(j)][:])
		}
	}
	q.until.moveTracks(moved, cross, false)
}

func (s *stepwise) mean(q *batch, dst *track, target, summand int) {
	seen, _, moved, scratch := s.batchTracks(q)
	d, at, sum := len(seen), q.model.vectorAt(target), dst[:q.lanes]
	m, r := cut(&scratch, d), cut(&scratch, d)
	q.fetch(r, q.rows.adjoint[at:])
	clear(sum)
	if summand == allSummands {
		q.fetch(m, q.rows.forward[at:])
		for i := range d {
			simd.MulAdd(sum, seen[i][:], m[i][:])
			simd.MulAdd(sum, moved[i][:], r[i][:])
		}
		return
	}
	// The share of a term is hᵀA·(m + P·AᵀBᵀr) + hᵀQ·Bᵀr, with its part of h.
	q.until.moveTracks(m, r, true)
	for k := range q.model.terms {
		if t := &q.model.terms[k]; t.inSummand(summand) {
			for j := range t.size {
				simd.MulAdd(sum, q.since.q[t.qAt+triangle(j)][:], m[t.at+j][:])
			}
		}
	}
	q.since.moveTracks(r, m, true)
	q.fetch(scratch, q.rows.forward[d:])
	q.multiplyTracks(m, scratch, r)
	q.fetch(r, q.rows.forward[at:])
	for k := range q.model.terms {
		if t := &q.model.terms[k]; t.inSummand(summand) {
			for i := t.at; i < t.end(); i++ {
				add(m[i][:q.lanes], r[i][:])
				simd.MulAdd(sum, seen[i][:], m[i][:])
			}
		}
	}
}

func (s *stepwise) variance(q *batch, dst *track) {
	_, cross, moved, scratch := s.batchTracks(q)
	d, sum := len(cross), dst[:q.lanes]
	product, n := cut(&scratch, d), cut(&scratch, triangle(d))
	q.fetch(n, q.rows.adjoint[d:])
	q.multiplyTracks(product, n, moved)
	clear(sum)
	for i := range d {
		simd.MulAdd(sum, product[i][:], moved[i][:])
	}
	scale(sum, sum, -1)
	for _, h := range q.model.heads {
		add(sum, cross[h.state][:])
	}
}

// fetch sets each of dst to the queries' columns of its counterpart in src.
func (q *batch) fetch(dst, src []track) {
	columns := q.source[:q.steps]
	for k := range dst {
		to, from := dst[k][:len(columns)], &src[k]
		for i, column := range columns {
			to[i] = from[column]
		}
	}
}

// moveTracks sets dst = A·x, or Aᵀx, at every step, for a model without loadings.
func (tr *transitions) moveTracks(dst, x []track, transpose bool) {
	for k := range tr.model.terms {
		t := &tr.model.terms[k]
		tr.moveTerm(dst[t.at:], x[t.at:], t, 0, transpose)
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
