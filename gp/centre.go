package gp

import (
	"math"
	"math/bits"
	"slices"
)

// average returns that of y, or 0 if it is empty. It sums differences from the
// first value, so a large offset costs no digits and a constant y is exact.
func average(y []float64) float64 {
	if len(y) == 0 {
		return 0
	}
	first, n := y[0], float64(len(y))
	var a, b, c, d float64
	for ; len(y) >= 4; y = y[4:] {
		a, b, c, d = a+(y[0]-first), b+(y[1]-first), c+(y[2]-first), d+(y[3]-first)
	}
	for _, v := range y {
		a += v - first
	}
	return first + ((a+b)+(c+d))/n
}

// median returns that of y, or 0 if it is empty.
func median(y []float64) float64 {
	if len(y) == 0 {
		return 0
	}
	y = slices.Clone(y)
	half := len(y) / 2
	selectNth(y, half)
	if len(y)%2 == 1 {
		return y[half]
	}
	below := y[0]
	for _, v := range y[:half] {
		if v > below {
			below = v
		}
	}
	return below/2 + y[half]/2
}

// selectNth puts in y[n] the value that sorting would, with none above it
// before it.
func selectNth(y []float64, n int) {
	// The limit on rounds keeps the worst case at n log n.
	for rounds := 4 * bits.Len(uint(len(y))); rounds > 0 && len(y) > 16; rounds-- {
		pivot := pivotNear(y, n)
		less := partition(y, pivot)
		switch {
		case n < less:
			y = y[:less]
		case less > 0:
			y, n = y[less:], n-less
		default: // the pivot is the least value, and may be most of them
			equal := partition(y, math.Nextafter(pivot, math.Inf(1)))
			if n < equal {
				return
			}
			y, n = y[equal:], n-equal
		}
	}
	slices.Sort(y)
}

// pivotNear returns a value of y whose rank is about n.
func pivotNear(y []float64, n int) float64 {
	var room [63]float64
	sample := room[:min(len(room), 3+len(y)/128)]
	step := len(y) / len(sample)
	for i := range sample {
		sample[i] = y[i*step+step/2]
	}
	slices.Sort(sample)
	return sample[min(n/step, len(sample)-1)]
}

// partition moves the values under a bound to the front, and counts them. It
// swaps every value, so that it has no branch to mispredict.
func partition(y []float64, bound float64) (under int) {
	for i, v := range y {
		y[i], y[under] = y[under], v
		step := 0
		if v < bound {
			step = 1
		}
		under += step
	}
	return under
}
