package statespace

import "github.com/krige/krige/linalg/simd"

// termTracks returns the tracks from a term's A on, and from its Q on.
func (b *block) termTracks(t *term) (a, q []track) {
	return b.a[t.aAt:], b.q[t.qAt:]
}

// transitions computes A and Q for the given number of steps, from dt.
func (b *block) transitions(steps int) { b.moves(steps, true) }

// moves is transitions with or without Q.
func (b *block) moves(steps int, withNoise bool) {
	b.steps, b.lanes = steps, simd.Pad(steps)
	clear(b.dt[steps:b.lanes])
	for i := range b.model.terms {
		t := &b.model.terms[i]
		var q []track
		if withNoise {
			q = b.q[t.qAt:]
		}
		b.factorTransition(q, &t.factors[0], t.variance)
		if len(t.factors) > 1 {
			b.model.multiplyFactors(b, q, t)
		}
	}
}

// multiplyFactors completes A of a product and, unless q is nil, its Q, given
// those of its first factor.
func (b *block) multiplyFactors(q []track, t *term) {
	for j, size := 1, t.factors[0].states; j < len(t.factors); j++ {
		f := &t.factors[j]
		if q == nil {
			b.factorTransition(nil, f, 1)
		} else {
			b.factorTransition(b.factorQ[:], f, 1)
			b.multiplyNoise(q, size, t.variance, b.factorQ[:], f.states)
		}
		size *= f.states
	}
	b.kronecker(b.a[t.aAt:], t, nil, nil)
}

// kronecker sets dst to the Kronecker product of the A of a term's factors,
// with standIn in place of that of the factor swapped, if there is one.
func (b *block) kronecker(dst []track, t *term, swapped *factor, standIn []track) {
	dst[0] = b.scratch.ones
	size := 1
	for i := range t.factors {
		f := &t.factors[i]
		_, a := b.factorTracks(f)
		if f == swapped {
			a = standIn
		}
		// Going backward, each element is read before its place is taken.
		n := f.states
		for from := size*size - 1; from >= 0; from-- {
			corner := (from/size*size*n + from%size) * n
			for k := n*n - 1; k >= 0; k-- {
				simd.Mul(dst[corner+k/n*size*n+k%n][:b.lanes], dst[from][:], a[k][:])
			}
		}
		size *= n
	}
}

// multiplyNoise takes q, of the given size and stationary variance, to the
// process noise of its product with a factor of n states and noise other:
//
//	q⊗I + (variance·I − q)⊗other
//
// Both parts are covariances, so nothing cancels. It works in place as
// kronecker does.
func (b *block) multiplyNoise(q []track, size int, variance float64, other []track, n int) {
	old, rest := b.scratch.values[0][:b.lanes], b.scratch.values[1][:b.lanes]
	for i := size - 1; i >= 0; i-- {
		for j := i; j >= 0; j-- {
			copy(old, q[lower(i, j)][:])
			if i == j {
				simd.Combine(rest, old, old, -1, 0, variance)
			} else {
				scale(rest, old, -1)
			}
			for k := range n {
				for l := range min(n, (i-j)*n+k+1) {
					dst := q[lower(i*n+k, j*n+l)][:b.lanes]
					simd.Mul(dst, rest, other[lower(k, l)][:])
					if k == l {
						add(dst, old)
					}
				}
			}
		}
	}
}
