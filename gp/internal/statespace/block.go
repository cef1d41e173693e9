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

// zeros is only ever read.
var zeros track

// ones is only ever read.
var ones = func() (t track) {
	for i := range t {
		t[i] = 1
	}
	return t
}()

// unobserved stands for the noise of a query, which is a step without a reading.
const unobserved = -1

// A block is the workspace of one goroutine: a run of steps, and what the
// filter and the smoother make of it. A step moves the state by dt, then reads y.
type block struct {
	// Tracks come first, which aligns them with the cache's lines.
	transitions

	// The last state that is known before a step, and the next, are joined to it by
	// these. A batch uses them for its queries.
	since, until transitions

	noise     track
	precision track // from the filter: 1/S, where S is the variance of the innovation; 0 at a query
	kept      track // from the stepwise filter: noise/S, or 1 at a query
	inverse   track // from the smoother: the diagonal of C⁻¹

	// Each method uses one of these.
	chunkWork
	stepwiseWork

	across laneFilter // for the stretches of a long series

	h []track // the loadings, and what they are made from

	// These have a track for each target.
	y          []track
	innovation []track // from the filter: y less its prediction
	weight     []track // from the smoother: C⁻¹y

	carry         []float64 // moments on their way between blocks
	before, after []float64 // (m, P) and (r, N) at one place
	u, v          []float64 // vectors of the size of the state
	spare         []track
	columns       [][]float64
	byRoot        []float64

	source [blockSteps]int // the row of each step, in the problem or among the queries
}

// blocks serves all solvers, since a new block costs more than a small fit.
var blocks = sync.Pool{New: func() any { return new(block) }}

// borrow returns a workspace for m and so many targets, to be released.
func (m *model) borrow(targets int) *block {
	b := m.borrowBare()
	b.y, b.innovation, b.weight = resize(b.y, targets), resize(b.innovation, targets), resize(b.weight, targets)
	size := m.momentsLen(targets)
	b.carry, b.before, b.after = resize(b.carry, size), resize(b.before, size), resize(b.after, size)
	m.method.fit(b)
	return b
}

// borrowBare is borrow for a workspace that neither filters nor smooths.
func (m *model) borrowBare() *block {
	b, _ := blocks.Get().(*block)
	b.fit(m)
	if b.h == nil {
		b.h = []track{ones}
	}
	b.h, b.u, b.v = resize(b.h, m.hTracks), resize(b.u, m.states), resize(b.v, m.states)
	return b
}

func (b *block) release() { blocks.Put(b) }

// resize returns s with length n. It keeps the first elements.
func resize[T any](s []T, n int) []T {
	if n <= cap(s) {
		return s[:n]
	}
	grown := make([]T, n)
	copy(grown, s[:cap(s)])
	return grown
}

// spareTracks returns n tracks of undefined content, valid until the next call.
func (b *block) spareTracks(n int) []track {
	b.spare = packed.Resize(b.spare, n)
	return b.spare
}

// getColumn sets dst to the values of the first tracks at step i.
func getColumn(dst []float64, tracks []track, i int) {
	tracks = tracks[:len(dst)]
	for k := range dst {
		dst[k] = tracks[k][i]
	}
}

// setColumn is the reverse of getColumn.
func setColumn(tracks []track, i int, src []float64) {
	tracks = tracks[:len(src)]
	for k, v := range src {
		tracks[k][i] = v
	}
}

// clearTracks zeroes the first n steps of each track.
func clearTracks(tracks []track, n int) {
	for k := range tracks {
		clear(tracks[k][:n])
	}
}

// cut takes the first n elements off a slice.
func cut[T any](from *[]T, n int) []T {
	head := (*from)[:n:n]
	*from = (*from)[n:]
	return head
}
