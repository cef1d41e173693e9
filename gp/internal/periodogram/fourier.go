package periodogram

import (
	"math"
	"math/bits"
)

// A transform is a fast Fourier transform whose size is a power of two, 4 or more.
type transform struct {
	roots []complex128 // roots[h+j] = exp(πi j/h), for each power of two h
	shift int
}

func newTransform(size int) transform {
	roots := make([]complex128, size)
	for j := range size / 2 {
		sin, cos := math.Sincos(2 * math.Pi * float64(j) / float64(size))
		roots[size/2+j] = complex(cos, sin)
	}
	for j := size/2 - 1; j > 0; j-- {
		roots[j] = roots[2*j]
	}
	return transform{roots, 32 - bits.TrailingZeros(uint(size))}
}

// place returns where apply leaves frequency k, which may be negative.
func (t transform) place(k int) uint32 { return bits.Reverse32(uint32(k)) >> t.shift }

// apply replaces z with Σⱼ zⱼ exp(2πi jk/len(z)), in the order of place.
func (t transform) apply(z []complex128) {
	size := len(z)
	if bits.TrailingZeros(uint(size))%2 == 1 {
		size /= 2
		a, b := z[:size], z[size:][:size]
		for j, root := range t.roots[size:][:size] {
			a[j], b[j] = a[j]+b[j], (a[j]-b[j])*root
		}
	}
	t.quarter(z, size)
}

// quarter transforms each run of z of the given size, which is a power of 4. It
// finishes one run before the next, so that most passes stay in the cache.
func (t transform) quarter(z []complex128, size int) {
	if size == 4 { // the last pass needs no multiplication
		for ; len(z) >= 4; z = z[4:] {
			z[0], z[1], z[2], z[3] = butterfly(z[0], z[1], z[2], z[3])
		}
		return
	}
	q := size / 4
	once, twice := t.roots[2*q:][:q], t.roots[q:][:q]
	for ; len(z) >= size; z = z[size:] {
		a, b, c, d := z[:q], z[q:][:q], z[2*q:][:q], z[3*q:][:q]
		for j := range a {
			y0, y2, y1, y3 := butterfly(a[j], b[j], c[j], d[j])
			a[j], b[j], c[j], d[j] = y0, y2*twice[j], y1*once[j], y3*(once[j]*twice[j])
		}
		t.quarter(z[:size], q)
	}
}

// butterfly returns the transform of four numbers, at the frequencies 0, 2, 1 and 3.
func butterfly(z0, z1, z2, z3 complex128) (y0, y2, y1, y3 complex128) {
	a, b, c, d := z0+z2, z1+z3, z0-z2, z1-z3
	d = complex(-imag(d), real(d))
	return a + b, a - b, c + d, c - d
}
