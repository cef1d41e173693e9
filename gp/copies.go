package gp

import (
	"context"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
)

// findCopies returns, for each row, the first row that it is a copy of, or the
// row itself. It returns nil if no row is a copy, or if ctx ends.
//
// Rows with the same x and y are copies in two cases. Either no x has two
// different y, or nearly every distinct row occurs equally often, as in a table
// that was pasted twice. Counts and ratings repeat exactly too, but unevenly.
func findCopies(ctx context.Context, d *Data) []int {
	if ascends(d) {
		return nil
	}
	firstAtX := firstEqual(ctx, d, false)
	if firstAtX == nil {
		return nil
	}
	conflict := false
	for i, first := range firstAtX {
		conflict = conflict || d.Y[i] != d.Y[first]
	}
	if !conflict {
		return firstAtX
	}
	first := firstEqual(ctx, d, true)
	if first == nil || !repeatsEvenly(first) {
		return nil
	}
	return first
}

// repeatsEvenly reports whether nearly all distinct rows occur the same number
// of times, and more than once.
func repeatsEvenly(first []int) bool {
	const nearlyAll = 0.9
	occurrences := make([]int, len(first))
	for _, row := range first {
		occurrences[row]++
	}
	distinct, rowsWith := 0, map[int]int{}
	for _, count := range occurrences {
		if count > 0 {
			distinct++
			rowsWith[count]++
		}
	}
	for count, rows := range rowsWith {
		if count > 1 && float64(rows) >= nearlyAll*float64(distinct) {
			return true
		}
	}
	return false
}

// firstEqual returns for each row the first that has the same x and, if withY is
// true, the same y. It returns nil if all rows differ, or if ctx ends.
func firstEqual(ctx context.Context, d *Data, withY bool) []int {
	first, repeats := make([]int, d.X.Rows), false
	slots := make([]int, 1<<bits.Len(uint(d.X.Rows+d.X.Rows/2))) // each 0, or a row plus 1
	mask, seed := uint64(len(slots)-1), rand.Uint64()
	for i, y := range d.Y {
		if i%(1<<16) == 0 && ctx.Err() != nil {
			return nil
		}
		x, hash := d.X.Row(i), seed
		for _, v := range x {
			hash = mix(hash, v)
		}
		if withY {
			hash = mix(hash, y)
		}
		at := hash & mask
		for slots[at] != 0 && (!slices.Equal(x, d.X.Row(slots[at]-1)) || withY && y != d.Y[slots[at]-1]) {
			at = (at + 1) & mask
		}
		if slots[at] == 0 {
			slots[at] = i + 1
		}
		first[i] = slots[at] - 1
		repeats = repeats || first[i] != i
	}
	if !repeats {
		return nil
	}
	return first
}

// mix returns a hash with one more number in it. Package maphash would serve,
// but under the tag purego it adds crypto/rand to a program.
func mix(hash uint64, v float64) uint64 {
	const odd = 0x9e3779b97f4a7c15                        // 2⁶⁴ over the golden ratio
	hi, lo := bits.Mul64(hash^math.Float64bits(v+0), odd) // adding 0 turns −0 into 0
	hi, lo = bits.Mul64(hi^lo, odd)
	return hi ^ lo
}

// ascends reports whether the first input strictly ascends, as in most series.
func ascends(d *Data) bool {
	x, step := d.X.Data, d.X.Stride
	for i := 1; i < d.X.Rows; i++ {
		if x[i*step] <= x[(i-1)*step] {
			return false
		}
	}
	return true
}
