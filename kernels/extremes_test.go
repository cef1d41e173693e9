package kernels_test

import (
	"fmt"
	"math"
	"math/big"
	"strings"
	"testing"

	"github.com/krige/krige/kernels"
	"github.com/krige/krige/kernels/eval"
	"github.com/krige/krige/linalg"
	"github.com/krige/krige/linalg/simd"
)

// atPair returns a kernel on one input, its gradient and its slope, at one pair.
func atPair(t *testing.T, k kernels.Kernel, xa, xb float64) (value float64, grad []float64, slope float64) {
	t.Helper()
	e := compile(t, k, 1)
	a, b := prepare(e, linalg.Column([]float64{xa})), prepare(e, linalg.Column([]float64{xb}))
	var w eval.Workspace
	row, weights, slopes := make([]float64, 8), []float64{0: 1, 7: 0}, []float64{0}
	grad = make([]float64, len(e.Free()))
	e.Row(&w, row, a, 0, b)
	e.Contract(&w, grad, weights, a, 0, b, 0)
	e.Slope(&w, slopes, weights, a, 0, b)
	return row[0], grad, slopes[0]
}

// The expected values come from the documented formulas, in mpmath at 900 digits.
func TestExtremeShapes(t *testing.T) {
	const (
		shoText = "sho(variance=1, period=1, quality=~%v)"
		rqText  = "rq(variance=1, length=1, alpha=~%v)"
	)
	for _, c := range []struct {
		text                      string
		shape, d, k, byLogOfShape float64
	}{
		{shoText, 1e-200, 1e199, 0.5334880910911032, -0.3352004535498905},
		{shoText, 1e-9, 2e8, 0.2846095433360293, -0.3576509001944062},
		{shoText, 1e-9, 1e-10, 1.0, -3.049516645005563e-20},
		{shoText, 0.001, 100, 0.5334882893794409, -0.33520051676130025},
		{shoText, 0.4975, 0.6, 0.11203028429880159, -0.4118852398550793},
		{shoText, 0.4976, 0.6, 0.11194750220259209, -0.4118793956698615},
		{shoText, 0.4976, 2.5, 3.5349190415994145e-06, -0.00022848549276939157},
		{shoText, 0.499999999999, 0.6, 0.10996606077403641, -0.4117375508770206},
		{shoText, 0.5, 0.6, 0.10996606077321296, -0.41173755087696084},
		{shoText, 0.500000000001, 0.6, 0.1099660607723895, -0.4117375508769011},
		{shoText, 0.5025, 2.5, 1.6284076520872092e-06, -0.00016246254801093705},
		{shoText, 0.5026, 0.6, 0.10783097837735021, -0.41158050861864715},
		{shoText, 1e12, 0.6, -0.8090169943737164, -1.231068481546021e-12},
		{shoText, 1e300, 0.6, -0.8090169943749475, -1.2310684815483415e-300},
		{rqText, 1e-9, 3, 0.999999977772657, -2.1227342762339693e-08},
		{rqText, 0.3, 1e20, 8.579172004440958e-13, -2.3579226947772815e-11},
		{rqText, 1e9, 1.5, 0.32465246756379385, -2.054441393220471e-10},
		{rqText, 1e17, 1.5, 0.32465246735834974, -2.0544413950020567e-18},
		{rqText, 1e300, 1.5, 0.32465246735834974, -2.054441395002057e-301},
	} {
		text := fmt.Sprintf(c.text, c.shape)
		// The derivative of sho divides rounding errors by an ω² of 0.01 or more.
		if k, grad, _ := atPair(t, parse(t, text), 0, c.d); !near(k, c.k, 2e-15) || !near(grad[0], c.byLogOfShape, 1e-13) {
			t.Errorf("%s at %v: got %v and %v, want %v and %v", text, c.d, k, grad[0], c.k, c.byLogOfShape)
		}
	}
}

// decaying lists kernels with a place for their length or period.
func decaying() []string {
	return []string{
		"se(length=~%v)", "matern12(length=~%v)", "matern32(length=~%v)", "matern52(length=~%v)",
		"rq(length=~%v)", "spherical(length=~%v)", "sho(period=~%v, quality=~5)", "sho(period=~%v, quality=~0.5)",
		"sho(period=~%v, quality=~1e-6)", "periodic * se(length=~%v)",
	}
}

func TestFarPointsGiveZero(t *testing.T) {
	for _, format := range decaying() {
		for _, c := range [][3]float64{{1, 0, 1e300}, {1, -math.MaxFloat64, math.MaxFloat64}, {1e-300, 1, 2}, {5e-324, 1, 2}} {
			text := fmt.Sprintf(format, c[0])
			k, grad, slope := atPair(t, parse(t, text), c[1], c[2])
			if k != 0 || slope != 0 || simd.Dot(grad, grad) != 0 {
				t.Errorf("%s at %v: k = %v, gradient %v, slope %v", text, c[1:], k, grad, slope)
			}
		}
	}
}

func TestRepeatedPointsDependOnTheVarianceAlone(t *testing.T) {
	for _, format := range append(decaying(), "periodic(length=~%v)", "periodic(period=~%v)", "cycle(period=~%v, harmonics=1)", "rq(alpha=~%v)", "sho(quality=~%v)") {
		for _, value := range []float64{5e-324, 1e-300, 1, 1e300, math.MaxFloat64} {
			for _, x := range []float64{0, 1.7e9, -math.MaxFloat64} {
				text := fmt.Sprintf(format, value)
				k, grad, slope := atPair(t, parse(t, text), x, x)
				if k != 1 || grad[0] != 1 || slope != 0 || simd.Dot(grad[1:], grad[1:]) != 0 {
					t.Errorf("%s at %v: k = %v, gradient %v, slope %v", text, x, k, grad, slope)
				}
			}
		}
	}
}

func TestNegligibleValuesAreFlushedRelativeToTheVariance(t *testing.T) {
	for _, variance := range []float64{1e-100, 1, 1e100} {
		for _, text := range []string{"se(variance=V)", "se(variance=V, length=2) * se(length=2) * se(length=2) * se(length=2)"} {
			k := parse(t, strings.Replace(text, "V", fmt.Sprint(variance), 1))
			if got, _, _ := atPair(t, k, 0, 10); !near(got/variance, math.Exp(-50), 1e-14*math.Exp(-50)) {
				t.Errorf("%v at 10 = %v", k, got)
			}
			if got, _, _ := atPair(t, k, 0, 19); got != 0 {
				t.Errorf("%v at 19 = %v, want 0", k, got)
			}
		}
	}
}

func TestNearPointsFarFromTheOrigin(t *testing.T) {
	for _, format := range decaying() {
		k := parse(t, fmt.Sprintf(format, 7.3))
		want, _, _ := atPair(t, k, 0, 2.25)
		if got, _, _ := atPair(t, k, 1.7e15, 1.7e15+2.25); !near(got, want, 2e-15) {
			t.Errorf("%v = %v, want %v as at the origin", k, got, want)
		}
	}
}

func TestPhaseIsReducedExactly(t *testing.T) {
	const period = 0.1234567890123
	for _, x := range []float64{0.3, -77.7, 8.2e6, 8.3e6, -1.7e9, 1e15, 1e22, 1e300} {
		turns := new(big.Rat).Quo(new(big.Rat).SetFloat64(x), new(big.Rat).SetFloat64(period))
		phase, _ := new(big.Rat).SetFrac(new(big.Int).Rem(turns.Num(), turns.Denom()), turns.Denom()).Float64()
		want := periodic(1, []float64{1}, []float64{1})([]float64{phase}, []float64{0})
		if got, _, _ := atPair(t, kernels.Periodic{Period: kernels.Fixed(period)}, x, 0); !near(got, want, 3e-15) {
			t.Errorf("at %v: got %v, want %v", x, got, want)
		}
	}
}

func TestFuncSlopeSuitsTheScaleOfTheInputs(t *testing.T) {
	for _, c := range []struct{ origin, length float64 }{{0, 1e-9}, {0, 1e9}, {1.7e9, 10}} {
		k := kernels.Func{Cov: func(a, b, _ []float64) float64 { return se(distance(a, b, c.length)) }}
		if _, _, slope := atPair(t, k, c.origin, c.origin+c.length); !near(slope*c.length, se(1), 1e-9) {
			t.Errorf("%+v: slope = %v, want %v", c, slope, se(1)/c.length)
		}
	}
}
