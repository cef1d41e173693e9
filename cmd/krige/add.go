package main

import (
	"context"
	"flag"
	"fmt"

	"github.com/krige/krige/cmd/krige/internal/table"
)

func addCommand() command {
	return command{
		name:    "add",
		usage:   "MODEL DATA [flags]",
		summary: "add rows to a saved model, keeping its kernel and noise",
		details: `DATA is a table with the columns that the model was fitted to, or - for standard
input. MODEL is rewritten whole or not at all; two adds at once take turns.`,
		example: "krige add star.model tonight.csv",
		minArgs: 2,
		maxArgs: 2,
		setup: func(flags *flag.FlagSet) action {
			var a addFlags
			a.declare(flags)
			return a.run
		},
	}
}

type addFlags struct{ readFlags }

func (a *addFlags) run(ctx context.Context, env *env, args []string) error {
	modelPath, dataPath := args[0], args[1]
	if modelPath == standardStream {
		return usagef("add rewrites MODEL, so it must be a file")
	}
	var added, rows int
	err := rewriteModel(ctx, env, modelPath, a.maxBytes, func(m *model) (err error) {
		added, err = a.addRows(ctx, env, m, dataPath)
		rows, _ = m.Dims()
		return err
	})
	if err != nil {
		return err
	}
	env.notef("added %s; %s now holds %d", plural(added, "row"), modelPath, rows)
	return nil
}

// addRows adds the rows of a table to m, and returns their number.
func (a *addFlags) addRows(ctx context.Context, env *env, m *model, dataPath string) (int, error) {
	wanted := table.Fitted{X: m.x, Y: &m.y}
	if m.yErr != (table.Column{}) {
		wanted.YErr = &m.yErr
	}
	t, err := a.read(ctx, env, dataPath, wanted)
	if err != nil {
		return 0, err
	}
	env.progress.setf("adding %s", plural(t.X.Rows, "row"))
	if err := m.Add(dataOf(t.Rows)); err != nil {
		return 0, fmt.Errorf("%s: %w", sourceName(dataPath), err)
	}
	env.warn(m.warnings())
	return t.X.Rows, nil
}
