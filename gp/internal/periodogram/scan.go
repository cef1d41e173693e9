package periodogram

import (
	"context"
	"math"
	"math/bits"

	"github.com/krige/krige/linalg/simd"
)

// The frequencies in a block: enough to outweigh a pass over the readings, and
// few enough to bound the memory and the wait for cancellation.
const minBlock, maxBlock = 1 << 7, 1 << 18

// scan passes to emit, block by block, Σₕ |Σᵢ wᵢ yᵢ exp(2πi h f tᵢ)|²/h over the
// harmonics h, at count frequencies f from lo on, to about 1% in amplitude.
// Dividing by h keeps a wave from tying with its half and third. The groups
// add up, each in units of what its noise alone would give.
//
// It is a non-uniform Fourier transform: shift the block's middle to frequency
// zero, spread the readings on a grid with a cubic B-spline, transform, and
// divide by the spline's own transform.
func (s *Series) scan(ctx context.Context, lo float64, count int, emit func(powers []float64)) error {
	block := 1 << bits.Len(uint(min(max(min(4*s.n/len(s.groups), count), minBlock), maxBlock)-1))
	grid := make([]complex128, 2*block)
	fourier := newTransform(len(grid))
	powers, gain := make([]float64, block), make([]float64, block)
	for k := range gain {
		gain[k] = math.Pow(sinc(float64(k-block/2)/float64(len(grid))), -8)
	}
	shares := make([]float64, len(s.groups))
	for i, g := range s.groups {
		shares[i] = float64(g.n) / max(g.variance(), 1e-100)
	}
	for first := 0; first < count; first += block {
		middle := lo + float64(first+block/2)/scanDensity
		clear(powers)
		for h := 1; h <= harmonics; h++ {
			for i, g := range s.groups {
				if err := ctx.Err(); err != nil {
					return err
				}
				g.spread(grid, middle, float64(h))
				fourier.apply(grid)
				for k := range powers {
					z := grid[fourier.place(k-block/2)]
					powers[k] += shares[i] * gain[k] * (real(z)*real(z) + imag(z)*imag(z))
				}
			}
		}
		emit(powers[:min(block, count-first)])
	}
	return nil
}

// spread sets grid to the readings, turned by harmonic h of the frequency. The
// grid is one cell off, which changes only phases, and spares it wrapping round.
func (g *group) spread(grid []complex128, frequency, h float64) {
	clear(grid)
	simd.SinCos(g.sin, g.cos, g.t, h*frequency)
	cells, scale := h*float64(len(grid))/scanDensity, 1/(6*math.Sqrt(h))
	for i, t := range g.t[:g.n] {
		cell := int(t * cells)
		u := t*cells - float64(cell)
		v := 1 - u
		size := g.weight[i] * g.y[i] * scale
		re, im := size*g.cos[i], size*g.sin[i]
		b0, b1, b2, b3 := v*v*v, 4-3*u*u*(1+v), 4-3*v*v*(1+u), u*u*u
		near := grid[cell : cell+4]
		near[0] += complex(b0*re, b0*im)
		near[1] += complex(b1*re, b1*im)
		near[2] += complex(b2*re, b2*im)
		near[3] += complex(b3*re, b3*im)
	}
}

func sinc(x float64) float64 {
	if x == 0 {
		return 1
	}
	return math.Sin(math.Pi*x) / (math.Pi * x)
}
