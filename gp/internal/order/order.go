// Package order selects and sorts numbers, none of which is NaN.
package order

import (
	"math"
	"math/bits"
	"slices"
)

// Select puts in y[n] the value that sorting would, with none above it before
// it, and none below it after it.
func Select(y []float64, n int) {
	for rounds := 4 * bits.Len(uint(len(y))); len(y) > 16; rounds-- {
		if rounds == 0 { // the pivots were so bad that the time could grow as n²
			copy(y, Sorted(y))
			return
		}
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
	sortFew(y)
}

// Quantile returns the value of y that has the given share of y, less than 1,
// before it in order, or 0 if y is empty. It reorders y.
func Quantile(y []float64, share float64) float64 {
	if len(y) == 0 {
		return 0
	}
	rank := int(share * float64(len(y)))
	Select(y, rank)
	return y[rank]
}

// Median returns that of y, or 0 if it is empty.
func Median(y []float64) float64 {
	if len(y) == 0 {
		return 0
	}
	y = slices.Clone(y)
	half := len(y) / 2
	Select(y, half)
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

// mostSampled is the most values that a pivot is chosen from, and that sortFew takes.
const mostSampled = 63

func sortFew(y []float64) {
	var unused [mostSampled]int
	insertionSort(y, unused[:])
}

// pivotNear returns a value of y whose rank is about n.
func pivotNear(y []float64, n int) float64 {
	var room [mostSampled]float64
	sample := room[:min(len(room), 3+len(y)/128)]
	step := len(y) / len(sample)
	for i := range sample {
		sample[i] = y[i*step+step/2]
	}
	sortFew(sample)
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
