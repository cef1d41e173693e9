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
	within [simd.Lanes]track // E, with its element (i+lag, i) in step i of track lag

	chunks    []chunk             // and then one without steps, for the moments after the last
	beforeEnd [simd.Lanes][]uint8 // the steps that lie so many before the last of their chunk
	holds     content
	band      band
	entries   []entry
	width     int // of a padded state

	seen, left []track // U and Vᵀ, a column in each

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
	b.entries = b.entries[:0]
	for t, at := range m.copies {
		for i := range t.size {
			for j := range t.size {
				row, column := at+i, at+j
				place := row/simd.Lanes*simd.Lanes*b.width + simd.Lanes*column + row%simd.Lanes
				b.entries = append(b.entries, entry{at: place, a: t.aAt + i*t.size + j, q: t.qAt + lower(i, j)})
			}
		}
	}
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
	for lag := range b.beforeEnd {
		b.beforeEnd[lag] = b.beforeEnd[lag][:0]
	}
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
		for lag := range hi - lo {
			b.beforeEnd[lag] = append(b.beforeEnd[lag], uint8(hi-1-lag))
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

// queriesInBlock bounds the number of chunks, since each query ends one.
const queriesInBlock = 8

func (chunked) mostQueries() int { return queriesInBlock }

func (chunked) stepTime(m *model) float64 {
	panels, time := float64(simd.Pad(m.states)/simd.Lanes), 40.0
	for k := range m.terms {
		t := &m.terms[k]
		time += 8*float64(len(t.factors)) + float64(t.size*t.size*len(t.factors)) + 3*float64(t.copies)
	}
	return time + 15*panels + 10*panels*panels
}

func (chunked) numbers(m *model, targets int) int {
	const fixed = 8192 // the evaluator's workspace, and headers
	width := simd.Pad(m.states)
	cells, largest := m.chunkGradientTracks()
	perChunk := 3*width*width + (2*simd.Lanes+2*targets+16)*width + 2*simd.Diagonal + simd.Lanes*targets + 32
	chunks := blockSteps/simd.Lanes + queriesInBlock + 1
	return fixed + 6*m.states*m.terms[0].size + (chunks+1)*perChunk + (2*m.states+cells+largest)*len(track{})
}
