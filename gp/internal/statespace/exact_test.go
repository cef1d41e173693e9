package statespace

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/krige/krige/gp/internal/solver"
	"github.com/krige/krige/linalg"
)

// These tests go where a dense solver in float64 is no reference, and compare
// with plain formulas in 320 bits.

func wide(x float64) *big.Float        { return new(big.Float).SetPrec(320).SetFloat64(x) }
func plus(x, y *big.Float) *big.Float  { return new(big.Float).Add(x, y) }
func minus(x, y *big.Float) *big.Float { return new(big.Float).Sub(x, y) }
func mul(x, y *big.Float) *big.Float   { return new(big.Float).Mul(x, y) }
func quo(x, y *big.Float) *big.Float   { return new(big.Float).Quo(x, y) }
func root(x, y float64) *big.Float     { return new(big.Float).Sqrt(quo(wide(x), wide(y))) }
func negated(x *big.Float) *big.Float  { return new(big.Float).Neg(x) }

func narrow(x *big.Float) float64 {
	f, _ := x.Float64()
	return f
}

type wideMatrix [][]*big.Float

func build(n int, element func(i, j int) *big.Float) wideMatrix {
	m := make(wideMatrix, n)
	for i := range m {
		for j := range n {
			m[i] = append(m[i], element(i, j))
		}
	}
	return m
}

func delta(i, j int) *big.Float {
	if i == j {
		return wide(1)
	}
	return wide(0)
}

func (m wideMatrix) times(o wideMatrix) wideMatrix {
	return build(len(m), func(i, j int) *big.Float {
		sum := wide(0)
		for k := range m {
			sum.Add(sum, mul(m[i][k], o[k][j]))
		}
		return sum
	})
}

// exp returns exp(m·t), by squaring the first terms of the series of a tiny step.
func (m wideMatrix) exp(t *big.Float) wideMatrix {
	squarings := max(t.MantExp(nil)+50, 0)
	t = new(big.Float).SetMantExp(t, -squarings)
	e := build(len(m), delta)
	for k := 6.0; k > 0; k-- {
		me := m.times(e)
		e = build(len(m), func(i, j int) *big.Float { return plus(delta(i, j), quo(mul(me[i][j], t), wide(k))) })
	}
	for range squarings {
		e = e.times(e)
	}
	return e
}

func oscillatorDrift(quality *big.Float) wideMatrix {
	return wideMatrix{{wide(0), wide(1)}, {wide(-1), quo(wide(-1), quality)}}
}

func TestTransitionsAreAccurate(t *testing.T) {
	t.Parallel()
	zero, a, b := wide(0), root(1, 3), root(8, 3)
	drifts := map[string]wideMatrix{
		"matern12(variance=1, length=1)": {{wide(-1)}},
		"matern32(variance=1, length=1)": oscillatorDrift(wide(0.5)),
		"matern52(variance=1, length=1)": {{zero, a, zero}, {negated(a), zero, b}, {zero, negated(b), wide(-3)}},
	}
	for _, q := range []float64{1e-4, 0.1, 0.45, 0.5 - 1e-12, 0.5, 0.5 + 1e-12, 0.6, 3, 1e6} {
		drifts[fmt.Sprintf("sho(variance=1, period=6, quality=%v)", q)] = oscillatorDrift(wide(q))
	}
	growth := 1.7
	if testing.Short() {
		growth = 30
	}
	for kernel, drift := range drifts {
		m, w := modelOf(compile(t, kernel)), new(transitions)
		w.fit(m)
		w.setSteps(2)
		for dt := 1e-9; dt < 1e3; dt *= growth {
			var a, aat wideMatrix
			for _, other := range []float64{0, 1e3} { // The longest step of a block decides the formulas.
				w.dt[0], w.dt[1] = dt, other
				w.compute(true)
				taus, got := w.factorTracks(&m.factors[0])
				tau, d := taus[0], len(drift)
				if a == nil {
					a = drift.exp(wide(tau))
					aat = a.times(build(d, func(i, j int) *big.Float { return a[j][i] }))
				}
				q := func(i, j int) float64 { return narrow(minus(delta(i, j), aat[i][j])) }
				for i := range d {
					for j := range d {
						// The rounding of a phase grows with it, and the closed form of Q
						// loses a factor of 100 where the series hands over.
						what := fmt.Sprintf("%s at τ = %v: element %d, %d of ", kernel, tau, i, j)
						near(t, what+"A", got[i*d+j][0], narrow(a[i][j]), 8*epsilon*(1+tau))
						near(t, what+"Q", w.q[lower(i, j)][0], q(i, j), 200*epsilon*math.Sqrt(q(i, i)*q(j, j)))
					}
				}
			}
		}
	}
}

func wideMatern52(x, y, length float64) *big.Float {
	r := quo(mul(root(5, 1), minus(wide(max(x, y)), wide(min(x, y)))), wide(length))
	decay := wideMatrix{{wide(-1)}}.exp(r)[0][0]
	return mul(decay, plus(plus(wide(1), r), quo(mul(r, r), wide(3))))
}

func TestLengthFarAboveTheSpacing(t *testing.T) {
	t.Parallel()
	const n, noise = 12, 1e-11
	queries := []float64{-3, -0.01, 0.7, 5.2, 20}
	for _, length := range []float64{30, 1e3, 1e6} {
		rng := rand.New(rand.NewPCG(7, 8))
		p := solver.Problem{Kernel: compile(t, fmt.Sprintf("matern52(variance=1, length=%v)", length)), Noise: noise}
		var x []float64
		for i := range n {
			x = append(x, float64(i)+rng.Float64()/2)
			p.Y = append(p.Y, math.Sin(1+x[i]/length)+math.Sqrt(noise)*rng.NormFloat64())
		}
		p.X = linalg.Column(x)
		s := condition(t, Kind.New(), p)

		// Eliminating the rows from the joint covariance leaves the posterior.
		all := slices.Concat(x, queries)
		c := build(len(all), func(i, j int) *big.Float { return wideMatern52(all[i], all[j], length) })
		left, logDet := make([]*big.Float, len(all)), 0.0
		for i := range all {
			left[i] = wide(0)
			if i < n {
				left[i], c[i][i] = wide(p.Y[i]), plus(c[i][i], wide(noise))
			}
		}
		for k := range n {
			logDet += math.Log(narrow(c[k][k]))
			for i := k + 1; i < len(all); i++ {
				ratio := quo(c[i][k], c[k][k])
				left[i] = minus(left[i], mul(ratio, left[k]))
				for j := k + 1; j < len(all); j++ {
					c[i][j] = minus(c[i][j], mul(ratio, c[k][j]))
				}
			}
		}

		// A dense solver would lose ε/noise, which is 2·10⁻⁵, in each pivot.
		near(t, "LogDet", s.Summary().LogDet, logDet, 1e-8)
		for _, copies := range []int{1, 4} { // few queries go another way than many
			means, variance := predict(s, 1, linalg.Column(slices.Repeat(queries, copies)))
			for i := range queries {
				what, want := fmt.Sprint("length ", length, ", at ", queries[i]), narrow(c[n+i][n+i])
				near(t, what+": mean", means[i], -narrow(left[n+i]), 1e-6*math.Sqrt(want))
				near(t, what+": variance", variance[i], want, 1e-6*want+16*epsilon)
			}
		}
	}
}

// Two negligible terms make the same model take the chunked method.
func TestChunksStayAccurateOnALongSeries(t *testing.T) {
	t.Parallel()
	const kernel, negligible = "matern52(variance=3e6, length=300)", " + matern52(variance=1e-30, length=1)"
	p := smoothSeries(t, kernel, 20000)
	want := condition(t, Kind.New(), p).Summary().LogDet
	p.Kernel = compile(t, kernel+negligible+negligible)
	// Only the first rows, while the state is vague, may lose ε of the prior variance.
	near(t, "LogDet", condition(t, Kind.New(), p).Summary().LogDet, want, 100*epsilon*3e6/p.Noise)
}
