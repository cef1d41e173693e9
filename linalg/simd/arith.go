package simd

import "math"

// In the element-wise routines, len(dst) is a multiple of 8, and the sources
// are at least as long. A source may be dst itself, but not overlap it otherwise.

// Mul sets dst = x·y.
func Mul(dst, x, y []float64) {
	n := lines(dst)
	active.mul(dst, x[:n], y[:n])
}

func mulGo(dst, x, y []float64) {
	for i := range dst {
		dst[i] = x[i] * y[i]
	}
}

// MulAdd sets dst += x·y.
func MulAdd(dst, x, y []float64) {
	n := lines(dst)
	active.mulAdd(dst, x[:n], y[:n])
}

func mulAddGo(dst, x, y []float64) {
	for i := range dst {
		dst[i] += x[i] * y[i]
	}
}

// Div sets dst = x/y.
func Div(dst, x, y []float64) {
	n := lines(dst)
	active.div(dst, x[:n], y[:n])
}

func divGo(dst, x, y []float64) {
	for i := range dst {
		dst[i] = x[i] / y[i]
	}
}

// Fill sets dst = c.
func Fill(dst []float64, c float64) { active.fill(dst[:lines(dst)], c) }

func fillGo(dst []float64, c float64) {
	for i := range dst {
		dst[i] = c
	}
}

// Affine sets dst = a·x + c.
func Affine(dst, x []float64, a, c float64) { active.affine(dst, x[:lines(dst)], a, c) }

func affineGo(dst, x []float64, a, c float64) {
	for i := range dst {
		dst[i] = c + a*x[i]
	}
}

// Combine sets dst = a·x + b·y + c.
func Combine(dst, x, y []float64, a, b, c float64) {
	n := lines(dst)
	active.combine(dst, x[:n], y[:n], a, b, c)
}

func combineGo(dst, x, y []float64, a, b, c float64) {
	for i := range dst {
		dst[i] = c + a*x[i] + b*y[i]
	}
}

// MulCubic sets dst = y·(c0 + c1·x + c2·x² + c3·x³).
func MulCubic(dst, x, y []float64, c0, c1, c2, c3 float64) {
	n := lines(dst)
	active.mulCubic(dst, x[:n], y[:n], c0, c1, c2, c3)
}

func mulCubicGo(dst, x, y []float64, c0, c1, c2, c3 float64) {
	for i := range dst {
		t := x[i]
		dst[i] = y[i] * (c0 + t*(c1+t*(c2+t*c3)))
	}
}

// Patch sets dst = y·Σ c[k]·xᵏ where x ≤ limit, and leaves the rest of dst: it
// puts a series in place of a formula that cancels. The length of c is even.
func Patch(dst, x, y, c []float64, limit float64) {
	n := lines(dst)
	active.patch(dst, x[:n], y[:n], c[:len(c)&^1], limit)
}

func patchGo(dst, x, y, c []float64, limit float64) {
	for i := range dst {
		if t := x[i]; t <= limit {
			sum := 0.0
			for k := len(c) - 1; k > 0; k -= 2 {
				sum = sum*(t*t) + (c[k]*t + c[k-1])
			}
			dst[i] = y[i] * sum
		}
	}
}

// Clamp sets dst to x, held between lo and hi.
func Clamp(dst, x []float64, lo, hi float64) { active.clamp(dst, x[:lines(dst)], lo, hi) }

func clampGo(dst, x []float64, lo, hi float64) {
	for i := range dst {
		dst[i] = clamped(x[i], lo, hi)
	}
}

// clamped is quicker than min and max, which also order the two zeros.
func clamped(x, lo, hi float64) float64 {
	if x < lo {
		return lo
	}
	if x > hi {
		return hi
	}
	return x
}

// Sqrt sets dst = √x.
func Sqrt(dst, x []float64) { active.sqrt(dst, x[:lines(dst)]) }

func sqrtGo(dst, x []float64) {
	for i := range dst {
		dst[i] = math.Sqrt(x[i])
	}
}
