package packed

import (
	"math"

	"github.com/krige/krige/linalg/simd"
)

// Append makes t the factor of A with one more row and column. The row ends with
// its diagonal element. Pivots are refused as by [Triangle.Factorize], and after
// an error t is as before.
func (t *Triangle) Append(row []float64, minPivot float64) error {
	t.spare = Resize(t.spare, simd.Pad(t.n+1))
	copy(t.spare, row[:t.n])
	return t.appendRow(t.spare, row[t.n], minPivot)
}

// appendFrom is [Triangle.Extend] by one row. Solving along that row is twice as
// fast as working out its whole panel.
func (t *Triangle) appendFrom(src Source, diagonal, minPivot float64) error {
	i, lane, padded := t.n, t.n%lanes, simd.Pad(t.n+1)
	t.spare = Resize(t.spare, padded+lanes*padded)
	row, filled := t.spare[:padded], t.spare[padded:]
	src.Fill(0, filled[:lanes*i], i-lane, 0)
	for j := range i {
		row[j] = filled[lanes*j+lane]
	}
	return t.appendRow(row, diagonal, minPivot)
}

// appendRow overwrites row, which starts with the new elements before the
// diagonal and has the new order, padded, as its length.
func (t *Triangle) appendRow(row []float64, diagonal, minPivot float64) error {
	i, lane, padded := t.n, t.n%lanes, len(row)
	clear(row[i:])
	t.SolveVec(row, 0, Grain(math.Sqrt(diagonal)))
	square := diagonal - simd.Dot(row, row)
	if !(square > 0 && square >= minPivot*diagonal && square <= math.MaxFloat64) {
		return PivotError(i)
	}
	t.resize(i + 1)
	panel := t.panels[i/lanes]
	if lane == 0 { // a new panel starts as padding
		clear(panel)
		for r := range lanes {
			panel[lanes*(i+r)+r], panel[lanes*padded+r] = 1, 1
		}
	}
	row[i] = math.Sqrt(square)
	for j, v := range row[:i+1] {
		panel[lanes*j+lane] = v
	}
	panel[lanes*padded+lane] = 1 / row[i]
	return nil
}
