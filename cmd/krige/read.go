package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/krige/krige/cmd/krige/internal/table"
	"github.com/krige/krige/linalg/phrase"
)

// readFlags are the flags of every command that reads a table.
type readFlags struct {
	table.Options
	selection table.Flags
	maxBytes  int64
}

// minTableBytes is granted to a table under any --max-memory, so that the
// refusal comes from the fit, which knows the whole amount.
const minTableBytes = 64 << 20

func (r *readFlags) declare(flags *flag.FlagSet) {
	memoryVar(flags, &r.maxBytes)
	textVar(flags, &r.selection.X, "x", "the input `COLS`, such as time or lon,lat or 1-8")
	choiceVar(flags, &r.Decimal, "decimal", "the decimal `MARK`: point or comma", table.Point, table.Comma)
	choiceVar(flags, &r.Comment, "comment", "`MARK` is '#' if lines that start so are comments,\nor none if they are rows", table.Hash, table.None)
	datesVar(flags, &r.Dates)
	listVar(flags, &r.Missing, "missing", "a `VALUE` that marks a missing one; may be repeated;\nnone says that -999 and its like are values")
}

// declareOutput adds the flags of a table that holds observations.
func (r *readFlags) declareOutput(flags *flag.FlagSet) {
	textVar(flags, &r.selection.Y, "y", "the `COL` to predict")
	textVar(flags, &r.selection.YErr, "yerr", "a `COL` of error bars, as standard deviations")
}

func datesVar(flags *flag.FlagSet, p *string) {
	choiceVar(flags, p, "dates", "the `ORDER` of 01/02/20: dmy, mdy or ymd; 201512 is\na date under ymd, and a number under number",
		table.DMY, table.MDY, table.YMD, table.Number)
}

// choiceVar declares a flag that takes one of a few words.
func choiceVar[T ~string](flags *flag.FlagSet, p *T, name, usage string, choices ...T) {
	flags.Func(name, usage, func(text string) error {
		words := make([]string, len(choices))
		for i, choice := range choices {
			words[i] = string(choice)
		}
		if *p = T(text); !slices.Contains(words, text) {
			return fmt.Errorf("choose from %s", strings.Join(words, ", "))
		}
		return nil
	})
}

// readFor reads the columns of m from a table, as its own table was read. It adds
// the inputs and any error bars to what is wanted.
func (r *readFlags) readFor(ctx context.Context, env *env, m *model, path string, wanted table.Fitted) (*table.Table, error) {
	wanted.X, wanted.Flags, r.Remembered = m.x, r.selection, m.notation
	if m.hasErrorBars() {
		wanted.YErr = &m.yErr
	} else if r.selection.YErr != "" {
		return nil, usagef("--yerr: the model was fitted without error bars")
	}
	return r.read(ctx, env, path, wanted)
}

// readObservations reads rows like those that m was fitted to. With newLevels,
// they may have labels that m has not seen.
func (r *readFlags) readObservations(ctx context.Context, env *env, m *model, path string, newLevels bool) (*table.Table, error) {
	old := m.Data()
	return r.readFor(ctx, env, m, path, table.Fitted{Y: &m.y, NewLevels: newLevels, Earlier: table.Rows{X: old.X, Y: old.Y, YErr: old.YErr}})
}

// read reads a table and counts the skipped rows on standard error.
func (r *readFlags) read(ctx context.Context, env *env, path string, s table.Selection) (*table.Table, error) {
	f, err := env.open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close() //nolint:errcheck // only read
	if path == standardStream && env.stdinFile != nil && env.stdinFile.Mode()&fs.ModeCharDevice != 0 {
		env.progress.setf("") // the user is typing
	} else {
		env.progress.setf("reading the table")
	}
	r.MaxBytes, r.Size = max(r.maxBytes, minTableBytes), 0
	if info := env.stat(path); info != nil {
		r.Size = info.Size()
	}
	t, err := table.Read(ctx, f, s, r.Options)
	if err != nil {
		return nil, &placedError{sourceName(path), err}
	}
	if t.Skipped > 0 {
		env.notef("%s: skipped %s with a missing value", sourceName(path), phrase.Plural(t.Skipped, "row"))
	}
	env.warn(t.Warnings)
	return t, nil
}

// queryFlags are the flags of the commands that ask a saved model at points.
type queryFlags struct {
	readFlags
	grid gridFlag
}

func (q *queryFlags) declare(flags *flag.FlagSet) {
	q.readFlags.declare(flags)
	q.grid.declare(flags)
}

// load returns the model and the points of "MODEL (POINTS | --grid)".
func (q *queryFlags) load(ctx context.Context, env *env, args []string) (*model, points, error) {
	switch {
	case (q.grid != nil) == (len(args) == 2):
		return nil, nil, usagef("after the model, give either a table of points or --grid LO:HI:N")
	case q.grid != nil && q.selection.X != "":
		return nil, nil, usagef("--x chooses the columns of POINTS, so it excludes --grid")
	case q.grid == nil && args[0] == standardStream && args[1] == standardStream:
		return nil, nil, usagef("the model and the points cannot both come from standard input")
	}
	m, err := loadModel(ctx, env, args[0], q.maxBytes)
	if err != nil {
		return nil, nil, err
	}
	if q.grid != nil {
		g, err := q.grid.parse(cmp.Or(q.Dates, m.notation.Dates), m.columns)
		if err == nil && len(g) < len(m.x) {
			g.noteHeldDrift(env, m.columns)
			g, err = g.completed(m.Data().X, m.columns)
		}
		return m, g, err
	}
	q.KeepMissing = true
	t, err := q.readFor(ctx, env, m, args[1], table.Fitted{})
	if err != nil {
		return nil, nil, err
	}
	if n := t.X.Rows - complete(t.X).Rows; n > 0 {
		env.notef("%s: the results are left empty for %s with a missing value", sourceName(args[1]), phrase.Plural(n, "point"))
	}
	return m, tablePoints{list(t.X), t.YErr, t.Lines, sourceName(args[1])}, nil
}
