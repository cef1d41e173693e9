// Package order selects and sorts numbers, none of which is NaN.
package order

import (
	"context"
	"math"
	"math/bits"
	"slices"
)

// Sort sorts y, in steps short enough that it can give up when ctx ends.
func Sort(ctx context.Context, y []float64) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if len(y) <= 1<<18 || slices.IsSorted(y) {
		slices.Sort(y)
		return nil
	}
	half := len(y) / 2
	Select(y, half)
	if err := Sort(ctx, y[:half]); err != nil {
		return err
	}
	return Sort(ctx, y[half:])
}

// Select puts in y[n] the value that sorting would, with none above it before
// it, and none below it after it.
func Select(y []float64, n int) {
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
