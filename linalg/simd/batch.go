package simd

import "math"

// MaxBatchOrder is the largest order of a batch, which keeps every call short.
// The routines are at their best up to about 64, where a batch outgrows the
// nearest caches.
const MaxBatchOrder = 256

// BatchLen returns the length of a batch of order n. A batch is 8 symmetric or
// triangular matrices, one to a lane. It holds their lower triangles row by row,
// a line for each element:
//
//	batch[BatchLen(row)+8*column+lane]
func BatchLen(n int) int { return Lanes / 2 * n * (n + 1) }

// batchRows is the most rows that one call of batchFactor takes.
const batchRows = 4

// BatchFactor replaces each matrix of a batch of order n with its Cholesky
// factor L, with the reciprocals of the pivots on the diagonal. A matrix that is
// not positive definite gets one that is not positive and finite, and does not
// disturb the others. For grain, see [Tile].
func BatchFactor(batch []float64, n int, grain float64) {
	batch = ofOrder(batch, n)
	for first := 0; first < n; first += batchRows {
		active.batchFactor(batch, batch[BatchLen(first):], first, min(batchRows, n-first), grain)
	}
}

func ofOrder(batch []float64, n int) []float64 {
	if n < 0 || n > MaxBatchOrder {
		panic("simd: order of a batch out of range")
	}
	return batch[:BatchLen(n)]
}

// batchFactorGo finishes height rows of l, which start at rows. The rows before
// them, first in number and a multiple of batchRows, are finished.
func batchFactorGo(l, rows []float64, first, height int, grain float64) {
	for i := first; i < first+height; i++ {
		row := rows[:Lanes*(i+1)]
		rows = rows[len(row):]
		batchSolveGo(row[:Lanes*i], l)
		for k, x := range row[:Lanes*i] {
			row[k] = (x + grain) - grain
		}
		var sums [Lanes]float64
		dotLanesGo(sums[:], row[:Lanes*i], row)
		for c, sum := range sums {
			row[Lanes*i+c] = 1 / math.Sqrt(row[Lanes*i+c]-sum)
		}
	}
}

// BatchSolve sets x ← L⁻¹x in each lane, for factors from [BatchFactor]. x has
// a line for each of their rows, or for some leading ones.
func BatchSolve(x, l []float64) { active.batchSolve(x, ofOrder(l, lines(x)/Lanes)) }

func batchSolveGo(x, l []float64) {
	for i := 0; i < len(x); i += Lanes {
		var sums [Lanes]float64
		dotLanesGo(sums[:], l[:i], x)
		solved, reciprocal := line(x, i), line(l, i)
		for c, sum := range sums {
			solved[c] = (solved[c] - sum) * reciprocal[c]
		}
		l = l[i+Lanes:]
	}
}

// BatchSolveBack sets x ← L⁻ᵀx, likewise.
func BatchSolveBack(x, l []float64) { active.batchSolveBack(x, ofOrder(l, lines(x)/Lanes)) }

func batchSolveBackGo(x, l []float64) {
	for i := len(x) - Lanes; i >= 0; i -= Lanes {
		row, solved := l[BatchLen(i/Lanes):], line(x, i)
		for c, reciprocal := range line(row, i) {
			solved[c] *= reciprocal
		}
		for j := 0; j < i; j += Lanes {
			earlier := line(x, j)
			for c, factor := range line(row, j) {
				earlier[c] -= factor * solved[c]
			}
		}
	}
}
