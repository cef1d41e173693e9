package packed

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/krige/krige/linalg/simd/simdtest"
)

const eps = 0x1p-53

func TestOtherBackends(t *testing.T) { simdtest.Rerun(t) }

// matrix is a Source given by a formula. It puts NaN where rows do not count.
type matrix struct {
	n  int
	at func(i, j int) float64
}

func (m matrix) Fill(_ int, dst []float64, i, j int) {
	for k := range dst {
		dst[k] = math.NaN()
		if row := i + k%lanes; row < m.n {
			dst[k] = m.at(row, j+k/lanes)
		}
	}
}

func (m matrix) extend(ctx context.Context, t *Triangle, workers int) error {
	var diagonal []float64
	for i := t.Order(); i < m.n; i++ {
		diagonal = append(diagonal, m.at(i, i))
	}
	return t.Extend(ctx, m, diagonal, 1e-12, workers)
}

func (m matrix) factor(t *testing.T) *Triangle {
	t.Helper()
	l := new(Triangle)
	if err := m.extend(t.Context(), l, 1); err != nil {
		t.Fatal(err)
	}
	return l
}

// cauchy is a covariance matrix of the points x, with a diagonal of 1.
func cauchy(x []float64) matrix {
	return matrix{len(x), func(i, j int) float64 {
		if i == j {
			return 1
		}
		return 0.9 / (1 + (x[i]-x[j])*(x[i]-x[j]))
	}}
}

func points(n int) []float64 {
	rng, x := rand.New(rand.NewPCG(1, 2)), make([]float64, n)
	for i := range x {
		x[i] = 10 * rng.Float64()
	}
	return x
}

func (p Panels) at(i, j int) float64 { return p[i/lanes][lanes*j+i%lanes] }

// checkFactor checks |LLᵀ − A| ≤ roundings·eps for a unit diagonal, padding included.
func checkFactor(t *testing.T, l *Triangle, a matrix, roundings int) {
	t.Helper()
	for i := range lanes * len(l.panels) {
		for j := range i + 1 {
			if j < i && j/lanes == i/lanes && l.panels.at(j, i) != 0 {
				t.Fatalf("order %d: L has %v above its diagonal, at (%d, %d)", a.n, l.panels.at(j, i), j, i)
			}
			var product, want float64
			for k := range j + 1 {
				product += l.panels.at(i, k) * l.panels.at(j, k)
			}
			if i < a.n {
				want = a.at(i, j)
			} else if i == j {
				want = 1
			}
			if l.Order() != a.n || !(math.Abs(product-want) <= float64(roundings)*eps) {
				t.Fatalf("order %d of %d: LLᵀ is %v at (%d, %d), want %v", l.Order(), a.n, product, i, j, want)
			}
		}
	}
}

func sameFactor(a, b *Triangle) bool {
	for i := range a.n {
		for j := range i + 1 {
			if a.n != b.n || a.panels.at(i, j) != b.panels.at(i, j) {
				return false
			}
		}
	}
	return a.n == b.n
}

// The bound is γ(n+1)·|L||Lᵀ| (Higham, theorem 10.3), with n more for the
// check's own sum and 3 for the reciprocal pivots.
func TestBackwardError(t *testing.T) {
	orders := []int{95, 96, 97, 193, 383, 384, 385, 481}
	if testing.Short() {
		orders = []int{97, 385}
	}
	for n := range 71 {
		orders = append(orders, n)
	}
	for _, n := range orders {
		a := cauchy(points(n))
		checkFactor(t, a.factor(t), a, 2*n+4)
	}
}

func TestExtendGivesTheBitsOfOneFactorisation(t *testing.T) {
	x := points(451)
	want := cauchy(x).factor(t)
	for workers := 1; workers <= 4; workers++ {
		var l Triangle
		for _, n := range []int{1, 2, 8, 13, 96, 97, 301 + 30*workers, 451} {
			if err := cauchy(x[:n]).extend(t.Context(), &l, workers); err != nil {
				t.Fatal(err)
			}
		}
		if !sameFactor(&l, want) {
			t.Errorf("%d workers give another factor", workers)
		}
	}
}

func TestFailedExtendChangesNothing(t *testing.T) {
	x := points(400)
	want, l := cauchy(x[:21]).factor(t), cauchy(x[:21]).factor(t)
	for _, twin := range []int{21, 100, 399} {
		good := cauchy(x)
		same := func(i int) int {
			if i == twin {
				return 3
			}
			return i
		}
		singular := matrix{good.n, func(i, j int) float64 { return good.at(same(i), same(j)) }}
		if err := singular.extend(t.Context(), l, 3); !errors.Is(err, PivotError(twin)) {
			t.Errorf("row %d repeats row 3: got %#v", twin, err)
		}
		checkFactor(t, l, cauchy(x[:21]), 46)
		if !sameFactor(l, want) {
			t.Errorf("row %d: the factor changed", twin)
		}
	}
}

func TestCancelStopsWithinATask(t *testing.T) {
	for _, workers := range []int{1, 3} {
		ctx, cancel := context.WithCancel(t.Context())
		var calls atomic.Int64
		a := matrix{2000, func(i, j int) float64 {
			if calls.Add(1) > 2000 { // past the diagonal
				cancel()
			}
			return float64(min(i, j) + 1)
		}}
		err := a.extend(ctx, new(Triangle), workers)
		cancel()
		if limit := int64(2000 + workers*bandPanels*sweepBlocks*block); !errors.Is(err, context.Canceled) || calls.Load() > limit {
			t.Errorf("%d workers: got %v after %d values, want it within %d", workers, err, calls.Load(), limit)
		}
	}
}

func TestPanicReachesTheCaller(t *testing.T) {
	defer func() {
		if got := recover(); got != "broken" {
			t.Errorf("recovered %v", got)
		}
	}()
	a := matrix{400, func(i, j int) float64 {
		if i == 100 && j == 0 {
			panic("broken")
		}
		return float64(min(i, j) + 1)
	}}
	t.Errorf("returned %v", a.extend(t.Context(), new(Triangle), 4))
}

// A value meets at most n rotations in a deletion, each with 6 roundings.
func TestDelete(t *testing.T) {
	for _, n := range []int{1, 2, 8, 9, 16, 17, 30} {
		for row := range n {
			x := points(n)
			l := cauchy(x).factor(t)
			l.Delete(row)
			x = slices.Delete(x, row, row+1)
			checkFactor(t, l, cauchy(x), 8*n+4)

			x = append(x, 3, 4)
			if err := cauchy(x).extend(t.Context(), l, 1); err != nil {
				t.Fatal(err)
			}
			checkFactor(t, l, cauchy(x), 8*n+8)
		}
	}
}

// collector keeps what a Gram hands over.
type collector struct {
	matrix
	got Panels
}

func (c collector) Visit(_ int, piece []float64, i, j int) { copy(c.got[i/lanes][lanes*j:], piece) }

// The matrix min(i, j) + 1 has a factor of ones and the second difference as
// its inverse, so all is exact.
func TestInverseAndProducts(t *testing.T) {
	for _, n := range []int{1, 8, 29, 97, 210, 390} {
		l := matrix{n, func(i, j int) float64 { return float64(min(i, j) + 1) }}.factor(t)
		start := matrix{n, func(i, j int) float64 { return float64(i + j) }}
		inverse, gram := collector{start, new(Buffer).Panels(n, n)}, collector{start, new(Buffer).Panels(n, n)}
		x, minusSums := new(Buffer).Panels(n, n), new(Buffer).Panels(n, n)
		for p := range x {
			fill(matrix{n, func(i, _ int) float64 { return float64(i) }}, 0, x[p][:lanes*n], lanes*p, 0, n)
		}
		var u Inverse
		var g Gram
		if err := errors.Join(u.Compute(t.Context(), l, 0, 2), g.SubtractInverse(t.Context(), inverse, &u, 2),
			g.Subtract(t.Context(), gram, x, n, 2)); err != nil {
			t.Fatal(err)
		}
		l.SubtractMul(minusSums, x)
		diagonal := make([]float64, n)
		u.Diagonal(diagonal)
		for i := range n {
			for j := range i + 1 {
				want := map[int]float64{0: float64(min(2, n-i)), 1: -1}[i-j]
				if got := float64(i+j) - inverse.got.at(i, j); got != want || i == j && diagonal[i] != want {
					t.Fatalf("n=%d: the inverse has %v at (%d, %d), want %v; its diagonal has %v", n, got, i, j, want, diagonal[i])
				}
				if got := gram.got.at(i, j); got != float64(i+j-n*i*j) {
					t.Fatalf("n=%d: S − XXᵀ has %v at (%d, %d)", n, got, i, j)
				}
				if got := minusSums.at(i, j); got != float64(-i*(j+1)) {
					t.Fatalf("n=%d: −Lx has %v at (%d, %d)", n, got, i, j)
				}
			}
		}
	}
}

// Rows start with zeros of any length, as far as the next band or sweep or beyond.
func TestLeadingZeros(t *testing.T) {
	const n = 490
	for _, width := range []float64{1, 30, 110, 230} {
		// The triangle function is a covariance. One row far down reaches back to the first.
		x := make([]float64, n)
		for i := range x {
			x[i] = float64(i%(n-1)) / width
		}
		a := matrix{n, func(i, j int) float64 {
			if i == j {
				return 1
			}
			return 0.9 * max(0, 1-math.Abs(x[i]-x[j]))
		}}
		l := matrix{250, a.at}.factor(t)
		if err := a.extend(t.Context(), l, 3); err != nil {
			t.Fatal(err)
		}
		checkFactor(t, l, a, 2*n+4)
		if testing.Short() {
			break
		}
	}
}
