package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"strconv"

	"github.com/krige/krige/cmd/krige/internal/table"
	"github.com/krige/krige/gp"
	"github.com/krige/krige/gp/modelfile"
)

// A model is a fit together with the columns that it was made from.
type model struct {
	*gp.Model
	columns
}

// columns are those of a table that a model uses.
type columns struct {
	x       []table.Column
	y, yErr table.Column // yErr is zero without error bars
}

// inputName is what tables and plots call input i.
func (c columns) inputName(i int) string {
	if c.x[i].Name == "" {
		return "x" + strconv.Itoa(i+1)
	}
	return c.x[i].Name
}

func (c columns) targetName() string {
	if c.y.Name == "" {
		return "y"
	}
	return c.y.Name
}

func loadModel(ctx context.Context, env *env, path string, maxBytes int64) (*model, error) {
	f, err := env.open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close() //nolint:errcheck // only read
	env.progress.setf("loading the model")
	fitted, saved, err := modelfile.Load(ctx, f, maxBytes)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", sourceName(path), err)
	}
	m := &model{fitted, columns{y: table.Column(saved.Y), yErr: table.Column(saved.YErr)}}
	for _, c := range saved.X {
		m.x = append(m.x, table.Column(c))
	}
	if len(m.x) == 0 {
		m.assumeColumns()
	}
	return m, nil
}

// assumeColumns serves a model that a program saved without columns: they are
// taken to be the inputs, y and the error bars, in that order.
func (m *model) assumeColumns() {
	_, inputs := m.Dims()
	for i := range inputs {
		m.x = append(m.x, table.Column{Position: i + 1})
	}
	m.y.Position = inputs + 1
	if m.Data().YErr != nil {
		m.yErr.Position = inputs + 2
	}
}

func (m *model) save(w io.Writer) error {
	saved := modelfile.Columns{Y: modelfile.Column(m.y), YErr: modelfile.Column(m.yErr)}
	for _, c := range m.x {
		saved.X = append(saved.X, modelfile.Column(c))
	}
	return modelfile.Save(w, m.Model, saved)
}

func dataOf(rows table.Rows) gp.Data { return gp.Data{X: rows.X, Y: rows.Y, YErr: rows.YErr} }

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
		return nil, err
	}
	if t.Skipped > 0 {
		env.notef("%s: skipped %s with a missing value", sourceName(path), plural(t.Skipped, "row"))
	}
	env.warn(t.Warnings)
	return t, nil
}
