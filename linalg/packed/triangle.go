package packed

import (
	"math"

	"github.com/krige/krige/linalg/simd"
)

// A Triangle is the Cholesky factor L of a matrix A = L·Lᵀ. The zero value is
// the factor of order 0.
//
// Each panel ends with its diagonal block, as a [simd.Diagonal]. That makes
// about n²/2 numbers, and new rows go on the end without moving old ones. Rows
// of padding are those of the identity, and the values above the diagonal are 0.
//
// Methods that do not change the Triangle may run concurrently.
type Triangle struct {
	n      int
	panels Panels // the storage of dropped panels waits beyond its length
	job    factorJob
	spare  []float64 // scratch of the methods that change the Triangle
}

// Bytes returns the memory that a Triangle of order n holds.
func Bytes(n int) float64 {
	panels := math.Ceil(float64(n) / lanes)
	return 8 * panels * (block*(panels+1)/2 + lanes)
}

// Order returns the number of rows.
func (t *Triangle) Order() int { return t.n }

// pivot returns the diagonal element of L in row i.
func (t *Triangle) pivot(i int) float64 { return t.panels[i/lanes][lanes*i+i%lanes] }

// LogDet returns ln det A.
func (t *Triangle) LogDet() float64 {
	// One logarithm serves all: the product is kept as fraction and exponent.
	fraction, exponent := 1.0, 0
	for i := range t.n {
		if fraction *= t.pivot(i); fraction < 0x1p-400 || fraction > 0x1p400 {
			f, e := math.Frexp(fraction)
			fraction, exponent = f, exponent+e
		}
	}
	return 2 * (math.Log(fraction) + float64(exponent)*math.Ln2)
}

// largestPivot returns the largest diagonal element of L, or 0 if there is none.
func (t *Triangle) largestPivot() (largest float64) {
	for i := range t.n {
		if pivot := t.pivot(i); pivot > largest {
			largest = pivot
		}
	}
	return largest
}

// Unpack sets dst, which is square and of t's order, to L.
func (t *Triangle) Unpack(dst *Matrix) {
	for p, panel := range t.panels {
		end := min(lanes*(p+1), t.n)
		Unpack(dst.from(lanes*p, 0), dst.Stride, end-lanes*p, panel[:lanes*end])
		for i := lanes * p; i < end; i++ {
			clear(dst.from(i, 0)[end:t.n])
		}
	}
}

// Set makes t a copy of src, reusing its storage.
func (t *Triangle) Set(src *Triangle) {
	t.resize(src.n)
	for p, panel := range src.panels {
		copy(t.panels[p], panel)
	}
}

// Reset makes t the factor of order 0, keeping its storage.
func (t *Triangle) Reset() { t.n, t.panels = 0, t.panels[:0] }

// resize sets the order, and allocates the panels that were never needed before.
func (t *Triangle) resize(n int) {
	t.n = n
	if count := blocks(n); count <= cap(t.panels) {
		t.panels = t.panels[:count]
	} else {
		t.panels = Lengthen(t.panels, count)
	}
	first, total := len(t.panels), 0
	for first > 0 && t.panels[first-1] == nil {
		first--
		total += panelLength(first)
	}
	if total == 0 {
		return
	}
	values := make([]float64, total)
	for p := first; p < len(t.panels); p++ {
		length := panelLength(p)
		t.panels[p], values = values[:length:length], values[length:]
	}
}

func panelLength(p int) int { return block*p + simd.Diagonal }
