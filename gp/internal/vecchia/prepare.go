package vecchia

import (
	"context"
	"sync"
)

// A predictionState is what predictions need beyond the graph. The likelihood does not,
// so it waits for the first of them.
type predictionState struct {
	mu       sync.Mutex
	epoch    int       // of the solver that it is up to date with
	chosen   bool      // whether inducing points have been tried since Condition
	inducing *inducing // if not nil, it answers for all points
	blocks   blocks    // otherwise cells do, with these
}

// prepare brings s.predictionState up to date. It comes before any use of a cell.
func (s *vecchia) prepare(ctx context.Context) (err error) {
	o := &s.predictionState
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.epoch == s.epoch || s.fewRows() {
		return nil
	}
	if !o.chosen {
		if o.inducing, err = s.newInducing(ctx); err != nil {
			return err
		}
		o.chosen = true
	}
	if o.inducing != nil {
		suits, err := o.inducing.update(ctx, s)
		if err != nil {
			return err
		}
		if !suits {
			o.inducing = nil
		}
	}
	if o.inducing == nil && o.blocks.whole == nil {
		s.mergeBlocks()
	}
	o.epoch = s.epoch
	return nil
}

// fewRows reports whether a cell can hold all rows, which makes predictions exact.
func (s *vecchia) fewRows() bool { return s.X.Rows <= cellEntries(&s.Problem) }

// oneCell reports whether the same predictor answers for all points.
func (s *vecchia) oneCell() bool { return s.fewRows() || s.inducing != nil }

// cellAt returns the cell of one query point, ready to answer. It goes back by s.cells.Put.
func (s *vecchia) cellAt(ctx context.Context, row []float64) (*cell, error) {
	if err := s.prepare(ctx); err != nil {
		return nil, err
	}
	c := s.borrow()
	return c, c.moveTo(ctx, s, c.locate(s, row))
}
