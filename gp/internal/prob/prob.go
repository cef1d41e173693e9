// Package prob holds the standard normal distribution, and sums of weights that
// are known by their logarithms.
package prob

import (
	"math"
	"slices"
)

// NormalCDF returns Φ(z), the chance that a standard normal variable is below z.
func NormalCDF(z float64) float64 { return math.Erfc(-z/math.Sqrt2) / 2 }

// NormalDensity returns φ(z), the standard normal density.
func NormalDensity(z float64) float64 { return math.Exp(-z*z/2) / (math.Sqrt2 * math.SqrtPi) }

// NormalQuantile is the inverse of NormalCDF. math.Erfcinv works from 1 − 2p, which
// loses the lower tail, so there Newton's method solves ln Φ(z) = ln p.
func NormalQuantile(p float64) float64 {
	const tail, leastNormal, steps = 1e-3, 0x1p-1022, 6
	if p >= tail {
		return -math.Sqrt2 * math.Erfcinv(2*p)
	}
	p = max(p, leastNormal)
	z := -math.Sqrt(-2 * math.Log(p))
	for range steps {
		cdf := NormalCDF(z)
		z -= math.Log(cdf/p) * cdf / NormalDensity(z)
	}
	return z
}

// Normalize turns logarithms of weights into weights that sum to 1, in place. It
// returns the logarithm of their former sum. If that is infinite, the largest share equally.
func Normalize(logs []float64) (logSum float64) {
	if len(logs) == 0 {
		return math.Inf(-1)
	}
	top, sum := slices.Max(logs), 0.0
	for i, v := range logs {
		if logs[i] = 1; v != top {
			logs[i] = math.Exp(v - top)
		}
		sum += logs[i]
	}
	for i := range logs {
		logs[i] /= sum
	}
	return top + math.Log(sum)
}
