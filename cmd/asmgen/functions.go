package main

import (
	"math"
	"math/big"
)

var functionRoutines = []routine{
	{"exp", "dst, x []float64, a, c, cutoff float64", exp},
	{"log1p", "dst, x []float64, a, limit float64", log1p},
	{"sinCos", "sin, cos, x []float64, a float64", sinCos},
}

const (
	fractionBits = 52
	exponentBias = 1023

	// Adding wholeShift rounds a number to a whole one, and leaves that in the
	// lowest bits of the sum.
	wholeShift = 3 << (fractionBits - 1)

	// ln2High is ln 2 as a float64, and ln2Low what that leaves out.
	ln2High = 0x1.62e42fefa39efp-1
	ln2Low  = math.Ln2 - ln2High
)

// exp takes c·eᵗ = s + s·(eʳ − 1), where s = c·2^(k/n) with k whole, and
// |r| ≤ ln 2/2n. A table of n values, held in registers, gives s but for a power
// of two. The larger it is, the shorter the series.
func exp(f *function) {
	n, degree := float64(f.tableSize), map[int]int{1: 10, 2: 8, 16: 5}[f.tableSize]
	series := taylor(number(1), func(k float64) *big.Float { return quotient(number(1), k+1) })
	coefficients := economize(series, -math.Ln2/(2*n), math.Ln2/(2*n), degree)
	toExponent := fractionBits - log2(f.tableSize)
	f.useConstants()
	table := f.valueOf("c").registers(f)
	if f.tableSize > 1 {
		// Shifted up to the exponent, k brings its index along; the table takes that off.
		var roots, indices []uint64
		for lane := range max(f.tableSize, f.lanes) {
			j := lane % f.tableSize
			roots, indices = append(roots, math.Float64bits(powerOfTwo(float64(j)/n))), append(indices, uint64(j)<<toExponent)
		}
		c := table
		table = f.loadConstants(roots)
		f.scope(func() { f.apply(subBits, f.apply(mul, table, c), f.loadConstants(indices)) })
		f.free(c)
	}
	f.mapX(3, func(t bundle) bundle {
		f.apply(maximum, f.apply(mul, t, f.valueOf("a")), f.valueOf("cutoff"))
		s := f.do(mulAdd, f.repeat(constant(wholeShift), len(t)), t, constant(n*math.Log2E))
		k := f.derive(sub, s, constant(wholeShift))
		f.scope(func() {
			scratch := f.newBundle(1)
			for i, v := range s {
				if f.tableSize > 1 {
					f.shiftBits(scratch[0], v, toExponent)
					f.lookUp(v, table)
					f.op(addBits, v, v, scratch[0])
				} else {
					f.shiftBits(v, v, toExponent)
					f.op(addBits, v, v, table[0])
				}
				f.scope(func() { f.keepAbove(v, t[i], f.valueOf("cutoff").registers(f)[0], scratch[0]) })
			}
		})
		f.do(mulSub, t, k, constant(ln2High/n))
		f.do(mulSub, t, k, constant(ln2Low/n))
		f.free(k)
		return f.do(mulAdd, s, s, f.apply(mul, f.polynomial(t, coefficients...), t))
	})
}

// log1p takes 1 + z = 2ᵏ(1 + m), with 1 + m within a factor of √2 of 1, and
// ln(1 + m) = 2 atanh s for s = m/(2 + m). It works m out from z itself, since
// the sum 1 + z has lost the digits of a small z.
func log1p(f *function) {
	const largest = (math.Sqrt2 - 1) / (math.Sqrt2 + 1)
	series := taylor(number(2), func(k float64) *big.Float { return quotient(number(2*k-1), 2*k+1) })
	coefficients := economize(series, 0, largest*largest, 7)
	f.useConstants()
	f.mapX(4, func(z bundle) bundle {
		f.apply(minimum, f.apply(mul, z, f.valueOf("a")), f.valueOf("limit"))
		k := f.shift(f.apply(subBits, f.derive(add, z, constant(1)), constant(1/math.Sqrt2)), -fractionBits)
		power := f.newBundle(len(z))
		for i := range power {
			f.shiftBits(power[i], k[i], fractionBits)
		}
		f.do(subBits, power, constant(1), power) // 2⁻ᵏ
		f.apply(sub, f.apply(addBits, k, constant(wholeShift)), constant(wholeShift))

		m := f.do(mulAdd, f.derive(sub, power, constant(1)), z, power)
		f.free(power)
		s := f.apply(div, m, f.do(add, z, m, constant(2)))
		result := f.apply(mul, f.polynomial(f.do(mul, z, s, s), coefficients...), s)
		return f.do(mulAdd, result, k, constant(math.Ln2))
	})
}

// sinCos drops whole turns, which is exact, and doubles the half angle, whose
// series need no choice of quadrant.
func sinCos(f *function) {
	ratio := func(odd float64) func(float64) *big.Float {
		return func(k float64) *big.Float { return quotient(number(0).Mul(pi(), pi()), -(2*k+odd)*(2*k+odd-1)) }
	}
	sine := economize(taylor(pi(), ratio(1)), 0, 0.25, 8)
	cosine := economize(taylor(number(1), ratio(0)), 0, 0.25, 8)
	f.useConstants()
	f.elementwise(3, []string{"sin", "cos", "x"}, func(streams []stream) {
		turns := f.apply(mul, streams[2].load(), f.valueOf("a"))
		square := f.derive(round, turns, turns)
		f.apply(sub, turns, square)
		f.do(mul, square, turns, turns)
		s := f.apply(mul, f.polynomial(square, sine...), turns)
		f.free(turns)
		c := f.polynomial(square, cosine...)
		product := f.do(mul, square, s, c)
		streams[0].store(f.apply(add, product, product))
		streams[1].store(f.do(mulSub, f.apply(mul, c, c), s, s))
	})
}
