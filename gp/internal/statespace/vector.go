package statespace

import "github.com/krige/krige/linalg/simd"

// A cubic is a polynomial's coefficients, from the constant up.
type cubic [4]float64

// times sets dst = c(x)·y.
func (c cubic) times(dst, x, y []float64) { simd.MulCubic(dst, x, y, c[0], c[1], c[2], c[3]) }

// scale sets dst = a·x, where x is finite.
func scale(dst, x []float64, a float64) { simd.Affine(dst, x, a, 0) }

// add sets dst += x.
func add(dst, x []float64) { simd.Combine(dst, dst, x, 1, 1, 0) }

// dot is quicker than simd.Dot on vectors as short as the state.
func dot(x, y []float64) (sum float64) {
	y = y[:len(x)]
	for i, v := range x {
		sum += v * y[i]
	}
	return sum
}

// scratch is room for intermediate values.
type scratch struct {
	values [3]track
	lead   track // for incompleteGamma
}

// An incompleteGamma is the regularised function of an odd order p, at x = 2τ:
//
//	γ(p, x) = 1 − exp(−x)·Σ xᵏ/k! over k < p = exp(−x)·Σ xᵏ/k! over k ≥ p
//
// The first form cancels below the limit, and there the second takes over.
type incompleteGamma struct {
	order int
	limit float64 // of τ
	terms int     // of the second form, to converge at the limit
}

var (
	gamma1 = incompleteGamma{order: 1, limit: 0.125, terms: 12}
	gamma3 = incompleteGamma{order: 3, limit: 0.5, terms: 16}
	gamma5 = incompleteGamma{order: 5, limit: 1, terms: 20}
)

// expSeries holds 2ᵏ/k!, the coefficients of exp(2τ). The factorials are exact up to 22!.
var expSeries = func() (c [25]float64) {
	power, factorial := 1.0, 1.0
	for k := range c {
		c[k] = power / factorial
		power, factorial = 2*power, factorial*float64(k+1)
	}
	return c
}()

// eval sets dst = c·γ(p, 2τ), given decay = c·exp(−2τ), lead = τ·decay, and the longest τ.
func (g *incompleteGamma) eval(dst, tau, decay, lead []float64, longest, c float64, s *scratch) {
	switch {
	case longest < g.limit:
	case g.order == 1:
		simd.Affine(dst, decay, -1, c)
	default:
		var head cubic
		copy(head[:], expSeries[1:g.order])
		head.times(dst, tau, lead)
		simd.Combine(dst, decay, dst, -1, -1, c)
	}
	for p := 1; p < g.order; p += 2 {
		cubic{0, 0, 1}.times(s.lead[:len(dst)], tau, lead)
		lead = s.lead[:]
	}
	simd.Patch(dst, tau, lead, truncate(expSeries[g.order:][:g.terms], longest), g.limit)
}

// reach holds, for 2, 4, … terms of the series of exp(2τ), the τ up to which the next is lost in rounding.
var reach = [...]float64{5e-9, 9e-5, 2.9e-3, 0.017, 0.053, 0.116, 0.208, 0.327, 0.472}

// truncate drops those terms of a series that do not count up to the longest τ.
// They must fall from the first at least as those of exp(2τ) do.
func truncate(series []float64, longest float64) []float64 {
	for i, tau := range reach[:min(len(reach), len(series)/2)] {
		if longest <= tau {
			return series[:2*(i+1)]
		}
	}
	return series
}
