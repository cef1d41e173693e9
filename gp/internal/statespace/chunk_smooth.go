package statespace

import "github.com/krige/krige/linalg/simd"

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
	c.n.symmetrize() // Beside mirrored blocks, any asymmetry would grow from chunk to chunk.
	return minusY, minusH, minusNK, inverse
}
