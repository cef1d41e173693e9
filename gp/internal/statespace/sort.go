package statespace

import (
	"context"
	"math"
	"math/bits"
)

const (
	// bucketBits limits the buckets of a round to what the caches can feed.
	bucketBits = 11
	// fewRows are sorted by insertion.
	fewRows = 32
	// rowsUnchecked is how many rows go between two looks at a context.
	rowsUnchecked = 1 << 16
)

// A sorter makes timelines by a stable radix sort, which is quicker than a
// sort by comparison and, unlike that, can be interrupted.
type sorter struct{ spare timeline }

// key returns an integer that orders as time does.
func key(time float64) uint64 {
	if time < 0 {
		return ^math.Float64bits(time)
	}
	return math.Float64bits(time) | 1<<63 // also makes −0 equal to 0
}

// sort sets dst to src in order of time. Only src may lack its rows. It deals
// them into buckets by the leading bits in which they differ, and then sorts
// each bucket.
func (s *sorter) sort(ctx context.Context, dst, src timeline) error {
	least, most := uint64(math.MaxUint64), uint64(0)
	for _, time := range src.times {
		least, most = min(least, key(time)), max(most, key(time))
	}
	shift := uint(max(bits.Len64(most-least)-min(bits.Len(uint(len(src.times)/2)), bucketBits), 0))
	// Each bucket's place is its start, and moves on to its end as it fills.
	places := make([]int, (most-least)>>shift+2)
	for _, time := range src.times {
		places[(key(time)-least)>>shift+1]++
	}
	for k := 1; k < len(places); k++ {
		places[k] += places[k-1]
	}
	for i, time := range src.times {
		if i%rowsUnchecked == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		place := &places[(key(time)-least)>>shift]
		dst.times[*place], dst.rows[*place] = time, src.row(i)
		*place++
	}
	if shift == 0 { // each bucket holds one time
		return nil
	}
	start := 0
	for _, end := range places {
		if end-start > fewRows {
			s.spare.times = append(s.spare.times[:0], dst.times[start:end]...)
			s.spare.rows = append(s.spare.rows[:0], dst.rows[start:end]...)
			if err := s.sort(ctx, timeline{dst.times[start:end], dst.rows[start:end]}, s.spare); err != nil {
				return err
			}
		}
		start = end
	}
	dst.insertionSort()
	return nil
}

// insertionSort is quick where no row is far from its place.
func (t *timeline) insertionSort() {
	times, rows := t.times, t.rows[:len(t.times)]
	for i := 1; i < len(times); i++ {
		time, row, j := times[i], rows[i], i
		for ; j > 0 && times[j-1] > time; j-- {
			times[j], rows[j] = times[j-1], rows[j-1]
		}
		times[j], rows[j] = time, row
	}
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
