package gp

import (
	"context"
	"iter"

	"github.com/krige/krige/linalg"
	"github.com/krige/krige/linalg/packed"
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
		if err := m.moments(mean[from:][:block.Rows], v, &block, s.numbers(m.momentsRoom(block.Rows))); err != nil {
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
	// The whole check takes a tenth of the time, and a plain model needs little of it.
	if m.config.Inputs != nil || len(x) != m.data.X.Cols || !simd.Finite(x) || m.best().kernel.Check(point) != nil {
		if err := m.checkPoints(point); err != nil {
			return 0, 0, err
		}
	}
	m.place.wrap(point)
	if err := m.moments(result[:1], result[1:], &point, room); err != nil {
		return 0, 0, err
	}
	return result[0], result[1], nil
}

// blocks yields the rows of x a block at a time, which bounds the memory of a
// prediction, each with the number of its first row. A full block has at least as
// many rows as the model, since a solver may pass over all of those in each call.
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

// momentsRoom returns the length of the scratch that moments needs for so many points.
func (m *Model) momentsRoom(points int) int {
	targets := 0
	for i := range m.members {
		targets = max(targets, m.members[i].targets())
	}
	return points * (targets + 2)
}

// moments sets mean and, unless it is nil, variance to those of the mixture of
// the members at the rows of x.
func (m *Model) moments(mean, variance []float64, x *linalg.Matrix, room []float64) error {
	if len(m.members) == 1 {
		return m.best().moments(mean, variance, x, room)
	}
	partMean, partVariance := cut(&room, x.Rows), cut(&room, len(variance))
	if variance == nil {
		partVariance = nil
	}
	total := 0.0
	for p, weight := range m.weighted() {
		if err := p.moments(partMean, partVariance, x, room); err != nil {
			return err
		}
		if total += weight; total == weight {
			copy(mean, partMean)
			copy(variance, partVariance)
		} else {
			mixIn(mean, variance, partMean, partVariance, weight/total)
		}
	}
	return checkMoments(mean, variance)
}

// moments is [Model.moments] for one member.
func (p *posterior) moments(mean, variance []float64, x *linalg.Matrix, room []float64) error {
	v := variance
	if p.log && v == nil {
		v = cut(&room, x.Rows)
	}
	if err := p.predict(context.Background(), mean, v, *x, shaped(room, x.Rows, p.targets())); err != nil {
		return err
	}
	for i := 0; p.log && i < x.Rows; i++ {
		mean[i], v[i] = logNormalMoments(mean[i]+p.scatterAt(x.Row(i))/2, v[i])
	}
	return checkMoments(mean, variance)
}

func checkMoments(mean, variance []float64) error {
	if !simd.Finite(mean) || !simd.Finite(variance) {
		return errOverflow
	}
	return nil
}

// mixIn updates the moments of a mixture for a new part, which has the given share
// of the whole. variance may be nil.
func mixIn(mean, variance, partMean, partVariance []float64, share float64) {
	for i, part := range partMean {
		gap := part - mean[i]
		mean[i] += share * gap
		if variance != nil {
			variance[i] = (1-share)*(variance[i]+share*gap*gap) + share*partVariance[i]
		}
	}
}
