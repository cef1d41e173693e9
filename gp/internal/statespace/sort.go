package statespace

import (
	"cmp"
	"math"
	"slices"
)

// order returns the indices of x in order of their values, and those of equal
// values in their own order. x has two values or more.
//
// Times tend to be spread evenly, so dealing them into buckets of equal width
// leaves little to compare. At worst one bucket takes nearly all.
func order(x []float64) []int {
	// Halving keeps the span finite.
	lo, last := slices.Min(x)/2, len(x)/2
	density := min(float64(last)/(slices.Max(x)/2-lo), math.MaxFloat64)
	bucket := func(v float64) int { return min(int((v/2-lo)*density), last) }
	order, ends := make([]int, len(x)), make([]int, last+2)
	for _, v := range x {
		ends[bucket(v)+1]++
	}
	for k := range last {
		ends[k+1] += ends[k]
	}
	// Each bucket's end is now its start, and moves on as it fills.
	for i, v := range x {
		end := &ends[bucket(v)]
		order[*end] = i
		*end++
	}
	start := 0
	for _, end := range ends[:last+1] {
		if end-start > 1 {
			slices.SortFunc(order[start:end], func(i, j int) int { return cmp.Or(cmp.Compare(x[i], x[j]), i-j) })
		}
		start = end
	}
	return order
}

// ascending is slices.IsSorted without the cost of placing NaN.
func ascending(x []float64) bool {
	for i := 1; i < len(x); i++ {
		if x[i] < x[i-1] {
			return false
		}
	}
	return true
}
