package simd

import (
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"
)

func exact(x float64) *big.Float { return new(big.Float).SetPrec(200).SetFloat64(x) }

// series returns Σ xᵏ/k! over the k from first on, in steps, with signs that
// alternate if the step is 2: the exponential, the sine or the cosine.
func series(x *big.Float, first, step int) *big.Float {
	sum, term := exact(0), exact(1)
	for k := range 50 {
		if k%step == first {
			sum.Add(sum, term)
			if step == 2 {
				term.Neg(term)
			}
		}
		term.Quo(term.Mul(term, x), exact(float64(k+1)))
	}
	return sum
}

func exactExp(x float64) *big.Float {
	y := series(exact(x/1024), 0, 1)
	for range 10 {
		y.Mul(y, y)
	}
	return y
}

func distance(got float64, want *big.Float) float64 {
	d, _ := exact(0).Sub(exact(got), want).Float64()
	return math.Abs(d)
}

func ulp(x float64) float64 { return math.Nextafter(math.Abs(x), math.Inf(1)) - math.Abs(x) }

// samples returns lines of values from draw, which gets numbers between 0 and 1.
func samples(draw func(u, v float64) float64) []float64 {
	rng, x := rand.New(rand.NewPCG(1, 2)), make([]float64, 2000)
	if testing.Short() {
		x = x[:104]
	}
	for i := range x {
		x[i] = draw(rng.Float64(), rng.Float64())
	}
	return x
}

func TestExpAccuracy(t *testing.T) {
	x := samples(func(u, v float64) float64 { return (u*868 - 159) * v * v * v })
	onEveryBackend(t, func(t *testing.T, b backend) {
		y := make([]float64, len(x))
		b.exp(y, x, 1, 1, ExpCutoff)
		for i := range x {
			if e := distance(y[i], exactExp(x[i])) / ulp(y[i]); e > 2 {
				t.Errorf("exp(%v) = %v is off by %.2f ulp", x[i], y[i], e)
			}
		}
	})
}

func TestLog1pAccuracy(t *testing.T) {
	x := samples(func(u, v float64) float64 { return math.Pow(10, (u*230-30)*v*v*v*v) })
	onEveryBackend(t, func(t *testing.T, b backend) {
		y := make([]float64, len(x))
		b.log1p(y, x, 1, MaxSquare)
		for i := range x {
			// An error d in y is a relative error d in eʸ.
			ratio := exact(0).Quo(exactExp(y[i]), exact(0).Add(exact(1), exact(x[i])))
			if e := distance(1, ratio) / ulp(y[i]); e > 4 {
				t.Errorf("log1p(%v) = %v is off by %.2f ulp", x[i], y[i], e)
			}
		}
	})
}

func TestSinCosAccuracy(t *testing.T) {
	x := samples(func(u, v float64) float64 { return (u - 0.5) * math.Pow(10, 24*v*v-8) })
	turn, _ := exact(0).SetString("6.28318530717958647692528676655900576839433879875021")
	onEveryBackend(t, func(t *testing.T, b backend) {
		sin, cos := make([]float64, len(x)), make([]float64, len(x))
		b.sinCos(sin, cos, x, 1)
		for i := range x {
			angle := exact(0).Mul(turn, exact(math.Remainder(x[i], 1)))
			size := min(1, 2*math.Pi*math.Abs(x[i]))
			if distance(sin[i], series(angle, 1, 2)) > 1e-15*size || distance(cos[i], series(angle, 0, 2)) > 1e-15 {
				t.Errorf("%v turns: sine %v, cosine %v", x[i], sin[i], cos[i])
			}
		}
	})
}

func TestExpSpecialValues(t *testing.T) {
	x := []float64{0, ExpCutoff, -1e300, math.Inf(-1), 1e-320, -745, -708, math.NaN()}
	onEveryBackend(t, func(t *testing.T, b backend) {
		y := make([]float64, Lanes)
		b.exp(y, x, 1, 3, ExpCutoff)
		if !slices.Equal(y[:7], []float64{3, 0, 0, 0, 3, 0, 0}) || !math.IsNaN(y[7]) {
			t.Errorf("3·exp(%v) = %v", x, y)
		}
	})
}

// FuzzFunctions tries the routines whose path depends on the value, on any value.
func FuzzFunctions(f *testing.F) {
	for _, x := range []float64{0, 5e-324, -0.5, math.Sqrt2 - 1, ExpCutoff, 709, 1e16, -1e300} {
		f.Add(math.Float64bits(x))
	}
	f.Fuzz(func(t *testing.T, bits uint64) {
		x := math.Float64frombits(bits)
		if math.IsNaN(x) || math.IsInf(x, 0) {
			t.Skip()
		}
		results := func(b backend) (y [5][Lanes]float64) {
			all := func(x float64) []float64 { return slices.Repeat([]float64{x}, Lanes) }
			b.exp(y[0][:], all(min(x, 709)), 1, 1, ExpCutoff)
			b.log1p(y[1][:], all(math.Abs(x)), 1, MaxSquare)
			b.sinCos(y[2][:], y[3][:], all(x), 1)
			b.sqDist(y[4][:], all(x), all(-x), all(3)[:1], 0, 0, MaxSquare)
			return y
		}
		want := results(portable)
		// Each is the sum of both sides' bounds.
		tolerance := []float64{4 * ulp(want[0][0]), 8 * ulp(want[1][0]), 2e-15, 2e-15, 0}
		for _, b := range backends() {
			for i, got := range results(b) {
				if !(math.Abs(got[Lanes-1]-want[i][0]) <= tolerance[i]) {
					t.Errorf("result %d for %v on %s is %v, its twin's %v", i, x, traits[b].name, got[Lanes-1], want[i][0])
				}
			}
		}
	})
}

func TestDotAndFinite(t *testing.T) {
	for _, n := range []int{0, 1, 15, 16, 17, 8192, 8203} {
		x, ones := make([]float64, n), slices.Repeat([]float64{1}, n)
		for i := range x {
			x[i] = float64(i)
		}
		if got, want := Dot(x, ones), float64(n*(n-1)/2); got != want {
			t.Errorf("n=%d: Dot is %v, want %v", n, got, want)
		}
		for _, v := range []float64{-math.MaxFloat64, math.Inf(-1), math.NaN()} {
			if got := Finite(slices.Insert(x, n/2, v)); got != (v == -math.MaxFloat64) {
				t.Errorf("n=%d: Finite is %v with %v", n, got, v)
			}
		}
	}
}
