package statespace

import "github.com/krige/krige/linalg/simd"

// A matern describes the kernel of smoothness states − ½. The only eigenvalue
// of its F is −1, so that with polynomials a and q
//
//	A = exp(−τ)·a(τ)        Q = γ(2·states − 1, 2τ)·I + τ·exp(−2τ)·q(τ)
//
// where γ is the regularised incomplete gamma function. All that would cancel
// for a short step is in γ, which has a series.
type matern struct {
	states int
	rate   float64 // at length 1
	drift  [3][3]float64
	a      []cubic // by rows
	q      []cubic // the lower triangle, by rows
	gamma  *incompleteGamma
}

const (
	sqrt3 = 1.73205080756887729352744634150587236694
	sqrt5 = 2.23606797749978969640917366873127623544
	sqrt8 = 2.82842712474619009760337744841939615714

	// The couplings of the three states of Matérn 5/2.
	c01 = 1 / sqrt3
	c12 = sqrt8 / sqrt3
	c02 = c01 * c12
)

// materns holds the kernels by their number of derivatives.
var materns = [...]matern{
	{states: 1, rate: 1, drift: [3][3]float64{{-1}}, a: []cubic{{1}}, gamma: &gamma1},
	{
		states: 2,
		rate:   sqrt3,
		drift:  [3][3]float64{{0, 1}, {-1, -2}},
		a: []cubic{
			{1, 1}, {0, 1},
			{0, -1}, {1, -1},
		},
		q: []cubic{
			{},
			{0, 2}, {4},
		},
		gamma: &gamma3,
	},
	{
		states: 3,
		rate:   sqrt5,
		drift:  [3][3]float64{{0, c01, 0}, {-c01, 0, c12}, {0, -c12, -3}},
		a: []cubic{
			{1, 1, 1. / 3}, {0, c01, c01}, {0, 0, c02 / 2},
			{0, -c01, -c01}, {1, 1, -1}, {0, c12, -c12 / 2},
			{0, 0, c02 / 2}, {0, -c12, c12 / 2}, {1, -2, 2. / 3},
		},
		q: []cubic{
			{},
			{0, 0, 0, 2 * c01}, {0, 0, 16. / 3, -4. / 3},
			{0, 0, c02, -c02}, {0, 3 * c12, -3 * c12, c12}, {6, -6, 20. / 3, -2. / 3},
		},
		gamma: &gamma5,
	},
}

// transition sets a to A and, unless it is nil, q to variance·Q. No τ is above longest.
func (m *matern) transition(a, q []track, tau []float64, longest, variance float64, s *scratch) {
	n := len(tau)
	decay := s.values[0][:n]
	simd.Exp(decay, tau, -1, 1)
	for i := range m.a {
		m.a[i].times(a[i][:n], tau, decay)
	}
	if q == nil {
		return
	}

	diagonal, lead := q[0][:n], s.values[1][:n]
	cubic{0, variance}.times(decay, decay, decay)
	simd.Mul(lead, decay, tau)
	m.gamma.eval(diagonal, tau, decay, lead, longest, variance, s)
	for i := 1; i < m.states; i++ {
		for j := range i + 1 {
			m.q[lower(i, j)].times(q[lower(i, j)][:n], tau, lead)
		}
		add(q[lower(i, i)][:n], diagonal)
	}
}
