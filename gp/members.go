package gp

import (
	"iter"

	"github.com/krige/krige/linalg"
)

// A member is one of the posteriors that a model averages. The weights sum to 1.
type member struct {
	posterior
	weight float64
}

// negligible is a weight under which a member is left out of averages.
const negligible = 1e-10

// best returns the most probable member.
func (m *Model) best() *posterior { return &m.members[0].posterior }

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

// membersOfBestForm yields the members of the most probable form, with their
// weights scaled to sum to 1.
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

// add takes the matrix that next returned into the average, with the given weight.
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
