package linalg_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/krige/krige/linalg"
	"github.com/krige/krige/linalg/simd/simdtest"
)

const eps = 0x1p-53

func TestOtherBackends(t *testing.T) { simdtest.Rerun(t) }

// orders are all to 70, and both sides of a band, a sweep and their multiples.
func orders() []int {
	var all []int
	for n := range 71 {
		all = append(all, n)
	}
	all = append(all, 95, 96, 97, 127, 128, 129, 191, 192, 193)
	if !testing.Short() {
		all = append(all, 287, 288, 289, 383, 384, 385, 577)
	}
	return all
}

// random returns normal values in a matrix with a gap of NaN after each row.
func random(rng *rand.Rand, rows, cols int) linalg.Matrix {
	m := linalg.Matrix{Rows: rows, Cols: cols, Stride: cols + 3}
	m.Data = slices.Repeat([]float64{math.NaN()}, max(0, rows*m.Stride-3))
	for i := range rows {
		for j := range cols {
			m.Row(i)[j] = rng.NormFloat64()
		}
	}
	return m
}

// definite returns a matrix that dominance makes positive definite, with NaN
// above the diagonal.
func definite(rng *rand.Rand, n int) linalg.Matrix {
	a := random(rng, n, n)
	for i := range n {
		a.Row(i)[i] = 1
		for j := range i {
			a.Row(i)[i] += math.Abs(a.Row(i)[j])
			a.Row(j)[j] += math.Abs(a.Row(i)[j])
			a.Row(j)[i] = math.NaN()
		}
	}
	return a
}

func symmetric(a linalg.Matrix, i, j int) float64 { return a.Row(max(i, j))[min(i, j)] }

func clone(m linalg.Matrix) linalg.Matrix {
	m.Data = slices.Clone(m.Data)
	return m
}

func sameBits(a, b []float64) bool {
	return slices.EqualFunc(a, b, func(x, y float64) bool { return math.Float64bits(x) == math.Float64bits(y) })
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Solving with a Cholesky factor gives (A + E)x = b with |E| ≤ γ(3n+1)·|L||Lᵀ|
// (Higham, Accuracy and Stability, theorem 10.4), and |L||Lᵀ| ≤ √(aᵢᵢaⱼⱼ).
// Reciprocal pivots and the check's own sum raise the count to 4n+8.
func TestSolveBackwardError(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	var c linalg.Cholesky
	for _, n := range orders() {
		a := definite(rng, n)
		before := clone(a)
		must(t, c.Factorize(a))
		if !sameBits(a.Data, before.Data) {
			t.Fatalf("n=%d: Factorize changed its argument", n)
		}
		for _, cols := range []int{1, []int{0, 2, 8, 9, 17, 33, 97, 24, 5, 40, 3}[n%11]} {
			b := random(rng, n, cols)
			x := clone(b)
			must(t, c.Solve(x))
			for k := 0; k < cols; k += 1 + cols/12 {
				checkResidual(t, a, x, b, cols-1-k)
			}
			must(t, c.SolveL(b))
			must(t, c.SolveLT(b))
			if !sameBits(b.Data, x.Data) {
				t.Errorf("n=%d, %d columns: SolveL then SolveLT differs from Solve", n, cols)
			}
		}
	}
}

func checkResidual(t *testing.T, a, x, b linalg.Matrix, k int) {
	t.Helper()
	n, size := a.Rows, 0.0
	for j := range n {
		size += math.Sqrt(a.Row(j)[j]) * math.Abs(x.Row(j)[k])
	}
	for i := range n {
		residual := b.Row(i)[k]
		for j := range n {
			residual -= symmetric(a, i, j) * x.Row(j)[k]
		}
		if bound := float64(4*n+8) * eps * math.Sqrt(a.Row(i)[i]) * size; !(math.Abs(residual) <= bound) {
			t.Fatalf("n=%d, column %d of %d: residual %g in row %d, want at most %g", n, k, b.Cols, residual, i, bound)
		}
	}
}

func TestEitherTriangleGivesTheFactor(t *testing.T) {
	rng := rand.New(rand.NewPCG(21, 22))
	var lower, upper linalg.Cholesky
	for _, n := range orders()[:80] {
		a := definite(rng, n)
		must(t, lower.Factorize(a))
		must(t, upper.FactorizeUpper(transpose(a)))
		checkFactor(t, &upper, a, a, 2*n+4)
		if !sameBits(factorOf(t, &lower, n).Data, factorOf(t, &upper, n).Data) {
			t.Fatalf("n=%d: the triangles give different factors", n)
		}
	}
}

func TestMulL(t *testing.T) {
	rng := rand.New(rand.NewPCG(23, 24))
	var c linalg.Cholesky
	for _, n := range orders()[:80] {
		must(t, c.Factorize(definite(rng, n)))
		for _, cols := range []int{1, []int{0, 2, 8, 9, 25, 97, 3}[n%7]} {
			b := random(rng, n, cols)
			product := clone(b)
			must(t, c.MulL(product))
			checkProduct(t, product, factorOf(t, &c, n), b)
		}
	}
	// The fewer the columns, the more rows make a slice. These have two or three slices, and the last has two tasks.
	const n = 530
	must(t, c.Factorize(definite(rng, n)))
	for _, cols := range []int{125, 130, 260} {
		b := random(rng, n, cols)
		product := clone(b)
		must(t, c.MulL(product))
		checkProduct(t, product, factorOf(t, &c, n), b)
	}
}

func TestInverseAndCond(t *testing.T) {
	rng := rand.New(rand.NewPCG(25, 26))
	var c linalg.Cholesky
	for _, n := range orders()[:80] {
		a, inverse := definite(rng, n), random(rng, n, n)
		must(t, c.Factorize(a))
		must(t, c.Inverse(inverse))
		cond := checkInverse(t, a, inverse)
		if got := c.Cond(); !(cond/3 <= got && got <= cond*(1+float64(8*n)*eps*cond)) {
			t.Errorf("n=%d: Cond is %v, and the truth %v", n, got, cond)
		}
	}
}

// checkInverse returns the condition number.
//
// An inverse by way of L⁻¹ has ‖AX − I‖ ≤ cn·ε·‖A‖‖X‖ (Higham, section 14.3).
// LAPACK's tests allow c = 30; here it is 2, half of it for the check's own sums.
func checkInverse(t *testing.T, a, inverse linalg.Matrix) float64 {
	t.Helper()
	n := a.Rows
	checkGaps(t, inverse)
	checkSymmetric(t, inverse)

	var norm, inverseNorm, residualNorm float64
	for i := range n {
		row := make([]float64, n)
		for j := range row {
			row[j] = symmetric(a, i, j)
		}
		residuals := make([]float64, n)
		residuals[i] = -1
		for k, v := range row {
			for j, x := range inverse.Row(k) {
				residuals[j] += v * x
			}
		}
		norm, inverseNorm = max(norm, sumOfSizes(row)), max(inverseNorm, sumOfSizes(inverse.Row(i)))
		residualNorm = max(residualNorm, sumOfSizes(residuals))
	}
	cond := max(norm*inverseNorm, 1)
	if bound := float64(2*n+4) * eps * cond; !(residualNorm <= bound) {
		t.Errorf("n=%d: AX − I has the norm %g, want at most %g", n, residualNorm, bound)
	}
	return cond
}

func sumOfSizes(x []float64) (sum float64) {
	for _, v := range x {
		sum += math.Abs(v)
	}
	return sum
}

func TestCondOutOfRange(t *testing.T) {
	for _, c := range []struct{ first, second, want float64 }{
		{0x1p-1070, 0x1p-1060, 0x1p10}, {0x1p1022, 0x1p1020, 4}, {1, 0x1p-1000, 0x1p1000}, {0x1p600, 0x1p-600, math.Inf(1)},
	} {
		var factor linalg.Cholesky
		must(t, factor.Factorize(linalg.Matrix{Rows: 2, Cols: 2, Stride: 2, Data: []float64{c.first, 0, 0, c.second}}))
		if got := factor.Cond(); got != c.want {
			t.Errorf("the diagonal %g, %g: Cond is %g, want %g", c.first, c.second, got, c.want)
		}
	}
}

// The matrix min(i, j)+1 has a factor of ones, so every step is exact.
func TestKnownFactor(t *testing.T) {
	const n = 45
	a, b := linalg.NewMatrix(n, n), linalg.NewMatrix(n, 2)
	for i := range n {
		for j := range n {
			a.Row(i)[j] = 4 * float64(min(i, j)+1)
		}
		b.Row(i)[0], b.Row(i)[1] = 2*float64(i+1), 2*float64(n-i)
	}
	var c linalg.Cholesky
	must(t, c.Factorize(a))
	if got, want := c.LogDet(), n*math.Log(4); math.Abs(got-want) > 4*eps*want {
		t.Errorf("LogDet is %v, want %v", got, want)
	}
	x, y := clone(b), clone(b)
	must(t, c.SolveL(x))
	must(t, c.SolveLT(y))
	for i := range n {
		if x.Row(i)[0] != 1 || y.Row(i)[1] != 1 {
			t.Errorf("row %d: SolveL gives %v and SolveLT %v, want 1", i, x.Row(i)[0], y.Row(i)[1])
		}
	}
}

func TestLogDetOutOfRange(t *testing.T) {
	const n = 30
	for _, d := range []float64{5e-324, 1e-300, 1e300, math.MaxFloat64} {
		a := linalg.NewMatrix(n, n)
		for i := range n {
			a.Row(i)[i] = d
		}
		var c linalg.Cholesky
		must(t, c.Factorize(a))
		want := 2 * n * math.Log(math.Sqrt(d))
		if got := c.LogDet(); !(math.Abs(got-want) <= 8*eps*math.Abs(want)) {
			t.Errorf("diagonal %g: LogDet is %v, want %v", d, got, want)
		}
	}
}

func TestSolutionOverflows(t *testing.T) {
	var c linalg.Cholesky
	must(t, c.Factorize(linalg.Column([]float64{1e-300})))
	for _, b := range [][]float64{{1e300}, {1, 1e300}} {
		if err := c.Solve(linalg.Matrix{Rows: 1, Cols: len(b), Data: b, Stride: len(b)}); err == nil {
			t.Errorf("got the solution %v, want an error", b)
		}
	}
	must(t, c.Factorize(linalg.Column([]float64{1e-310})))
	if inverse := linalg.NewMatrix(1, 1); c.Inverse(inverse) == nil {
		t.Errorf("got the inverse %v, want an error", inverse.Data)
	}
}

func TestBadPivotNamesItsRow(t *testing.T) {
	good := definite(rand.New(rand.NewPCG(3, 4)), 101)
	var c linalg.Cholesky
	for _, row := range []int{0, 1, 7, 8, 23, 24, 50, 95, 96, 100} {
		for _, bad := range []float64{-1e9, math.NaN(), math.Inf(1), math.Inf(-1)} {
			for _, col := range []int{row, row / 2} {
				a := clone(good)
				a.Row(row)[col] = bad
				err := c.Factorize(a)
				var pivot *linalg.PivotError
				if !errors.As(err, &pivot) || pivot.Row != row || !strings.Contains(err.Error(), fmt.Sprint("row ", row, " ")) {
					t.Errorf("%v at (%d, %d): got %v", bad, row, col, err)
				}
			}
		}
	}
	if c.Solve(linalg.NewMatrix(101, 1)) == nil {
		t.Error("Solve works after a failed Factorize")
	}
	if c.Factorize(linalg.NewMatrix(1, 1)) == nil {
		t.Error("a zero pivot passed")
	}
}

func TestBadArguments(t *testing.T) {
	var c linalg.Cholesky
	four := []float64{1, 0, 0, 1}
	for want, m := range map[string]linalg.Matrix{
		"negative size":    {Rows: -1, Cols: -1},
		"stride of only":   {Rows: 2, Cols: 2, Data: four, Stride: 1},
		"data of length 4": {Rows: 2, Cols: 2, Data: four, Stride: math.MaxInt},
		"data of length 0": linalg.NewMatrix(math.MaxInt, math.MaxInt),
		"1×2":              {Rows: 1, Cols: 2, Data: four, Stride: 2},
	} {
		for _, err := range []error{c.Factorize(m), c.FactorizeUpper(m), c.Solve(m), c.MulL(m)} {
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want %q", err, want)
			}
		}
	}
	must(t, c.Factorize(definite(rand.New(rand.NewPCG(5, 6)), 40)))
	if wrong := linalg.NewMatrix(40, 39); c.L(wrong) == nil || c.Inverse(wrong) == nil {
		t.Error("a destination of the wrong shape passed")
	}
	b := linalg.Column(slices.Repeat([]float64{1e200}, 40))
	must(t, c.Solve(b))
	b.Data[33] = math.Inf(1)
	before := clone(b)
	if err := c.Solve(b); err == nil || !strings.Contains(err.Error(), "row 33, column 0") || !sameBits(b.Data, before.Data) {
		t.Errorf("an infinite value: got %v, and b is unchanged: %v", err, sameBits(b.Data, before.Data))
	}
}

func TestSameBitsForAnyWorkers(t *testing.T) {
	if testing.Short() {
		t.Skip("workers start only on large matrices")
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	rng := rand.New(rand.NewPCG(7, 8))
	a, b := definite(rng, 701), random(rng, 701, 290)
	var want []float64
	for _, workers := range []int{1, 2, 5} {
		runtime.GOMAXPROCS(workers)
		var c linalg.Cholesky
		x := clone(b)
		must(t, c.Factorize(a))
		must(t, c.Solve(x))
		inverse, gram := linalg.NewMatrix(701, 701), linalg.NewMatrix(290, 290)
		must(t, errors.Join(c.MulL(x), c.Inverse(inverse), linalg.Mul(x, inverse, x), linalg.Gram(gram, x)))
		if got := slices.Concat(x.Data, gram.Data); want == nil {
			want = got
		} else if !sameBits(got, want) {
			t.Errorf("%d workers give other bits than one", workers)
		}
	}
}

func TestReuseAllocatesNothing(t *testing.T) {
	rng := rand.New(rand.NewPCG(9, 10))
	large, small, b := definite(rng, 100), definite(rng, 30), random(rng, 100, 9)
	var c linalg.Cholesky
	allocs := testing.AllocsPerRun(20, func() {
		must(t, c.Factorize(small))
		must(t, c.Factorize(large))
	})
	if !simdtest.Race { // where sync.Pool drops items on purpose
		square, gram, product, x := linalg.NewMatrix(100, 100), linalg.NewMatrix(9, 9), clone(b), b.Col(0)
		allocs += testing.AllocsPerRun(20, func() {
			must(t, errors.Join(c.Solve(b), c.MulL(b), c.Update(x), c.Downdate(x), c.L(square), c.Inverse(square)))
			must(t, errors.Join(linalg.Mul(product, square, b), linalg.Gram(gram, b)))
			c.Cond()
		})
	}
	if allocs != 0 {
		t.Errorf("%v allocations, want none", allocs)
	}
}
