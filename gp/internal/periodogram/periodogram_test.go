package periodogram

import (
	"cmp"
	"context"
	"errors"
	"math"
	"math/cmplx"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/krige/krige/linalg"
)

// readings returns n synthetic readings of f, on random nights of so many.
func readings(n, nights int, noise float64, f func(t float64) float64) Readings {
	var t, y, weight []float64
	random := rand.New(rand.NewPCG(3, uint64(n)))
	for i := range n {
		t = append(t, 53000+float64(random.IntN(nights))+0.3*random.Float64())
		sd := 0.5 + random.Float64()
		y = append(y, f(t[i])+noise*sd*random.NormFloat64())
		weight = append(weight, 1/(sd*sd))
	}
	return Readings{t, y, weight}
}

func sine(frequency float64) func(float64) float64 {
	return func(t float64) float64 { return math.Sin(2 * math.Pi * frequency * t) }
}

func peaksOf(t *testing.T, s *Series, lo, hi float64) []Peak {
	t.Helper()
	peaks, err := s.Peaks(t.Context(), lo, hi)
	if err != nil || len(peaks) == 0 {
		t.Fatalf("got %d peaks and error %v", len(peaks), err)
	}
	for _, p := range peaks {
		if !(p.Frequency >= lo*(1-1e-15) && p.Frequency <= hi*(1+1e-15)) || math.IsNaN(p.Score+p.Contrast) {
			t.Fatalf("peak %+v in a scan from %v to %v", p, lo, hi)
		}
	}
	return peaks
}

func TestScanMatchesDirectSums(t *testing.T) {
	s := New(readings(37, 100, 0.3, sine(0.31)))
	g := s.groups[0]
	const lo, count = 12.34, 700
	var powers []float64
	if err := s.scan(t.Context(), lo, count, func(p []float64) { powers = append(powers, p...) }); err != nil || len(powers) != count {
		t.Fatalf("got %d powers and error %v", len(powers), err)
	}
	var size float64
	for i, y := range g.y {
		size += g.weight[i] * math.Abs(y)
	}
	for k, got := range powers {
		got *= g.variance() / float64(g.n)
		var want float64
		for h := 1.0; h <= harmonics; h++ {
			var sum complex128
			for i, y := range g.y {
				sum += cmplx.Rect(g.weight[i]*y, 2*math.Pi*h*(lo+float64(k)/scanDensity)*g.t[i])
			}
			want += real(sum*cmplx.Conj(sum)) / h
		}
		// The spline's aliases add up to at most 3⁻⁴ + 5⁻⁴ + … < 0.015 of a reading.
		if math.Abs(math.Sqrt(got)-math.Sqrt(want)) > 0.015*size*math.Sqrt(harmonics) {
			t.Fatalf("power %d is %v, want %v", k, got, want)
		}
	}
}

// The score is the likelihood ratio of a Gaussian process, here written out.
func TestScoreMatchesDenseLikelihood(t *testing.T) {
	const n, frequency = 21, 3.7
	g := New(readings(n, 50, 0.3, sine(0.07))).groups[0]
	c := linalg.NewMatrix(n, n)
	var plain, whitened float64
	y := make([]float64, n)
	for i := range n {
		y[i] = g.y[i] * math.Sqrt(g.weight[i])
		plain += y[i] * y[i]
		c.Row(i)[i] = 1
		for j := range n {
			for h := 0.0; h <= harmonics; h++ {
				prior := n / (priorRidge * math.Pow(priorDecay, h-1))
				c.Row(i)[j] += prior * math.Sqrt(g.weight[i]*g.weight[j]) * math.Cos(2*math.Pi*h*frequency*(g.t[i]-g.t[j]))
			}
		}
	}
	var factor linalg.Cholesky
	if err := errors.Join(factor.Factorize(c), factor.SolveL(linalg.Column(y))); err != nil {
		t.Fatal(err)
	}
	for _, v := range y {
		whitened += v * v
	}
	want := n/2.0*math.Log(plain/whitened) - factor.LogDet()/2
	if got := g.fit(frequency).score; math.Abs(got-want) > 1e-9 {
		t.Errorf("score is %v, want %v", got, want)
	}
}

func TestFindsFrequency(t *testing.T) {
	const nights, frequency = 500, 1.7654
	for name, f := range map[string]func(float64) float64{
		"sine":            sine(frequency),
		"sine on a slope": func(t float64) float64 { return sine(frequency)(t) + t },
		"sawtooth":        func(t float64) float64 { return 2 * math.Mod(t*frequency, 1) },
		"strong overtone": func(t float64) float64 { return sine(frequency)(t)/2 + sine(2*frequency)(t) },
	} {
		best := peaksOf(t, New(readings(120, nights, 0.2, f)), 0.001, 4)[0]
		if math.Abs(best.Frequency-frequency) > 0.1/nights {
			t.Errorf("%s: the best peak is %+v", name, best)
		}
	}
}

func TestWeightsSilenceBadReadings(t *testing.T) {
	r := readings(60, 100, 0.1, sine(0.3))
	for i := range 20 {
		r.Y[i], r.Weight[i] = 100*sine(0.41)(r.T[i]), 1e-7
	}
	if best := peaksOf(t, New(r), 0.01, 0.5)[0]; math.Abs(best.Frequency-0.3) > 1e-3 {
		t.Errorf("the best peak is %+v", best)
	}
}

func TestRemovalsUncoverWeakWave(t *testing.T) {
	s := New(readings(150, 200, 0.01, func(t float64) float64 {
		return 9*sine(0.13)(t) + 3*sine(0.26)(t+1) + sine(0.001)(t) + 0.2*sine(0.37)(t)
	}))
	s.RemoveWave(0.13)
	s.RemoveTrend(4)
	sharpest := slices.MaxFunc(peaksOf(t, s, 0.001, 0.5), func(p, q Peak) int { return cmp.Compare(p.Contrast, q.Contrast) })
	if math.Abs(sharpest.Frequency-0.37) > 1e-3 {
		t.Errorf("the sharpest peak is %+v", sharpest)
	}
}

func TestDegenerateScans(t *testing.T) {
	flat := New(Readings{[]float64{0, 1}, []float64{3, 4}, []float64{1, 1}})
	flat.RemoveWave(0.3)
	peaksOf(t, flat, 0.25, 0.5)
	s := New(readings(9, 10, 1, sine(1)))
	peaksOf(t, s, 0.5, 0.5)
	peaksOf(t, s, 1e-9, 1e-8)
	peaksOf(t, s, 1e12, 1e12+1)
}

func TestCancel(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := New(readings(9, 10, 1, sine(1))).Peaks(ctx, 0, 1e6); !errors.Is(err, context.Canceled) {
		t.Errorf("got error %v", err)
	}
}

func BenchmarkPeaks(b *testing.B) {
	for name, n := range map[string]int{"300 readings": 300, "a million readings": 1e6} {
		b.Run(name, func(b *testing.B) {
			s := New(readings(n, 2500, 0.2, sine(1.7654)))
			for b.Loop() {
				// A million frequencies.
				if _, err := s.Peaks(b.Context(), 0, 1e6/scanDensity/s.span); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
