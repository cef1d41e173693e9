package bayes

import "math"

// An ellipsoid is the location and shape of a normal or Student's t
// distribution: z = centre + root·y, where y is spherical. It is cut off at the
// bounds, and for an angle half a turn from the centre. Its slices never change.
type ellipsoid struct {
	centre        []float64
	root, inverse matrix
	logVolume     float64 // ln det root
}

// newEllipsoid returns the ellipsoid of the given precision, except that no
// direction is much wider than spreads, even if the precision is not positive
// there. The columns of its root are its axes, the longest in spreads first.
func newEllipsoid(centre []float64, precision matrix, spreads []float64) ellipsoid {
	// A normal density of this precision peaks as high as a uniform one of variance 1.
	const floor = math.Pi / 6

	n, scale := len(centre), diagonal(spreads)
	e := ellipsoid{centre: centre, root: newMatrix(n), inverse: newMatrix(n)}
	values, vectors := scale.times(precision).times(scale).eigen()
	for axis, k := range ascending(n, func(k int) float64 { return values[k] }) {
		length := 1 / math.Sqrt(max(values[k], floor))
		e.logVolume += math.Log(length * spreads[k])
		for i, v := range vectors[k] {
			e.root[i][axis], e.inverse[axis][i] = v*length*spreads[i], v/(length*spreads[i])
		}
	}
	return e
}

// transform returns the ellipsoid that has the given centre and shape in the
// spherical coordinates of e.
func (e *ellipsoid) transform(s *space, inner ellipsoid) ellipsoid {
	return ellipsoid{e.nearest(s, inner.centre), e.root.times(inner.root), inner.inverse.times(e.inverse), e.logVolume + inner.logVolume}
}

// nearest returns the point with the spherical coordinates y, moved within the bounds.
func (e *ellipsoid) nearest(s *space, y []float64) []float64 {
	offsets := make([]float64, len(y))
	for i, row := range e.root {
		offsets[i] = dot(row, y)
	}
	return s.shift(e.centre, offsets)
}

// whiten sets y to the spherical coordinates of z, and returns their squared length.
func (e *ellipsoid) whiten(s *space, y, z []float64) float64 {
	clear(y)
	for j := range z {
		offset := s.offset(j, z[j], e.centre[j])
		for i, row := range e.inverse {
			y[i] += row[j] * offset
		}
	}
	return dot(y, y)
}

// place sets z from the spherical coordinates y, and reports whether it is within reach.
func (e *ellipsoid) place(s *space, z, y []float64) bool {
	for i, row := range e.root {
		offset := dot(row, y)
		if least, most := s.reach(i, e.centre[i]); !(least <= offset && offset <= most) {
			return false
		}
		z[i] = s.wrap(i, e.centre[i]+offset)
	}
	return true
}

// spread returns the standard deviation of coordinate i under the normal distribution.
func (e *ellipsoid) spread(i int) float64 { return math.Sqrt(dot(e.root[i], e.root[i])) }

// massBelow returns the normal distribution's mass that is within reach along
// coordinate i and at most offset above the centre.
func (e *ellipsoid) massBelow(s *space, i int, offset float64) float64 {
	least, most := s.reach(i, e.centre[i])
	unit := math.Sqrt2 * e.spread(i)
	return (math.Erf(min(max(offset, least), most)/unit) - math.Erf(least/unit)) / 2
}

// logIntegral returns the log integral of exp(−|y|²/2) over z within reach. It
// takes the bounds to cut independently.
func (e *ellipsoid) logIntegral(s *space) float64 {
	sum := e.logVolume
	for i := range e.centre {
		// An angle's whole turn is allowed for by the floor on the precision.
		if sum += math.Log(2*math.Pi) / 2; s.cycles[i] == 0 && s.lo[i] < s.hi[i] {
			sum += math.Log(e.massBelow(s, i, math.Inf(1)))
		}
	}
	return sum
}
