package kernels_test

import (
	"math"
	"math/cmplx"
	"math/rand/v2"
	"testing"

	"github.com/krige/krige/kernels"
	"github.com/krige/krige/kernels/eval"
	"github.com/krige/krige/linalg"
)

// A reference is a kernel written out a pair at a time, from its documentation.
type reference func(a, b []float64) float64

func distance(a, b []float64, lengths ...float64) float64 {
	var r float64
	for d := range a {
		r = math.Hypot(r, (a[d]-b[d])/lengths[d%len(lengths)])
	}
	return r
}

func stationary(variance float64, f func(r float64) float64, lengths ...float64) reference {
	return func(a, b []float64) float64 { return variance * f(distance(a, b, lengths...)) }
}

func se(r float64) float64       { return math.Exp(-r * r / 2) }
func matern12(r float64) float64 { return math.Exp(-r) }
func matern32(r float64) float64 { return (1 + math.Sqrt(3)*r) * math.Exp(-math.Sqrt(3)*r) }
func matern52(r float64) float64 {
	return (1 + math.Sqrt(5)*r + 5*r*r/3) * math.Exp(-math.Sqrt(5)*r)
}

func spherical(r float64) float64 {
	if r >= 1 {
		return 0
	}
	return 1 - 1.5*r + r*r*r/2
}

func rq(alpha float64) func(float64) float64 {
	return func(r float64) float64 { return math.Pow(1+r*r/(2*alpha), -alpha) }
}

// sho takes the formula literally, so it needs a moderate quality. Its r is in periods.
func sho(q float64) func(float64) float64 {
	return func(r float64) float64 {
		t := 2 * math.Pi * r
		a, eta := t/(2*q), math.Sqrt(math.Abs(4*q*q-1))
		switch {
		case q > 0.5:
			return math.Exp(-a) * (math.Cos(eta*a) + math.Sin(eta*a)/eta)
		case q < 0.5:
			return math.Exp(-a) * (math.Cosh(eta*a) + math.Sinh(eta*a)/eta)
		default:
			return math.Exp(-t) * (1 + t)
		}
	}
}

func periodic(variance float64, lengths, periods []float64) reference {
	return func(a, b []float64) float64 {
		var sum float64
		for d := range a {
			s := math.Sin(math.Pi*(a[d]-b[d])/periods[d%len(periods)]) / lengths[d%len(lengths)]
			sum += s * s
		}
		return variance * math.Exp(-2*sum)
	}
}

func polynomial(variance, offset, degree float64) reference {
	return func(a, b []float64) float64 {
		base := offset
		for d := range a {
			base += a[d] * b[d]
		}
		return variance * math.Pow(base, degree)
	}
}

func cycle(variance, period, decay float64, harmonics int) reference {
	return func(a, b []float64) float64 {
		var sum, total float64
		for j := 1.0; j <= float64(harmonics); j++ {
			sum += math.Pow(j, -decay) * math.Cos(2*math.Pi*j*(a[0]-b[0])/period)
			total += math.Pow(j, -decay)
		}
		return variance * sum / total
	}
}

// turned takes the difference of two points along and across an angle in degrees.
func (k reference) turned(angle float64) reference {
	return func(a, b []float64) float64 {
		d := complex(a[0]-b[0], a[1]-b[1]) / cmplx.Rect(1, angle*math.Pi/180)
		return k([]float64{real(d), imag(d)}, []float64{0, 0})
	}
}

// onEarth takes the chord between two places, by the haversine formula.
func (k reference) onEarth() reference {
	return func(a, b []float64) float64 {
		const radian = math.Pi / 180
		east, north := math.Sin((a[0]-b[0])*radian/2), math.Sin((a[1]-b[1])*radian/2)
		chord := 2 * 6371 * math.Sqrt(north*north+math.Cos(a[1]*radian)*math.Cos(b[1]*radian)*east*east)
		return k([]float64{chord}, []float64{0})
	}
}

func (k reference) on(columns ...int) reference {
	return func(a, b []float64) float64 {
		var u, v []float64
		for _, c := range columns {
			u, v = append(u, a[c]), append(v, b[c])
		}
		return k(u, v)
	}
}

func (k reference) plus(l reference) reference {
	return func(a, b []float64) float64 { return k(a, b) + l(a, b) }
}

func (k reference) times(l reference) reference {
	return func(a, b []float64) float64 { return k(a, b) * l(a, b) }
}

// kinkedProfile is Matérn 1/2, whose slope by r² is infinite at 0.
func kinkedProfile(k, slope, r2 []float64) {
	for i := range k {
		r := math.Sqrt(r2[i])
		k[i] = 2 * math.Exp(-r)
		slope[i] = -k[i] / (2 * r)
	}
}

// tilted is not stationary, and has two parameters.
func tilted(a, b, p []float64) float64 {
	return math.Exp(p[0]*(a[0]+b[0]) - p[1]*(a[1]-b[1])*(a[1]-b[1]))
}

func tiltedGradient(grad, a, b, p []float64) {
	k := tilted(a, b, p)
	grad[0], grad[1] = (a[0]+b[0])*k, -(a[1]-b[1])*(a[1]-b[1])*k
}

// An example is a kernel in which every value is a Start, and its reference.
type example struct {
	kernel kernels.Kernel
	inputs int
	want   reference
}

func examples(t *testing.T) []example {
	text := func(s string, inputs int, want reference) example { return example{parse(t, s), inputs, want} }
	start := kernels.Start
	own := kernels.Func{Cov: tilted, Variance: start(1.5), Params: []kernels.Param{start(0.2), start(0.7)}, Inputs: kernels.On(2, 0)}
	ownWant := reference(func(a, b []float64) float64 { return 1.5 * tilted(a, b, []float64{0.2, 0.7}) }).on(2, 0)
	withGradient := own
	withGradient.Gradient = tiltedGradient
	halfFixed := withGradient
	halfFixed.Params = []kernels.Param{kernels.Fixed(0.2), start(0.7)}
	return []example{
		text("se(variance=~2, length=~0.7)", 1, stationary(2, se, 0.7)),
		text("se(variance=~2, length=~[0.7, 3, 1.1])", 3, stationary(2, se, 0.7, 3, 1.1)),
		text("se(variance=~2, length=~3, isotropic)", 19, stationary(2, se, 3)),
		text("se(variance=2, length=~4)", 16, stationary(2, se, 4)),
		text("matern12(variance=~0.3, length=~[1, 2])", 2, stationary(0.3, matern12, 1, 2)),
		text("matern32(variance=~0.3, length=~[1, 2])", 2, stationary(0.3, matern32, 1, 2)),
		text("matern52(variance=~0.3, length=~[1, 2], inputs=[3, 1])", 3, stationary(0.3, matern52, 1, 2).on(2, 0)),
		text("matern52(variance=~0.3, length=2, inputs=[2, 3])", 4, stationary(0.3, matern52, 2).on(1, 2)),
		text("rq(variance=~3, length=~[1, 2], alpha=~0.3)", 2, stationary(3, rq(0.3), 1, 2)),
		text("rq(variance=3, length=1, alpha=~8)", 2, stationary(3, rq(8), 1)),
		text("spherical(variance=~3, length=~[1, 2, 3])", 3, stationary(3, spherical, 1, 2, 3)),
		text("periodic(variance=~2, length=~0.8, period=~0.9)", 1, periodic(2, []float64{0.8}, []float64{0.9})),
		text("periodic(variance=~2, length=~[0.8, 2], period=~[1.7, 3], inputs=[3, 2])", 3,
			periodic(2, []float64{0.8, 2}, []float64{1.7, 3}).on(2, 1)),
		text("periodic(variance=~2, length=~2, period=1.3, isotropic)", 2, periodic(2, []float64{2}, []float64{1.3})),
		text("sho(variance=~2, period=~1.3, quality=~7)", 1, stationary(2, sho(7), 1.3)),
		text("sho(variance=~2, period=~1.3, quality=~0.503)", 1, stationary(2, sho(0.503), 1.3)),
		text("sho(variance=~2, period=~1.3, quality=~0.502)", 1, stationary(2, sho(0.502), 1.3)),
		text("sho(variance=~2, period=~1.3, quality=~0.5)", 1, stationary(2, sho(0.5), 1.3)),
		text("sho(variance=~2, period=~1.3, quality=~0.498)", 1, stationary(2, sho(0.498), 1.3)),
		text("sho(variance=~2, period=~1.3, quality=~0.497)", 1, stationary(2, sho(0.497), 1.3)),
		text("sho(variance=~2, period=~1.3, quality=~0.1, inputs=[2])", 2, stationary(2, sho(0.1), 1.3).on(1)),
		text("cycle(variance=~2, period=~3.3, decay=~1.5)", 1, cycle(2, 3.3, 1.5, 4)),
		text("cycle(variance=~2, period=~1.3, harmonics=1, inputs=[2])", 2, cycle(2, 1.3, 0, 1).on(1)),
		text("cycle(variance=~1, period=~9, decay=~-0.5, harmonics=7)", 1, cycle(1, 9, -0.5, 7)),
		text("matern32(variance=~2, length=~[3, 0.7], angle=~-20)", 2, stationary(2, matern32, 3, 0.7).turned(-20)),
		text("rq(variance=1, length=[1, 2], angle=~0, alpha=~2, inputs=[3, 1])", 3, stationary(1, rq(2), 1, 2).turned(0).on(2, 0)),
		text("spherical(variance=1, length=~[4, 2], angle=400)", 2, stationary(1, spherical, 4, 2).turned(40)),
		text("matern52(variance=~2, length=~900, sphere)", 2, stationary(2, matern52, 900).onEarth()),
		text("rq(variance=1, length=~500, alpha=~2, sphere, inputs=[3, 2])", 3, stationary(1, rq(2), 500).onEarth().on(2, 1)),
		text("linear(variance=~0.4)", 3, polynomial(0.4, 0, 1)),
		text("polynomial(variance=~0.4, offset=~2, degree=1, inputs=[3, 1])", 3, polynomial(0.4, 2, 1).on(2, 0)),
		text("polynomial(variance=~0.4, offset=~2, degree=2)", 2, polynomial(0.4, 2, 2)),
		text("polynomial(variance=~0.01, offset=~0.5, degree=6)", 1, polynomial(0.01, 0.5, 6)),
		text("constant(variance=~2) + white", 1, polynomial(2, 1, 0)),
		text("se(variance=~2, length=~3) + periodic(variance=~0.5, length=~1, period=~1) * se(length=~2) + constant(variance=1)", 1,
			stationary(2, se, 3).plus(periodic(0.5, []float64{1}, []float64{1}).times(stationary(1, se, 2))).plus(polynomial(1, 1, 0))),
		text("(se(variance=~1, length=~2) + linear(variance=~0.1)) * (matern32(variance=2, length=3) + constant(variance=1))", 2,
			stationary(1, se, 2).plus(polynomial(0.1, 0, 1)).times(stationary(2, matern32, 3).plus(polynomial(1, 1, 0)))),
		text("linear(variance=~2) * se(length=2) * (matern12(variance=~2, length=~1) * se(length=~3) + constant(variance=~1)) * rq(length=~2, alpha=~1)", 2,
			polynomial(2, 0, 1).times(stationary(1, se, 2)).times(stationary(1, rq(1), 2)).
				times(stationary(2, matern12, 1).times(stationary(1, se, 3)).plus(polynomial(1, 1, 0)))),
		{kernels.Radial{Profile: kinkedProfile, Variance: start(3), Length: start(1, 2)}, 2, stationary(6, matern12, 1, 2)},
		{own, 3, ownWant},
		{withGradient, 3, ownWant},
		{kernels.Product(halfFixed, kernels.Matern32{Length: start(2)}), 3, ownWant.times(stationary(1, matern32, 2))},
	}
}

func parse(t testing.TB, text string) kernels.Kernel {
	t.Helper()
	k, err := kernels.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return k
}

func compile(t testing.TB, k kernels.Kernel, inputs int) *eval.Evaluator {
	t.Helper()
	e, err := eval.Compile(k, eval.Numbers(inputs))
	if err != nil {
		t.Fatal(err)
	}
	return e
}

func prepare(e *eval.Evaluator, x linalg.Matrix) *eval.Points {
	p := new(eval.Points)
	e.Prepare(p, x, 0)
	return p
}

func cov(t *testing.T, k kernels.Kernel, a, b linalg.Matrix) linalg.Matrix {
	t.Helper()
	dst := linalg.NewMatrix(a.Rows, b.Rows)
	if err := kernels.Cov(dst, k, a, b); err != nil {
		t.Fatal(err)
	}
	return dst
}

// random returns values between −1.5 and 1.5, with NaN in the gaps between rows.
// Matrices of one seed and width start with the same rows.
func random(seed uint64, rows, cols int) linalg.Matrix {
	rng := rand.New(rand.NewPCG(seed, 0))
	m := linalg.Matrix{Rows: rows, Cols: cols, Stride: cols + 1, Data: make([]float64, rows*(cols+1))}
	for i := range m.Data {
		if m.Data[i] = 3*rng.Float64() - 1.5; i%m.Stride == cols {
			m.Data[i] = math.NaN()
		}
	}
	return m
}

func near(got, want, tolerance float64) bool { return math.Abs(got-want) <= tolerance }
