package statespace

import (
	"context"
	"sync"

	"github.com/krige/krige/linalg"
	"github.com/krige/krige/linalg/packed"
	"github.com/krige/krige/linalg/simd"
)

// blockBefore returns the first rank of the block that holds the row before a
// rank, which is negative if there is none.
func blockBefore(rank int) int { return (rank - 1) &^ (blockSteps - 1) }

// rewind readies b to smooth the rows, and returns the first rank of the last block.
func (f *filtering) rewind(b *block) int {
	clear(b.carry)
	return blockBefore(len(f.times))
}

// replay filters again, in b, the block of rows that starts at rank lo, for the
// caller to smooth it. Target 0 is taken less the basis times beta, which may be nil.
func (f *filtering) replay(b *block, lo int, beta []float64) {
	f.loadRows(b, lo, min(lo+blockSteps, len(f.times)))
	start := f.momentsBefore(lo)
	copy(b.before, start)
	for j, c := range beta { // The mean of the state is linear in the target.
		y, basis := b.y[0][:b.lanes], &b.scratch.values[0]
		f.loadTarget(basis[:b.steps], j+1, layout{first: lo})
		simd.Combine(y, y, basis[:], 1, -c, 0)
		for i, m := range f.model.vector(start, j+1) {
			b.before[i] -= c * m
		}
	}
	b.model.method.filter(b, b.before)
}

// momentsBefore returns (m, P) before a rank that starts a block or ends the rows.
func (f *filtering) momentsBefore(rank int) []float64 {
	if rank == len(f.times) {
		return f.done.moments
	}
	return f.start(rank)
}

func (s *stateSpace) Inverse(ctx context.Context, diagonal []float64, weights linalg.Matrix) error {
	b := s.model.borrow(s.problem.Targets())
	defer b.release()
	for lo := s.rewind(b); lo >= 0; lo -= blockSteps {
		if err := ctx.Err(); err != nil {
			return err
		}
		s.replay(b, lo, nil)
		b.model.method.smooth(b, 0, b.steps, true)
		s.scatter(diagonal, b.inverse[:b.steps], lo)
		for target := range b.weight {
			s.scatter(weights.Row(target), b.weight[target][:b.steps], lo)
		}
	}
	return nil
}

// A smoothing lets a query start close by. It cuts the rows into short segments,
// and holds (m, P) before each and (r, N) after it. The first query that needs
// it computes it.
type smoothing struct {
	once    sync.Once
	moments []float64
}

// segmentRows returns the number of rows in a segment. It divides blockSteps, and
// grows with the state so that a smoothing takes O(states) numbers a row.
func (m *model) segmentRows() int {
	rows := simd.Lanes
	for rows < min(m.states, blockSteps/2) {
		rows *= 2
	}
	return rows
}

// segment returns the moments around the segment that starts at a rank.
func (s *stateSpace) segment(rank int) (before, after []float64) {
	size := len(s.done.moments)
	pair := s.smoothing.moments[rank/s.model.segmentRows()*2*size:]
	return pair[:size], pair[size : 2*size]
}

// smooth computes the smoothing, in b.
func (s *stateSpace) smooth(b *block) {
	rows := s.model.segmentRows()
	s.smoothing.moments = packed.Resize(s.smoothing.moments, (len(s.times)/rows+1)*2*len(b.carry))
	for lo := s.rewind(b); lo >= 0; lo -= blockSteps {
		s.replay(b, lo, nil)
		for i := (b.steps - 1) / rows * rows; i >= 0; i -= rows {
			before, after := s.segment(lo + i)
			b.model.method.filtered(b, before, i)
			copy(after, b.carry)
			b.model.method.smooth(b, i, min(i+rows, b.steps), true)
		}
	}
}
