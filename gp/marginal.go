package gp

import (
	"cmp"
	"context"
	"math"

	"github.com/krige/krige/gp/internal/qr"
)

// A meanPrior is a normal prior on the coefficients of an estimated mean, scaled
// to the data. Under a flat one, the odds between forms would depend on the units.
type meanPrior struct {
	sd   float64     // of each coefficient
	rows [][]float64 // the prior as further observations: the columns of [I/sd 0]
	r    qr.Triangle
}

// newMeanPrior returns the prior for a table. Its basis functions lie within ±1,
// so twice the sd of y leaves room for any trend that the data could show.
func newMeanPrior(t *table) meanPrior {
	var norm float64
	outliers := t.outliers
	for i, y := range t.target {
		if len(outliers) > 0 && outliers[0].Row == i {
			outliers = outliers[1:]
			continue
		}
		norm += (y - t.offset) * (y - t.offset)
	}
	k := len(t.basis)
	p := meanPrior{sd: cmp.Or(2*math.Sqrt(norm/float64(t.X.Rows)), 1), rows: make([][]float64, k+1)}
	for j := range p.rows {
		if p.rows[j] = make([]float64, k); j < k {
			p.rows[j][j] = 1 / p.sd
		}
	}
	return p
}

// Marginal returns the log likelihood at values, with the coefficients of the
// mean integrated out under their prior.
func (o *objective) Marginal(ctx context.Context, values []float64) (float64, error) {
	logLikelihood, err := o.Eval(ctx, nil, values)
	if err != nil || len(o.basis) == 0 {
		return logLikelihood, err
	}
	if o.prior.rows == nil {
		o.prior = newMeanPrior(o.table)
	}
	r, k := &o.prior.r, len(o.basis)
	r.Set(&o.solver.Summary().R)
	r.Absorb(o.prior.rows, 0)
	root := r.Row(k)[k]
	return logLikelihood - (root*root-o.misfit)/2 - logVolume(r, k, o.prior.sd), nil
}

// restrictedLikelihood is the log likelihood with the coefficients of the mean
// integrated out under a flat prior, but for a constant. Its change when rows
// are added is the log density of those rows given the earlier ones.
//
// The prior is flat in the units of the inputs, so that the constant stays the
// same when the basis is scaled anew for other rows.
func (p *posterior) restrictedLikelihood() float64 {
	volume := logVolume(&p.solver.Summary().R, len(p.basis), 1)
	for _, f := range p.basis {
		volume += math.Log(f.Term().Scale)
	}
	return p.logLikelihood() + p.logJacobian - volume
}

// logPriorChange returns what the restricted likelihood leaves out where the mean
// gains or loses coefficients, as when a level loses its last row: their prior
// density. Without it the odds for a logarithm would depend on the units of y.
func logPriorChange(from, to *table) float64 {
	gained, longer := len(to.basis)-len(from.basis), to
	if gained == 0 {
		return 0
	}
	if gained < 0 {
		longer = from
	}
	return -float64(gained) * math.Log(newMeanPrior(longer).sd)
}

// logVolume returns the logarithm of the determinant of scale times the leading
// k rows and columns of r.
func logVolume(r *qr.Triangle, k int, scale float64) (sum float64) {
	for j := range k {
		sum += math.Log(scale * math.Abs(r.Row(j)[j]))
	}
	return sum
}
