package statespace

import "github.com/krige/krige/linalg/simd"

// A query within a chunk is like one more of its rows. With the names of
// differentiate, let U⁎, V⁎ and M⁎ be the query's rows of U, V∞ᵀ and M. Then
//
//	mean = U⁎·x̂ + M⁎·α + V⁎·r′        variance = k⁎⁎ + U⁎·Z·U⁎ᵀ − v·vᵀ − z·N′·zᵀ
//
// with v = (U⁎·Z·Uᵀ + M⁎)·L⁻ᵀ and z = U⁎·Z·Aᵀ + V⁎ − v·Gᵀ. After the last row there
// is only the chunk without steps, and only the terms in U⁎ remain.

// A run is up to 8 queries in one chunk.
type run struct {
	chunk, lo, count int
	u, v             matrix
	m                [simd.Block]float64
}

func (chunked) stepsTogether() int { return simd.Lanes }

func (chunked) locate(q *batch) {
	m, rows, f := q.model, q.rows, q.filtering
	q.since.compute(false)
	q.until.compute(false)
	q.seen, q.left = resize(q.seen, m.states), resize(q.left, m.states)
	q.loadSeen()
	q.loadLeft()
	if rows.holds != centres {
		rows.findCentres(f.times[q.lo:])
	}
	if rows.steps > 0 {
		f.problem.Kernel.Prepare(&rows.points, q.gatherPoints(&f.timeline, q.lo, rows.steps), 0)
		f.problem.Kernel.Prepare(&q.points, q.gatherPoints(q.queries, q.first, q.steps), 0)
	}
	q.runs = resize(q.runs, 2*blockSteps/simd.Lanes)
	count := 0
	for lo := 0; lo < q.steps; count++ {
		r := &q.runs[count]
		r.chunk, r.lo, r.count = q.source[lo]/simd.Lanes, lo, 0
		for ; lo < q.steps && r.count < simd.Lanes && q.source[lo]/simd.Lanes == r.chunk; lo++ {
			r.count++
		}
		r.u.shape(1, len(rows.band))
		r.v.shape(1, len(rows.band))
		setLines(&r.u, q.seen, r.lo, simd.Lanes) // Further rows are never read.
		setLines(&r.v, q.left, r.lo, simd.Lanes)
	}
	q.runs, q.evaluated = q.runs[:count], noSummand
}

// noSummand says that the runs hold no M⁎ yet.
const noSummand = -2

// evaluate sets the M⁎ of each run to that of a summand.
func (q *batch) evaluate(summand int) {
	if q.evaluated == summand || q.rows.steps == 0 {
		return
	}
	q.evaluated = summand
	kernel := q.filtering.problem.Kernel
	if summand != allSummands {
		kernel = q.summands[summand]
	}
	transposed := q.rows.small.data
	for i := range q.runs {
		r := &q.runs[i]
		c := &q.rows.chunks[r.chunk]
		clear(transposed)
		kernel.Panel(&q.evaluator, transposed[:simd.Lanes*r.count], &q.points, r.lo, &q.rows.points, c.lo)
		simd.Pack(r.m[:], transposed, simd.Lanes)
		clear(r.m[simd.Lanes*c.rows:])
	}
}

func (chunked) mean(q *batch, dst *track, target, summand int) {
	q.evaluate(summand)
	b := q.rows
	for i := range q.runs {
		r := &q.runs[i]
		var mean line
		c := &b.chunks[r.chunk]
		simd.MulVec(mean[:], r.u.data, b.shareOf(c.m, target, summand))
		if c.rows > 0 {
			alpha := b.weights(c, target)
			simd.MulVec(mean[:], r.m[:], alpha[:])
			simd.MulVec(mean[:], r.v.data, b.shareOf(b.chunks[r.chunk+1].r, target, summand))
		}
		copy(dst[r.lo:], mean[:r.count])
	}
}

// shareOf returns a target's x̂ or r, with zeros for the states that have no share in a summand.
func (b *block) shareOf(vectors []float64, target, summand int) []float64 {
	if summand == allSummands {
		return b.ofTarget(vectors, target)
	}
	x := b.padded[:b.width]
	copy(x, b.ofTarget(vectors, target))
	for k := range b.model.terms {
		if t := &b.model.terms[k]; !t.inSummand(summand) {
			clear(x[t.at:t.end()])
		}
	}
	return x
}

func (chunked) variance(q *batch, dst *track) {
	q.evaluate(allSummands)
	clear(dst[:q.lanes])
	q.addPrior(dst[:q.lanes], dst[:])
	b := q.rows
	for i := range q.runs {
		r := &q.runs[i]
		var explained, lost line
		c, minusUZ := &b.chunks[r.chunk], &b.wide
		clear(minusUZ.data)
		minusUZ.subtractByTransposed(&r.u, b.excess(c))
		simd.DotLanes(explained[:], minusUZ.data, r.u.data)
		if c.rows > 0 {
			v, z := &b.small, &b.flat
			copy(v.data, r.m[:])
			simd.Tile(v.panels, 0, minusUZ.panels, 0, c.u.data, c.l[:], nil, 0)
			simd.DotLanes(explained[:], v.data, v.data)
			copy(z.data, r.v.data)
			b.band.subtractByTransposed(z, minusUZ, &c.a, false)
			z.subtractByTransposed(v, &c.g)
			minusZN := minusUZ
			clear(minusZN.data)
			minusZN.subtractByTransposed(z, &b.chunks[r.chunk+1].n)
			simd.DotLanes(lost[:], minusZN.data, z.data)
		}
		for j := range r.count {
			dst[r.lo+j] += lost[j] - explained[j]
		}
	}
}
