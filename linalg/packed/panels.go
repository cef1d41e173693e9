// Package packed does the linear algebra of krige on packed storage, and owns
// its cache blocking and its threads. It is exported because linalg and gp both
// need it, and is no stable API.
//
// A matrix is a list of panels of 8 rows, as package simd lays them out. Sizes
// are padded to multiples of 8, so that edges need no code of their own. Every
// value is summed in an order that the number of workers does not change.
package packed

import (
	"slices"

	"github.com/krige/krige/linalg/simd"
)

const (
	lanes = simd.Lanes
	block = simd.Block

	// Work is cut into tasks of bandPanels panels by sweepBlocks blocks, which stay
	// in the second-level cache while the panels of the other operand go by.
	bandPanels  = simd.BandPanels
	sweepBlocks = 4 * bandPanels

	// BandRows is the number of rows that are best solved together.
	BandRows = lanes * bandPanels
)

// Panels is a packed matrix: the element in row i and column j is
// p[i/8][8*j+i%8].
type Panels [][]float64

// columnRun is how many columns are copied at a time, so that the lines of the
// matrix which a panel shares with the next are still in the nearest cache.
const columnRun = 4 * lanes

// setColumns sets the first cols columns of p from a matrix stored column by
// column, and pads its rows with zeros.
func (p Panels) setColumns(data []float64, stride, rows, cols int) {
	for j := 0; j < cols; j += columnRun {
		for i, panel := range p {
			simd.CopyLines(panel[lanes*j:], lanes, data[j*stride+lanes*i:], stride, min(columnRun, cols-j), min(lanes, rows-lanes*i))
		}
	}
}

// Columns copies p, of the given size, to a matrix stored column by column.
func (p Panels) Columns(data []float64, stride, rows, cols int) {
	whole := rows / lanes
	for j := 0; j < cols; j += columnRun {
		for i, panel := range p[:whole] {
			simd.CopyLines(data[j*stride+lanes*i:], stride, panel[lanes*j:], lanes, min(columnRun, cols-j), lanes)
		}
	}
	for r := range rows % lanes {
		last := p[whole][:lanes*cols]
		for k, at := r, lanes*whole+r; k < len(last); k, at = k+lanes, at+stride {
			data[at] = last[k]
		}
	}
}

// copyLine compiles to a few moves, where copy would be a call.
func copyLine(dst, src []float64) {
	line := [lanes]float64(src)
	*(*[lanes]float64)(dst) = line
}

// A Source makes the values of a matrix when they are needed, straight into
// their packed place.
type Source interface {
	// Fill sets dst[8*c+r] to the element in row i+r and column j+c, for as
	// many columns as dst holds. Rows past the last may get any value. Calls
	// with different workers may run at once.
	Fill(worker int, dst []float64, i, j int)
}

// A Buffer is storage that serves one packed matrix after another. The zero
// value is ready to use.
type Buffer struct {
	values []float64
	panels Panels
}

// Panels returns a matrix of at least the given size and of undefined content,
// which is valid until the next call.
func (b *Buffer) Panels(rows, cols int) Panels {
	count, length := blocks(rows), block*blocks(cols)
	// A line between panels keeps their columns in different cache sets.
	b.values = Resize(b.values, count*(length+lanes))
	b.panels = b.panels[:0]
	for p := range count {
		b.panels = append(b.panels, b.values[p*(length+lanes):][:length:length])
	}
	return b.panels
}

// zeros is [Buffer.Panels] for a matrix of zeros.
func (b *Buffer) zeros(rows, cols int) Panels {
	panels := b.Panels(rows, cols)
	clear(b.values)
	return panels
}

// Resize returns a slice of length n and of undefined content, in the storage
// of s if that is large enough.
func Resize[T any](s []T, n int) []T {
	if n <= cap(s) {
		return s[:n]
	}
	// Growing by a little more saves a model that gains a row at a time from
	// allocating for each.
	return make([]T, n, max(n, cap(s)+cap(s)/8))
}

// Lengthen returns s with length n and its elements kept; new ones are zero or
// what an earlier use left there. Inlined, it would make programs larger and no faster.
//
//go:noinline
func Lengthen[T any](s []T, n int) []T {
	return slices.Grow(s, max(0, n-len(s)))[:n]
}

// blocks returns how many blocks or panels hold n columns or rows.
func blocks(n int) int { return ceilDiv(n, lanes) }

// padding returns how many rows or columns make n up to whole blocks.
func padding(n int) uint8 { return uint8(-n & (lanes - 1)) }

func ceilDiv(a, b int) int { return (a + b - 1) / b }

// Grain returns the grain, in the sense of [simd.Tile], for solved values whose
// natural size is scale. It rounds them to about 10⁻⁷⁶ of that.
func Grain(scale float64) float64 { return scale * 0x1p-200 }

// fill sets dst to the columns from j on of the panel at row i, for a matrix
// of order n, with zeros for padding.
func fill(src Source, worker int, dst []float64, i, j, n int) {
	if n-i >= lanes {
		src.Fill(worker, dst, i, j)
		return
	}
	length := min(len(dst), lanes*(n-j))
	src.Fill(worker, dst[:length], i, j)
	if length > 0 {
		simd.CopyLines(dst, lanes, dst, lanes, length/lanes, n-i)
	}
	clear(dst[length:])
}
