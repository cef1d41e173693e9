package statespace

import (
	"sync"

	"github.com/krige/krige/linalg/packed"
	"github.com/krige/krige/linalg/simd"
)

// blockSteps is the most steps in a block: enough to pay for the calls of the
// vector routines, and few enough for a small model to stay in the nearest cache.
// It is a power of two.
const blockSteps = 128

// A track holds one quantity for each step of a block. The spare line has room
// for the state after the last step, and keeps tracks off one another's cache sets.
type track [blockSteps + simd.Lanes]float64

// unobserved stands for the noise of a step that has no reading.
const unobserved = -1

// A block is the workspace of one goroutine: a run of steps, and what the
// filter and the smoother make of it. A step moves the state by dt, then reads y.
type block struct {
	dt, y, noise track

	// The filter's results, which without a reading are 0, 0 and 1.
	precision  track // 1/S, where S is the variance of the innovation
	innovation track // y less its prediction
	kept       track // noise/S

	// The smoother's results.
	weight  track // C⁻¹y
	inverse track // the diagonal of C⁻¹

	scratch scratch
	factorQ [6]track
	idle    track // zeros, for the state that a pair lacks

	model *model
	steps int
	lanes int // steps, rounded up to whole lines

	a        []track     // τ and A of each factor, and A of each product, by rows
	q        []track     // the lower triangle of each term's Q
	gain     []track     // the Kalman gain K
	filtered []track     // (m, P) before step i in column i, and so after it in column i+1
	adjoint  []track     // (r, N) of the state that step i predicts
	tracks   []track     // the storage of all these
	spare    []track     // the gradient's
	columns  [][]float64 // the whitened targets, in the order of the summary

	carry  []float64 // a moment on its way between blocks
	moment []float64 // a spare one
	square []float64 // an unpacked one
	u, v   []float64 // vectors of the size of the state

	pairs []pair
	cells []cell

	source [blockSteps]int // the row of each step, in the problem or among the queries
}

// blocks serves all solvers, since a new block costs more than a small fit.
var blocks = sync.Pool{New: func() any { return new(block) }}

// borrow returns a workspace for m, to be released.
func (m *model) borrow() *block {
	b, _ := blocks.Get().(*block)
	b.fit(m)
	return b
}

func (b *block) release() { blocks.Put(b) }

// fit makes b a workspace for m, reusing its storage.
func (b *block) fit(m *model) {
	if b.model == nil {
		fill(b.scratch.ones[:], 1)
	}
	b.model = m
	d, moment := m.states, m.momentLen()
	b.tracks = packed.Lengthen(b.tracks, m.blockTracks())
	rest := b.tracks
	b.a, rest = cut(rest, m.aTracks)
	b.q, rest = cut(rest, m.qTracks)
	b.gain, rest = cut(rest, d)
	b.filtered, b.adjoint = cut(rest, moment)
	b.carry, b.moment, b.square = packed.Lengthen(b.carry, moment), packed.Lengthen(b.moment, moment), packed.Lengthen(b.square, (d+1)*d)
	b.u, b.v = packed.Lengthen(b.u, d), packed.Lengthen(b.v, d)
	if m.prepare != nil {
		m.prepare(b)
	}
}

func (m *model) blockTracks() int {
	return m.aTracks + m.qTracks + m.states + 2*m.momentLen()
}

// getColumn sets dst to the values of the first tracks at step i.
func getColumn(dst []float64, tracks []track, i int) {
	for k := range dst {
		dst[k] = tracks[k][i]
	}
}

// setColumn is the reverse of getColumn.
func setColumn(tracks []track, i int, src []float64) {
	for k, v := range src {
		tracks[k][i] = v
	}
}

func cut(tracks []track, n int) (head, rest []track) { return tracks[:n], tracks[n:] }

func fill(dst []float64, v float64) {
	for i := range dst {
		dst[i] = v
	}
}
