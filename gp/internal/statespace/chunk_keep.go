package statespace

import "github.com/krige/krige/linalg/simd"

// Most of the filter's time goes into P, which a mean does not need. The smoother
// takes r back through the G and L of each chunk, and then x̂ comes forward as
//
//	x̂ ← A·x̂ + V∞·α
//
// with the names of differentiate.

func (chunked) gainsLen(m *model, targets int) int {
	if m.states <= 2*simd.Lanes { // The memory would cost a fit a tenth of its time.
		return 0
	}
	return blockSteps * (simd.Pad(m.states) + simd.Lanes + targets)
}

func (chunked) keepGains(b *block, dst []float64) {
	for k := range len(b.chunks) - 1 {
		c := &b.chunks[k]
		copy(cut(&dst, len(c.g.data)), c.g.data)
		for target := range c.whitened {
			copy(cut(&dst, simd.Lanes), c.whitened[target][:])
		}
	}
}

func (chunked) recallGains(b *block, start, gains []float64) {
	b.begin(start)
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
}

// What the chunks of a block hold about the state before them.
const (
	allMoments   = iota // m and P
	firstMoments        // those only in the first chunk
	centres             // x̂, in place of m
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
