package order

import (
	"context"
	"math"
	"math/bits"
	"slices"
)

const (
	// bucketBits limits the buckets of a round to what the caches can feed.
	bucketBits = 11
	// fewValues are sorted by insertion.
	fewValues = 32
	// unchecked is how many values go between two looks at a context.
	unchecked = 1 << 16
)

// Sort returns the values of x in ascending order, equal ones in their own, and
// the place that each has in x. If x ascends, those are x itself and nil.
//
// It is a radix sort, which is quicker than one by comparison and, unlike that,
// can be interrupted. The error is that of ctx.
func Sort(ctx context.Context, x []float64) (sorted []float64, places []int, err error) {
	if ascending(x) {
		return x, nil, nil
	}
	s := sorter{values: make([]float64, len(x)), places: make([]int, len(x))}
	err = s.sort(ctx, 0, x, nil)
	return s.values, s.places, err
}

type sorter struct {
	values, spareValues []float64
	places, sparePlaces []int
}

// key returns an integer that orders as v does.
func key(v float64) uint64 {
	if v < 0 {
		return ^math.Float64bits(v)
	}
	return math.Float64bits(v) | 1<<63 // also makes −0 equal to 0
}

// sort puts x in order into the result, from a given rank on. If places is nil,
// they are those in x. It deals the values into buckets by the leading bits in
// which they differ, and then sorts each bucket.
func (s *sorter) sort(ctx context.Context, from int, x []float64, places []int) error {
	least, most := uint64(math.MaxUint64), uint64(0)
	for _, v := range x {
		least, most = min(least, key(v)), max(most, key(v))
	}
	shift := uint(max(bits.Len64(most-least)-min(bits.Len(uint(len(x)/2)), bucketBits), 0))
	// Each bucket's rank is its start, and moves on to its end as it fills.
	ranks := make([]int, (most-least)>>shift+2)
	ranks[0] = from
	for _, v := range x {
		ranks[(key(v)-least)>>shift+1]++
	}
	for k := 1; k < len(ranks); k++ {
		ranks[k] += ranks[k-1]
	}
	for i, v := range x {
		if i%unchecked == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		rank, place := &ranks[(key(v)-least)>>shift], i
		if places != nil {
			place = places[i]
		}
		s.values[*rank], s.places[*rank] = v, place
		*rank++
	}
	if shift == 0 { // each bucket holds one value
		return nil
	}
	start := from
	for _, end := range ranks {
		if end-start > fewValues {
			s.spareValues = append(s.spareValues[:0], s.values[start:end]...)
			s.sparePlaces = append(s.sparePlaces[:0], s.places[start:end]...)
			if err := s.sort(ctx, start, s.spareValues, s.sparePlaces); err != nil {
				return err
			}
		}
		start = end
	}
	insertionSort(s.values[from:start], s.places[from:])
	return nil
}

// insertionSort is quick where no value is far from its rank. It moves the
// places along.
func insertionSort(values []float64, places []int) {
	places = places[:len(values)]
	for i := 1; i < len(values); i++ {
		v, place, j := values[i], places[i], i
		for ; j > 0 && values[j-1] > v; j-- {
			values[j], places[j] = values[j-1], places[j-1]
		}
		values[j], places[j] = v, place
	}
}

// ascending is slices.IsSorted without the cost of placing NaN, four values at a time.
func ascending(x []float64) bool {
	for ; len(x) > 4; x = x[4:] {
		if x[1] < x[0] || x[2] < x[1] || x[3] < x[2] || x[4] < x[3] {
			return false
		}
	}
	return slices.IsSorted(x)
}

// By sorts s by ascending key. Equal keys keep their order, and NaN counts as +∞.
//
// It serves every type with the one sort above, where slices.SortStableFunc
// would add some 15 KB to a program for each.
func By[T any](s []T, key func(T) float64) {
	keys := make([]float64, len(s))
	for i, v := range s {
		keys[i] = key(v)
	}
	unsorted := slices.Clone(s)
	for rank, place := range placesOf(keys) {
		s[rank] = unsorted[place]
	}
}

// placesOf returns the places that Sort does, with NaN taken for +∞.
func placesOf(keys []float64) []int {
	for i, v := range keys {
		if math.IsNaN(v) {
			keys[i] = math.Inf(1)
		}
	}
	_, places, _ := Sort(context.Background(), keys)
	return places
}

// Sorted is like [Sort] for a caller that needs neither the places nor to interrupt it.
func Sorted(x []float64) []float64 {
	sorted, _, _ := Sort(context.Background(), x)
	return sorted
}
