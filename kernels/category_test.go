package kernels_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/krige/krige/kernels/eval"
	"github.com/krige/krige/linalg"
	"github.com/krige/krige/linalg/simd"
)

// withLevels compiles a text for one number and one category.
func withLevels(t *testing.T, text string, levels int) *eval.Evaluator {
	t.Helper()
	e, err := eval.Compile(parse(t, text), []eval.Column{{}, {Kind: eval.Category, Levels: levels}})
	if err != nil {
		t.Fatal(err)
	}
	return e
}

// leveled returns rows of a number and a level, in which the levels take turns.
func leveled(rows, levels int) linalg.Matrix {
	x := random(1, rows, 2)
	for i := range rows {
		x.Row(i)[1] = float64(i % levels)
	}
	return x
}

// scatter sets each free value to one whose coordinate is normal with the given sd.
func scatter(e *eval.Evaluator, rng *rand.Rand, sd float64) {
	values := freeValues(e)
	for i, p := range e.Free() {
		values[i] = p.Domain.Value(sd * rng.NormFloat64())
	}
	e.Set(values)
}

func TestCategoryFollowsItsFormula(t *testing.T) {
	scales, matrix := []float64{1, 0.5, 2}, [3][3]float64{{1, 0.3, -0.8}, {0.3, 1, 0.1}, {-0.8, 0.1, 1}}
	listed := func(a, b []float64) float64 {
		i, j := int(a[1]), int(b[1])
		return 3 * scales[i] * scales[j] * matrix[i][j]
	}
	want := stationary(1, se, 2).on(0).times(listed)
	for _, lists := range []string{"scale=[1, 0.5, 2], correlation=[0.3, -0.8, 0.1]", "scale=~[1, 0.5, 2], correlation=~[0.3, -0.8, 0.1]"} {
		k := withLevels(t, "se(variance=3, length=2) * category("+lists+")", 3).Kernel()
		checkCov(t, k, want, leveled(9, 3), leveled(21, 2))
	}
	// With one value for all, the levels follow from the data.
	shared := parse(t, "category(variance=3, scale=2, correlation=0.25, inputs=2)")
	for _, levels := range []int{2, 40} {
		checkCov(t, shared, func(a, b []float64) float64 {
			if a[1] == b[1] {
				return 12
			}
			return 3
		}, leveled(50, levels), leveled(45, levels))
	}
}

func TestCategoryOfTwoInputs(t *testing.T) {
	x := linalg.Matrix{Rows: 4, Cols: 2, Stride: 2, Data: []float64{0, 0, 0, 2, 1, 0, 1, 2}}
	scales := []float64{1, 3, 4, 6}
	got := cov(t, parse(t, "category(variance=1, scale=[1, 2, 3, 4, 5, 6], correlation=1, inputs=[1, 2])"), x, x)
	for i, scale := range scales {
		if want := []float64{scale, 3 * scale, 4 * scale, 6 * scale}; !slices.Equal(got.Row(i), want) {
			t.Errorf("row %d is %v, want %v", i, got.Row(i), want)
		}
	}
}

func TestWhatCategoryLearns(t *testing.T) {
	for _, c := range []struct {
		text   string
		levels int
		want   string
	}{
		{"category", 1, "variance"},
		{"category", 2, "variance scale[2] correlation"},
		{"category", 3, "variance scale[2] scale[3] correlation[2,1] correlation[3,1] partial_correlation[3,2]"},
		{"category(scale=1)", 6, "variance loading[1] loading[2] loading[3] loading[4] loading[5] loading[6]"},
		{"category", 17, "variance correlation"},
		{"category(variance=1, scale=2:3, correlation=~0)", 3, "scale[2] scale[3] correlation"},
		{"se(length=1) * category(correlation=0)", 2, "se.variance scale[2]"},
	} {
		got := strings.ReplaceAll(strings.Join(withLevels(t, c.text, c.levels).Names(), " "), "category.", "")
		if got != c.want {
			t.Errorf("%s of %d levels learns %q, want %q", c.text, c.levels, got, c.want)
		}
	}
}

// Whatever the values, the printed kernel must parse, which checks that it is
// positive semidefinite, and must give the same bits as the evaluator.
func TestLearnedCategoryIsAlwaysValid(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for _, levels := range []int{1, 2, 3, 5, 6, 16, 17, 30} {
		e, x, negative := withLevels(t, "category", levels), leveled(levels, levels), levels == 1
		for trial := range 30 {
			scatter(e, rng, float64(1+trial))
			matrix, row := cov(t, parse(t, e.Kernel().String()), x, x), make([]float64, simd.Pad(levels))
			p := prepare(e, x)
			for i := range levels {
				if e.Row(new(eval.Workspace), row, p, i, p); !slices.Equal(row[:levels], matrix.Row(i)) {
					t.Fatalf("%v gives %v, but its evaluator %v", e.Kernel(), matrix.Row(i), row)
				}
			}
			negative = negative || slices.Min(matrix.Data) < 0
		}
		if !negative {
			t.Errorf("%d levels never had a negative correlation", levels)
		}
	}
}

func TestCategoryGradient(t *testing.T) {
	for _, c := range []struct {
		text   string
		levels int
	}{{"category", 2}, {"se * category", 5}, {"category", 9}, {"category(correlation=0:1)", 4}, {"category(scale=~1) * se", 25}} {
		t.Run(fmt.Sprint(c), func(t *testing.T) {
			e, x := withLevels(t, c.text, c.levels), leveled(70, c.levels)
			scatter(e, rand.New(rand.NewPCG(3, 4)), 0.02)
			values := freeValues(e)
			for i, p := range e.Free() {
				if p.Domain == eval.Correlation {
					values[i] = 0.7 * math.Cos(float64(i-len(values)+1))
				}
			}
			e.Set(values)
			checkContract(t, e, random(2, 1, 8*69).Row(0), x, x)
		})
	}
}

func TestLevelsContract(t *testing.T) {
	e := withLevels(t, "category(variance=7)", 4)
	scatter(e, rand.New(rand.NewPCG(3, 4)), 0.7)
	weights, grad, moved := random(2, 1, 16).Row(0), make([]float64, len(e.Free())), e.Clone()
	e.Root().Levels.Contract(grad, weights)
	for f, name := range e.Names() {
		checkDerivative(t, name, grad[f], func(h float64) (sum float64) {
			moved.Set(movedValues(e, f, h))
			for cell, weight := range weights {
				sum += weight * moved.Root().Levels.Cov(cell/4, cell%4)
			}
			return sum
		})
	}
}

func TestLeavesSeeTheirOwnColumns(t *testing.T) {
	columns := []eval.Column{{}, {Kind: eval.Drift}, {Kind: eval.Category, Levels: 3}, {}}
	for text, want := range map[string]string{
		"se * category":            "[0 3] [2]",
		"se(inputs=2)":             "a drift",
		"nugget(inputs=3)":         "a category",
		"category(inputs=1)":       "no category",
		"category(scale=[1, 2])":   "scale has 2 values for 3 levels",
		"category(correlation=-1)": "cannot all share",
	} {
		e, err := eval.Compile(parse(t, text), columns)
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprint(e.Root().Children[0].Inputs, e.Root().Children[1].Inputs)
		}
		if !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func TestCheckRefusesUnknownLevels(t *testing.T) {
	for _, level := range []float64{-1, 0.5, 3} {
		x := leveled(5, 3)
		x.Row(4)[1] = level
		var point *eval.PointError
		if err := withLevels(t, "category", 3).Check(x); !errors.As(err, &point) || point.Row != 4 || point.Input != 1 {
			t.Errorf("level %v: got the error %v", level, err)
		}
	}
}
