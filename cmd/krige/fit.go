package main

import (
	"context"
	"flag"
)

func fitCommand() command {
	return command{
		name:    "fit",
		usage:   "DATA [--x COLS --y COL] [flags]",
		summary: "fit a table, learning whatever is not given",
		details: `DATA is a text table such as CSV, or - for standard input. Columns go by name or
by number from 1; a table of two columns needs neither --x nor --y. An output
named - takes the place of the summary on standard output.

With nothing else given, krige chooses the kernel, a trend and a logarithm by
their evidence, finds outliers, and averages over what the data leave open.`,
		example: `krige fit soil.csv --x east,north --y zinc --curve map.tif
krige fit star.csv --x mjd --y mag --yerr magerr --kernel periodic \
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
	textVar(flags, &f.curvePath, "curve", "write mean, sd and sd_obs on the grid to a CSV `FILE`,\nor a map of mean and sd to a GeoTIFF named .tif")
	textVar(flags, &f.plotPath, "plot", "write a plot to `FILE.svg`")
	flags.BoolVar(&f.json, "json", false, "print one line of JSON in place of the summary")
	f.grid.declare(flags)
	f.extras.declare(flags)
	f.style.declare(flags)
}

// fitOutputs are where the results go. A file that was not asked for is nil.
type fitOutputs struct {
	save, curve, plot *output
	geoTIFF           bool // the curve is one
	report            bool // standard output is free for the summary or JSON
}

func (f *fitFlags) checkOutputs(env *env, dataPath string) (out fitOutputs, err error) {
	switch out.geoTIFF, err = isGeoTIFF(f.curvePath); {
	case err != nil:
		return out, err
	case f.selection.By != "" && (f.savePath != "" || f.plotPath != "" || out.geoTIFF):
		return out, usagef("--by makes many models, so it excludes --save, --plot and a GeoTIFF")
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

func (f *fitFlags) run(ctx context.Context, env *env, args []string) (err error) {
	f.config.MaxBytes = f.maxBytes
	j := fitJob{fitFlags: f, env: env, source: sourceName(args[0])}
	if j.out, err = f.checkOutputs(env, args[0]); err != nil {
		return err
	}
	if j.table, err = f.read(ctx, env, args[0], f.selection); err != nil {
		return err
	}
	doubts := labelWarnings(j.table.Inputs, nil)
	env.warn(doubts)
	j.table.Warnings = append(j.table.Warnings, doubts...)
	if err := j.prepare(); err != nil {
		return err
	}
	if f.selection.By != "" {
		groups := groupFits{fitJob: &j}
		return groups.run(ctx)
	}
	m, err := j.fit(ctx)
	if err != nil {
		return atLine(err, j.source, j.table.Lines)
	}
	return j.writeResults(ctx, m)
}
