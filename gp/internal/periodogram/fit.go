package periodogram

import (
	"math"

	"github.com/krige/krige/linalg/simd"
)

// terms counts a constant, then the cosine and sine of each harmonic.
const terms = 1 + 2*harmonics

// A waveform is a fit of the harmonics of one frequency.
type waveform struct {
	score, explained float64
	// The Cholesky factor of the normal equations, and in its last row their
	// half-solved right-hand side.
	factor [terms + 1][terms]float64
}

// fit regresses the readings on the harmonics of a frequency. A normal prior
// that shrinks with the harmonic keeps the fit sound where they alias or the
// readings are few, and favours a frequency over its half and third.
func (g *group) fit(frequency float64) (w waveform) {
	window, signal, total := g.sums(frequency)
	if total == 0 {
		return w
	}
	n := float64(g.n)
	for i := range terms {
		h := (i + 1) / 2
		ridge := priorRidge * math.Pow(priorDecay, float64(h-1)) / n
		for j := range i + 1 {
			w.factor[i][j] = product(&window, i, j)
		}
		w.factor[i][i] += ridge
		w.eliminate(i, 0, i+1)
		w.factor[terms][i] = part(signal[h], i)
		w.eliminate(terms, i, i+1)
		w.explained += w.factor[terms][i] * w.factor[terms][i]
		w.score -= math.Log(w.factor[i][i]*w.factor[i][i]/ridge) / 2
	}
	w.score += n / 2 * math.Log(total/max(total-w.explained, 1e-12*total))
	return w
}

// The noise variance over the prior variance of the first harmonic, and the
// factor by which that ratio grows with each further one.
const priorRidge, priorDecay = 0.05, 6

// eliminate turns the given columns of a row into those of the Cholesky factor.
func (w *waveform) eliminate(row, from, to int) {
	r := &w.factor[row]
	for j := from; j < to; j++ {
		for k := range j {
			r[j] -= r[k] * w.factor[j][k]
		}
		if j == row {
			r[j] = math.Sqrt(r[j])
		} else {
			r[j] /= w.factor[j][j]
		}
	}
}

// sums returns Σ w·exp(2πi h f t) and Σ w·y·exp(2πi h f t) by h, and Σ w·y².
func (g *group) sums(frequency float64) (window [terms]complex128, signal [harmonics + 1]complex128, total float64) {
	const piece = 512
	var space [7][piece]float64
	for i := 0; i < len(g.t); i += piece {
		n := min(piece, len(g.t)-i)
		weight, y, twiceCos, scratch := g.weight[i:i+n], g.y[i:i+n], space[0][:n], space[1][:n]
		// These hold w·cos and w·sin of harmonic h, and of the one before.
		cos, sin, lastCos, lastSin := space[2][:n], space[3][:n], space[4][:n], space[5][:n]
		ones := space[6][:n]
		simd.Fill(ones, 1)
		simd.Mul(scratch, weight, y)
		total += simd.Dot(scratch, y)
		simd.SinCos(scratch, twiceCos, g.t[i:], -frequency)
		simd.Mul(lastCos, weight, twiceCos)
		simd.Mul(lastSin, weight, scratch)
		simd.Affine(twiceCos, twiceCos, 2, 0)
		copy(cos, weight)
		clear(sin)
		for h := range window {
			if h > 0 {
				cos, lastCos = nextHarmonic(lastCos, cos, twiceCos, scratch), cos
				sin, lastSin = nextHarmonic(lastSin, sin, twiceCos, scratch), sin
			}
			window[h] += complex(simd.Dot(cos, ones), simd.Dot(sin, ones))
			if h <= harmonics {
				signal[h] += complex(simd.Dot(cos, y), simd.Dot(sin, y))
			}
		}
	}
	return window, signal, total
}

// nextHarmonic overwrites last by Chebyshev's recurrence, which holds for sines
// too: cos (h+1)φ = 2 cos φ · cos hφ − cos (h−1)φ.
func nextHarmonic(last, present, twiceCos, scratch []float64) []float64 {
	simd.Mul(scratch, twiceCos, present)
	simd.Combine(last, scratch, last, 1, -1, 0)
	return last
}

// isSine reports whether a term is a sine. The constant is a cosine.
func isSine(term int) bool { return term > 0 && term%2 == 0 }

// part returns the part of exp(iφ), or of a sum of such, that a term stands for.
func part(z complex128, term int) float64 {
	if isSine(term) {
		return imag(z)
	}
	return real(z)
}

// product returns the weighted sum of term i times term j, where i ≥ j, by the
// formulas for products of sines and cosines.
func product(window *[terms]complex128, i, j int) float64 {
	a, b := (i+1)/2, (j+1)/2
	if isSine(j) {
		return part((window[a+b]-window[a-b])*-0.5i, i)
	}
	return part(window[a+b]+window[a-b], i) / 2
}

// subtractWave subtracts the fit of a frequency from the readings.
func (g *group) subtractWave(frequency float64) {
	w := g.fit(frequency)
	size := &w.factor[terms]
	for i := terms - 1; i >= 0 && w.factor[i][i] > 0; i-- {
		size[i] /= w.factor[i][i]
		for j := range i {
			size[j] -= size[i] * w.factor[i][j]
		}
		simd.SinCos(g.sin, g.cos, g.t, float64((i+1)/2)*frequency)
		for k := range g.n {
			g.y[k] -= size[i] * part(complex(g.cos[k], g.sin[k]), i)
		}
	}
}

// subtractLines is [Series.RemoveTrend] for one group.
func (g *group) subtractLines(pieces int) {
	lines := make([]struct{ weight, t, y, tt, ty float64 }, pieces)
	piece := func(i int) int { return min(int(g.t[i]*float64(pieces)), pieces-1) }
	for i, w := range g.weight[:g.n] {
		l := &lines[piece(i)]
		l.weight += w
		dt, dy := g.t[i]-l.t, g.y[i]-l.y
		l.t += dt * (w / l.weight)
		l.y += dy * (w / l.weight)
		l.tt += w * dt * (g.t[i] - l.t)
		l.ty += w * dy * (g.t[i] - l.t)
	}
	for i := range g.n {
		l := &lines[piece(i)]
		g.y[i] -= l.y
		if l.tt > 0 {
			g.y[i] -= l.ty / l.tt * (g.t[i] - l.t)
		}
	}
}

// variance returns Σ w·y².
func (g *group) variance() float64 {
	var sum float64
	for i, y := range g.y {
		sum += g.weight[i] * y * y
	}
	return sum
}
