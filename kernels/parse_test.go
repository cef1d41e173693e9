package kernels_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/krige/krige/kernels"
	"github.com/krige/krige/kernels/eval"
)

func TestParse(t *testing.T) {
	fixed, se, linear := kernels.Fixed, kernels.SquaredExp{}, kernels.Linear{}
	for _, c := range []struct {
		text, printed string // printed is "" where it is the text
		want          kernels.Kernel
	}{
		{"se(variance=0.27, length=140)", "", kernels.SquaredExp{Variance: fixed(0.27), Length: fixed(140)}},
		{"matern12(length=~140)", "", kernels.Matern12{Length: kernels.Start(140)}},
		{"matern32(length=[1, 20, 300])", "", kernels.Matern32{Length: fixed(1, 20, 300)}},
		{"matern52(isotropic)", "", kernels.Matern52{Isotropic: true}},
		{"rq(length=~[1, 2], alpha=1e+09)", "", kernels.RationalQuadratic{Length: kernels.Start(1, 2), Alpha: fixed(1e9)}},
		{"spherical(inputs=[3, 1])", "", kernels.Spherical{Inputs: kernels.On(2, 0)}},
		{"periodic(period=0.05:2)", "", kernels.Periodic{Period: kernels.Range(0.05, 2)}},
		{"sho(period=2, quality=1e-05)", "", kernels.Oscillator{Period: fixed(2), Quality: fixed(1e-5)}},
		{"polynomial(offset=0, degree=3)", "", kernels.Polynomial{Offset: fixed(0), Degree: 3}},
		{"constant + white(variance=0)", "", kernels.Sum(kernels.Constant{}, kernels.White{Variance: fixed(0)})},
		{"cycle(period=1, decay=-2, harmonics=6)", "", kernels.Cycle{Period: fixed(1), Decay: fixed(-2), Harmonics: 6}},
		{"nugget(inputs=[2])", "", kernels.Nugget{Inputs: kernels.On(1)}},
		{"category(scale=[1, 2], correlation=-1:0)", "", kernels.Category{Scale: fixed(1, 2), Correlation: kernels.Range(-1, 0)}},
		{"se(angle=-30)", "", kernels.SquaredExp{Angle: fixed(-30)}},
		{"rq(rotated)", "", kernels.RationalQuadratic{Rotated: true}},
		{"matern12(sphere, length=5)", "matern12(length=5, sphere)", kernels.Matern12{Length: fixed(5), Sphere: true}},
		{"se + linear * se", "", kernels.Sum(se, kernels.Product(linear, se))},
		{"(se + linear) * se", "", kernels.Product(kernels.Sum(se, linear), se)},
		{"se+(linear+(se))", "se + linear + se", kernels.Sum(kernels.Sum(se, linear), se)},
		{"se()*(linear*se)", "se * linear * se", kernels.Product(se, linear, se)},
		{"\tse ( inputs = 2 ,length=+.5E+1 )\n", "se(length=5, inputs=[2])", kernels.SquaredExp{Length: fixed(5), Inputs: kernels.On(1)}},
	} {
		if got := parse(t, c.text); got != c.want {
			t.Errorf("Parse(%q) = %v, want %v", c.text, got, c.want)
		}
		if c.printed == "" {
			c.printed = c.text
		}
		if got := c.want.String(); got != c.printed {
			t.Errorf("String() = %q, want %q", got, c.printed)
		}
	}
}

func TestFittedKernelsReadBackToTheSameBits(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	forExamples(t, func(t *testing.T, _ example, e *eval.Evaluator) {
		if e.HasFunc() {
			return
		}
		values := freeValues(e)
		for range 5 {
			for i := range values {
				values[i] = math.Float64frombits(1 + rng.Uint64N(math.Float64bits(math.MaxFloat64)))
			}
			e.Set(values)
			if k := e.Kernel(); parse(t, k.String()) != k {
				t.Fatalf("%v does not read back", k)
			}
		}
	})
}

func TestKernelsAtTheLimitsReadBack(t *testing.T) {
	wide := kernels.Sum(slices.Repeat([]kernels.Kernel{kernels.Linear{}}, 1000)...)
	for _, k := range []kernels.Kernel{nested(100), wide} {
		compile(t, k, 1)
		if parse(t, k.String()) != k {
			t.Errorf("%.40v does not read back", k)
		}
	}
}

func TestParseErrors(t *testing.T) {
	for _, c := range [][2]string{
		{"", "character 1: expected a kernel (se, matern12,"},
		{"se + rbg", `character 6: unknown kernel "rbg"; the kernels are se, matern12, matern32, matern52, rq,`},
		{"se +", "found the end of the text"},
		{"se se", `character 4: expected "+", "*" or the end of the text, found "se"`},
		{"se × se", `found "×"`},
		{"se\xff", `found "\xff"`},
		{"(se", `expected "+", "*" or ")"`},
		{"se)", `found ")"`},
		{"radial", "holds a Go function"},
		{"se(scale=1)", `character 4: expected a parameter of se (variance, length, angle, isotropic, rotated, sphere, inputs), found "scale"`},
		{"constant(inputs=1)", "a parameter of constant (variance)"},
		{"se(length=1", `expected "," or ")", found the end`},
		{"se(length=1,)", "expected a parameter"},
		{"se(length)", `expected "=" after length`},
		{"se(length=1, length=2)", "se has length twice"},
		{"se(length=x)", `a finite number for length, found "x"`},
		{"se(length=1e999)", "a finite number"},
		{"se(length=[])", "a finite number"},
		{"se(length=[1 2])", `expected "," or "]"`},
		{"se(length=[1]:2)", `found ":"`},
		{"se(length=1:)", "a finite number"},
		{"se(length=inf)", "length must be finite"},
		{"linear + se(length=-1)", "character 10: se: length must be positive, not -1"},
		{"se(length=0)", "length must be positive"},
		{"se(variance=-1)", "variance must be 0 or more"},
		{"se(variance=~0)", "variance must be positive"},
		{"se(variance=[1, 2])", "variance takes one value, not 2"},
		{"sho(period=[1, 2])", "period takes one value"},
		{"se(length=2:1)", "length has the range 2:1"},
		{"se(length=[1, 2], isotropic)", "isotropic takes one length"},
		{"se(length=[1, 2], inputs=[1])", "2 values for 1 input"},
		{"se(inputs=[0])", "a whole number from 1 for inputs"},
		{"se(inputs=[2, 1, 2])", "input 2 (counted from 1) twice"},
		{"sho(inputs=[1, 2])", "at most 1 input"},
		{"polynomial", "degree must be given"},
		{"polynomial(degree=1.5)", "a whole number"},
		{"polynomial(degree=101)", "from 1 to 100"},
		{"RBF", `unknown kernel "RBF"; here it is called se.`},
		{"gaussian", "called se"},
		{"exponential", "called matern12"},
		{"matern", "called matern12, matern32 or matern52"},
		{"Matern_52", "called matern52"},
		{"cycle(harmonics=101)", "from 1 to 100"},
		{"cycle(inputs=[1, 2])", "at most 1 input"},
		{"periodic(sphere)", "a parameter of periodic"},
		{"se(sphere, rotated)", "cannot be rotated"},
		{"se(sphere, length=[1, 2])", "sphere takes one length"},
		{"se(sphere, inputs=1)", "sphere takes 2 inputs"},
		{"se(angle=3, inputs=[1, 2, 3])", "an angle needs 2 inputs"},
		{"se(rotated, isotropic)", "no angle to learn"},
		{"se(rotated, length=2)", "no angle to learn"},
		{"se(inputs=[lon])", "a whole number from 1 for inputs"},
		{"category(correlation=1.5)", "from -1 to 1"},
		{"category(correlation=~1)", "between -1 and 1"},
		{"category(correlation=[0, 0])", "among 3 levels it takes 3"},
		{"category(scale=[1, 2], correlation=[0, 0, 0])", "among 2 levels it takes 1"},
		{"category(correlation=[0.9, 0.9, -0.9])", "contradict each other"},
		{"category(correlation=~[0.5, 0.5, -0.6])", "positive definite"},
		{"category(scale=[1, 1, 1], correlation=-0.6)", "cannot all share a correlation under -0.5"},
		{"se * white", "white is the noise, so it may stand only in the outermost sum"},
		{"se * (se + white)", "only in the outermost sum"},
		{"white + se + white", "only once"},
		{strings.Repeat("(", 101) + "se" + strings.Repeat(")", 101), "nested more than 100 deep"},
		{strings.Repeat("se+", 1000) + "se", "too long"},
		{strings.Repeat(" ", 16<<20) + "se", "too long"},
		{strings.Repeat("x", 1000), `xxx…"`},
	} {
		if _, err := kernels.Parse(c[0]); !isParseError(err) || !strings.Contains(err.Error(), c[1]) {
			t.Errorf("%.40q: got the error %v, want %q", c[0], err, c[1])
		}
	}
}

func isParseError(err error) bool {
	var parseErr *kernels.ParseError
	return errors.As(err, &parseErr) && errors.Is(err, kernels.ErrInvalid)
}

func TestParseNamed(t *testing.T) {
	names := []string{"lon", "höhe über NN", "depth (m)", "1", "twin", "twin", "2-theta"}
	for text, want := range map[string]string{
		"se(inputs=[höhe über NN , lon])": "se(inputs=[2, 1])",
		`se(inputs="depth (m)") * linear`: "se(inputs=[3]) * linear",
		"se(inputs=[1, '1', 2-theta])":    "se(inputs=[1, 4, 7])",
		"se(inputs=lon, length=2)":        "se(length=2, inputs=[1])",
		"se(inputs=[höhe über NN, lat])":  `kernels: at character 26: no input is named "lat"`,
		"se(inputs=twin)":                 `kernels: at character 11: several inputs are named "twin"; give a number`,
		`se(inputs="lon)`:                 `kernels: at character 11: expected a whole number from 1 for inputs, found "\""`,
	} {
		k, err := kernels.ParseNamed(text, names)
		got := fmt.Sprint(k)
		if err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("%s gives %s, want %s", text, got, want)
		}
	}
}

func TestParam(t *testing.T) {
	values := []float64{1, 2}
	p := kernels.Fixed(values...)
	values[0], p.Values()[1] = 9, 9
	if !slices.Equal(p.Values(), []float64{1, 2}) || !p.IsFixed() || p != kernels.Fixed(1, 2) {
		t.Errorf("Fixed(1, 2) = %v", p)
	}
	if start := kernels.Start(1, 2); start == p || start.IsFixed() || !slices.Equal(start.Values(), p.Values()) {
		t.Errorf("Start(1, 2) = %v", start)
	}
	if lo, hi, ok := kernels.Range(1, 2).Bounds(); lo != 1 || hi != 2 || !ok || kernels.Range(1, 2).Values() != nil {
		t.Errorf("Range(1, 2).Bounds() = %v, %v, %v", lo, hi, ok)
	}
	var learned kernels.Param
	if _, _, ok := learned.Bounds(); ok || learned.Values() != nil || learned == kernels.Fixed(0) || learned.String() != "" {
		t.Errorf("the zero value is %#v", learned)
	}
}
