package linalg_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/krige/krige/linalg"
)

// checkProduct checks |got − ab| ≤ γ(k)·|a||b| for sums of k terms (Higham,
// equation 3.13), with as much again for its own sums.
func checkProduct(t *testing.T, got, a, b linalg.Matrix) {
	t.Helper()
	columns := transpose(b)
	for i := range a.Rows {
		for j := range b.Cols {
			var want, size float64
			column := columns.Row(j)
			for k, v := range a.Row(i) {
				want, size = want+v*column[k], size+math.Abs(v*column[k])
			}
			if !(math.Abs(got.Row(i)[j]-want) <= float64(2*a.Cols+2)*eps*size) {
				t.Fatalf("%d×%d by %d×%d: got %v at (%d, %d), want %v", a.Rows, a.Cols, b.Rows, b.Cols, got.Row(i)[j], i, j, want)
			}
		}
	}
	checkGaps(t, got)
}

// checkGaps checks that the gaps which random leaves after each row are untouched.
func checkGaps(t *testing.T, m linalg.Matrix) {
	t.Helper()
	for k, v := range m.Data {
		if k%m.Stride >= m.Cols && !math.IsNaN(v) {
			t.Fatalf("%d×%d: the gap after row %d was written to", m.Rows, m.Cols, k/m.Stride)
		}
	}
}

func checkSymmetric(t *testing.T, m linalg.Matrix) {
	t.Helper()
	if mirror := transpose(m); !sameBits(mirror.Data, transpose(mirror).Data) {
		t.Fatalf("order %d: the triangles differ", m.Rows)
	}
}

// shapes are rows, terms and columns on both sides of a line, a band and a slice,
// with slices that are read in place and slices that are packed.
func shapes() (all [][3]int) {
	small := []int{0, 1, 2, 7, 8, 9, 16, 25}
	for _, rows := range small {
		for _, terms := range small {
			for _, cols := range small {
				all = append(all, [3]int{rows, terms, cols})
			}
		}
	}
	return append(all, [3]int{95, 129, 3}, [3]int{96, 200, 256}, [3]int{97, 3, 257}, [3]int{3, 9, 270},
		[3]int{13, 256, 24}, [3]int{16, 257, 17}, [3]int{5, 600, 11}, [3]int{14, 300, 203}, [3]int{5, 9000, 1},
		[3]int{50, 1000, 1}, [3]int{2, 130, 125}, [3]int{2, 140, 403}, [3]int{9, 127, 4}, [3]int{7, 128, 2}, [3]int{5, 301, 4})
}

func TestMulAndGram(t *testing.T) {
	rng := rand.New(rand.NewPCG(11, 12))
	for _, shape := range shapes() {
		rows, terms, cols := shape[0], shape[1], shape[2]
		a, b := random(rng, rows, terms), random(rng, terms, cols)
		product, gram := random(rng, rows, cols), random(rng, cols, cols)
		must(t, linalg.Mul(product, a, b))
		checkProduct(t, product, a, b)
		must(t, linalg.Gram(gram, b))
		checkProduct(t, gram, transpose(b), b)
		checkSymmetric(t, gram)
	}
}

// gapless returns a copy of m whose rows follow each other.
func gapless(m linalg.Matrix) linalg.Matrix {
	dense := linalg.NewMatrix(m.Rows, m.Cols)
	for i := range m.Rows {
		copy(dense.Row(i), m.Row(i))
	}
	return dense
}

// FuzzShapes takes any shape, with gaps between the rows or without, through each
// operation that chooses its way by shape.
func FuzzShapes(f *testing.F) {
	for _, seed := range [][2]uint16{{1, 1}, {10, 1}, {13, 1}, {5, 3}, {10, 10}, {12, 24}, {11, 43}, {30, 5}, {32, 20}, {261, 11}} {
		f.Add(seed[0], seed[1], false)
		f.Add(seed[0], seed[1], true)
	}
	f.Fuzz(func(t *testing.T, order, columns uint16, gaps bool) {
		n, cols := int(order%300), int(columns%300)
		rng := rand.New(rand.NewPCG(uint64(order), uint64(columns)))
		matrix := func(rows, cols int) linalg.Matrix {
			if gaps {
				return random(rng, rows, cols)
			}
			return gapless(random(rng, rows, cols))
		}
		var c linalg.Cholesky
		a, b := definite(rng, n), matrix(n, cols)
		must(t, c.Factorize(a))
		l, product, gram, inverse := factorOf(t, &c, n), matrix(n, cols), matrix(cols, cols), matrix(n, n)
		drawn, solved := clone(b), clone(b)
		must(t, errors.Join(linalg.Mul(product, l, b), linalg.Gram(gram, b), c.MulL(drawn), c.Solve(solved), c.Inverse(inverse)))
		checkProduct(t, product, l, b)
		checkProduct(t, drawn, l, b)
		checkProduct(t, gram, transpose(b), b)
		checkSymmetric(t, gram)
		checkGaps(t, solved)
		for k := range cols {
			checkResidual(t, a, solved, b, k)
		}
		checkInverse(t, a, inverse)
	})
}

func TestProductOverItsOperand(t *testing.T) {
	rng := rand.New(rand.NewPCG(13, 14))
	a := random(rng, 100, 100)
	square := clone(a)
	must(t, linalg.Mul(square, square, square))
	checkProduct(t, square, a, a)

	tall := random(rng, 1200, 9)
	before, bottom := clone(tall), tall
	bottom.Rows, bottom.Data = 9, tall.Data[1191*tall.Stride:]
	must(t, linalg.Gram(bottom, tall))
	checkProduct(t, bottom, transpose(before), before)
}

func TestProductErrors(t *testing.T) {
	filled := func(rows, cols int, last float64) linalg.Matrix {
		m := linalg.NewMatrix(rows, cols)
		m.Data[len(m.Data)-1] = last
		return m
	}
	zeros := linalg.NewMatrix
	for _, c := range []struct {
		err  error
		want string
	}{
		{linalg.Mul(zeros(2, 4), zeros(2, 3), zeros(2, 4)), "a 2×3 matrix by a 2×4"},
		{linalg.Mul(zeros(4, 2), zeros(2, 3), zeros(3, 4)), "is 2×4, but its destination is 4×2"},
		{linalg.Mul(zeros(2, 2), zeros(2, 2), linalg.Matrix{Rows: 2, Cols: 2, Stride: 2}), "data of length 0"},
		{linalg.Mul(zeros(2, 4), filled(2, 3, math.NaN()), zeros(3, 4)), "row 1, column 2 is NaN"},
		{linalg.Mul(zeros(2, 1), zeros(2, 3), filled(3, 1, math.Inf(1))), "row 2, column 0 is +Inf"},
		{linalg.Mul(zeros(2, 4), filled(2, 3, 1e200), filled(3, 4, 1e200)), "overflows"},
		{linalg.Gram(zeros(2, 2), zeros(2, 3)), "is 3×3, but"},
		{linalg.Gram(zeros(3, 3), filled(2, 3, math.Inf(-1))), "row 1, column 2 is -Inf"},
		{linalg.Gram(zeros(3, 3), filled(2, 3, 1e200)), "overflows"},
	} {
		if c.err == nil || !strings.Contains(c.err.Error(), c.want) {
			t.Errorf("got %v, want %q", c.err, c.want)
		}
	}
}
