package gp

import (
	"context"

	"github.com/krige/krige/gp/internal/solver"
	"github.com/krige/krige/kernels"
	"github.com/krige/krige/linalg"
	"github.com/krige/krige/linalg/phrase"
)

// Terms returns the terms of the outermost sum of [Model.Kernel], or that
// kernel alone if it is no sum.
func (m *Model) Terms() []kernels.Kernel {
	if !m.fitted() {
		return nil
	}
	return kernels.Terms(m.Kernel())
}

// PredictTerms sets dst, which has a row for each row of x and a column for each
// of [Model.Terms], to each term's share of the predicted mean: the trend apart
// from the season, say. With the mean function they add up to the prediction of
// the most probable form, which under [Log] is that of ln y.
//
// If the model has several members, the size of dst counts towards MaxBytes.
func (m *Model) PredictTerms(dst, x linalg.Matrix) error {
	if err := m.checkPoints(x); err != nil {
		return err
	}
	if err := checkDestination(dst, x.Rows, len(m.Terms())); err != nil || x.Rows == 0 {
		return err
	}
	if len(m.members) > 1 { // each is worked out beside their average so far
		work := "the terms at " + phrase.Plural(x.Rows, "point")
		if err := m.refuseResult(work, 8*float64(dst.Rows)*float64(dst.Cols)); err != nil {
			return err
		}
	}
	ctx, x := context.Background(), m.place.wrapped(x)
	sum := weightedSum{dst: dst}
	for p, weight := range m.membersOfBestForm() {
		splitter, err := solverWith[solver.Splitter](ctx, p, m.config.MaxBytes)
		if err != nil {
			return err
		}
		if err := splitter.Terms(ctx, sum.next(), x, p.beta); err != nil {
			return solverError(ctx, err)
		}
		sum.add(weight)
	}
	return checkResult(dst)
}
