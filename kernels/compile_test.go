package kernels_test

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/krige/krige/kernels"
	"github.com/krige/krige/kernels/eval"
)

func TestFree(t *testing.T) {
	for text, want := range map[string]string{
		"se":                              "se.variance[0 1] se.length[0] se.length[1]",
		"se(length=~3, inputs=[2, 1])":    "se.variance[1 0] se.length[1] se.length[0]",
		"rq(variance=1, isotropic)":       "rq.length[0 1] rq.alpha[0 1]",
		"periodic(variance=1, isotropic)": "periodic.length[0 1] periodic.period[0] periodic.period[1]",
		"sho(inputs=2) + white":           "sho.variance[1] sho.period[1] sho.quality[1]",
		"polynomial(degree=2)":            "polynomial.variance[0 1] polynomial.offset[0 1]",

		"linear * constant":                                      "linear.variance[0 1]",
		"linear * constant(variance=2)":                          "",
		"linear * constant(variance=~2)":                         "constant.variance[0 1]",
		"linear * (constant * linear)":                           "linear.variance[0 1]",
		"linear * (constant + linear(variance=1))":               "constant.variance[0 1]",
		"linear * (constant * linear + linear(variance=1))":      "constant.variance[0 1]",
		"(constant(variance=1) + constant(variance=1)) * linear": "linear.variance[0 1]",
	} {
		var got []string
		for i, p := range compile(t, parse(t, text), 2).Free() {
			got = append(got, fmt.Sprint(p.Node.Name, ".", p.Role, p.Inputs))
			if p.Index != i {
				t.Errorf("%s: parameter %d has the index %d", text, i, p.Index)
			}
		}
		if got := strings.ReplaceAll(strings.Join(got, " "), " [", "["); got != want {
			t.Errorf("%s: free are %q, want %q", text, got, want)
		}
	}
}

func TestSetAndKernel(t *testing.T) {
	e := compile(t, parse(t, "white(variance=1:2) + se(variance=4:16, length=~[5, 6]) * matern12(isotropic)"), 2)
	if free := e.Free(); free[0].Lo != 4 || free[0].Hi != 16 || free[0].Start != 0 || free[2].Start != 6 {
		t.Errorf("Free() = %+v", free)
	}
	clone := e.Clone()
	e.Set([]float64{2, 3, 4, 5})
	for e, want := range map[*eval.Evaluator]string{
		clone:     "se(variance=8, length=[5, 6]) * matern12(variance=1, length=1)",
		e:         "se(variance=2, length=[3, 4]) * matern12(variance=1, length=5)",
		e.Clone(): "se(variance=2, length=[3, 4]) * matern12(variance=1, length=5)",
	} {
		if got := e.Kernel().String(); got != want {
			t.Errorf("Kernel() = %s, want %s", got, want)
		}
	}
	if root := e.Root(); root.Name != "product" || root.Children[1].Params[1].Value != 5 || e.Free()[3].Value != 5 {
		t.Errorf("Root() = %+v", root)
	}
}

func TestWhiteAloneLeavesZero(t *testing.T) {
	if got := compile(t, kernels.White{}, 1).Kernel(); got != (kernels.Constant{Variance: kernels.Fixed(0)}) {
		t.Errorf("Kernel() = %v", got)
	}
}

func TestHasFunc(t *testing.T) {
	for _, ex := range examples(t) {
		text := ex.kernel.String()
		want := strings.Contains(text, "func") || strings.Contains(text, "radial")
		if got := compile(t, ex.kernel, ex.inputs).HasFunc(); got != want {
			t.Errorf("%s: HasFunc() = %v", text, got)
		}
	}
}

// nested returns a kernel that prints with the given depth of parentheses.
func nested(depth int) kernels.Kernel {
	var k kernels.Kernel = kernels.Linear{}
	for range depth {
		k = kernels.Product(kernels.Constant{}, kernels.Sum(kernels.Constant{}, k))
	}
	return k
}

func TestCompileErrors(t *testing.T) {
	var doubled kernels.Kernel = kernels.Constant{}
	for range 100 {
		doubled = kernels.Sum(doubled, doubled)
	}
	type se = kernels.SquaredExp
	for _, c := range []struct {
		kernel kernels.Kernel
		inputs int
		want   string
	}{
		{nil, 1, "nil"},
		{(*se)(nil), 1, "nil"},
		{kernels.Sum(se{}, (*kernels.Linear)(nil)), 1, "a sum holds a nil kernel"},
		{kernels.Category{}, 2, "no input is a category"},
		{se{Sphere: true}, 3, "sphere takes 2 inputs"},
		{se{Rotated: true}, 1, "an angle needs 2 inputs"},
		{se{}, 0, "at least 1 input"},
		{kernels.Constant{}, math.MaxInt, "too many inputs"},
		{kernels.Sum(se{}, se{}), 125_001, "too many inputs"},
		{kernels.Sum(), 1, "a sum needs at least one kernel"},
		{kernels.Sum(se{}, kernels.Product(se{}, nil)), 1, "a product holds a nil kernel"},
		{doubled, 1, "more than 1000"},
		{nested(101), 1, "nested more than 100"},
		{se{Length: kernels.Fixed()}, 1, "se: length has no value"},
		{se{Length: kernels.Fixed(math.NaN())}, 1, "se: length must be finite, not NaN"},
		{se{Length: kernels.Range(1, math.Inf(1))}, 1, "length must be finite"},
		{se{Length: kernels.Fixed(1, 2)}, 3, "length has 2 values for 3 inputs"},
		{se{Length: kernels.Start(1, 2)}, 1, "length has 2 values for 1 input"},
		{se{Inputs: kernels.On()}, 1, "inputs is empty"},
		{se{Inputs: kernels.On(-1)}, 1, "cannot exist"},
		{se{Inputs: kernels.On(0, 2)}, 2, "input 3 (counted from 1), but the data has 2 inputs"},
		{se{Inputs: kernels.On(math.MaxInt)}, 2, "but the data has 2 inputs"},
		{kernels.Spherical{}, 4, "spherical: takes at most 3 inputs, not 4"},
		{kernels.Oscillator{}, 2, "sho: takes at most 1 input, not 2"},
		{kernels.Polynomial{Degree: -1}, 1, "degree"},
		{kernels.Radial{}, 1, "needs a Profile"},
		{kernels.Func{}, 1, "needs a Cov"},
		{kernels.Func{Cov: tilted, Params: []kernels.Param{kernels.Start(-1)}}, 1, "func: param must be positive"},
	} {
		if _, err := eval.Compile(c.kernel, eval.Numbers(c.inputs)); !errors.Is(err, kernels.ErrInvalid) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%v: got the error %v, want %q", c.kernel, err, c.want)
		}
	}
}
