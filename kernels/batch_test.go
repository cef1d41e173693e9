package kernels_test

import (
	"math"
	"testing"

	"github.com/krige/krige/kernels/eval"
	"github.com/krige/krige/linalg/simd"
)

// A batch of 17 members has 153 lines, so its strips start in the middle of rows.
func TestBatchMatchesPanels(t *testing.T) {
	forExamples(t, func(t *testing.T, ex example, e *eval.Evaluator) {
		const order, rows = 17, 40
		x := random(1, rows, ex.inputs)
		points, members := prepare(e, x), make([]int32, simd.Lanes*order)
		for i := range members {
			members[i] = int32(i * i % rows)
		}
		var w eval.Workspace
		var b eval.Batch
		b.Gather(points, members)
		plain, recorded := make([]float64, simd.BatchLen(order)), make([]float64, simd.BatchLen(order))
		e.Matrices(&w, plain, &b, false)
		e.Matrices(&w, recorded, &b, true)
		weights := random(2, 1, len(plain)).Row(0)
		got, want := make([]float64, len(e.Free())), make([]float64, len(e.Free()))
		e.ContractMatrices(&w, got, weights, &b)

		size := 1.0
		for i := range order {
			for c := range simd.Lanes * (i + 1) {
				at, first, second := simd.BatchLen(i)+c, int(members[simd.Lanes*i+c%simd.Lanes]), int(members[c])
				checkValue(t, "Matrices", plain[at], ex.want(x.Row(first), x.Row(second)))
				checkValue(t, "recorded Matrices", recorded[at], plain[at])
				var one [simd.Lanes]float64
				one[second%simd.Lanes] = weights[at]
				e.Contract(&w, want, one[:], points, first, points, second&^(simd.Lanes-1))
				for _, sum := range want {
					size = max(size, math.Abs(sum))
				}
			}
		}
		for f := range got { // Only the order of the sums differs.
			if !near(got[f], want[f], float64(len(weights))*0x1p-52*size) {
				t.Errorf("derivative %d = %v, want %v", f, got[f], want[f])
			}
		}
	})
}
