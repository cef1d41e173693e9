package gp

import (
	"math"

	"github.com/krige/krige/gp/internal/prob"
)

// A Distribution is what a model believes about one number, in the units of y:
// a mixture with a normal or log-normal part for each member. The zero value
// stands for no prediction, and its methods return NaN.
type Distribution struct{ parts []part }

// A part is a weighted normal distribution, of y or of ln y. Its sd may be 0.
type part struct {
	weight, centre, sd float64
	log                bool
}

// distributionsBytes returns the memory of so many distributions, each of so many parts.
func distributionsBytes(count, parts int) float64 {
	const sliceBytes, partBytes = 24, 32
	return float64(count) * float64(sliceBytes+parts*partBytes)
}

func (p *part) moments() (mean, variance float64) {
	if p.log {
		return logNormalMoments(p.centre, p.sd*p.sd)
	}
	return p.centre, p.sd * p.sd
}

// at returns the value that lies z standard deviations above the centre.
func (p *part) at(z float64) float64 {
	if p.log {
		return math.Exp(p.centre + z*p.sd)
	}
	return p.centre + z*p.sd
}

// standardize is the inverse of at. It also returns dy/dz.
func (p *part) standardize(y float64) (z, scale float64) {
	u, scale := y, p.sd
	if p.log {
		u, scale = math.Log(max(y, 0)), p.sd*max(y, 0)
	}
	if u == p.centre {
		return 0, scale
	}
	return (u - p.centre) / p.sd, scale
}

// logDensity leaves out the part's weight.
func (p *part) logDensity(y float64) float64 {
	z, scale := p.standardize(y)
	if math.IsInf(z, 0) {
		return math.Inf(-1)
	}
	return -z*z/2 - math.Log(math.Sqrt2*math.SqrtPi*scale)
}

// Mean returns the expected value.
func (d Distribution) Mean() float64 {
	if len(d.parts) == 0 {
		return math.NaN()
	}
	// Differences from the first part keep a large level from costing digits.
	first, _ := d.parts[0].moments()
	shift := 0.0
	for i := 1; i < len(d.parts); i++ {
		mean, _ := d.parts[i].moments()
		shift += d.parts[i].weight * (mean - first)
	}
	return first + shift
}

// Variance returns the expected square of the distance from the mean.
func (d Distribution) Variance() (sum float64) {
	switch len(d.parts) {
	case 0:
		return math.NaN()
	case 1:
		_, variance := d.parts[0].moments()
		return variance
	}
	centre := d.Mean()
	for i := range d.parts {
		mean, variance := d.parts[i].moments()
		sum += d.parts[i].weight * (variance + (mean-centre)*(mean-centre))
	}
	return sum
}

// CDF returns the probability of a value up to y.
func (d Distribution) CDF(y float64) (cdf float64) {
	if len(d.parts) == 0 {
		return math.NaN()
	}
	for i := range d.parts {
		cdf += d.parts[i].weight * shareUpTo(d.parts[i].standardize(y))
	}
	return cdf
}

// shareUpTo returns the probability of a part up to the value that standardize was given.
func shareUpTo(z, scale float64) float64 {
	if scale == 0 && z == 0 {
		return 1 // a certain value counts once it is reached
	}
	return prob.NormalCDF(z)
}

func (d Distribution) cdfAndDensity(y float64) (cdf, density float64) {
	for i := range d.parts {
		p := &d.parts[i]
		z, scale := p.standardize(y)
		if cdf += p.weight * shareUpTo(z, scale); scale > 0 {
			density += p.weight * prob.NormalDensity(z) / scale
		}
	}
	return cdf, density
}

// Quantile returns the value under which the share p of the probability lies,
// or NaN unless 0 < p < 1. The 95% band runs from 0.025 to 0.975.
func (d Distribution) Quantile(p float64) float64 {
	if !(0 < p && p < 1) || len(d.parts) == 0 {
		return math.NaN()
	}
	// The quantile lies among those of the parts.
	z := prob.NormalQuantile(p)
	lo, hi, y := math.MaxFloat64, -math.MaxFloat64, 0.0
	for i := range d.parts {
		own := min(d.parts[i].at(z), math.MaxFloat64)
		lo, hi, y = min(lo, own), max(hi, own), y+d.parts[i].weight*own
	}
	// Newton's method, with bisection wherever a step leaves the bracket.
	const mostSteps, tolerance = 2200, 1e-12 // bisection alone exhausts a float64 in so many
	for step := 0; step < mostSteps && lo < hi; step++ {
		if !(lo < y && y < hi) {
			if y = lo/2 + hi/2; y == lo || y == hi {
				break
			}
		}
		cdf, density := d.cdfAndDensity(y)
		if math.Abs(cdf-p) <= tolerance*min(p, 1-p) {
			return y
		}
		if cdf < p {
			lo = y
		} else {
			hi = y
		}
		y -= (cdf - p) / density
	}
	return hi
}

// LogDensity returns the logarithm of the density at y.
func (d Distribution) LogDensity(y float64) float64 {
	switch len(d.parts) {
	case 0:
		return math.NaN()
	case 1:
		return d.parts[0].logDensity(y)
	}
	logs := make([]float64, 0, 32)
	for i := range d.parts {
		logs = append(logs, math.Log(d.parts[i].weight)+d.parts[i].logDensity(y))
	}
	return prob.Normalize(logs)
}

// CRPS returns the continuous ranked probability score for an outcome y, which
// is E|X − y| − E|X − X′|/2 for independent draws X and X′. It has the units of
// y, and less is better.
func (d Distribution) CRPS(y float64) (score float64) {
	if len(d.parts) == 0 {
		return math.NaN()
	}
	outcome := part{centre: y}
	for i := range d.parts {
		a := &d.parts[i]
		score += a.weight * (meanDistance(a, &outcome) - a.weight*meanDistance(a, a)/2)
		for j := range i {
			score -= a.weight * d.parts[j].weight * meanDistance(a, &d.parts[j])
		}
	}
	return score
}

// meanDistance returns E|A − B| for independent draws from two parts.
func meanDistance(a, b *part) float64 {
	if b.log && !a.log {
		a, b = b, a
	}
	sd := math.Hypot(a.sd, b.sd)
	switch {
	case sd == 0:
		return math.Abs(a.at(0) - b.at(0))
	case !a.log: // a folded normal
		gap := a.centre - b.centre
		return gap*math.Erf(gap/sd/math.Sqrt2) + 2*sd*prob.NormalDensity(gap/sd)
	case b.log: // Margrabe's formula
		meanA, _ := a.moments()
		meanB, _ := b.moments()
		gap := a.centre - b.centre
		return meanA*math.Erf((gap+a.sd*a.sd)/sd/math.Sqrt2) - meanB*math.Erf((gap-b.sd*b.sd)/sd/math.Sqrt2)
	case b.sd == 0 && b.centre > 0:
		return meanDistance(a, &part{centre: math.Log(b.centre), log: true})
	case b.sd == 0:
		mean, _ := a.moments()
		return mean - b.centre
	}
	// A log-normal and a normal have no closed form. The trapezoid rule over the
	// narrower converges fast, since the wider smooths the integrand.
	if _, variance := a.moments(); variance < b.sd*b.sd {
		a, b = b, a
	}
	const step, reach = 0.5, 7.0
	sum := 0.0
	for z := -reach; z <= reach; z += step {
		sum += step * prob.NormalDensity(z) * meanDistance(a, &part{centre: b.at(z)})
	}
	return sum
}
