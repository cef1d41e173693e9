package main

import (
	"context"
	"flag"
	"fmt"
	"math"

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
			a.declareOutput(flags)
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
	old := m.Data()
	t, err := a.readFor(ctx, env, m, dataPath, table.Fitted{Y: &m.y, NewLevels: true, Earlier: table.Rows{X: old.X, Y: old.Y, YErr: old.YErr}})
	if err != nil {
		return 0, err
	}
	env.progress.setf("adding %s", plural(t.X.Rows, "row"))
	surprises, err := m.surprises(ctx, t.Rows, sourceName(dataPath))
	if err == nil {
		err = m.Add(dataOf(t.Rows))
	}
	if err != nil {
		return 0, fmt.Errorf("%s: %w", sourceName(dataPath), err)
	}
	for j, input := range t.Inputs {
		m.x[j].Levels = input.Levels
	}
	env.warn(append(surprises, m.Warnings()...))
	return t.X.Rows, nil
}

// surprises returns a warning for each row that lies far outside the model's prediction.
func (m *model) surprises(ctx context.Context, rows table.Rows, source string) (warnings []string, err error) {
	const (
		farSDs   = 5    // chance takes about one row in two million so far
		rounding = 1e-9 // of y, for a model that claims to be certain
	)
	predictions, err := m.Predictions(ctx, rows.X, rows.YErr)
	if err != nil {
		return nil, err
	}
	for i, y := range rows.Y {
		mean, sdObs := predictions[i].Observation.Mean(), sd(predictions[i].Observation)
		if math.Abs(y-mean) > farSDs*sdObs+rounding*math.Abs(y) {
			warnings = append(warnings, fmt.Sprintf("%s: line %d: %s is %s, far outside the model's prediction of %s ± %s",
				source, rows.Lines[i], shortName(m.y), rounded(y, 7), rounded(mean, 7), rounded(sdObs, 2)))
		}
	}
	return warnings, nil
}
