package statespace

import (
	"github.com/krige/krige/linalg"
	"github.com/krige/krige/linalg/simd"
)

// differentiate takes the filter in terms of Z = P − P∞, in which Q drops out, E
// becomes the kernel matrix M of the chunk's rows, and V the covariance V∞ of x′ and
// f. With x̂ = m + Z·r from before the chunk, and r′ and N′ from after it,
//
//	∂/∂M = ½(α·αᵀ − C⁻¹)        ∂/∂U = α·x̂ᵀ − H·Z
//	∂/∂V∞ = r′·αᵀ + N′·K        ∂/∂A = r′·x̂ᵀ − Y·Z
//
// where Y and H are those of smoothMatrix. The evaluator
// takes the first of these on to the kernel's values, and tracks take the rest.
func (chunked) differentiate(b *block, grad []float64, rows *filtering, rank int) {
	m, last := b.model, len(b.chunks)-1
	if rank+b.steps == len(rows.times) {
		b.flows = resize(b.flows, len(m.loadings))
		clear(b.flows)
	}
	kernel := rows.problem.Kernel
	kernel.Prepare(&b.points, b.gatherPoints(&rows.timeline, rank, b.steps), 0)

	cells, largest := m.chunkGradientTracks()
	spare := b.spareTracks(cells + largest)
	byA := cut(&spare, cells)
	clearTracks(byA, b.lanes)

	b.unpackCarry(&b.chunks[last], true)
	for k := last - 1; k >= 0; k-- {
		c := &b.chunks[k]
		byKernel := b.differentiateChunk(k, byA)
		kernel.Contract(&b.evaluator, grad, byKernel[:simd.Lanes*c.rows], &b.points, c.lo, &b.points, c.lo)
	}
	b.packCarry(&b.chunks[0], true)

	b.computeUntil(rows.times[rank:])
	flows := b.flows
	for k := range m.terms {
		t := &m.terms[k]
		b.differentiateTerm(grad, t, cut(&byA, t.size*t.size), spare, cut(&flows, len(t.loadings)))
	}
}

// gatherPoints returns the rows of x from a rank on, valid until the next call.
func (b *block) gatherPoints(t *timeline, rank, count int) linalg.Matrix {
	cols := t.points.Cols
	b.gathered = resize(b.gathered, count*cols)
	for i := range count {
		for j, v := range t.point(rank + i) {
			b.gathered[i*cols+j] = v
		}
	}
	return linalg.Matrix{Rows: count, Cols: cols, Stride: cols, Data: b.gathered}
}

// excess returns Z = P − P∞ before a chunk, in the scratch of Aᵀ.
func (b *block) excess(c *chunk) *matrix {
	z := &b.transposed
	copy(z.data, c.p.data)
	for i, variance := range b.model.variances {
		*z.at(i, i) -= variance
	}
	return z
}

// centre returns x̂ = m + Z·r of a target before a chunk, in the scratch.
func (b *block) centre(c *chunk, target int) []float64 {
	x, r := b.padded[:b.width], b.ofTarget(c.r, target)
	copy(x, b.ofTarget(c.m, target))
	for i, panel := range c.p.panels {
		simd.MulVec(x[simd.Lanes*i:], panel, r)
	}
	for i, variance := range b.model.variances {
		x[i] -= variance * r[i]
	}
	return x
}

// weights returns the α of a chunk and a target.
func (b *block) weights(c *chunk, target int) (alpha line) {
	copy(alpha[:c.rows], b.weight[target][c.lo:])
	return alpha
}

// differentiateChunk smooths chunk k and returns ∂/∂M. It puts ∂/∂U and ∂/∂V∞ in
// place of U and V, and sets the chunk's last step of byA to each term's ∂/∂A.
func (b *block) differentiateChunk(k int, byA []track) []float64 {
	c, next := &b.chunks[k], b.chunks[k+1].r
	b.smoothVectors(k)
	minusY, minusH, minusNK, inverse := b.smoothMatrix(k)
	z, centre, alpha := b.excess(c), b.centre(c, 0), b.weights(c, 0)

	store := func(tracks []track, src *matrix) {
		for i := range tracks {
			copyLine((*line)(tracks[i][c.lo:]), src.column(i))
		}
	}
	scale(minusH.data, minusH.data, -1)
	setOuter(b.flat.data, &alpha, centre)
	b.flat.subtractByTransposed(minusH, z)
	store(b.seen, &b.flat)

	setOuter(b.flat.data, &alpha, next)
	b.wide.setTransposed(minusNK)
	simd.Combine(b.flat.data, b.flat.data, b.wide.data, 1, -1, 0)
	store(b.left, &b.flat)

	product := &c.a // The band of Y·Z takes the place of A, which is done with.
	for i, span := range b.band {
		clear(b.band.of(product, i))
		for j := span.lo; j < span.hi; j++ {
			simd.Tile(product.panels[i:i+1], simd.Block*j, minusY.panels[i:], 0, z.panels[j], nil, nil, 0)
		}
	}
	for k := range b.model.terms {
		t := &b.model.terms[k]
		for i := range t.size {
			for j := range t.size {
				sum := 0.0
				for at, end := t.at, t.end(); at < end; at += t.size {
					sum += next[at+i]*centre[at+j] - *product.at(at+i, at+j)
				}
				byA[i*t.size+j][c.hi-1] = sum
			}
		}
		byA = byA[t.size*t.size:]
	}

	byKernel := b.wide.data[:simd.Block]
	setOuter(byKernel, &alpha, alpha[:])
	simd.Combine(byKernel, byKernel, inverse.data, 0.5, -0.5, 0)
	return byKernel
}

// chunkGradientTracks returns the number of elements in the terms' A, and the most
// spare tracks that differentiateTerm or correlate needs.
func (m *model) chunkGradientTracks() (cells, largest int) {
	for k := range m.terms {
		t := &m.terms[k]
		cells, largest = cells+t.size*t.size, max(largest, t.copies+3*t.size+t.shapeTracks())
	}
	return cells, largest
}

// differentiateTerm takes a term's part of ∂/∂U, ∂/∂V∞ and ∂/∂A on to its values.
// For each copy, U is the loading times the first row of the A since the start of
// the chunk, and V∞ is it times the variance and the first column of the A until the end.
func (b *block) differentiateTerm(grad []float64, t *term, byA, spare []track, flows []float64) {
	n, since, until := b.lanes, b.since.a[t.aAt:], b.until.a[t.aAt:]
	byH, byUntil := cut(&spare, t.copies), cut(&spare, t.size)
	clearTracks(byH, n)
	clearTracks(byUntil, n)
	for c := range t.copies {
		h := b.h[t.hAt+c][:]
		for i := range t.size {
			byU, byV := b.seen[t.at+c*t.size+i][:n], b.left[t.at+c*t.size+i][:n]
			scale(byV, byV, t.variance)
			simd.MulAdd(byA[i][:n], byU, h)
			simd.MulAdd(byUntil[i][:n], byV, h)
			if len(t.loadings) > 0 {
				simd.MulAdd(byH[c][:n], byU, since[i][:])
				simd.MulAdd(byH[c][:n], byV, until[i*t.size][:])
			}
		}
	}
	b.addByLoadings(grad, t, byH, flows)
	byVariance := 0.0
	for i := range t.size {
		byVariance += b.sum(&byUntil[i], &until[i*t.size])
	}
	t.addByVariance(grad, byVariance)
	if t.learnsShape() {
		b.since.addByShape(grad, t, byA, spare)
		clearTracks(byA, n)
		for i := range t.size {
			byA[i*t.size] = byUntil[i]
		}
		b.until.addByShape(grad, t, byA, spare)
	}
}
