package optimize

import (
	"math"

	"github.com/krige/krige/gp/internal/prob"
)

// A score is the logarithm of an expectation under a prediction, with its
// derivatives by that prediction's mean and variance.
type score struct{ value, byMean, byVariance float64 }

// A tail describes the standard normal distribution below some z, with density φ
// and distribution function Φ, in forms that neither underflow nor cancel.
type tail struct {
	logMass   float64 // ln Φ(z)
	logHazard float64 // ln(φ(z)/Φ(z))
	excess    float64 // E[z − Z | Z < z], which is z + φ(z)/Φ(z)
}

func tailBelow(z float64) tail {
	logDensity := -(z*z + math.Log(2*math.Pi)) / 2
	if z > -6 {
		logMass := math.Log(prob.NormalCDF(z))
		return tail{logMass, logDensity - logMass, z + math.Exp(logDensity-logMass)}
	}
	// Laplace's continued fraction: the excess is 1/(x + 2/(x + 3/(x + …))) at x = −z.
	excess := 0.0
	for k := 4 + math.Floor(100/-z); k > 0; k-- {
		excess = k / (excess - z)
	}
	logHazard := math.Log(excess - z)
	return tail{logDensity - logHazard, logHazard, excess}
}

// normalImprovement scores E max(0, sign·(Y − best)) for a normal Y.
func normalImprovement(mean, variance, best, sign float64) score {
	sd := math.Sqrt(variance)
	t := tailBelow(sign * (mean - best) / sd)
	gain := sd * t.excess // given that there is one
	return score{t.logMass + math.Log(gain), sign / gain, math.Exp(t.logHazard) / (2 * sd * gain)}
}

// logNormalImprovement scores E max(0, sign·(exp(Y) − exp(best))) for a normal Y.
//
// With Φ(z) the chance of an improvement, that is exp(best)·Φ(z)·|exp(d) − 1|,
// where d is the integral of the excess from z to z + sign·sd.
func logNormalImprovement(mean, variance, best, sign float64) score {
	sd := math.Sqrt(variance)
	z := sign * (mean - best) / sd
	t := tailBelow(z)
	d := t.logHazard - tailBelow(z+sign*sd).logHazard
	if sd < 1e-4*max(1, math.Abs(z)) { // the difference cancels, and the midpoint rule is exact enough
		d = sign * sd * tailBelow(z+sign*sd/2).excess
	}
	logGain := max(d, 0) + math.Log(-math.Expm1(-math.Abs(d)))
	byMean := -1 / math.Expm1(-d)
	return score{best + t.logMass + logGain, byMean, (byMean + math.Exp(t.logHazard-logGain)/sd) / 2}
}

// chancePositive scores the probability that a normal Y is above 0.
func chancePositive(mean, variance float64) score {
	sd := math.Sqrt(variance)
	t := tailBelow(mean / sd)
	byMean := math.Exp(t.logHazard) / sd
	return score{t.logMass, byMean, -byMean * mean / (2 * variance)}
}

// logSum returns ln(exp(a) + exp(b)).
func logSum(a, b float64) float64 {
	if a < b {
		a, b = b, a
	}
	if math.IsInf(b, -1) {
		return a
	}
	return a + math.Log1p(math.Exp(b-a))
}
