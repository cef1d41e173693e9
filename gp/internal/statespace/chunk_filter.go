package statespace

import "github.com/krige/krige/linalg/simd"

// loadCopies sets the tracks of a term's states in dst to the loading of each copy
// times the tracks of one copy, which lie stride apart in src.
func (b *block) loadCopies(dst []track, t *term, src []track, stride int) {
	for c := range t.copies {
		for i := range t.size {
			simd.Mul(dst[t.at+c*t.size+i][:b.lanes], b.h[t.hAt+c][:], src[i*stride][:])
		}
	}
}

// loadSeen works out U from the A since the start of each step's chunk.
func (b *block) loadSeen() {
	for k := range b.model.terms {
		t := &b.model.terms[k]
		b.loadCopies(b.seen, t, b.since.a[t.aAt:], 1)
	}
}

// loadLeft works out V∞ from the A until the end of each step's chunk.
func (b *block) loadLeft() {
	for k := range b.model.terms {
		t := &b.model.terms[k]
		b.loadCopies(b.left, t, b.until.a[t.aAt:], t.size)
	}
	for i, variance := range b.model.variances {
		scale(b.left[i][:b.lanes], b.left[i][:], variance)
	}
}

// computeUntil works out the A until the end of each step's chunk, given the times of the steps.
func (b *block) computeUntil(times []float64) {
	b.until.fit(b.model)
	b.until.setSteps(b.steps)
	for lag, steps := range b.beforeEnd {
		for _, step := range steps {
			b.until.dt[step] = times[int(step)+lag] - times[step]
		}
	}
	b.until.compute(false)
}

// correlate works out V and E of a term for all chunks. It starts from the
// covariance of the state at each step with that step's e, and carries it to the
// later steps. No difference of large numbers arises, as one would from P∞.
func (b *block) correlate(t *term) {
	spare, n := b.spareTracks(3*t.size+1), b.lanes
	carried, next, atEnd, overlap := cut(&spare, t.size), cut(&spare, t.size), cut(&spare, t.size), spare[0][:n]
	for i := range carried {
		copy(carried[i][:n], b.since.q[t.qAt+triangle(i)][:])
	}
	clearTracks(atEnd, n)
	for lag := range min(simd.Lanes, b.steps) {
		if lag > 0 {
			b.moveTerm(next, carried, t, lag, false)
			carried, next = next, carried
		}
		for i := range atEnd {
			dst, src := &atEnd[i], &carried[i]
			for _, step := range b.beforeEnd[lag] {
				dst[step%blockSteps] = src[step%blockSteps]
			}
		}
		if len(t.loadings) == 0 {
			add(b.within[lag][:n], carried[0][:])
			continue
		}
		h := b.h[t.hAt:][:t.copies]
		simd.Mul(overlap, h[0][:], h[0][lag:])
		for c := 1; c < len(h); c++ {
			simd.MulAdd(overlap, h[c][:], h[c][lag:])
		}
		simd.MulAdd(b.within[lag][:n], overlap, carried[0][:])
	}
	b.loadCopies(b.left, t, atEnd, 1)
}

// setLines sets each column of a matrix of one panel to some steps of a track,
// and the rest of it to zero.
func setLines(dst *matrix, tracks []track, lo, count int) {
	if count < simd.Lanes {
		clear(dst.data)
		for j := range tracks {
			copy(dst.column(j)[:count], tracks[j][lo:])
		}
		return
	}
	lines := dst.data
	for j := range tracks {
		copyLine((*line)(lines), (*line)(tracks[j][lo:]))
		lines = lines[simd.Lanes:]
	}
	clear(lines)
}

// copyLine goes through a variable, which spares the call that allows for overlap.
func copyLine(dst, src *line) {
	values := *src
	*dst = values
}

// An entry is an element of A that is not always zero: its place in a matrix, its
// track, and the track of that element of Q.
type entry struct{ at, a, q int }

// setMove sets the A of a chunk.
func (b *block) setMove(c *chunk) {
	for i := range b.band {
		clear(b.band.of(&c.a, i))
	}
	a, tracks, last := c.a.data, b.since.a, c.hi-1
	for _, e := range b.entries {
		a[e.at] = tracks[e.a][last]
	}
}

// setNoise sets q to the Q of a chunk, on and below the diagonal blocks.
func (b *block) setNoise(q *matrix, c *chunk) {
	for i, panel := range q.panels {
		clear(panel[:simd.Block*(i+1)])
	}
	data, tracks, last := q.data, b.since.q, c.hi-1
	for _, e := range b.entries {
		data[e.at] = tracks[e.q][last]
	}
}

// begin cuts the steps into chunks, and gives the first its (m, P).
func (b *block) begin(start []float64) {
	b.divide()
	b.chunks[0].p.unpack(b.model.matrix(start), b.model.states)
	b.unpackVectors(b.chunks[0].m, start)
}

func (chunked) filter(b *block, start []float64) {
	b.begin(start)
	b.holds = allMoments
	b.compute(false)
	b.since.compute(true)
	b.loadSeen()
	clearTracks(b.within[:], b.lanes)
	for k := range b.model.terms {
		b.correlate(&b.model.terms[k])
	}
	clear(b.precision[:b.lanes])
	clearTracks(b.innovation, b.lanes)
	for k := range len(b.chunks) - 1 {
		c, next := &b.chunks[k], &b.chunks[k+1]
		b.filterMatrix(c, &next.p)
		for j := range c.rows {
			b.precision[c.lo+j] = c.l[simd.Block+j] * c.l[simd.Block+j]
		}
		for target := range b.y {
			var y line
			copy(y[:c.rows], b.y[target][c.lo:])
			w := &c.whitened[target]
			b.filterVector(c, b.ofTarget(next.m, target), w, b.ofTarget(c.m, target), &y)
			for j := range c.rows {
				b.innovation[target][c.lo+j] = w[j] * c.l[(simd.Lanes+1)*j]
			}
		}
	}
}

// filterMatrix works out the L and G of a chunk, and sets next to the P after it.
// The vector routines only subtract, so a product comes out negated.
func (b *block) filterMatrix(c *chunk, next *matrix) {
	setLines(&c.u, b.seen, c.lo, c.rows)
	b.setMove(c)
	b.setNoise(next, c)
	minusPU := &b.tall
	clear(minusPU.data)
	minusPU.subtractByTransposed(&c.p, &c.u)

	clear(b.small.data)
	for j := range simd.Lanes {
		column := b.small.column(j)
		for i := j; i < c.rows; i++ {
			column[i] = b.within[i-j][c.lo+j]
		}
		if j < c.rows {
			column[j] += b.noise[c.lo+j]
		} else {
			column[j] = 1
		}
	}
	b.small.subtractProduct(&c.u, minusPU)
	copy(c.l[:], b.small.data)
	simd.Factor(c.l[:], 0)

	setLines(&b.wide, b.left, c.lo, c.rows)
	for i := range b.band {
		simd.Pack(c.g.panels[i], b.wide.block(0, i), simd.Lanes)
	}
	b.band.subtractProduct(&c.g, &c.a, minusPU)
	copy(c.inverseRoot(), identity[:])
	simd.Tile(c.g.panels, 0, c.g.panels, 0, nil, c.l[:], nil, 0)

	minusPA := &b.square
	for i, panel := range minusPA.panels {
		clear(panel[:simd.Block*b.band[i].hi])
	}
	b.band.subtractByTransposed(minusPA, &c.p, &c.a, true)
	b.band.subtractProduct(next, &c.a, minusPA)
	for j := range b.band {
		simd.Tile(next.panels[j:], simd.Block*j, c.g.panels[j:], 0, c.g.panels[j], nil, nil, 0)
	}
	next.mirror()
}

var identity = [simd.Block]float64{0: 1, 9: 1, 18: 1, 27: 1, 36: 1, 45: 1, 54: 1, 63: 1}

// inverseRoot returns L⁻ᵀ.
func (c *chunk) inverseRoot() []float64 { return c.g.panels[len(c.g.panels)-1] }

// filterVector sets next to the mean after a chunk and whitened to its whitened
// innovations, given the mean before it and its readings, which it overwrites.
func (b *block) filterVector(c *chunk, next []float64, whitened *line, mean []float64, y *line) {
	for j := range y {
		y[j] = -y[j]
	}
	simd.MulVec(y[:], c.u.data, mean)
	*whitened = line{}
	simd.MulVecBack(whitened[:], c.inverseRoot(), y[:])
	clear(next)
	b.band.addProduct(next, &c.a, mean)
	for i := range b.band {
		simd.MulVec(next[simd.Lanes*i:], c.g.panels[i], whitened[:])
	}
}

func (chunked) filtered(b *block, dst []float64, steps int) {
	c := &b.chunks[b.chunkAt(steps)]
	c.p.pack(b.model.matrix(dst), b.model.states)
	b.packVectors(dst, c.m)
}

func (chunked) carryOver(b *block, rows [][]float64, step int) {
	k := b.chunkAt(step + 1)
	if b.chunks[k].lo != step+1 {
		return
	}
	mean, next := b.padded[:b.width], b.padded[b.width:]
	clear(mean)
	for _, x := range rows {
		var y, whitened line
		copy(mean, x)
		b.filterVector(&b.chunks[k-1], next, &whitened, mean, &y)
		for i := range x {
			x[i] = flush(next[i])
		}
	}
}
