package statespace

import (
	"cmp"
	"math"
	"slices"
)

// A sorter is the storage of a sort. The zero value is ready for use.
type sorter struct{ order, ends []int }

// sort returns the indices of x in order of their values, and those of equal
// values in their own order. The result lasts until the next call.
//
// Times tend to be spread evenly, so dealing them into buckets of equal width
// leaves little to compare. At worst one bucket takes nearly all.
func (s *sorter) sort(x []float64) []int {
	s.order = resize(s.order, len(x))
	if ascending(x) {
		for i := range s.order {
			s.order[i] = i
		}
		return s.order
	}

	// Halving keeps the span finite.
	lo, last := slices.Min(x)/2, len(x)/2
	density := min(float64(last)/(slices.Max(x)/2-lo), math.MaxFloat64)
	bucket := func(v float64) int { return min(int((v/2-lo)*density), last) }
	s.ends = resize(s.ends, last+2)
	clear(s.ends)
	for _, v := range x {
		s.ends[bucket(v)+1]++
	}
	for k := range last {
		s.ends[k+1] += s.ends[k]
	}
	// Each bucket's end is now its start, and moves on as it fills.
	for i, v := range x {
		end := &s.ends[bucket(v)]
		s.order[*end] = i
		*end++
	}
	start := 0
	for _, end := range s.ends[:last+1] {
		if end-start > 1 {
			slices.SortFunc(s.order[start:end], func(i, j int) int { return cmp.Or(cmp.Compare(x[i], x[j]), i-j) })
		}
		start = end
	}
	return s.order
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
