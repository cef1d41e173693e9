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
// caller to smooth it. It filters a target less the basis times beta, which may be nil.
func (f *filtering) replay(b *block, lo, target int, beta []float64) {
	f.loadRows(b, lo, min(lo+blockSteps, len(f.times)))
	f.loadTarget(b.y[:b.steps], target, lo)
	for j, c := range beta {
		basis := &b.scratch.values[0]
		f.loadTarget(basis[:b.steps], j+1, lo)
		simd.Combine(b.y[:b.lanes], b.y[:], basis[:], 1, -c, 0)
	}
	f.loadMoment(b, target, beta, lo)
	b.model.filter(b)
}

// loadMoment starts b at a rank, for a target less the basis times beta. The mean
// of the state is linear in the target.
func (f *filtering) loadMoment(b *block, target int, beta []float64, rank int) {
	setColumn(b.filtered, 0, f.moment(target, rank))
	for j, c := range beta {
		for i, m := range f.moment(j+1, rank)[:f.model.states] {
			b.filtered[i][0] -= c * m
		}
	}
}

// moment returns (m, P) of a target before a rank that starts a block or ends the rows.
func (f *filtering) moment(target, rank int) []float64 {
	t := &f.targets[target]
	if rank == len(f.times) {
		return t.end
	}
	return t.starts[rank/blockSteps*len(t.end):][:len(t.end)]
}

func (s *stateSpace) Inverse(ctx context.Context, diagonal []float64, weights linalg.Matrix) error {
	b := s.model.borrow()
	defer b.release()
	for target := range s.targets {
		for lo := s.rewind(b); lo >= 0; lo -= blockSteps {
			if err := ctx.Err(); err != nil {
				return err
			}
			s.replay(b, lo, target, nil)
			if target == 0 {
				b.model.smooth(b, 0, b.steps)
				s.scatter(diagonal, b.inverse[:b.steps], lo)
			} else {
				b.model.smoothMean(b)
			}
			s.scatter(weights.Row(target), b.weight[:b.steps], lo)
		}
	}
	return nil
}

// A smoothing lets a query start close by. It cuts the rows into short legs,
// and holds (m, P) before each and (r, N) after it, for every target. The
// first query that needs it computes it.
type smoothing struct {
	once    sync.Once
	moments []float64
}

// legRows returns the number of rows in a leg. It divides blockSteps, and
// grows with the state so that a smoothing takes O(states) numbers a row.
func (m *model) legRows() int {
	rows := simd.Lanes
	for rows < m.states {
		rows *= 2
	}
	return rows
}

// leg returns the moments around the leg of a target that starts at a rank.
func (s *stateSpace) leg(target, rank int) (before, after []float64) {
	size := s.model.momentLen()
	pair := s.smoothing.moments[(rank/s.model.legRows()*len(s.targets)+target)*2*size:]
	return pair[:size], pair[size : 2*size]
}

// smooth computes the smoothing.
func (s *stateSpace) smooth(b *block) {
	sm, rows := &s.smoothing, s.model.legRows()
	sm.moments = packed.Lengthen(sm.moments[:0], (len(s.times)/rows+1)*len(s.targets)*2*s.model.momentLen())
	for target := range s.targets {
		for lo := s.rewind(b); lo >= 0; lo -= blockSteps {
			s.replay(b, lo, target, nil)
			for i := (b.steps - 1) / rows * rows; i >= 0; i -= rows {
				before, after := s.leg(target, lo+i)
				getColumn(before, b.filtered, i)
				copy(after, b.carry)
				b.model.smooth(b, i, min(i+rows, b.steps))
			}
		}
	}
}
