package main

import (
	"context"
	"errors"
	"flag"
	"io"

	"github.com/krige/krige/cmd/krige/internal/table"
	"github.com/krige/krige/gp"
)

func fitCommand() command {
	return command{
		name:    "fit",
		usage:   "DATA [--x COLS --y COL] [flags]",
		summary: "fit a table, learning whatever is not given",
		details: `DATA is a text table such as CSV, or - for standard input. Columns go by name or
by number from 1; a table of two columns needs neither --x nor --y. An output
named - takes the place of the summary on standard output.`,
		example: `krige fit star.csv --x mjd --y mag --yerr magerr --kernel periodic \
  --fold --reverse-y --plot star.svg --save star.model`,
		minArgs: 1,
		maxArgs: 1,
		setup: func(flags *flag.FlagSet) action {
			var f fitFlags
			f.declare(flags)
			return f.run
		},
	}
}

type fitFlags struct {
	readFlags
	modelFlags

	savePath, curvePath, plotPath string
	json                          bool

	grid   gridFlag
	extras extras
	style  plotStyle
}

func (f *fitFlags) declare(flags *flag.FlagSet) {
	f.readFlags.declare(flags)
	f.declareOutput(flags)
	textVar(flags, &f.selection.By, "by", "fit each group of `COL` alone; prints a JSON line each")

	textVar(flags, &f.selection.Drift, "drift", "`COLS` that enter the mean, with a slope each")
	textVar(flags, &f.selection.Category, "category", "`COLS` of labels, each with its own level in the mean")
	f.modelFlags.declare(flags)

	textVar(flags, &f.savePath, "save", "write the `MODEL` for predict, add, sample and plot")
	textVar(flags, &f.curvePath, "curve", "write mean, sd and sd_obs on the grid to `FILE.csv`")
	textVar(flags, &f.plotPath, "plot", "write a plot to `FILE.svg`")
	flags.BoolVar(&f.json, "json", false, "print one line of JSON in place of the summary")
	f.grid.declare(flags)
	f.extras.declare(flags)
	f.style.declare(flags)
}

// fitOutputs are where the results go. A file that was not asked for is nil.
type fitOutputs struct {
	save, curve, plot *output
	report            bool // standard output is free for the summary or JSON
}

func (f *fitFlags) checkOutputs(env *env, dataPath string) (out fitOutputs, err error) {
	switch {
	case f.selection.By != "" && (f.savePath != "" || f.plotPath != ""):
		return out, usagef("--by makes many models, so it excludes --save and --plot")
	case f.extras != (extras{}) && f.curvePath == "":
		return out, usagef("--with adds columns to --curve, which is not given")
	}
	files := newOutputs(env, dataPath)
	if f.json {
		files.stdoutOwner = "--json"
	}
	if out.save, err = files.add("--save", f.savePath); err != nil {
		return out, err
	}
	if out.curve, err = files.add("--curve", f.curvePath); err != nil {
		return out, err
	}
	out.plot, err = files.addPlot("--plot", f.plotPath)
	out.report = f.json || files.stdoutOwner == ""
	return out, err
}

// run makes every check that it can before the fit, which may be long.
func (f *fitFlags) run(ctx context.Context, env *env, args []string) error {
	f.config.MaxBytes = f.maxBytes
	g, err := f.grid.parse(f.Dates)
	if err != nil {
		return err
	}
	out, err := f.checkOutputs(env, args[0])
	if err != nil {
		return err
	}
	t, err := f.read(ctx, env, args[0], f.selection)
	if err != nil {
		return err
	}
	c := columnsOf(t)
	k, err := f.bind(c)
	if err != nil {
		return err
	}
	if err := f.style.check(c, k, g); err != nil {
		return err
	}
	var curveGrid grid
	if out.curve != nil {
		if curveGrid, err = g.orSpanning(t.X, c); err != nil {
			return err
		}
	}
	if f.selection.By != "" {
		s := groupFits{env: env, table: t, columns: c, config: f.config, grid: g, extras: f.extras, terms: 1}
		if k != nil {
			s.terms = len(k.Terms())
		}
		return s.run(ctx, out, curveGrid)
	}

	m, err := f.fit(ctx, env, t, c)
	if err != nil {
		return atLine(err, sourceName(args[0]), t.Lines)
	}
	// The model goes first, and a failed output stops no other: the fit is not lost.
	err = errors.Join(
		out.save.write(ctx, m.save),
		out.curve.write(ctx, func(w io.Writer) error { return f.extras.writeCurve(ctx, w, m, curveGrid, env.progress) }),
		f.style.writeSVG(ctx, out.plot, m, g))
	switch {
	case !out.report || ctx.Err() != nil:
		return errors.Join(err, ctx.Err())
	case f.json:
		return errors.Join(err, writeJSON(env.stdout, newReport(m, t.Skipped, t.Warnings)))
	}
	return errors.Join(err, writeSummary(env, sourceName(args[0]), t, m, f.style, g))
}

func (f *fitFlags) fit(ctx context.Context, env *env, t *table.Table, c columns) (*model, error) {
	rows := plural(t.X.Rows, "row")
	env.progress.setf("fitting %s", rows)
	config := f.config
	config.Progress = func(p gp.Progress) {
		env.progress.setf("fitting %s: %s, log likelihood %.2f", rows, plural(p.Evaluations, "step"), p.LogLikelihood)
	}
	fitted, err := gp.Fit(ctx, dataOf(t.Rows), config)
	if err != nil {
		return nil, err
	}
	m := &model{fitted, c}
	env.warn(m.Warnings())
	env.progress.setf("writing the results")
	return m, nil
}
