package param

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/krige/krige/kernels/eval"
)

// examples returns a value of each kind, with bounds that cut its prior.
func examples() []Value {
	positive := func(name string, kind Kind) Value {
		return Value{Name: name, Kind: kind, Unit: 50, Usual: 5, Least: 0.5, Most: 20, Lo: 0.1, Hi: 900, Inputs: 1}
	}
	farRange := positive("far range", Length)
	farRange.Lo, farRange.Hi, farRange.Ranged = 1e200, 1e201, true
	trend := positive("length of a trend", Length)
	trend.Slow = true
	return []Value{
		trend, positive("noise", NoiseVariance), positive("bars", BarScale), positive("variance", Variance),
		positive("length", Length), positive("period", Period), positive("resonance", Resonance),
		positive("quality", Quality), positive("detail", Detail), positive("alpha", Shape),
		positive("offset", Offset), positive("user", Unknown), positive("replaced", Length), farRange,
		{Name: "shape", Kind: NoiseShape, Domain: eval.Real, Width: 0.7, Lo: -1, Hi: 2},
		{Name: "decay", Kind: Shape, Domain: eval.Real, Usual: 2, Lo: -4, Hi: 16},
		{Name: "angle", Kind: Angle, Domain: eval.Angle, Lo: -90, Hi: 90},
		{Name: "ranged angle", Kind: Angle, Domain: eval.Angle, Lo: 100, Hi: 130, Ranged: true},
		{Name: "correlation", Kind: Correlation, Domain: eval.Correlation, Lo: -0.5, Hi: 0.999},
	}
}

var replaced = map[string]LogNormal{"replaced": {Median: 0.3, Sigma: 2}}

func TestPriorIntegratesToOneAndMatchesItsDraws(t *testing.T) {
	const steps, draws = 100_000, 4000
	rng := rand.New(rand.NewPCG(1, 2))
	for _, value := range examples() {
		v := NewVector([]Value{value}, replaced)
		sample := make([]float64, draws)
		for i := range sample {
			v.Draw(sample[i:i+1], rng)
		}
		slices.Sort(sample)
		lo, hi := v.Bounds()
		h := (hi[0] - lo[0]) / steps
		var mass, worst float64
		for k := range steps {
			z := lo[0] + (float64(k)+0.5)*h
			mass += h * math.Exp(v.LogPrior(nil, []float64{z}))
			under, _ := slices.BinarySearch(sample, z+h/2)
			worst = max(worst, math.Abs(mass-float64(under)/draws))
		}
		// Kolmogorov's statistic passes 2.3/√n once in 20,000 times.
		if math.Abs(mass-1) > 1e-4 || worst > 2.3/math.Sqrt(draws) {
			t.Errorf("%s: the mass is %v, and the draws' distribution is off by %v", value.Name, mass, worst)
		}
	}
}

func tiedLengths() []Value {
	first := Value{Kind: Length, Unit: 50, Usual: 5, Least: 0.5, Lo: 2, Hi: 40, Inputs: 2}
	second := first
	second.Partner = -1
	return []Value{first, second}
}

func TestTiedPriorIntegratesToOne(t *testing.T) {
	const steps = 300
	v := NewVector(tiedLengths(), nil)
	lo, hi := v.Bounds()
	h := (hi[0] - lo[0]) / steps
	var mass float64
	for k := range steps * steps {
		mass += h * h * math.Exp(v.LogPrior(nil, []float64{lo[0] + (float64(k/steps)+0.5)*h, lo[1] + (float64(k%steps)+0.5)*h}))
	}
	if math.Abs(mass-1) > 1e-4 {
		t.Errorf("the mass is %v", mass)
	}
}

func TestDerivativesMatchDifferences(t *testing.T) {
	const h = 1e-5
	v := NewVector(append(examples(), tiedLengths()...), replaced)
	rng := rand.New(rand.NewPCG(1, 2))
	z, slopes := make([]float64, v.Len()), make([]float64, v.Len())
	for range 50 {
		v.Draw(z, rng)
		v.Slopes(slopes, z)
		for name, f := range map[string]func(grad, z []float64) float64{"prior": v.LogPrior, "penalty": v.Penalty} {
			grad := make([]float64, v.Len())
			f(grad, z)
			for i := range z {
				up, down := slices.Clone(z), slices.Clone(z)
				up[i], down[i] = z[i]+h, z[i]-h
				if want := (f(nil, up) - f(nil, down)) / (2 * h); math.Abs(grad[i]-want) > 1e-4 {
					t.Fatalf("the %s of %s has the slope %v, want %v", name, v.Value(i).Name, grad[i], want)
				}
			}
		}
		for i, z := range z {
			value := v.Value(i)
			want := (value.Domain.Coordinate(value.At(z+h)) - value.Domain.Coordinate(value.At(z-h))) / (2 * h)
			if back := value.Coordinate(value.At(z)); math.Abs(back-z) > 1e-9 || math.Abs(slopes[i]/want-1) > 1e-4 {
				t.Fatalf("%s: %v comes back as %v, with the slope %v for %v", value.Name, z, back, slopes[i], want)
			}
		}
	}
}

func TestAngleWrapsRound(t *testing.T) {
	v := NewVector([]Value{{Kind: Angle, Domain: eval.Angle, Lo: -90, Hi: 90}}, nil)
	z, degrees := []float64{math.Pi/6 + 3*v.Cyclic(0)}, []float64{0}
	if v.Values(degrees, z); math.Abs(degrees[0]-30) > 1e-9 || v.LogPrior(nil, z) != -math.Log(math.Pi) {
		t.Errorf("got %v°, with the log prior %v", degrees[0], v.LogPrior(nil, z))
	}
}
