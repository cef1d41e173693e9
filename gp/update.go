package gp

import (
	"context"
	"errors"
	"slices"

	"github.com/krige/krige/gp/internal/solver"
	"github.com/krige/krige/linalg/message"
)

// Add conditions the model on more rows, which need error bars exactly if the
// fit had them. It learns nothing anew, but works out the mean again: the model
// then equals, up to rounding, a fit of all rows with its kernel and noise given.
//
// A row costs O(n²) on the dense solver. On the state-space solver, a reading
// after the last one costs O(1) unless the mean is Average or Median. Where the
// jitter has to change, Add costs as much as a fit.
func (m *Model) Add(data Data) error {
	if !m.fitted() {
		return errNoModel
	}
	if err := data.check(); err != nil {
		return err
	}
	if err := m.checkInputs(data.X.Cols); err != nil || data.X.Rows == 0 {
		return err
	}
	p, from := &m.p, m.p.X.Rows
	switch {
	case data.YErr == nil && p.YErr != nil:
		return errors.New("gp: the model was fitted with error bars, so new rows need them too")
	case data.YErr != nil && p.YErr == nil:
		return errors.New("gp: the model was fitted without error bars, so new rows cannot have them")
	}
	e := p.solverFor(from + data.X.Rows)
	if err := planFor(e, p.kernel, &p.Data, p.mean, from+data.X.Rows).refuse(solver.Condition, 0, 0, m.config.MaxBytes); err != nil {
		return err
	}
	next, err := p.with(&data)
	if err == nil && p.mean == Linear && !isSeries(e) {
		// A far row can make several inputs collinear, which a fit would refuse.
		err = (&table{Data: next.Data}).setMean(Linear)
	}
	if err != nil {
		return err
	}
	return m.moveTo(next, e, func() (touched, done bool) {
		done = p.extendJitter(from) && p.solver.Extend(context.Background(), p.problem()) == nil
		return done, done
	})
}

// Remove takes out the given rows, which count from 0 as in [Model.Data]. The
// model then equals, up to rounding, a fit of the others with its kernel and
// noise given.
//
// A row costs O(n²) on the dense solver, and a call O(n) on the state-space
// solver. A model with jitter is fitted again, since it may now need less.
func (m *Model) Remove(rows ...int) error {
	if !m.fitted() {
		return errNoModel
	}
	if len(rows) == 0 {
		return nil
	}
	p, sorted := &m.p, slices.Clone(rows)
	slices.Sort(sorted)
	for i, row := range sorted {
		if row < 0 || row >= p.X.Rows {
			return message.Error("gp: cannot remove row %v from a model of %v row(s)", row, p.X.Rows)
		}
		if i > 0 && row == sorted[i-1] {
			return message.Error("gp: cannot remove row %v twice", row)
		}
	}
	next := p.without(sorted)
	if err := next.setMean(p.mean); err != nil {
		return err
	}
	return m.moveTo(next, p.solverFor(next.X.Rows), func() (touched, done bool) {
		touched = p.jitter.share == 0
		return touched, touched && p.solver.Remove(context.Background(), p.problem(), sorted) == nil
	})
}

// moveTo makes next the model's table. If e is its own solver, update may bring
// that there. Otherwise a
// new solver starts from nothing, beside the old one.
//
// After an error, or a panic in a user's kernel, the model is as it was.
func (m *Model) moveTo(next *table, e engine, update func() (touched, done bool)) error {
	p, old := &m.p, m.p
	var touched, done, moved bool
	defer func() {
		if moved {
			return
		}
		if *p = old; touched {
			*p = old.afresh(old.solver)
			_ = p.condition(context.Background(), old.jitter.variance) // it did before
		}
	}()
	p.table = next
	if e == old.solver {
		touched = true // should update panic
		touched, done = update()
	}
	var err error
	if done {
		err = p.estimate()
	} else {
		*p = p.afresh(e)
		if err = p.plan().refuse(solver.Condition, 0, old.plan().bytes(solver.Condition, 0), m.config.MaxBytes); err == nil {
			err = p.condition(context.Background(), 0)
		}
	}
	moved = err == nil
	return err
}
