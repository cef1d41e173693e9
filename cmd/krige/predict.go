package main

import (
	"context"
	"flag"
	"math"

	"github.com/krige/krige/gp"
	"github.com/krige/krige/linalg"
	"github.com/krige/krige/linalg/phrase"
)

func predictCommand() command {
	return command{
		name:    "predict",
		usage:   "MODEL (POINTS | --grid LO:HI:N | --loo) [flags]",
		summary: "write a saved model's mean and uncertainty at new points",
		details: `The output is CSV with a row for each point: its inputs, then mean, sd (of the
function) and sd_obs (of a new observation). POINTS is a table with the model's
input columns, or - for standard input.`,
		example: `krige predict star.model --grid 55000:56000:201 > curve.csv
krige predict soil.model sites.csv --with gradient`,
		minArgs: 1,
		maxArgs: 2,
		setup: func(flags *flag.FlagSet) action {
			var p predictFlags
			p.queryFlags.declare(flags)
			p.extras.declare(flags)
			flags.BoolVar(&p.leaveOneOut, "loo", false, "leave one out: predict each fitted row from all others")
			return p.run
		},
	}
}

type predictFlags struct {
	queryFlags
	extras
	leaveOneOut bool
}

func (p *predictFlags) run(ctx context.Context, env *env, args []string) error {
	if p.leaveOneOut {
		return p.runLeaveOneOut(ctx, env, args)
	}
	m, at, err := p.load(ctx, env, args)
	if err != nil {
		return err
	}
	m.noteApproximation(env)
	return p.writeCurve(ctx, env.stdout, m, at, env.progress)
}

func (p *predictFlags) runLeaveOneOut(ctx context.Context, env *env, args []string) error {
	if len(args) > 1 || p.grid != nil || p.selection.X != "" || p.gradient || p.terms {
		return usagef("--loo predicts the model's own rows; it excludes POINTS, --x, --grid and any --with but bands")
	}
	m, err := loadModel(ctx, env, args[0], p.maxBytes)
	if err != nil {
		return err
	}
	m.noteApproximation(env)
	env.progress.setf("leaving out each row")
	heldOut, err := m.HeldOut(ctx)
	if err != nil {
		return err
	}
	names := []string{"observed", "mean", "sd_obs", "log_density"}
	if p.bands {
		names = append(names, "lower_obs", "upper_obs")
	}
	data, results := m.Data(), linalg.NewMatrix(len(heldOut), len(names))
	needed := 0
	for i, d := range heldOut {
		if !isPrediction(d) {
			needed++
		}
		row, y := results.Row(i), data.Y[i]
		row[0], row[1], row[2], row[3] = y, d.Mean(), sd(d), d.LogDensity(y)
		if p.bands {
			row[4], row[5] = band(d)
		}
	}
	if needed > 0 {
		env.notef("the results are left empty for %s", neededRows(needed))
	}
	return m.writeTable(ctx, env.stdout, m.header(nil, names), data.X, results)
}

// isPrediction reports whether a row that was left out could be predicted from the others.
func isPrediction(heldOut gp.Distribution) bool { return !math.IsNaN(heldOut.Mean()) }

// neededRows describes so many rows that could not.
func neededRows(count int) string {
	return phrase.Plural(count, "row") + " without which the mean cannot be estimated"
}
