package main

import (
	"context"
	"flag"
	"fmt"

	"github.com/krige/krige/cmd/krige/internal/safefile"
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
	target, unlock, err := safefile.Lock(ctx, modelPath, func() {
		env.notef("waiting for another add to finish with %s", modelPath)
	})
	if err != nil {
		return err
	}
	defer unlock()
	m, err := loadModel(ctx, env, modelPath, a.maxBytes)
	if err != nil {
		return err
	}
	wanted := table.Fitted{X: m.x, Y: &m.y}
	if m.yErr != (table.Column{}) {
		wanted.YErr = &m.yErr
	}
	t, err := a.read(ctx, env, dataPath, wanted)
	if err != nil {
		return err
	}
	added := plural(t.X.Rows, "row")
	env.progress.setf("adding %s", added)
	if err := m.Add(dataOf(t.Rows)); err != nil {
		return fmt.Errorf("%s: %w", sourceName(dataPath), err)
	}
	env.warn(m.warnings())
	if err := target.Write(ctx, m.save); err != nil {
		return err
	}
	rows, _ := m.Dims()
	env.notef("added %s; %s now holds %d", added, modelPath, rows)
	return nil
}
