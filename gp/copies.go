package gp

import (
	"context"
	"math"
	"math/bits"
	"slices"
)

// originalRows returns the rows that repeat no earlier x, if there are others
// and all of those repeat the y as well. Otherwise, or if ctx ends, it returns nil.
func originalRows(ctx context.Context, d *Data) []int {
	if ascends(d) {
		return nil
	}
	originals, count := make([]int, d.X.Rows), 0
	slots := make([]int, 1<<bits.Len(uint(d.X.Rows+d.X.Rows/2))) // each 0, or a row plus 1
	mask := uint64(len(slots) - 1)
	for i, y := range d.Y {
		if i%(1<<16) == 0 && ctx.Err() != nil {
			return nil
		}
		x, hash := d.X.Row(i), uint64(0)
		for _, v := range x {
			// Adding 0 turns −0 into 0. Package maphash would add 130 KB to a purego build.
			hi, lo := bits.Mul64(hash^math.Float64bits(v+0), 0x9e3779b97f4a7c15)
			hash = hi ^ lo
		}
		for slots[hash&mask] != 0 && !slices.Equal(x, d.X.Row(slots[hash&mask]-1)) {
			hash++
		}
		switch slot := &slots[hash&mask]; {
		case *slot == 0:
			*slot, originals[count] = i+1, i
			count++
		case d.Y[*slot-1] != y:
			return nil
		}
	}
	if count == d.X.Rows {
		return nil
	}
	return originals[:count]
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
