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
	for half := len(z) / 2; half > 2; half /= 2 {
		roots := t.roots[half:][:half]
		for at := 0; at < len(z); at += 2 * half {
			a, b := z[at:][:half], z[at+half:][:half]
			for j, root := range roots {
				a[j], b[j] = a[j]+b[j], (a[j]-b[j])*root
			}
		}
	}
	// The last two passes need no multiplication.
	for ; len(z) >= 4; z = z[4:] {
		a, b, c, d := z[0]+z[2], z[1]+z[3], z[0]-z[2], z[1]-z[3]
		d = complex(-imag(d), real(d))
		z[0], z[1], z[2], z[3] = a+b, a-b, c+d, c-d
	}
}
