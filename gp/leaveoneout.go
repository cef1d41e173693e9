package gp

import (
	"cmp"
	"context"
	"math"

	"github.com/krige/krige/gp/internal/prob"
	"github.com/krige/krige/gp/internal/solver"
	"github.com/krige/krige/linalg/simd"
)

// LeaveOneOut sets mean and variance, either of which may be nil, to those of
// each observation given all the others, noise included. It returns the sum of
// the logarithms of those densities, and costs about as much as a fit with every
// value given.
//
// The coefficients of [Constant] and [Linear] are estimated without the row in
// question, and the members are weighed as if they had not seen it. Their values,
// an outlier's own variance, and an Average or Median stay as fitted. It is an
// error if the mean cannot be estimated without some row.
func (m *Model) LeaveOneOut(mean, variance []float64) (score float64, err error) {
	if !m.fitted() {
		return 0, errNoModel
	}
	n := m.data.X.Rows
	if err := cmp.Or(checkOptional("mean", mean, n, "row"), checkOptional("variance", variance, n, "row")); err != nil {
		return 0, err
	}
	err = m.eachHeldOut(context.Background(), 0, func(row int, d Distribution) error {
		if d.parts == nil {
			return rowError(row, "the %v mean cannot be estimated without this row", m.Mean())
		}
		score += d.LogDensity(m.data.Y[row])
		if mean != nil {
			mean[row] = d.Mean()
		}
		if variance != nil {
			variance[row] = d.Variance()
		}
		return nil
	})
	switch {
	case err != nil:
		return 0, err
	case !finite(score) || !simd.Finite(mean) || !simd.Finite(variance):
		return 0, errOverflow
	}
	return score, nil
}

// HeldOut returns the whole distributions of which [Model.LeaveOneOut] gives the
// moments. They count towards MaxBytes. A row without which the mean cannot be
// estimated, such as the only one of its level, gets the zero Distribution.
func (m *Model) HeldOut(ctx context.Context) ([]Distribution, error) {
	if !m.fitted() {
		return nil, errNoModel
	}
	if err := checkContext(ctx); err != nil {
		return nil, err
	}
	n, count := m.data.X.Rows, m.countWeighted()
	var all []Distribution
	var parts []part
	err := m.eachHeldOut(heeded(ctx), distributionsBytes(n, count), func(row int, d Distribution) error {
		if all == nil { // the memory has now been checked
			all, parts = make([]Distribution, n), make([]part, n*count)
		}
		if d.parts != nil && !finite(d.Variance()) {
			return errOverflow
		}
		all[row].parts = cut(&parts, len(d.parts))
		copy(all[row].parts, d.parts)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return all, nil
}

// eachHeldOut calls visit with the distribution of each row given the others,
// which is valid only during the call. The caller's results take so many bytes.
func (m *Model) eachHeldOut(ctx context.Context, resultBytes float64, visit func(row int, d Distribution) error) error {
	type heldOut struct {
		*posterior
		logWeight      float64
		miss, variance []float64
	}
	members := make([]heldOut, 0, 1) // one needs no allocation
	n := m.data.X.Rows
	for p, weight := range m.weighted() {
		further := 8*float64(n)*float64(p.targets()+1+2*len(members)) + m.bytesBeside(p) + resultBytes
		if err := p.plan().refuse(solver.Inverse, 0, further, m.config.MaxBytes); err != nil || n == 0 {
			return err
		}
		miss, variance, err := p.leaveOneOut(ctx)
		if err != nil {
			return err
		}
		members = append(members, heldOut{p, math.Log(weight), miss, variance})
	}
	parts, weights := make([]part, len(members)), make([]float64, len(members))
	mix := func(row int) Distribution {
		for k := range members {
			h := &members[k]
			if math.IsInf(h.variance[row], 1) {
				return Distribution{}
			}
			parts[k] = part{1, h.Y[row] - h.miss[row], math.Sqrt(h.variance[row]), h.log}
		}
		if len(parts) > 1 {
			// A member's weight holds the density that it gives this row. Take that out.
			for k := range parts {
				weights[k] = members[k].logWeight - parts[k].logDensity(m.data.Y[row])
			}
			prob.Normalize(weights)
			for k := range parts {
				parts[k].weight = weights[k]
			}
		}
		return Distribution{parts}
	}
	for row := range n {
		if err := visit(row, mix(row)); err != nil {
			return err
		}
	}
	return nil
}

// leaveOneOut returns by how much each row of the table lies above its
// prediction from the others, and the variance of that. The variance is infinite,
// and the miss 0, for a row without which the mean cannot be estimated.
func (p *posterior) leaveOneOut(ctx context.Context) (miss, variance []float64, err error) {
	n, k := p.X.Rows, len(p.basis)
	room := make([]float64, (k+2)*n+k)
	variance, w := cut(&room, n), cut(&room, k)
	weights := shaped(room, k+1, n)
	if err := p.solver.Inverse(ctx, variance, weights); err != nil {
		return nil, nil, solverError(ctx, err)
	}
	// With W = C⁻¹H, the precision matrix is P = C⁻¹ − W(RᵀR)⁻¹Wᵀ. Row i then
	// has the variance 1/Pᵢᵢ, and lies (Py)ᵢ/Pᵢᵢ above its mean.
	miss, r := weights.Row(0), &p.solver.Summary().R
	for i, whole := range variance {
		for j := range w {
			w[j] = weights.Data[(j+1)*n+i]
			miss[i] -= w[j] * p.beta[j]
		}
		if k > 0 {
			r.SolveTransposed(w)
		}
		precision := whole
		for _, v := range w {
			precision -= v * v
		}
		if k > 0 && (n == k || precision < 1e-10*whole) {
			miss[i], variance[i] = 0, math.Inf(1)
			continue
		}
		miss[i], variance[i] = miss[i]/precision, 1/precision
	}
	return miss, variance, nil
}
