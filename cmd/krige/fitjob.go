package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"runtime"
	"slices"

	"github.com/krige/krige/cmd/krige/internal/table"
	"github.com/krige/krige/gp"
	"github.com/krige/krige/kernels/eval"
	"github.com/krige/krige/linalg/phrase"
)

// A fitJob is a table, and all that the flags ask of its fit.
type fitJob struct {
	*fitFlags
	env     *env
	out     fitOutputs
	source  string // what messages call the table
	table   *table.Table
	columns columns
	kernel  *eval.Evaluator // nil if it is left out
	// fixedKernel is its text if it has nothing to learn, which spares each group of a survey writing it.
	fixedKernel string

	givenGrid, curveGrid grid
	raster               *raster // nil unless the curve is a GeoTIFF
}

// prepare makes every check that it can before the fit, which may be long.
func (j *fitJob) prepare() (err error) {
	if t := j.table; t.X.Rows == 0 && t.Skipped > 0 && j.selection.By == "" {
		return fmt.Errorf("%s: every row has a missing value, so there is nothing to fit", j.source)
	}
	j.columns = columnsOf(j.table)
	if j.kernel, err = j.bind(j.columns); err != nil {
		return err
	}
	if j.kernel != nil && len(j.kernel.Free()) == 0 {
		j.fixedKernel = j.kernel.Kernel().String()
	}
	if j.givenGrid, err = j.grid.parse(j.table.Notation.Dates, j.columns); err != nil {
		return err
	}
	switch chooses := choosesForm(&j.config); {
	case j.style.fold && j.kernel == nil && !chooses:
		return usagef("--fold needs a period, but no kernel is chosen under --estimate ml or --effort 0; give one with --kernel")
	case j.extras.terms && j.selection.By != "" && chooses:
		return usagef("--with terms needs a --kernel under --by, since groups that choose their own have unlike terms")
	}
	if err := j.style.check(j.columns, j.kernel, j.givenGrid); err != nil || j.out.curve == nil {
		return err
	}
	if j.curveGrid, err = j.givenGrid.completed(j.table.X, j.columns); err != nil {
		return err
	}
	j.givenGrid.noteHeldDrift(j.env, j.columns)
	if j.out.geoTIFF {
		j.raster, err = newRaster(j.curveGrid, j.columns, j.kernel)
	}
	return err
}

func (j *fitJob) fit(ctx context.Context) (*model, error) {
	status := "fitting " + phrase.Plural(j.table.X.Rows, "row")
	if j.takesMinutes(runtime.GOMAXPROCS(0)) {
		status += " (--neighbours 30 is quicker)"
	}
	j.env.progress.setf("%s", status)
	config := j.config
	config.Progress = func(p gp.Progress) {
		j.env.progress.setf("%s: %s, log likelihood %.2f", status, phrase.Plural(p.Evaluations, "step"), p.LogLikelihood)
	}
	fitted, err := gp.Fit(ctx, dataOf(j.table.Rows), config)
	if err != nil {
		return nil, err
	}
	j.env.warn(fitted.Warnings())
	j.env.progress.setf("writing the results")
	return &model{fitted, j.columns}, nil
}

// takesMinutes guesses whether the fit needs over a minute on so many cores for
// its dense factorisations, which an approximation would spare it.
func (j *fitJob) takesMinutes(cores int) bool {
	const (
		flopsInAMinute = 60 * 30e9 // on one core
		learning       = 90        // factorisations, for about 30 gradients
	)
	isSeries := j.columns.countNumbers() == 1
	if j.kernel != nil {
		isSeries = isSeries && !slices.ContainsFunc(j.kernel.Root().Leaves(), func(n *eval.Node) bool { return n.Form == eval.FormNone })
	}
	flops := math.Pow(float64(j.table.X.Rows), 3) / 3
	if j.kernel == nil || len(j.kernel.Free()) > 0 || !j.config.NoiseVar.IsFixed() {
		flops *= learning
	}
	return !isSeries && j.config.Neighbours == 0 && flops > flopsInAMinute*float64(cores)
}

// writeResults writes the model first, and a failed output stops no other, so the fit is not lost.
func (j *fitJob) writeResults(ctx context.Context, m *model) error {
	err := errors.Join(
		j.out.save.write(ctx, m.save),
		j.out.curve.write(ctx, func(w io.Writer) error {
			if j.raster != nil {
				return j.raster.write(ctx, w, m, j.extras, j.env.progress)
			}
			return j.extras.writeCurve(ctx, w, m, j.curveGrid, j.env.progress)
		}),
		j.style.writeSVG(ctx, j.out.plot, m, j.givenGrid))
	switch {
	case !j.out.report || ctx.Err() != nil:
		return errors.Join(err, ctx.Err())
	case j.json:
		r := j.newReport(m, j.table.Skipped, j.table.Warnings)
		r.addLeaveOneOut(ctx, m, j.table.Y)
		return errors.Join(err, ctx.Err(), writeJSON(j.env.stdout, r))
	}
	return errors.Join(err, j.writeSummary(ctx, m))
}
