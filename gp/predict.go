package gp

import (
	"context"
	"iter"

	"github.com/krige/krige/gp/internal/solver"
	"github.com/krige/krige/kernels"
	"github.com/krige/krige/linalg"
	"github.com/krige/krige/linalg/packed"
	"github.com/krige/krige/linalg/phrase"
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
	if err := checkOptional("variance", variance, x.Rows, "point"); err != nil {
		return err
	}
	s := borrow()
	defer s.release()
	for from, block := range m.blocks(x) {
		v := variance
		if v != nil {
			v = v[from:][:block.Rows]
		}
		if err := m.moments(mean[from:][:block.Rows], v, block, s.numbers(m.momentsRoom(block.Rows))); err != nil {
			return shiftRow(err, from)
		}
	}
	return nil
}

// At is [Model.Predict] for one point. It allocates nothing in steady state.
func (m *Model) At(x ...float64) (mean, variance float64, err error) {
	if !m.fitted() {
		return 0, 0, errNoModel
	}
	s := borrow()
	defer s.release()
	room := s.numbers(len(x) + 2 + m.momentsRoom(1))
	point, result := shaped(cut(&room, len(x)), 1, len(x)), cut(&room, 2)
	copy(point.Data, x) // or x would escape, and the caller allocate it
	if err := m.checkPoints(point); err != nil {
		return 0, 0, err
	}
	m.place.wrap(point)
	if err := m.moments(result[:1], result[1:], point, room); err != nil {
		return 0, 0, err
	}
	return result[0], result[1], nil
}

// blocks yields the rows of x a block at a time, which bounds the memory of a
// prediction, each with the number of its first row. No block is shorter than
// the table, since a solver may pass over that in each call.
func (m *Model) blocks(x linalg.Matrix) iter.Seq2[int, linalg.Matrix] {
	return func(yield func(int, linalg.Matrix) bool) {
		size := max(m.data.X.Rows, 64*packed.BandRows)
		for from := 0; from < x.Rows; from += size {
			if !yield(from, m.place.wrapped(rowsOf(x, from, size))) {
				return
			}
		}
	}
}

// momentsRoom returns how many numbers moments needs for so many points.
func (m *Model) momentsRoom(points int) int {
	targets := 0
	for i := range m.members {
		targets = max(targets, m.members[i].targets())
	}
	return points * (targets + 2)
}

// moments sets mean and, unless it is nil, variance to those of the mixture of
// the members at the rows of x.
func (m *Model) moments(mean, variance []float64, x linalg.Matrix, room []float64) error {
	ownMean, ownVariance := cut(&room, x.Rows), cut(&room, x.Rows)
	total := 0.0
	for p, weight := range m.weighted() {
		v := ownVariance
		if variance == nil && !p.log {
			v = nil
		}
		if err := p.predict(context.Background(), ownMean, v, x, shaped(room, x.Rows, p.targets())); err != nil {
			return err
		}
		for i := 0; p.log && i < x.Rows; i++ {
			ownMean[i], v[i] = logNormalMoments(ownMean[i]+p.scatterAt(x.Row(i))/2, v[i])
		}
		if total += weight; total == weight {
			copy(mean, ownMean)
			copy(variance, v)
			continue
		}
		share := weight / total
		for i, own := range ownMean {
			gap := own - mean[i]
			mean[i] += share * gap
			if variance != nil {
				variance[i] = (1-share)*(variance[i]+share*gap*gap) + share*v[i]
			}
		}
	}
	if !simd.Finite(mean) || !simd.Finite(variance) {
		return errOverflow
	}
	return nil
}

// weighted yields the members that count in an average, with their weights.
func (m *Model) weighted() iter.Seq2[*posterior, float64] {
	return func(yield func(*posterior, float64) bool) {
		for i := range m.members {
			if one := &m.members[i]; one.weight > negligible && !yield(&one.posterior, one.weight) {
				return
			}
		}
	}
}

// membersOfBestForm is weighted for the most probable form alone, with weights
// that sum to 1 again.
func (m *Model) membersOfBestForm() iter.Seq2[*posterior, float64] {
	return func(yield func(*posterior, float64) bool) {
		total := 0.0
		for p, weight := range m.weighted() {
			if p.form == m.best().form {
				total += weight
			}
		}
		if total == 0 { // rows that were added since have favoured other forms
			yield(m.best(), 1)
			return
		}
		for p, weight := range m.weighted() {
			if p.form == m.best().form && !yield(p, weight/total) {
				return
			}
		}
	}
}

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
		splitter, err := capable[solver.Splitter](ctx, p, m.config.MaxBytes)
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

// A weightedSum averages matrices in dst. The first needs no room of its own.
type weightedSum struct {
	dst, spare linalg.Matrix
	total      float64
}

// next returns the matrix to fill before add.
func (s *weightedSum) next() linalg.Matrix {
	if s.total == 0 {
		return s.dst
	}
	if s.spare.Rows == 0 {
		s.spare = linalg.NewMatrix(s.dst.Rows, s.dst.Cols)
	}
	return s.spare
}

// add takes in the matrix that next returned.
func (s *weightedSum) add(weight float64) {
	first := s.total == 0
	s.total += weight
	for i := 0; !first && i < s.dst.Rows; i++ {
		row := s.dst.Row(i)
		for j, v := range s.spare.Row(i) {
			row[j] += weight / s.total * (v - row[j])
		}
	}
}

// checkPoints refuses a model that is not fitted, and points that it cannot take.
func (m *Model) checkPoints(x linalg.Matrix) error {
	if !m.fitted() {
		return errNoModel
	}
	if err := checkFinite("x", x); err != nil {
		return err
	}
	if err := m.checkPlaces(x); err != nil || m.config.Inputs == nil {
		return err
	}
	if err := inputs(m.config.Inputs).checkLevels(x); err != nil {
		return err
	}
	return m.best().checkCovered(x)
}

// checkPlaces refuses finite points that have not the model's number of inputs,
// or lie nowhere, as a latitude of 120 does.
func (m *Model) checkPlaces(x linalg.Matrix) error {
	if x.Cols != m.data.X.Cols {
		return errorf("the model has %s, but x has %d", phrase.Plural(m.data.X.Cols, "input"), x.Cols)
	}
	if err := m.place.check(x); err != nil {
		return err
	}
	err := m.best().checkPoints(x)
	if err != nil && inputs(m.config.Inputs).checkLevels(x) != nil {
		return nil // the caller decides whether new levels are welcome
	}
	return err
}

func checkDestination(dst linalg.Matrix, rows, cols int) error {
	if err := dst.Check(); err != nil {
		return wrap("dst", err)
	}
	if dst.Rows != rows || dst.Cols != cols {
		return errorf("dst is %d×%d, but must be %d×%d", dst.Rows, dst.Cols, rows, cols)
	}
	return nil
}

func checkResult(dst linalg.Matrix) error {
	if dst.CheckFinite() != nil {
		return errOverflow
	}
	return nil
}
