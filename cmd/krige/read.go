package main

import (
	"context"
	"flag"
	"io/fs"

	"github.com/krige/krige/cmd/krige/internal/table"
)

// readFlags are the flags of every command that reads a table.
type readFlags struct {
	table.Options
	maxBytes int64
}

// minTableBytes is granted to a table under any --max-memory, so that the
// refusal comes from the fit, which knows the whole amount.
const minTableBytes = 64 << 20

func (r *readFlags) declare(flags *flag.FlagSet) {
	memoryVar(flags, &r.maxBytes)
	datesVar(flags, &r.Dates)
	flags.Var(repeatable(func(text string) error {
		r.Missing = append(r.Missing, text)
		return nil
	}), "missing", "a `VALUE` that marks a missing one; may be repeated")
}

func datesVar(flags *flag.FlagSet, p *table.DateOrder) {
	flags.Var(p, "dates", "read 01/02/2020 in this `ORDER`: dmy or mdy")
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
	r.MaxBytes = max(r.maxBytes, minTableBytes)
	t, err := table.Read(ctx, f, sourceName(path), s, r.Options)
	if err != nil {
		return nil, tableError{err}
	}
	if t.Skipped > 0 {
		env.notef("%s: skipped %s with a missing value", sourceName(path), plural(t.Skipped, "row"))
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
	g, err := q.grid.parse(q.Dates)
	switch {
	case err != nil:
		return nil, nil, err
	case (g != nil) == (len(args) == 2):
		return nil, nil, usagef("after the model, give either a table of points or --grid LO:HI:N")
	case g == nil && args[0] == standardStream && args[1] == standardStream:
		return nil, nil, usagef("the model and the points cannot both come from standard input")
	}
	m, err := loadModel(ctx, env, args[0], q.maxBytes)
	if err != nil {
		return nil, nil, err
	}
	if g != nil {
		return m, g, g.check(m.columns)
	}
	q.KeepMissing = true
	t, err := q.read(ctx, env, args[1], table.Fitted{X: m.x})
	if err != nil {
		return nil, nil, err
	}
	if n := t.X.Rows - complete(t.X).Rows; n > 0 {
		env.notef("%s: the results are left empty for %s with a missing value", sourceName(args[1]), plural(n, "point"))
	}
	return m, list(t.X), nil
}
