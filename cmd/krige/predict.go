package main

import (
	"context"
	"flag"
	"io"
	"math"

	"github.com/krige/krige/linalg"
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
	return p.writeCurve(ctx, env.stdout, m, at, env.progress)
}

func (p *predictFlags) runLeaveOneOut(ctx context.Context, env *env, args []string) error {
	if len(args) > 1 || p.grid != nil || p.selection.X != "" || p.extras != (extras{}) {
		return usagef("--loo predicts the model's own rows; it excludes POINTS, --x, --grid and --with")
	}
	m, err := loadModel(ctx, env, args[0], p.maxBytes)
	if err != nil {
		return err
	}
	env.progress.setf("leaving out each row")
	data := m.Data()
	mean, sd, err := m.leaveOneOut()
	if err != nil {
		return err
	}
	logDensity := make([]float64, len(mean))
	for i, y := range data.Y {
		z := (y - mean[i]) / sd[i]
		logDensity[i] = -z*z/2 - math.Log(math.Sqrt(2*math.Pi)*sd[i])
	}
	if _, err := io.WriteString(env.stdout, m.header(nil, []string{"observed", "mean", "sd_obs", "log_density"})); err != nil {
		return err
	}
	return newSheet(env.stdout, m.columns, list(data.X)).write(ctx, data.X,
		linalg.Column(data.Y), linalg.Column(mean), linalg.Column(sd), linalg.Column(logDensity))
}

// leaveOneOut returns the mean and sd of each observation given the others.
func (m *model) leaveOneOut() (mean, sd []float64, err error) {
	rows, _ := m.Dims()
	mean, sd = make([]float64, rows), make([]float64, rows)
	if _, err := m.LeaveOneOut(mean, sd); err != nil {
		return nil, nil, err
	}
	for i, variance := range sd {
		sd[i] = math.Sqrt(variance)
	}
	return mean, sd, nil
}
