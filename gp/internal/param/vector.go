package param

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
)

// A Vector describes all the learned values. It never changes, so its methods
// may run concurrently.
type Vector struct {
	values []Value
	priors []prior
	lo, hi []float64 // the bounds of z
}

// A LogNormal is a prior for a positive value, whose logarithm has the sd Sigma.
type LogNormal struct{ Median, Sigma float64 }

// NewVector returns the vector of the given values. Those that replaced names
// have that prior in place of the default.
func NewVector(values []Value, replaced map[string]LogNormal) *Vector {
	n := len(values)
	v := &Vector{slices.Clone(values), make([]prior, n), make([]float64, n), make([]float64, n)}
	for i := range v.values {
		value := &v.values[i]
		from, to := value.Coordinate(value.Lo), value.Coordinate(value.Hi)
		v.lo[i], v.hi[i] = min(from, to), max(from, to)
		d, tied := defaultPrior(value)
		if own, ok := replaced[value.Name]; ok {
			d, tied = normal{math.Log(own.Median), own.Sigma}, false
		}
		v.priors[i] = newPrior(d, value.Domain.Coordinate(value.Lo), value.Domain.Coordinate(value.Hi), tied)
	}
	return v
}

// Len returns the number of values.
func (v *Vector) Len() int { return len(v.values) }

// Value returns the description of value i. The caller must not change it.
func (v *Vector) Value(i int) *Value { return &v.values[i] }

// Values sets dst to the values at the coordinates z.
func (v *Vector) Values(dst, z []float64) {
	for i := range v.values {
		dst[i] = v.values[i].At(z[i])
	}
}

// Slopes sets dst to the derivatives of the domains' coordinates by z, which
// turn an objective's gradient into one by z.
func (v *Vector) Slopes(dst, z []float64) {
	for i := range v.values {
		dst[i], _ = v.values[i].slope(z[i])
	}
}

// Bounds returns the bounds of z. Those of a cyclic value are one period apart,
// and it may pass them.
func (v *Vector) Bounds() (lo, hi []float64) { return slices.Clone(v.lo), slices.Clone(v.hi) }

// Cyclic returns the period in z of an angle that wraps round, and otherwise 0.
func (v *Vector) Cyclic(i int) float64 {
	if v.values[i].cyclic() {
		return math.Pi
	}
	return 0
}

// IsPeriod reports whether value i is a period, whose likelihood has separate peaks.
func (v *Vector) IsPeriod(i int) bool {
	return v.values[i].Kind == Period || v.values[i].Kind == Resonance
}

// Widths sets dst to about how far each z can move before the likelihood changes
// much. A period is the sharper the more cycles its term lasts for.
func (v *Vector) Widths(dst, z []float64) {
	for i := range v.values {
		switch value := &v.values[i]; value.Kind {
		case Resonance:
			dst[i] = 1 / max(min(v.partner(i, z), value.Cycles(value.At(z[i]))), 1)
		case Period:
			// However soon the term fades, the period stays within a factor of e or so.
			dst[i] = max(min(value.Unit/v.partner(i, z), z[i]), 1)
		case NoiseShape:
			dst[i] = min(value.Width, 1)
		case Angle:
			dst[i] = 0.5
		default:
			dst[i] = 1
		}
	}
}

// partner returns the value of the partner of value i, or +Inf if it has none.
func (v *Vector) partner(i int, z []float64) float64 {
	if j := i + v.values[i].Partner; j != i {
		return v.values[j].At(z[j])
	}
	return cmp.Or(v.values[i].GivenPartner, math.Inf(1))
}

// LogPrior returns the logarithm of the prior's density in z, which integrates to
// 1 within the bounds and is 0 outside them. Unless grad is nil, it adds the
// gradient to it.
func (v *Vector) LogPrior(grad, z []float64) (sum float64) {
	for i := range v.values {
		sum += v.logPriorOf(i, grad, z)
	}
	return sum
}

// Penalty is the part of LogPrior that applies under maximum likelihood too,
// less its greatest value.
func (v *Vector) Penalty(grad, z []float64) (sum float64) {
	for i := range v.values {
		if value := &v.values[i]; value.Kind == NoiseShape {
			logDensity, slope := normal{0, value.Width}.logDensity(z[i])
			top, _ := normal{0, value.Width}.logDensity(0)
			if sum += logDensity - top; grad != nil {
				grad[i] += slope
			}
		}
	}
	return sum
}

func (v *Vector) logPriorOf(i int, grad, z []float64) float64 {
	value, p := &v.values[i], v.priorOf(i, z)
	if value.cyclic() {
		return -math.Log(math.Pi)
	}
	logDensity, byCoordinate, byCentre := p.logDensity(value.domainCoordinate(z[i]))
	slope, logSlopeByZ := value.slope(z[i])
	if grad != nil {
		grad[i] += byCoordinate*slope + logSlopeByZ
		if p.tied {
			grad[i+value.Partner] += byCentre
		}
	}
	if z[i] < v.lo[i] || z[i] > v.hi[i] {
		return math.Inf(-1)
	}
	return logDensity + math.Log(math.Abs(slope))
}

// priorOf returns the prior of value i, given the coordinates before it.
func (v *Vector) priorOf(i int, z []float64) prior {
	p := v.priors[i]
	if p.tied {
		j := i + v.values[i].Partner
		p.centreOn(v.values[j].domainCoordinate(z[j]))
	}
	return p
}

// Draw sets z to a draw from the prior.
func (v *Vector) Draw(z []float64, rng *rand.Rand) {
	for i := range v.values {
		value, p := &v.values[i], v.priorOf(i, z)
		z[i] = value.Coordinate(value.Domain.Value(p.quantile(rng.Float64())))
	}
}
