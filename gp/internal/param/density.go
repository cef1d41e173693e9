package param

import (
	"math"

	"github.com/krige/krige/gp/internal/prob"
)

// A density is a distribution on the real line.
type density interface {
	// logDensity also returns its derivative.
	logDensity(u float64) (logDensity, slope float64)
	cdf(u float64) float64
	quantile(p float64) float64
}

// A prior is a density over a domain's coordinate, cut to a value's bounds.
type prior struct {
	density density
	lo, hi  float64
	// A tied prior's density is that of the distance from another value, whose
	// coordinate is centre.
	tied   bool
	centre float64

	below, mass float64 // of the density, under lo and between the bounds
	logMass     float64
}

func newPrior(d density, lo, hi float64, tied bool) prior {
	p := prior{density: d, lo: lo, hi: hi, tied: tied}
	if tied {
		return p
	}
	// Bounds that lie wholly outside the density show that it does not apply.
	// They may also have no width, where both are the largest number allowed.
	if p.centreOn(0); !(p.mass > 1e-9) {
		p.hi = max(hi, lo+1e-9)
		p.density = plateau{lo, p.hi, p.hi - lo, p.hi - lo}
		p.centreOn(0)
	}
	return p
}

func (p *prior) centreOn(centre float64) {
	p.centre, p.below = centre, p.density.cdf(p.lo-centre)
	p.mass = max(p.density.cdf(p.hi-centre)-p.below, math.SmallestNonzeroFloat64)
	p.logMass = math.Log(p.mass)
}

// logDensity also returns its derivatives by u and, if p is tied, by the centre.
func (p *prior) logDensity(u float64) (logDensity, byU, byCentre float64) {
	logDensity, byU = p.density.logDensity(u - p.centre)
	if p.tied {
		atLo, _ := p.density.logDensity(p.lo - p.centre)
		atHi, _ := p.density.logDensity(p.hi - p.centre)
		byCentre = math.Exp(atHi-p.logMass) - math.Exp(atLo-p.logMass) - byU
	}
	return logDensity - p.logMass, byU, byCentre
}

func (p *prior) quantile(share float64) float64 {
	return min(max(p.centre+p.density.quantile(p.below+share*p.mass), p.lo), p.hi)
}

// A plateau is flat between from and to, which may be equal, and falls away on
// each side as half of a logistic density with the scale below or above. Its
// tails are exponential, so that data can override it. A logistic density's sd is
// 1.8 times its scale.
type plateau struct{ from, to, below, above float64 }

// area is that under the plateau, were its height 1.
func (d plateau) area() float64 { return 2*d.below + (d.to - d.from) + 2*d.above }

func (d plateau) logDensity(u float64) (logDensity, slope float64) {
	scale, t := d.above, max(u-d.to, 0)/d.above
	if u < d.from {
		scale, t = -d.below, (d.from-u)/d.below
	}
	// The height is 4e/(1 + e)².
	e := math.Exp(-t)
	return math.Log(4/((1+e)*(1+e)*d.area())) - t, (e - 1) / (e + 1) / scale
}

func (d plateau) cdf(u float64) float64 {
	switch {
	case u < d.from:
		return 4 * d.below / (1 + math.Exp((d.from-u)/d.below)) / d.area()
	case u > d.to:
		return 1 - 4*d.above/(1+math.Exp((u-d.to)/d.above))/d.area()
	}
	return (2*d.below + u - d.from) / d.area()
}

func (d plateau) quantile(p float64) float64 {
	under, over := p*d.area(), max(1-p, 0)*d.area()
	switch {
	case under < 2*d.below:
		return d.from - d.below*math.Log(4*d.below/under-1)
	case over < 2*d.above:
		return d.to + d.above*math.Log(4*d.above/over-1)
	}
	return d.from + under - 2*d.below
}

type normal struct{ mean, sd float64 }

func (d normal) logDensity(u float64) (logDensity, slope float64) {
	t := (u - d.mean) / d.sd
	return -t*t/2 - math.Log(d.sd*math.Sqrt(2*math.Pi)), -t / d.sd
}

func (d normal) cdf(u float64) float64 { return prob.NormalCDF((u - d.mean) / d.sd) }

func (d normal) quantile(p float64) float64 {
	return d.mean + d.sd*prob.NormalQuantile(min(p, 1))
}
