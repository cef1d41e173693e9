package statespace

import "github.com/krige/krige/linalg/simd"

// A cubic is a polynomial's coefficients, from the constant up.
type cubic [4]float64

// times sets dst = c(x)·y.
func (c cubic) times(dst, x, y []float64) { simd.MulCubic(dst, x, y, c[0], c[1], c[2], c[3]) }

// scale sets dst = a·x, where x is finite.
func scale(dst, x []float64, a float64) { simd.Combine(dst, x, x, a, 0, 0) }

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
	values     [3]track
	lead, head track // for incompleteGamma
}

// An incompleteGamma is the regularised function of a whole order p,
//
//	γ(p, x) = 1 − exp(−x)·Σ xᵏ/k! over k < p = exp(−x)·Σ xᵏ/k! over k ≥ p
//
// The first form cancels below the limit, and there the second takes over.
type incompleteGamma struct {
	order int
	limit float64
	terms int // of the second form, to converge at the limit
}

var (
	gamma1 = incompleteGamma{order: 1, limit: 0.25, terms: 12}
	gamma3 = incompleteGamma{order: 3, limit: 1, terms: 16}
	gamma5 = incompleteGamma{order: 5, limit: 2, terms: 20}
)

// expSeries holds 1/k!.
var expSeries = [...]float64{
	1, 1, 1. / 2, 1. / 6, 1. / 24, 1. / 120, 1. / 720, 1. / 5040, 1. / 40320, 1. / 362880,
	1. / 3628800, 1. / 39916800, 1. / 479001600, 1. / 6227020800, 1. / 87178291200,
	1. / 1307674368000, 1. / 20922789888000, 1. / 355687428096000, 1. / 6402373705728000,
	1. / 121645100408832000, 1. / 2432902008176640000, 1. / 51090942171709440000,
	1. / 1124000727777607680000, 1. / 25852016738884976640000, 1. / 620448401733239439360000,
}

// eval sets dst = γ(p, x), given decay = exp(−x).
func (g *incompleteGamma) eval(dst, x, decay []float64, s *scratch) {
	lead := s.lead[:len(dst)] // exp(−x)·xᵖ, in the end
	simd.Mul(lead, decay, x)
	simd.Combine(dst, decay, decay, -1, 0, 1)
	if g.order > 1 {
		var head cubic
		copy(head[:], expSeries[1:g.order])
		head.times(s.head[:len(dst)], x, lead)
		simd.Combine(dst, dst, s.head[:], 1, -1, 0)
	}
	for p := 1; p < g.order; p += 2 {
		cubic{0, 0, 1}.times(lead, x, lead)
	}
	simd.Patch(dst, x, lead, expSeries[g.order:][:g.terms], g.limit)
}
