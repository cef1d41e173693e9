package main

import "math/big"

// Series are worked out with far more bits than their coefficients keep.
const seriesBits = 200

func number(x float64) *big.Float { return new(big.Float).SetPrec(seriesBits).SetFloat64(x) }

func pi() *big.Float {
	x, _ := number(0).SetString("3.14159265358979323846264338327950288419716939937510")
	return x
}

// taylor returns the first 40 coefficients of a series, given the first one and
// the ratio of each to the one before.
func taylor(first *big.Float, ratio func(k float64) *big.Float) []*big.Float {
	c := []*big.Float{first}
	for k := 1; k < 40; k++ {
		c = append(c, number(0).Mul(c[k-1], ratio(float64(k))))
	}
	return c
}

func quotient(a *big.Float, b float64) *big.Float { return number(0).Quo(a, number(b)) }

// powerOfTwo returns 2ˣ for x from 0 to 1, rounded correctly on any machine.
func powerOfTwo(x float64) float64 {
	t := number(0).Add(number(ln2High), number(ln2Low))
	t.Mul(t, number(x))
	sum := number(0)
	for _, term := range taylor(number(1), func(k float64) *big.Float { return quotient(t, k) }) {
		sum.Add(sum, term)
	}
	value, _ := sum.Float64()
	return value
}

// economize shortens a power series to the given degree, with an error on
// [lo, hi] near the least possible. It cancels the highest term, again and
// again, with a multiple of that interval's Chebyshev polynomial.
func economize(c []*big.Float, lo, hi float64, degree int) []operand {
	chebyshev := chebyshevPolynomials(lo, hi, len(c))
	for n := len(c) - 1; n > degree; n-- {
		multiple := number(0).Quo(c[n], chebyshev[n][n])
		for k, t := range chebyshev[n] {
			c[k] = number(0).Sub(c[k], number(0).Mul(multiple, t))
		}
	}
	rounded := make([]operand, degree+1)
	for k := range rounded {
		value, _ := c[k].Float64()
		rounded[k] = constant(value)
	}
	return rounded
}

// chebyshevPolynomials returns the coefficients of T₀, T₁, … moved to [lo, hi].
func chebyshevPolynomials(lo, hi float64, count int) [][]*big.Float {
	t := [][]*big.Float{{number(1)}, {quotient(number(-lo-hi), hi-lo), quotient(number(2), hi-lo)}}
	for n := 2; n < count; n++ { // Tₙ = 2·T₁·Tₙ₋₁ − Tₙ₋₂
		next := make([]*big.Float, n+1)
		for k := range next {
			next[k] = number(0)
			for i, factor := range t[1] {
				if j := k - i; j >= 0 && j < n {
					term := number(0).Mul(factor, t[n-1][j])
					next[k].Add(next[k], term.Add(term, term))
				}
			}
			if k < n-1 {
				next[k].Sub(next[k], t[n-2][k])
			}
		}
		t = append(t, next)
	}
	return t
}
