package gp

import (
	"cmp"
	"context"
	"math"

	"github.com/krige/krige/gp/internal/solver"
	"github.com/krige/krige/linalg"
	"github.com/krige/krige/linalg/simd"
)

// Gradient sets dMean and dVariance to the derivatives, by each input, of what
// [Model.At] returns. Either may be nil, and dMean must be if the mean is a
// [MeanFunc]. A kernel's kink, as of Matérn 1/2 at a row, counts as flat, and so
// does a category.
func (m *Model) Gradient(dMean, dVariance []float64, x ...float64) error {
	if !m.fitted() {
		return errNoModel
	}
	if _, ok := m.Mean().(MeanFunc); ok && (dMean != nil || m.best().log) {
		return errorf("the gradient of a MeanFunc is unknown: subtract it from Y and fit with the mean Zero")
	}
	s := borrow()
	defer s.release()
	inputs := m.data.X.Cols
	room := s.numbers(len(x) + 4*inputs + m.momentsRoom(inputs+1))
	point := shaped(cut(&room, len(x)), 1, len(x))
	copy(point.Data, x)
	if err := cmp.Or(m.checkPoints(point), checkOptional("dMean", dMean, inputs, "input"),
		checkOptional("dVariance", dVariance, inputs, "input")); err != nil {
		return err
	}
	m.place.wrap(point)

	// The mixture's variance is Σ w·(v + (μ − c)²) − (mean − c)² for any c. The
	// first member's mean serves as c, so that a large level costs no digits.
	sum := slopes{dMean: cut(&room, inputs), dVariance: cut(&room, inputs)}
	own := slopes{dMean: cut(&room, inputs), dVariance: cut(&room, inputs)}
	clear(sum.dMean)
	clear(sum.dVariance)
	centre := math.NaN()
	for p, weight := range m.weighted() {
		if err := p.slopesAt(&own, point, dVariance != nil, room, m.config.MaxBytes); err != nil {
			return err
		}
		if math.IsNaN(centre) {
			centre = own.mean
		}
		sum.mean += weight * (own.mean - centre)
		for d, slope := range own.dMean {
			sum.dMean[d] += weight * slope
			sum.dVariance[d] += weight * (own.dVariance[d] + 2*(own.mean-centre)*slope)
		}
	}
	for d, slope := range sum.dMean {
		sum.dVariance[d] -= 2 * sum.mean * slope
	}
	if !simd.Finite(sum.dMean[:len(dMean)]) || !simd.Finite(sum.dVariance[:len(dVariance)]) {
		return errOverflow
	}
	copy(dMean, sum.dMean)
	copy(dVariance, sum.dVariance)
	return nil
}

// slopes are a prediction's mean at one point, and the gradients of its mean and variance.
type slopes struct {
	mean             float64
	dMean, dVariance []float64
}

// slopesAt sets dst for the function at a point, in the units of y. Unless
// withVariance is true, it may leave dVariance at 0.
func (p *posterior) slopesAt(dst *slopes, point linalg.Matrix, withVariance bool, room []float64, maxBytes int64) error {
	ctx := context.Background()
	sloper, err := solverWith[solver.Sloper](ctx, p, maxBytes)
	if err != nil {
		return err
	}
	x, targets := point.Data, p.targets()
	byTarget, work, moments := shaped(cut(&room, targets*len(x)), targets, len(x)), shaped(cut(&room, targets), 1, targets), cut(&room, 2)
	dVariance, variance := dst.dVariance, moments[1:]
	if !p.log {
		variance = nil
		if clear(dVariance); !withVariance {
			dVariance = nil
		}
	}
	if err := sloper.Slopes(byTarget, dVariance, x); err != nil {
		return solverError(ctx, err)
	}
	if err := p.predict(ctx, moments[:1], variance, point, work); err != nil {
		return err
	}
	dst.mean = moments[0]
	copy(dst.dMean, byTarget.Row(0))

	// An estimated mean adds uᵀβ to the mean, and uᵀ(RᵀR)⁻¹u to the variance.
	solved := work.Data[1:]
	p.solver.Summary().R.Solve(solved)
	for j, h := range p.basis {
		minusU := byTarget.Row(j + 1)
		h.AddSlope(minusU, x, -1)
		for d := range dst.dMean {
			dst.dMean[d] -= p.beta[j] * minusU[d]
		}
		for d := range dVariance {
			dVariance[d] -= 2 * solved[j] * minusU[d]
		}
	}
	if p.log {
		p.exponentiateSlopes(dst, variance[0], x)
	}
	return nil
}

// exponentiateSlopes turns the slopes of the process, whose variance at x is v,
// into those of the function exp(f + n/2).
func (p *posterior) exponentiateSlopes(s *slopes, v float64, x []float64) {
	mean, variance := logNormalMoments(s.mean+p.scatterAt(x)/2, v)
	p.noise.AddSlope(s.dMean, p.noiseValues(), x, 0.5)
	for d, dv := range s.dVariance {
		byLog := s.dMean[d] + dv/2 // the slope of ln mean
		s.dMean[d], s.dVariance[d] = mean*byLog, 2*variance*byLog+(variance+mean*mean)*dv
	}
	s.mean = mean
}
