package optimize

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/krige/krige/gp"
	"github.com/krige/krige/kernels"
)

// logExpectation returns ln ∫ gain(t)·φ(z − t) dt over t > 0, by Simpson's rule. Its
// steps are under 1/200 of the integrand's scale, so it errs by about 10⁻¹¹.
func logExpectation(z float64, gain func(t float64) float64) float64 {
	const steps = 10000
	h, sum := 40.0/steps/max(1, -z), 0.0
	for i := 1; i < steps; i++ {
		t := float64(i) * h
		sum += float64(2+2*(i%2)) * gain(t) * math.Exp(z*t-t*t/2)
	}
	return math.Log(sum*h/3) - (z*z+math.Log(2*math.Pi))/2
}

func TestImprovementAgreesWithQuadrature(t *testing.T) {
	for _, sign := range []float64{downward, upward} {
		for _, z := range []float64{8, 1, 0, -2, -5.99, -6.01, -9, -30, -50, -101, -1e4} {
			for _, sd := range []float64{1e-5, 1e-3, 0.05, 1} {
				// Rounding in the mean moves z by about 10⁻¹⁶/sd, and the value |z| times as far.
				// The midpoint rule, and the difference that it replaces, keep under 10⁻⁸.
				tolerance := 1e-8 + 1e-15*math.Abs(z)*(1/sd+math.Abs(z))
				const best = 2
				want := logExpectation(z, func(t float64) float64 { return sd * t })
				if got := normalImprovement(best+sign*z*sd, sd*sd, best, sign).value; !(math.Abs(got-want) <= tolerance) {
					t.Errorf("normal, sign %v, z %v, sd %v: got %v, want %v", sign, z, sd, got, want)
				}
				want = logExpectation(z, func(t float64) float64 { return math.Exp(best) * math.Abs(math.Expm1(sign*sd*t)) })
				if got := logNormalImprovement(best+sign*z*sd, sd*sd, best, sign).value; !(math.Abs(got-want) <= tolerance) {
					t.Errorf("log-normal, sign %v, z %v, sd %v: got %v, want %v", sign, z, sd, got, want)
				}
			}
		}
	}
}

// wantGradient compares that of f with central differences. At a step of 10⁻⁵ they
// err by about 10⁻¹⁰ times the third derivative, and 10⁵ times the rounding in f.
func wantGradient(t *testing.T, f func(grad, x []float64) float64, x []float64) {
	t.Helper()
	const step = 1e-5
	grad, unused := make([]float64, len(x)), make([]float64, len(x))
	value := f(grad, x)
	for j, at := range x {
		x[j] = at + step
		above := f(unused, x)
		x[j] = at - step
		want := (above - f(unused, x)) / (2 * step)
		if x[j] = at; !(math.Abs(grad[j]-want) <= 1e-5*(1+math.Abs(want)+math.Abs(value))) {
			t.Errorf("at %v, derivative %d is %v, want %v", x, j, grad[j], want)
		}
	}
}

func TestAcquisitionGradient(t *testing.T) {
	s, rng := space{{Lo: 0, Hi: 1}, {Lo: 0, Hi: 2}}, rand.New(rand.NewPCG(1, 2))
	var trials []Trial
	for _, x := range s.latinHypercube(12, rng) {
		trials = append(trials, Trial{X: x, Y: math.Exp(math.Sin(4*x[0]) + x[1] + 0.1*rng.NormFloat64()), Failed: x[0] > 0.7})
	}
	success, err := fitSuccess(t.Context(), s, trials)
	if err != nil {
		t.Fatal(err)
	}
	data := s.table(trials, func(t Trial) float64 { return t.Y })
	data.YErr = nil
	for _, transform := range []gp.Transform{gp.NoTransform, gp.Log} {
		model, err := gp.Fit(t.Context(), data, gp.Config{Kernel: kernels.Matern52{}, Transform: transform})
		if err != nil {
			t.Fatal(err)
		}
		for _, sign := range []float64{downward, upward} {
			a, err := newSearch(t.Context(), model, s, sign, rng)
			if err != nil || len(a.members) < 2 {
				t.Fatalf("%d members, error %v", len(a.members), err)
			}
			a.success = success
			for _, x := range s.latinHypercube(5, rng) {
				wantGradient(t, func(grad, x []float64) float64 {
					value, err := a.eval(grad, x)
					if batch, batchErr := a.values([][]float64{x}); err != nil || batchErr != nil || math.Abs(batch[0]-value) > 1e-8*(1+math.Abs(value)) {
						t.Fatalf("alone %v (%v), in a batch %v (%v)", value, err, batch, batchErr)
					}
					return value
				}, x)
			}
		}
	}
}

func TestPriorGradient(t *testing.T) {
	f := newFamily(space{{Lo: 0, Hi: 1}, {Choices: 3}, {Lo: 1, Hi: 99, Log: true}}, exactPrior)
	wantGradient(t, func(grad, z []float64) float64 {
		clear(grad)
		return f.logPrior(grad, z)
	}, []float64{0.3, -2, 1.5, 0.2, -4})
}

func TestWarpsRiseWithTheSlopesThatTheyClaim(t *testing.T) {
	const step = 1e-9 // a forward difference then errs by about 10⁻⁶
	y := []float64{0, 0.02, 0.3, 0.4, 0.9, 1}
	for _, ladder := range warpLadders {
		for _, w := range ladder {
			warped, logSlopes, _ := w.apply(y)
			want := 0.0
			for i, v := range y {
				// One more value on each side leaves the ends and the median as they are.
				shift := math.Copysign(step, 0.95-v)
				moved, _, _ := w.apply(append([]float64{v + shift, float64(1 - i/3)}, y...))
				want += math.Log((moved[0] - warped[i]) / shift)
			}
			if !(math.Abs(logSlopes-want) < 1e-4) {
				t.Errorf("warp %v: the log slopes sum to %v, want %v", w, logSlopes, want)
			}
		}
	}
}
