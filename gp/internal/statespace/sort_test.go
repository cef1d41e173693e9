package statespace

import (
	"math"
	"math/rand/v2"
	"slices"
	"sort"
	"testing"
)

func TestSortIsStable(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for name, draw := range map[string]func() float64{
		"even":      rng.Float64,
		"repeated":  func() float64 { return float64(rng.IntN(5)) },
		"zeros":     func() float64 { return math.Copysign(float64(rng.IntN(2)), rng.NormFloat64()) },
		"skewed":    func() float64 { return logUniform(rng, 1e-100, 1e100) },
		"wide":      func() float64 { return math.MaxFloat64 * (2*rng.Float64() - 1) },
		"subnormal": func() float64 { return math.SmallestNonzeroFloat64 * float64(rng.IntN(3)-1) },
	} {
		for _, n := range []int{0, 1, 2, 3, 10, 500} {
			x, want := make([]float64, n), make([]int, n)
			for i := range x {
				x[i], want[i] = draw(), i
			}
			sort.SliceStable(want, func(i, j int) bool { return x[want[i]] < x[want[j]] })
			got, line := make([]int, n), timelineOf(x)
			for rank, time := range line.times {
				got[rank] = line.row(rank)
				near(t, name+": a time", time, x[got[rank]], 0)
			}
			if !slices.Equal(got, want) {
				t.Errorf("%s: the order of %v is %v, want %v", name, x, got, want)
			}
		}
	}
}
