package main

import (
	"cmp"
	"context"
	"io"
	"strconv"

	"github.com/krige/krige/cmd/krige/internal/table"
	"github.com/krige/krige/gp"
	"github.com/krige/krige/gp/modelfile"
	"github.com/krige/krige/kernels"
	"github.com/krige/krige/kernels/eval"
	"github.com/krige/krige/linalg/phrase"
)

// A model is a fit together with the columns that it was made from.
type model struct {
	*gp.Model
	columns
}

// columns are those of a table that a model uses.
type columns struct {
	x        []table.Column
	y, yErr  table.Column   // yErr is zero without error bars
	notation table.Notation // of that table, which later ones follow
}

func columnsOf(t *table.Table) columns { return columns{t.Inputs, t.Target, t.Error, t.Notation} }

func (c columns) hasErrorBars() bool { return c.yErr.Position != 0 || c.yErr.Name != "" }

// inputName is what tables and plots call input i.
func (c columns) inputName(i int) string {
	return cmp.Or(c.x[i].Name, "x"+strconv.Itoa(i+1))
}

func (c columns) targetName() string { return cmp.Or(c.y.Name, "y") }

// countNumbers counts the inputs that are neither drift nor category.
func (c columns) countNumbers() (n int) {
	for _, input := range c.x {
		if !input.Drift && !input.Category {
			n++
		}
	}
	return n
}

// inputs describes the columns to the library.
func (c columns) inputs() []gp.Input {
	inputs := make([]gp.Input, len(c.x))
	for i, column := range c.x {
		inputs[i].Name = phrase.Name(column.Name)
		if column.Name == "" && column.Position != i+1 {
			inputs[i].Name = column.String()
		}
		switch {
		case column.Drift:
			inputs[i].Kind = gp.Drift
		case column.Category:
			inputs[i].Kind, inputs[i].Levels = gp.Category, len(column.Levels)
		}
	}
	return inputs
}

// compile returns the evaluator of k on the inputs.
func (c columns) compile(k kernels.Kernel) (*eval.Evaluator, error) {
	described := make([]eval.Column, len(c.x))
	for i, input := range c.inputs() {
		described[i] = eval.Column{Kind: eval.ColumnKind(input.Kind), Levels: input.Levels}
	}
	return eval.Compile(k, described)
}

func loadModel(ctx context.Context, env *env, path string, maxBytes int64) (*model, error) {
	f, err := env.open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close() //nolint:errcheck // only read
	return readModel(ctx, env, f, sourceName(path), maxBytes)
}

// readModel loads a model from r, which messages call name.
func readModel(ctx context.Context, env *env, r io.Reader, name string, maxBytes int64) (*model, error) {
	env.progress.setf("loading the model")
	fitted, saved, err := modelfile.Load(ctx, r, maxBytes)
	if err != nil {
		return nil, &placedError{name, err}
	}
	m := &model{fitted, columns{y: table.Column(saved.Y), yErr: table.Column(saved.YErr), notation: table.Notation(saved.Notation)}}
	for _, c := range saved.X {
		m.x = append(m.x, table.Column(c))
	}
	if len(m.x) == 0 {
		m.assumeColumns()
	}
	m.assumeKinds()
	return m, nil
}

// assumeColumns serves a model that a program saved without columns: they are
// taken to be the inputs, y and the error bars, in that order.
func (m *model) assumeColumns() {
	_, inputs := m.Dims()
	for i, input := range m.Inputs() {
		m.x = append(m.x, table.Column{Name: input.Name, Position: i + 1})
	}
	m.y.Position = inputs + 1
	if m.Data().YErr != nil {
		m.yErr.Position = inputs + 2
	}
}

// assumeKinds serves a model that a program saved without saying what kind each
// input is, or without labels. A level then has its number for a label.
func (m *model) assumeKinds() {
	rows, _ := m.Dims()
	for j, input := range m.Inputs() {
		c := &m.x[j]
		c.Drift, c.Category = input.Kind == gp.Drift, input.Kind == gp.Category
		// Even a category without rows or labels counts one level, which the first label will take.
		for level := len(c.Levels); level < input.Levels && (rows > 0 || input.Levels > 1); level++ {
			c.Levels = append(c.Levels, strconv.Itoa(level))
		}
	}
}

// isApproximate reports whether the answers of m are not exact.
func (m *model) isApproximate() bool { return m.Solver() == "vecchia" }

// noteApproximation says on standard error if the results are not exact.
func (m *model) noteApproximation(env *env) {
	if m.isApproximate() {
		env.notef("the results are approximate, since each rests on its nearest neighbours")
	}
}

// isCheapToCheck reports whether predicting each row from the others is quick
// enough to be done unasked.
func (m *model) isCheapToCheck() bool {
	const denseRows, approximateRows = 3000, 20_000
	rows, _ := m.Dims()
	return rows <= denseRows || m.isApproximate() && rows <= approximateRows || m.Solver() == "statespace"
}

func (m *model) save(w io.Writer) error {
	saved := modelfile.Columns{Y: modelfile.Column(m.y), YErr: modelfile.Column(m.yErr), Notation: modelfile.Notation(m.notation)}
	for _, c := range m.x {
		saved.X = append(saved.X, modelfile.Column(c))
	}
	return modelfile.Save(w, m.Model, saved)
}

func dataOf(rows table.Rows) gp.Data { return gp.Data{X: rows.X, Y: rows.Y, YErr: rows.YErr} }
