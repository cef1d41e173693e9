package simd

import "math"

const (
	fractionBits = 52
	exponentBias = 1023
	minNormal    = 0x1p-1022
)

// SumLog returns Σ ln x over at most 1000 finite values in whole lines, or NaN if
// one is not a positive normal number. It multiplies their mantissas and adds
// their exponents, so that one logarithm serves and nothing overflows.
func SumLog(x []float64) float64 {
	var parts [3 * Lanes]float64
	active.splitProduct(parts[:], x[:lines(x)])
	mantissa, exponent := 1.0, -exponentBias*len(x)
	for lane := range Lanes {
		if !(parts[2*Lanes+lane] >= minNormal) {
			return math.NaN()
		}
		mantissa *= parts[lane]
		exponent += int(math.Float64bits(parts[Lanes+lane]))
	}
	return math.Log(mantissa) + math.Ln2*float64(exponent)
}

// splitProductGo sets three lines, for each lane of x: the product of its
// mantissas, the sum of its biased exponents as the bits of an integer, and the
// least of its values and 1.
func splitProductGo(parts, x []float64) {
	for lane := range Lanes {
		mantissa, exponent, least := 1.0, uint64(0), 1.0
		for i := lane; i < len(x); i += Lanes {
			bits := math.Float64bits(x[i])
			mantissa *= math.Float64frombits(bits&(1<<fractionBits-1) | exponentBias<<fractionBits)
			exponent += bits >> fractionBits
			if x[i] < least {
				least = x[i]
			}
		}
		parts[lane], parts[Lanes+lane], parts[2*Lanes+lane] = mantissa, math.Float64frombits(exponent), least
	}
}
