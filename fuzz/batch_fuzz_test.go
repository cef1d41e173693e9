package fuzz_test

import (
	"math"
	"testing"

	"github.com/krige/krige/linalg"
	"github.com/krige/krige/linalg/simd"
)

// FuzzBatch puts a Gram matrix of any rank, shift and scale in one lane of a batch,
// and any numbers at all in the others. Its pivots must be sound if it is far from
// singular, and if they are, its solution must have a small backward error.
func FuzzBatch(f *testing.F) {
	f.Add(uint8(31), uint8(9), uint8(0), 1.0, []byte{}, []byte{})
	f.Add(uint8(64), uint8(3), uint8(7), 1e-9, []byte{power, 9, power, 250}, []byte{special, 18, special, 16})
	f.Add(uint8(6), uint8(2), uint8(3), 0.0, []byte{}, []byte{special, 0})
	f.Fuzz(func(t *testing.T, order, rank, lane uint8, shift float64, scales, others []byte) {
		n, own, noise := int(order)%65, int(lane)%simd.Lanes, newSource(others)
		a := gram(n, int(rank)%12, shift, newSource(scales))
		batch, sides := matrixOf(1, simd.BatchLen(n), noise.float).Data, matrixOf(n, simd.Lanes, noise.float)
		b, x := matrixOf(n, 1, noise.rng.NormFloat64), linalg.NewMatrix(n, 1)
		for i := range n {
			for j, v := range a.Row(i)[:i+1] {
				batch[simd.BatchLen(i)+simd.Lanes*j+own] = v
			}
			if size := math.Abs(a.Row(i)[i]); size != 0 && !(size > 1e-100 && size < 1e100) {
				t.Skip("the routines leave scaling to their callers")
			}
			sides.Row(i)[own] = b.Data[i]
		}
		simd.BatchFactor(batch, n, 0)
		simd.BatchSolve(sides.Data, batch)
		simd.BatchSolveBack(sides.Data, batch)
		for i := range n {
			if r := batch[simd.BatchLen(i)+simd.Lanes*i+own]; !(r > 0 && finite(r)) {
				if dominant(a, i+1) {
					t.Fatalf("pivot %d of a dominant matrix has the reciprocal %v", i, r)
				}
				return
			}
			x.Data[i] = sides.Row(i)[own]
		}
		checkBackwardError(t, a, x, b, 0)
	})
}
