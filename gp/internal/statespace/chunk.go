package statespace

import (
	"github.com/krige/krige/kernels/eval"
	"github.com/krige/krige/linalg/simd"
)

// chunked is the method for any model. It takes up to 8 readings at once, so that
// its work is products of matrices.
//
// Let x be the state before such a chunk, x′ that at its last step, and f the
// values at its rows. Then f = U·x + e and x′ = A·x + w, where e and w come from
// the process noise within the chunk. With E = Cov(e, e), V = Cov(w, e) and
// Q = Cov(w, w), a step of the filter is
//
//	L·Lᵀ = U·P·Uᵀ + E + noise        G = (A·P·Uᵀ + V)·L⁻ᵀ
//	m ← A·m + G·L⁻¹(y − U·m)         P ← A·P·Aᵀ + Q − G·Gᵀ
//
// and one of the smoother, with K = G·L⁻¹ and T = A − K·U, is
//
//	α = L⁻ᵀL⁻¹(y − U·m) − Kᵀr        r ← Aᵀr + Uᵀα        N ← TᵀN·T + UᵀL⁻ᵀL⁻¹U
type chunked struct{}

// A chunk is a run of steps, of which only the last may be a query. It keeps the
// moments from before its first step. Vectors are padded to whole lines.
type chunk struct {
	lo, hi int // its steps
	rows   int // of which so many are readings

	p, n     matrix
	m, r     []float64 // for each target
	whitened []line    // L⁻¹(y − U·m), for each target

	a matrix // banded
	u matrix
	g matrix // with L⁻ᵀ as a further panel
	l [simd.Diagonal]float64
}

// chunkWork is the storage of the chunked method.
type chunkWork struct {
	chunks []chunk // and then one without steps, for the moments after the last
	band   band
	width  int // of a padded state

	seen, left []track           // U and Vᵀ, a column in each
	within     [simd.Lanes]track // E, with its element (i+lag, i) in step i of track lag

	// Scratch, by its shape: states by states, states by rows, rows by states, and rows by rows.
	square, transposed matrix
	tall, gains        matrix
	wide, flat         matrix
	small              matrix
	padded             []float64

	// The kernel between the rows of one chunk is left to the evaluator.
	gathered  []float64
	points    eval.Points
	evaluator eval.Workspace

	flows []float64 // the gradient's, for each loading
	runs  []run     // a batch's
}

func (chunked) fit(b *block) {
	m := b.model
	b.band.set(m)
	panels := len(b.band)
	b.width = simd.Lanes * panels
	b.since.fit(m)
	b.seen, b.left, b.padded = resize(b.seen, m.states), resize(b.left, m.states), resize(b.padded, 2*b.width)
	b.square.shape(panels, panels)
	b.transposed.shape(panels, panels)
	b.tall.shape(panels, 1)
	b.gains.shape(panels+1, 1)
	b.wide.shape(1, panels)
	b.flat.shape(1, panels)
	b.small.shape(1, 1)
}

// divide cuts the steps into chunks, and sets the time since the start of each.
func (b *block) divide() {
	b.chunks = b.chunks[:0]
	b.since.setSteps(b.steps)
	for lo, hi := 0, 0; ; lo = hi {
		rows, elapsed := 0, 0.0
		for end := min(lo+simd.Lanes, b.steps); hi < end && hi == lo+rows; hi++ {
			elapsed += b.dt[hi]
			if b.since.dt[hi] = elapsed; b.noise[hi] != unobserved {
				rows++
			}
		}
		b.addChunk(lo, hi, rows)
		if lo == hi {
			return
		}
	}
}

func (b *block) addChunk(lo, hi, rows int) {
	if len(b.chunks) == cap(b.chunks) {
		b.chunks = append(b.chunks, chunk{})
	} else {
		b.chunks = b.chunks[:len(b.chunks)+1]
	}
	c, panels, targets := &b.chunks[len(b.chunks)-1], len(b.band), len(b.y)
	c.lo, c.hi, c.rows = lo, hi, rows
	c.m, c.r, c.whitened = resize(c.m, targets*b.width), resize(c.r, targets*b.width), resize(c.whitened, targets)
	c.p.shape(panels, panels)
	c.a.shape(panels, panels)
	c.u.shape(1, panels)
	c.g.shape(panels+1, 1)
}

// chunkAt returns the index of the first chunk that starts at or after a step.
func (b *block) chunkAt(step int) int {
	k := step / simd.Lanes
	for b.chunks[k].lo < step {
		k++
	}
	return k
}

// ofTarget returns one target's part of the m or r of a chunk.
func (b *block) ofTarget(vectors []float64, target int) []float64 {
	return vectors[target*b.width:][:b.width]
}

// unpackVectors sets the m or r of a chunk from moments.
func (b *block) unpackVectors(vectors, moments []float64) {
	clear(vectors)
	for target := range b.y {
		copy(b.ofTarget(vectors, target), b.model.vector(moments, target))
	}
}

// packVectors is the reverse of unpackVectors.
func (b *block) packVectors(moments, vectors []float64) {
	for target := range b.y {
		copy(b.model.vector(moments, target), b.ofTarget(vectors, target))
	}
}

// loadCopies sets the tracks of a term's states in dst to the loading of each copy
// times the tracks of one copy, which lie stride apart in src.
func (b *block) loadCopies(dst []track, t *term, src []track, stride int) {
	for c := range t.copies {
		for i := range t.size {
			simd.Mul(dst[t.at+c*t.size+i][:b.lanes], b.h[t.hAt+c][:], src[i*stride][:])
		}
	}
}

// correlate works out U, V and E of a term for all chunks. It starts from the
// covariance of the state at each step with that step's e, and carries it to the
// later steps. No difference of large numbers arises, as one would from P∞.
func (b *block) correlate(t *term) {
	b.loadCopies(b.seen, t, b.since.a[t.aAt:], 1)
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
		for k := range len(b.chunks) - 1 {
			if step := b.chunks[k].hi - 1 - lag; step >= b.chunks[k].lo {
				for i := range atEnd {
					atEnd[i][step] = carried[i][step]
				}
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
	for j := range tracks {
		copyLine(dst.column(j), (*line)(tracks[j][lo:]))
	}
	clear(dst.data[simd.Lanes*len(tracks):])
}

// copyLine goes through a variable, which spares the call that allows for overlap.
func copyLine(dst, src *line) {
	values := *src
	*dst = values
}

// setMove sets the A of a chunk, and sets q to its Q on and below the diagonal blocks.
func (b *block) setMove(c *chunk, q *matrix) {
	for i := range b.band {
		clear(b.band.of(&c.a, i))
	}
	clear(q.data)
	for k := range b.model.terms {
		t := &b.model.terms[k]
		for i := range t.size {
			for j := range t.size {
				a, noise := b.since.a[t.aAt+i*t.size+j][c.hi-1], b.since.q[t.qAt+lower(i, j)][c.hi-1]
				for at, end := t.at, t.end(); at < end; at += t.size {
					*c.a.at(at+i, at+j), *q.at(at+i, at+j) = a, noise
				}
			}
		}
	}
}

func (chunked) filter(b *block, start []float64) {
	b.divide()
	b.chunks[0].p.unpack(b.model.matrix(start), b.model.states)
	b.unpackVectors(b.chunks[0].m, start)
	b.compute(false)
	b.since.compute(true)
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
	b.setMove(c, next)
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
	clear(minusPA.data)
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

func (chunked) smooth(b *block, lo, hi int, withMatrix bool) {
	first, last := b.chunkAt(lo), b.chunkAt(hi)
	b.unpackCarry(&b.chunks[last], withMatrix)
	for k := last - 1; k >= first; k-- {
		b.smoothVectors(k)
		if withMatrix {
			b.smoothMatrix(k)
		}
	}
	b.packCarry(&b.chunks[first], withMatrix)
}

func (b *block) unpackCarry(c *chunk, withMatrix bool) {
	b.unpackVectors(c.r, b.carry)
	if withMatrix {
		c.n.shape(len(b.band), len(b.band))
		c.n.unpack(b.model.matrix(b.carry), b.model.states)
	}
}

func (b *block) packCarry(c *chunk, withMatrix bool) {
	b.packVectors(b.carry, c.r)
	if withMatrix {
		c.n.pack(b.model.matrix(b.carry), b.model.states)
	}
}

func (chunked) smoothed(b *block, dst []float64, step int) {
	c := &b.chunks[b.chunkAt(step+1)]
	c.n.pack(b.model.matrix(dst), b.model.states)
	b.packVectors(dst, c.r)
}

// smoothVectors takes each r back over chunk k, and sets the weights of its rows.
func (b *block) smoothVectors(k int) {
	c := &b.chunks[k]
	for target := range b.y {
		r, next := b.ofTarget(c.r, target), b.ofTarget(b.chunks[k+1].r, target)
		var alpha line
		w := c.whitened[target]
		clear(r)
		for i, span := range b.band {
			simd.MulVecBack(w[:], c.g.panels[i], next[simd.Lanes*i:])
			simd.MulVecBack(r[simd.Lanes*span.lo:simd.Lanes*span.hi], b.band.of(&c.a, i), next[simd.Lanes*i:])
		}
		simd.MulVec(alpha[:], c.inverseRoot(), w[:])
		simd.MulVecBack(r, c.u.data, alpha[:])
		scale(r, r, -1)
		copy(b.weight[target][c.lo:], alpha[:c.rows])
	}
}

// smoothMatrix takes N back over chunk k, as AᵀY + UᵀH with Y = N·T and
// H = L⁻ᵀL⁻¹U − KᵀY. Multiplied out, TᵀN·T would cancel where the noise is small and
// the state still vague. It returns what the gradient needs, in the scratch.
func (b *block) smoothMatrix(k int) (minusY, minusH, minusNK, inverse *matrix) {
	c, next, panels := &b.chunks[k], &b.chunks[k+1], len(b.band)
	minusY, minusH, minusNK, inverse = &b.square, &b.wide, &b.tall, &b.small

	copy(b.gains.data, c.g.data)
	simd.TileBack(b.gains.panels, 0, b.gains.panels, 0, nil, c.l[:])
	gains, gainsT := matrix{panels: b.gains.panels[:panels]}, &b.flat
	gainsT.setTransposed(&gains)
	copy(inverse.data, b.gains.panels[panels])
	for i, span := range b.band {
		for j := span.lo; j < span.hi; j++ {
			simd.Pack(b.transposed.block(i, j), c.a.block(j, i), simd.Lanes)
		}
	}

	clear(minusNK.data)
	minusNK.subtractByTransposed(&next.n, gainsT)
	clear(minusY.data)
	b.band.subtractByTransposed(minusY, &next.n, &b.transposed, false)
	minusY.subtractProduct(minusNK, &c.u)
	clear(minusH.data)
	minusH.subtractProduct(inverse, &c.u)
	minusH.subtractProduct(gainsT, minusY)

	inverse.subtractProduct(gainsT, minusNK) // This makes it the chunk's block of C⁻¹.
	for j := range c.rows {
		b.inverse[c.lo+j] = inverse.column(j)[j]
	}

	c.n.shape(panels, panels)
	clear(c.n.data)
	b.band.subtractProduct(&c.n, &b.transposed, minusY)
	uT := &gains
	uT.setTransposed(&c.u)
	for j := range panels {
		simd.TileBack(c.n.panels[j:], simd.Block*j, uT.panels[j:], 0, minusH.panels, nil)
	}
	c.n.mirror()
	return minusY, minusH, minusNK, inverse
}

// queriesInBlock bounds the number of chunks, since each query ends one.
const queriesInBlock = 8

func (chunked) mostQueries() int { return queriesInBlock }

func (chunked) stepTime(m *model) float64 {
	panels, time := float64(simd.Pad(m.states)/simd.Lanes), 40.0
	for k := range m.terms {
		t := &m.terms[k]
		time += 8*float64(len(t.factors)) + 2*float64(t.size*t.size*len(t.factors)) + 3*float64(t.copies)
	}
	return time + 15*panels + 10*panels*panels
}

func (chunked) numbers(m *model, targets int) int {
	const fixed = 8192 // the evaluator's workspace, and headers
	width, cells, largest := simd.Pad(m.states), 0, 0
	for k := range m.terms {
		t := &m.terms[k]
		cells, largest = cells+t.size*t.size, max(largest, t.chunkGradientTracks())
	}
	perChunk := 3*width*width + (2*simd.Lanes+2*targets+16)*width + 2*simd.Diagonal + simd.Lanes*targets + 32
	chunks := blockSteps/simd.Lanes + queriesInBlock + 1
	return fixed + (chunks+1)*perChunk + (2*m.states+cells+largest)*len(track{})
}
