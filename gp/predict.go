package gp

import (
	"cmp"
	"context"
	"errors"

	"github.com/krige/krige/kernels"
	"github.com/krige/krige/linalg"
	"github.com/krige/krige/linalg/message"
	"github.com/krige/krige/linalg/simd"
)

// Predict sets mean and variance to those of the function, without noise, at
// each row of x. variance may be nil, which saves most of the work.
func (m *Model) Predict(mean, variance []float64, x linalg.Matrix) error {
	if err := m.checkPoints(x); err != nil {
		return err
	}
	if err := checkLength("mean", mean, x.Rows, "point"); err != nil {
		return err
	}
	if err := checkOptional("variance", variance, x.Rows, "point"); err != nil || x.Rows == 0 {
		return err
	}
	if len(m.p.basis) == 0 {
		m.p.predict(mean, variance, x, linalg.Column(mean))
	} else {
		m.p.mean.(estimated).predict(mean, variance, &m.p, x)
	}
	return m.p.finish(mean, variance, x)
}

// At is [Model.Predict] for one point. It allocates nothing in steady state.
func (m *Model) At(x ...float64) (mean, variance float64, err error) {
	if !m.fitted() {
		return 0, 0, errNoModel
	}
	s := borrow()
	defer s.release()
	targets := 1 + len(m.p.basis)
	room := s.numbers(len(x) + targets + 2)
	point, work, means, variances := oneRow(cut(&room, len(x))), oneRow(cut(&room, targets)), room[:1], room[1:]
	copy(point.Data, x) // or x would escape, and the caller allocate it
	if err := m.checkPoints(point); err != nil {
		return 0, 0, err
	}
	m.p.predict(means, variances, point, work)
	if err := m.p.finish(means, variances, point); err != nil {
		return 0, 0, err
	}
	return means[0], variances[0], nil
}

// finish adds any MeanFunc to a prediction, and refuses one that overflowed.
func (p *posterior) finish(mean, variance []float64, x linalg.Matrix) error {
	if f, ok := p.mean.(MeanFunc); ok {
		for i := range mean {
			m := f(x.Row(i))
			if !finite(m) {
				return meanFuncError(m, i)
			}
			mean[i] += m
		}
	}
	if !simd.Finite(mean) || !simd.Finite(variance) {
		return errOverflow
	}
	return nil
}

// Gradient sets dMean and dVariance to the derivatives, by each input, of what
// [Model.At] returns. Either may be nil, and dMean must be if the mean is a
// [MeanFunc]. A kernel's kink, as of Matérn 1/2 at a row, counts as flat.
func (m *Model) Gradient(dMean, dVariance []float64, x ...float64) error {
	if !m.fitted() {
		return errNoModel
	}
	if _, ok := m.p.mean.(MeanFunc); ok && dMean != nil {
		return errors.New("gp: the gradient of a MeanFunc is unknown: subtract it from Y and fit with the mean Zero")
	}
	s := borrow()
	defer s.release()
	p, inputs, targets := &m.p, m.p.X.Cols, 1+len(m.p.basis)
	room := s.numbers(len(x) + targets*inputs + inputs + targets + 1)
	point := oneRow(cut(&room, len(x)))
	copy(point.Data, x)
	if err := cmp.Or(m.checkPoints(point), checkOptional("dMean", dMean, inputs, "input"),
		checkOptional("dVariance", dVariance, inputs, "input")); err != nil {
		return err
	}
	slopes := linalg.Matrix{Rows: targets, Cols: inputs, Data: cut(&room, targets*inputs), Stride: inputs}
	ofMean, ofVariance := slopes.Row(0), cut(&room, inputs)[:len(dVariance)]
	if dVariance == nil {
		ofVariance = nil
	}
	_ = p.solver.Slopes(slopes, ofVariance, point.Data)
	if targets > 1 {
		work := oneRow(cut(&room, targets))
		p.predict(room, nil, point, work)
		p.addTrendSlopes(ofMean, ofVariance, slopes, work.Data[1:])
	}
	if !simd.Finite(ofMean) || !simd.Finite(ofVariance) {
		return errOverflow
	}
	copy(dMean, ofMean)
	copy(dVariance, ofVariance)
	return nil
}

// addTrendSlopes adds the derivatives of uᵀβ and of |R⁻ᵀu|², given the solver's
// slopes and R⁻ᵀu, both of which it overwrites.
func (p *posterior) addTrendSlopes(ofMean, ofVariance []float64, slopes linalg.Matrix, w []float64) {
	p.trend.Solve(w)
	for j, beta := range p.beta {
		minusU := slopes.Row(j + 1)
		if j > 0 {
			minusU[j-1] -= 1 / p.scale[j-1]
		}
		for d := range ofMean {
			ofMean[d] -= beta * minusU[d]
		}
		for d := range ofVariance {
			ofVariance[d] -= 2 * w[j] * minusU[d]
		}
	}
}

// Terms returns the terms of the outermost sum of [Model.Kernel], or that
// kernel alone if it is no sum.
func (m *Model) Terms() []kernels.Kernel {
	if !m.fitted() {
		return nil
	}
	var terms []kernels.Kernel
	for _, term := range m.p.kernel.Terms() {
		terms = append(terms, term.Kernel())
	}
	return terms
}

// PredictTerms sets dst, which has a row for each row of x and a column for each
// of [Model.Terms], to each term's share of the predicted mean: the trend apart
// from the season, say. With the mean function they add up to the prediction.
func (m *Model) PredictTerms(dst, x linalg.Matrix) error {
	if err := m.checkPoints(x); err != nil {
		return err
	}
	if err := checkDestination(dst, x.Rows, len(m.p.kernel.Terms())); err != nil || x.Rows == 0 {
		return err
	}
	_ = m.p.solver.Terms(context.Background(), dst, x, m.p.beta)
	return checkResult(dst)
}

// checkPoints refuses a model that is not fitted, and points that it cannot take.
func (m *Model) checkPoints(x linalg.Matrix) error {
	if !m.fitted() {
		return errNoModel
	}
	if err := x.CheckFinite(); err != nil {
		return wrap("x", err)
	}
	return m.checkInputs(x.Cols)
}

func checkDestination(dst linalg.Matrix, rows, cols int) error {
	if err := dst.Check(); err != nil {
		return wrap("dst", err)
	}
	if dst.Rows != rows || dst.Cols != cols {
		return message.Error("gp: dst is %v×%v, but must be %v×%v", dst.Rows, dst.Cols, rows, cols)
	}
	return nil
}

func checkResult(dst linalg.Matrix) error {
	if dst.CheckFinite() != nil {
		return errOverflow
	}
	return nil
}
