package kernels_test

import (
	"math"
	"slices"
	"testing"

	"github.com/krige/krige/kernels"
	"github.com/krige/krige/kernels/eval"
	"github.com/krige/krige/linalg"
	"github.com/krige/krige/linalg/simd"
	"github.com/krige/krige/linalg/simd/simdtest"
)

func TestOtherBackEnds(t *testing.T) { simdtest.Rerun(t) }

func forExamples(t *testing.T, test func(t *testing.T, ex example, e *eval.Evaluator)) {
	for _, ex := range examples(t) {
		t.Run(ex.kernel.String(), func(t *testing.T) { test(t, ex, compile(t, ex.kernel, ex.inputs)) })
	}
}

// checkValue allows for phases of up to 30 radians, each good to a few roundings.
func checkValue(t *testing.T, what string, got, want float64) {
	t.Helper()
	if !near(got, want, 3e-14*max(1, math.Abs(want))) {
		t.Fatalf("%s = %v, want %v", what, got, want)
	}
}

// long is a count of points that fills more than one strip of a Row.
const long = 523

func TestValues(t *testing.T) {
	forExamples(t, func(t *testing.T, ex example, e *eval.Evaluator) {
		xa, xb := random(1, 70, ex.inputs), random(1, long, ex.inputs)
		a, b := prepare(e, xa), prepare(e, xb)
		var w eval.Workspace

		for _, j := range []int{8, long &^ 7} {
			panel := make([]float64, 8*69)
			e.Panel(&w, panel, a, 3, b, j)
			for c, got := range panel {
				checkValue(t, "Panel", got, ex.want(xa.Row(min(3+c/8, xa.Rows-1)), xb.Row(min(j+c%8, long-1))))
			}
		}
		row := make([]float64, simd.Pad(long))
		e.Row(&w, row, a, 5, b)
		for c, got := range row[:long] {
			checkValue(t, "Row", got, ex.want(xa.Row(5), xb.Row(c)))
		}
		diagonal := make([]float64, 67)
		e.Diagonal(&w, diagonal, a, 3)
		for r, got := range diagonal {
			checkValue(t, "Diagonal", got, ex.want(xa.Row(3+r), xa.Row(3+r)))
		}
	})
}

func freeValues(e *eval.Evaluator) []float64 {
	var values []float64
	for _, p := range e.Free() {
		values = append(values, p.Value)
	}
	return values
}

// checkDerivative compares got with a central difference of f at 0. A step of
// 10⁻⁶ leaves a rounding error of 10⁻¹⁰ times the size of f, which is under 100.
// Across a kink the difference errs in proportion to the step; two steps cancel that.
func checkDerivative(t *testing.T, what string, got float64, f func(h float64) float64) {
	t.Helper()
	const h = 1e-6
	if want := (f(h)-f(-h))/h - (f(2*h)-f(-2*h))/(4*h); !near(got, want, 1e-7*max(1, math.Abs(want))) {
		t.Errorf("derivative by %s = %v, want %v", what, got, want)
	}
}

// Both sides have the same seed, so each test of derivatives meets repeated x.
func TestContract(t *testing.T) {
	forExamples(t, func(t *testing.T, ex example, e *eval.Evaluator) {
		xa, xb := random(1, 70, ex.inputs), random(1, 13, ex.inputs)
		weights := random(2, 1, 8*69).Row(0)
		for c := range weights {
			if 8+c%8 >= xb.Rows {
				weights[c] = 0
			}
		}
		checkContract(t, e, weights, xa, xb)
	})
}

// movedValues returns the free values with the coordinate of one moved by h.
func movedValues(e *eval.Evaluator, f int, h float64) []float64 {
	values, domain := freeValues(e), e.Free()[f].Domain
	values[f] = domain.Value(domain.Coordinate(values[f]) + h)
	return values
}

// checkContract pairs xa from its second row on with the second panel of xb.
func checkContract(t *testing.T, e *eval.Evaluator, weights []float64, xa, xb linalg.Matrix) {
	t.Helper()
	var w eval.Workspace
	grad := slices.Repeat([]float64{1}, len(e.Free()))
	e.Contract(&w, grad, weights, prepare(e, xa), 1, prepare(e, xb), 8)

	moved, panel := e.Clone(), make([]float64, len(weights))
	for f, name := range e.Names() {
		checkDerivative(t, name, grad[f]-1, func(h float64) float64 {
			moved.Set(movedValues(e, f, h))
			moved.Panel(&w, panel, prepare(moved, xa), 1, prepare(moved, xb), 8)
			return simd.Dot(weights, panel)
		})
	}
}

func TestSlopes(t *testing.T) {
	forExamples(t, func(t *testing.T, ex example, e *eval.Evaluator) {
		const i = 10
		xa, xb := random(1, 12, ex.inputs), random(1, long, ex.inputs)
		a := prepare(e, xa)
		weights := append(random(2, 1, long).Row(0), math.NaN())
		var w eval.Workspace
		slope, diagonal := make([]float64, ex.inputs), make([]float64, ex.inputs)
		e.Slope(&w, slope, weights, a, i, prepare(e, xb))
		e.DiagonalSlope(&w, diagonal, a, i)

		for d := 0; d < ex.inputs; d += 1 + ex.inputs/4 {
			moved := func(h float64) []float64 {
				x := slices.Clone(xa.Row(i))
				x[d] += h
				return x
			}
			checkDerivative(t, "x", slope[d], func(h float64) (sum float64) {
				x := moved(h)
				for c := range long {
					sum += weights[c] * ex.want(x, xb.Row(c))
				}
				return sum
			})
			checkDerivative(t, "x on the diagonal", diagonal[d], func(h float64) float64 { return ex.want(moved(h), moved(h)) })
		}
	})
}

func TestSteadyStateDoesNotAllocate(t *testing.T) {
	forExamples(t, func(t *testing.T, ex example, e *eval.Evaluator) {
		x, values := random(1, 16, ex.inputs), freeValues(e)
		dst, grad := make([]float64, 8*16), make([]float64, len(values)+ex.inputs)
		var w eval.Workspace
		var p eval.Points
		allocs := testing.AllocsPerRun(1, func() {
			e.Set(values)
			e.Prepare(&p, x, 0)
			e.Panel(&w, dst, &p, 0, &p, 8)
			e.Row(&w, dst[:16], &p, 3, &p)
			e.Diagonal(&w, dst[:16], &p, 0)
			e.Contract(&w, grad[:len(e.Free())], dst, &p, 0, &p, 8)
			e.Slope(&w, grad, dst[:16], &p, 3, &p)
			e.DiagonalSlope(&w, grad, &p, 3)
		})
		if allocs != 0 {
			t.Errorf("%v allocations", allocs)
		}
	})
}

func TestPrepareAppends(t *testing.T) {
	e := compile(t, parse(t, "periodic(inputs=[2]) * se(inputs=[3, 1])"), 3)
	x := random(1, 75, 3)
	var w eval.Workspace
	var grown eval.Points
	from := 0
	for _, rows := range []int{0, 1, 2, 8, 9, 9, 30, 75} {
		head := x
		head.Rows = rows
		e.Prepare(&grown, head, from)
		from = rows
		if rows == 0 {
			continue
		}
		fresh := prepare(e, head)
		got, want := make([]float64, simd.Pad(rows)), make([]float64, simd.Pad(rows))
		e.Row(&w, got, &grown, rows-1, &grown)
		e.Row(&w, want, fresh, rows-1, fresh)
		if !slices.Equal(got, want) {
			t.Errorf("%d rows: got %v, want %v", rows, got, want)
		}
	}
}

func TestPrepareTakesNoRows(t *testing.T) {
	e := compile(t, kernels.SquaredExp{}, 2)
	var w eval.Workspace
	grad := make([]float64, 2)
	e.Slope(&w, grad, nil, prepare(e, random(1, 1, 2)), 0, prepare(e, linalg.Matrix{Cols: 2, Stride: 2}))
	if grad[0] != 0 || grad[1] != 0 {
		t.Errorf("slope = %v, want 0", grad)
	}
}

func TestTermsAddUp(t *testing.T) {
	forExamples(t, func(t *testing.T, ex example, e *eval.Evaluator) {
		x := random(1, 8, ex.inputs)
		p := prepare(e, x)
		var w eval.Workspace
		var total, row [8]float64
		for _, term := range e.Terms() {
			term.Row(&w, row[:], p, 2, p)
			for c, v := range row {
				total[c] += v
			}
		}
		for c, got := range total {
			checkValue(t, "the sum of the terms", got, ex.want(x.Row(2), x.Row(c)))
		}
	})
}
