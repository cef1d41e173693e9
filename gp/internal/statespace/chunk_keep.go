package statespace

import (
	"github.com/krige/krige/linalg/packed"
	"github.com/krige/krige/linalg/simd"
)

// Most of the filter's time goes into P, which a mean does not need. The smoother
// takes r back through the G and L of each chunk, and then x̂ comes forward as
//
//	x̂ ← A·x̂ + V∞·α
//
// with the names of differentiate.

// mostGains bounds how many numbers a solver keeps for its means.
const mostGains = 1 << 21

// gainsLen returns how many numbers are kept of a whole block: G, L⁻ᵀ and the whitened
// innovations. A smaller model keeps none, since that would slow its fit by a tenth.
func (m *model) gainsLen(targets int) int {
	if m.states <= max(2*simd.Lanes, mostUnrolled) {
		return 0
	}
	return blockSteps * (simd.Pad(m.states) + simd.Lanes + targets)
}

// keepGains keeps those of b, which has been filtered from rank lo, if it is the
// next whole block and there is room. It makes room for all up to rank hi at once.
func (f *filtering) keepGains(b *block, lo, hi int) {
	size, used := f.model.gainsLen(len(b.y)), len(f.gains)
	if size == 0 || b.steps < blockSteps || used != lo/blockSteps*size || used+size > mostGains {
		return
	}
	f.gains = packed.Lengthen(f.gains, min(hi/blockSteps, mostGains/size)*size)[:used+size]
	dst := f.gains[used:]
	for k := range len(b.chunks) - 1 {
		c := &b.chunks[k]
		copy(cut(&dst, len(c.g.data)), c.g.data)
		for target := range c.whitened {
			copy(cut(&dst, simd.Lanes), c.whitened[target][:])
		}
	}
}

// recallGains takes the place of replay for a caller that needs only the means of
// all targets. It reports whether the gains of the block were kept.
func (f *filtering) recallGains(b *block, lo int) bool {
	at := lo / blockSteps * f.model.gainsLen(len(b.y))
	if at >= len(f.gains) {
		return false
	}
	gains := f.gains[at:]
	f.loadRows(b, lo, lo+blockSteps)
	b.begin(f.start(lo))
	b.since.compute(false)
	b.loadSeen()
	for k := range len(b.chunks) - 1 {
		c := &b.chunks[k]
		setLines(&c.u, b.seen, c.lo, c.rows)
		b.setMove(c)
		copy(c.g.data, cut(&gains, len(c.g.data)))
		for target := range c.whitened {
			c.whitened[target] = line(cut(&gains, simd.Lanes))
		}
	}
	b.holds = firstMoments
	return true
}

// A content says what the chunks of a block hold about the state before them.
type content int

const (
	allMoments   content = iota // m and P
	firstMoments                // those only in the first chunk
	centres                     // x̂, in place of m
)

// findCentres gives each chunk its x̂, once they are smoothed. The steps have the given times.
func (b *block) findCentres(times []float64) {
	if b.holds == firstMoments {
		b.computeUntil(times)
		b.loadLeft()
	}
	for target := range b.y {
		for k := range b.chunks {
			x := b.ofTarget(b.chunks[k].m, target)
			if k == 0 || b.holds == allMoments {
				copy(x, b.centre(&b.chunks[k], target))
				continue
			}
			before := &b.chunks[k-1]
			alpha := b.weights(before, target)
			setLines(&b.wide, b.left, before.lo, before.rows)
			clear(x)
			simd.MulVecBack(x, b.wide.data, alpha[:])
			scale(x, x, -1)
			b.band.addProduct(x, &before.a, b.ofTarget(before.m, target))
		}
	}
	b.holds = centres
}
