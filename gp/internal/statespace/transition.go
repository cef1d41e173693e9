package statespace

import "github.com/krige/krige/linalg/simd"

// transitions holds A and Q for some steps of the given lengths.
type transitions struct {
	dt      track
	scratch scratch
	factorQ [maxFactorStates * (maxFactorStates + 1) / 2]track

	model *model
	steps int
	lanes int // steps, rounded up to whole lines

	longest float64 // of the steps, once compute has run

	a []track // τ and A of each factor, and A of each product, by rows
	q []track // the lower triangle of each term's Q

	_ [48]byte // fills the last cache line, so that tracks that follow stay aligned
}

// fit readies tr for a model, reusing its storage.
func (tr *transitions) fit(m *model) { tr.model, tr.a = m, resize(tr.a, m.aTracks) }

// setSteps says how many of dt count.
func (tr *transitions) setSteps(steps int) {
	tr.steps, tr.lanes = steps, simd.Pad(steps)
	clear(tr.dt[steps:tr.lanes])
}

// sum returns Σ x·y over the steps.
func (tr *transitions) sum(x, y *track) float64 { return simd.Dot(x[:tr.steps], y[:tr.steps]) }

// compute works out A, and Q if that is wanted.
func (tr *transitions) compute(withNoise bool) {
	tr.longest = simd.Largest(tr.dt[:tr.lanes])
	if withNoise {
		tr.q = resize(tr.q, tr.model.qTracks)
	}
	for i := range tr.model.terms {
		t := &tr.model.terms[i]
		var q []track
		if withNoise {
			q = tr.q[t.qAt:]
		}
		tr.factorTransition(q, &t.factors[0], t.variance)
		if len(t.factors) > 1 {
			tr.multiplyFactors(q, t)
		}
	}
}

// moveTerm sets dst = A·x, or Aᵀx, for one copy of a term. At each step it uses the
// A of the step that is so many later.
func (tr *transitions) moveTerm(dst, x []track, t *term, later int, transpose bool) {
	a, down, across := tr.a[t.aAt:], t.size, 1
	if transpose {
		down, across = 1, t.size
	}
	for i := range t.size {
		sum := dst[i][:tr.lanes]
		simd.Mul(sum, a[i*down][later:], x[0][:])
		for j := 1; j < t.size; j++ {
			simd.MulAdd(sum, a[i*down+j*across][later:], x[j][:])
		}
	}
}

// multiplyFactors completes A of a product and, unless q is nil, its Q, given
// those of its first factor.
func (tr *transitions) multiplyFactors(q []track, t *term) {
	for j, size := 1, t.factors[0].states; j < len(t.factors); j++ {
		f := &t.factors[j]
		if q == nil {
			tr.factorTransition(nil, f, 1)
		} else {
			tr.factorTransition(tr.factorQ[:], f, 1)
			tr.multiplyNoise(q, size, t.variance, tr.factorQ[:], f.states)
		}
		size *= f.states
	}
	tr.kronecker(tr.a[t.aAt:], t, nil, nil)
}

// kronecker sets dst to the Kronecker product of the A of a term's factors,
// with standIn in place of that of the factor swapped, if there is one.
func (tr *transitions) kronecker(dst []track, t *term, swapped *factor, standIn []track) {
	copy(dst[0][:tr.lanes], ones[:])
	size := 1
	for i := range t.factors {
		f := &t.factors[i]
		_, a := tr.factorTracks(f)
		if f == swapped {
			a = standIn
		}
		// Going backward, each element is read before its place is taken.
		n := f.states
		for from := size*size - 1; from >= 0; from-- {
			corner := (from/size*size*n + from%size) * n
			for k := n*n - 1; k >= 0; k-- {
				simd.Mul(dst[corner+k/n*size*n+k%n][:tr.lanes], dst[from][:], a[k][:])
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
func (tr *transitions) multiplyNoise(q []track, size int, variance float64, other []track, n int) {
	old, rest := tr.scratch.values[0][:tr.lanes], tr.scratch.values[1][:tr.lanes]
	for i := size - 1; i >= 0; i-- {
		for j := i; j >= 0; j-- {
			copy(old, q[lower(i, j)][:])
			if i == j {
				simd.Affine(rest, old, -1, variance)
			} else {
				scale(rest, old, -1)
			}
			for k := range n {
				for l := range min(n, (i-j)*n+k+1) {
					dst := q[lower(i*n+k, j*n+l)][:tr.lanes]
					simd.Mul(dst, rest, other[lower(k, l)][:])
					if k == l {
						add(dst, old)
					}
				}
			}
		}
	}
}
