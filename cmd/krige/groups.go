package main

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"sync"

	"github.com/krige/krige/cmd/krige/internal/table"
	"github.com/krige/krige/gp"
	"github.com/krige/krige/linalg/phrase"
)

// groupFits is the work of fit --by: a model for each group of rows.
type groupFits struct {
	*fitJob

	workers int
	// memory is shared by fits that keep within one worker's part of the limit,
	// and held alone by one that needs more.
	memory sync.RWMutex
	spare  sync.Pool // of models, whose storage serves one group after another

	curve    io.Writer // nil without --curve
	withTime []bool    // the same for all groups, as their dates share a column
}

// A fit of more rows gains nothing from used storage, and would leave much behind.
const mostReusedRows = 1000

// An outcome is what a group adds to the outputs.
type outcome struct {
	group       table.Group
	line, curve bytes.Buffer
	warnings    []string
	err         error
}

func (s *groupFits) run(ctx context.Context) error {
	s.workers = max(1, min(runtime.GOMAXPROCS(0), len(s.table.Groups)))
	s.spare.New = func() any { return new(gp.Model) }
	if s.curveGrid.size() > blockPoints {
		s.workers = 1 // such curves are too long to wait in memory for their turn
	}
	lines := bufio.NewWriterSize(s.env.stdout, 64<<10)
	if !s.out.report {
		lines.Reset(io.Discard)
	}
	var failed int
	var err error
	if s.out.curve == nil {
		failed, err = s.fitAll(ctx, lines)
	} else {
		err = s.out.curve.write(ctx, func(w io.Writer) error {
			if err := s.startCurve(w); err != nil {
				return err
			}
			failed, err = s.fitAll(ctx, lines)
			return err
		})
	}
	err = cmp.Or(err, lines.Flush())
	if err == nil && failed > 0 {
		err = fmt.Errorf("%d of %s failed", failed, phrase.Plural(len(s.table.Groups), "group"))
	}
	return err
}

func (s *groupFits) startCurve(w io.Writer) error {
	s.curve = w
	s.withTime = make([]bool, len(s.columns.x))
	for _, group := range s.table.Groups {
		g, err := s.givenGrid.completed(group.X, s.columns)
		if err != nil {
			continue // the group fails in its turn
		}
		for i, input := range s.columns.x {
			s.withTime[i] = s.withTime[i] || input.Date && g.needsTime(i)
		}
	}
	terms := 1 // of the kernel that stands for none
	if s.kernel != nil {
		terms = len(s.kernel.Terms())
	}
	_, err := io.WriteString(w, s.columns.header([]string{cmp.Or(s.table.By.Name, "group")}, s.extras.names(s.columns, terms)))
	return err
}

func (s *groupFits) fitAll(ctx context.Context, lines *bufio.Writer) (failed int, err error) {
	groups := s.table.Groups
	if len(groups) == 0 {
		return 0, errors.New("the table has no rows, so there are no groups to fit")
	}
	done := 0
	s.env.progress.setf("fitting %s", phrase.Plural(len(groups), "group"))
	fit := func(ctx context.Context, i int) *outcome { return s.fitGroup(ctx, groups[i]) }
	err = inOrder(ctx, len(groups), s.workers, 16*s.workers, fit, func(o *outcome) (err error) {
		if errors.Is(o.err, gp.ErrConfig) || isClosedPipe(o.err) {
			return o.err // no group would fare better
		}
		done++
		s.env.progress.setf("fitted %d of %d groups", done, len(groups))
		for _, w := range o.warnings {
			s.env.notef("warning: group %q: %s", o.group.Name, w)
		}
		if o.err != nil {
			failed++
			s.env.notef("group %q: %s", o.group.Name, explain(o.err))
			err = writeJSON(lines, failure{phrase.ValidUTF8(o.group.Name), o.group.X.Rows, o.group.Skipped, explain(o.err)})
		} else if _, err = o.curve.WriteTo(s.curve); err == nil {
			_, err = o.line.WriteTo(lines)
		}
		// A line goes out at once, unless the next fit takes about as little time as a write.
		if err != nil || s.fixedKernel != "" && done < len(groups) && groups[done].X.Rows <= mostReusedRows {
			return err
		}
		return lines.Flush()
	})
	return failed, err
}

// fitGroup first tries with one worker's part of the memory. A fit that needs
// more is refused before it starts, and is then made while no other runs.
func (s *groupFits) fitGroup(ctx context.Context, group table.Group) *outcome {
	within := func(turn sync.Locker, maxBytes int64) *outcome {
		turn.Lock()
		defer turn.Unlock()
		o := &outcome{group: group}
		o.err = atLine(s.fill(ctx, o, maxBytes), s.source, group.Lines)
		if group.X.Rows > mostReusedRows {
			collectIfLarge(s.config.MaxBytes)
		}
		return o
	}
	o := within(s.memory.RLocker(), max(1, s.config.MaxBytes/int64(s.workers)))
	if s.workers > 1 && errors.As(o.err, new(*gp.SizeError)) {
		o = within(&s.memory, s.config.MaxBytes)
	}
	return o
}

func (s *groupFits) fill(ctx context.Context, o *outcome, maxBytes int64) error {
	if o.group.X.Rows == 0 {
		return errors.New("every row has a missing value")
	}
	config := s.config
	config.MaxBytes = maxBytes
	fitted := new(gp.Model)
	if o.group.X.Rows <= mostReusedRows {
		fitted = s.spare.Get().(*gp.Model)
		defer s.spare.Put(fitted)
	}
	if err := fitted.Refit(ctx, dataOf(o.group.Rows), config); err != nil {
		return err
	}
	m := &model{fitted, s.columns}
	r := s.newReport(m, o.group.Skipped, nil)
	if choosesForm(&config) { // beside any quicker fit, the scores would slow a survey down
		r.addLeaveOneOut(ctx, m, o.group.Y)
	}
	name := phrase.ValidUTF8(o.group.Name)
	r.Group, o.warnings = &name, r.Warnings
	if err := writeJSON(&o.line, r); err != nil || s.curve == nil {
		return err
	}
	g, err := s.givenGrid.completed(o.group.X, s.columns)
	if err != nil {
		return err
	}
	rows := sheet{w: &o.curve, inputs: s.columns.x, withTime: s.withTime, prefix: textCell(o.group.Name) + ","}
	if g.size() > blockPoints {
		rows.w = s.curve // there is one worker, so it is this group's turn
	}
	return s.extras.writeRows(ctx, rows, m, g, nil)
}
