package order

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"sort"
	"testing"
)

// draw returns n whole numbers of so many different values.
func draw(n, values int) []float64 {
	rng, y := rand.New(rand.NewPCG(1, 2)), make([]float64, n)
	for i := range y {
		y[i] = float64(rng.IntN(values))
	}
	return y
}

func TestSelect(t *testing.T) {
	for _, values := range []int{1, 3, 1000} {
		want := slices.Sorted(slices.Values(draw(300, values)))
		for n := 0; n < len(want); n += 13 {
			y := draw(300, values)
			Select(y, n)
			if y[n] != want[n] || slices.Max(y[:n+1]) != want[n] || slices.Min(y[n:]) != want[n] {
				t.Fatalf("of %d values, %v is not split at %d by %v", values, y, n, want[n])
			}
		}
	}
}

func TestSortIsStable(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for name, draw := range map[string]func() float64{
		"even":      rng.Float64,
		"repeated":  func() float64 { return float64(rng.IntN(5)) },
		"zeros":     func() float64 { return math.Copysign(float64(rng.IntN(2)), rng.NormFloat64()) },
		"skewed":    func() float64 { return math.Exp(460 * (rng.Float64() - 0.5)) },
		"wide":      func() float64 { return math.MaxFloat64 * (2*rng.Float64() - 1) },
		"subnormal": func() float64 { return math.SmallestNonzeroFloat64 * float64(rng.IntN(3)-1) },
	} {
		for _, n := range []int{0, 1, 2, 3, 10, 500} {
			x, want := make([]float64, n), make([]int, n)
			for i := range x {
				x[i], want[i] = draw(), i
			}
			sort.SliceStable(want, func(i, j int) bool { return x[want[i]] < x[want[j]] })
			sorted, places, err := Sort(t.Context(), x)
			if err != nil || len(sorted) != n {
				t.Fatalf("%s: got %d values of %d, and the error %v", name, len(sorted), n, err)
			}
			for rank, place := range want {
				if sorted[rank] != x[place] || places == nil && place != rank || places != nil && places[rank] != place {
					t.Fatalf("%s: %v is sorted to %v from %v, want from %v", name, x, sorted, places, want)
				}
			}
		}
	}
}

func TestSortCancelled(t *testing.T) {
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	if _, _, err := Sort(ended, draw(300, 1000)); !errors.Is(err, context.Canceled) {
		t.Errorf("got the error %v, want it cancelled", err)
	}
}

func TestBy(t *testing.T) {
	keys := map[rune]float64{'a': math.Inf(-1), 'b': -2, 'c': 3, 'C': 3, 'd': math.NaN()}
	for text, want := range map[string]string{"": "", "abc": "abc", "dCcbCa": "abCcCd"} {
		s := []rune(text)
		if By(s, func(r rune) float64 { return keys[r] }); string(s) != want {
			t.Errorf("%q is sorted as %q, want %q", text, string(s), want)
		}
	}
}

func TestMedianAndQuantile(t *testing.T) {
	for _, test := range []struct {
		y             []float64
		median, upper float64
	}{
		{nil, 0, 0},
		{[]float64{5, 1, 3}, 3, 3},
		{[]float64{8, 1, 4, 2}, 3, 4},
	} {
		if got := Median(test.y); got != test.median {
			t.Errorf("Median(%v) = %v, want %v", test.y, got, test.median)
		}
		if got := Quantile(test.y, 0.5); got != test.upper {
			t.Errorf("Quantile(%v, 0.5) = %v, want %v", test.y, got, test.upper)
		}
	}
}
