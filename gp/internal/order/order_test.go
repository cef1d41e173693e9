package order

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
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

func TestSort(t *testing.T) {
	if testing.Short() {
		t.Skip("only a long list is sorted in steps")
	}
	y := draw(600_000, 100_000)
	want := slices.Sorted(slices.Values(y))
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	if err := Sort(ended, y); !errors.Is(err, context.Canceled) {
		t.Errorf("got the error %v, want it cancelled", err)
	}
	if err := Sort(t.Context(), y); err != nil || !slices.Equal(y, want) {
		t.Errorf("not sorted; the error is %v", err)
	}
}
