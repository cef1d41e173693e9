package packed

import (
	"math"

	"github.com/krige/krige/linalg/simd"
)

// appendRow is [Triangle.Extend] by one row. Solving along that row is twice as
// fast as working out its whole panel.
func (t *Triangle) appendRow(src Source, diagonal, minPivot float64) error {
	i, lane, padded := t.n, t.n%lanes, simd.Pad(t.n+1)
	t.spare = Resize(t.spare, padded+lanes*padded)
	row, filled := t.spare[:padded], t.spare[padded:]
	src.Fill(0, filled[:lanes*i], i-lane, 0)
	for j := range i {
		row[j] = filled[lanes*j+lane]
	}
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
