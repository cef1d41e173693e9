package main

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"math"

	"github.com/krige/krige/cmd/krige/internal/table"
	"github.com/krige/krige/gp"
)

func scoreCommand() command {
	return command{
		name:    "score",
		usage:   "MODEL DATA [flags]",
		summary: "measure how well a saved model predicts other rows",
		details: `DATA is a table with the columns that the model was fitted to, or - for standard
input. The scores are means over its rows. rmse, mae and crps have the units of
y, and less is better. For log_density more is better. covered is the share of
rows in their 95% band.`,
		example: "krige score soil.model held-out.csv --json",
		minArgs: 2,
		maxArgs: 2,
		setup: func(flags *flag.FlagSet) action {
			var s scoreFlags
			s.declare(flags)
			s.declareOutput(flags)
			flags.BoolVar(&s.json, "json", false, "print one line of JSON")
			return s.run
		},
	}
}

type scoreFlags struct {
	readFlags
	json bool
}

func (s *scoreFlags) run(ctx context.Context, env *env, args []string) error {
	if args[0] == standardStream && args[1] == standardStream {
		return usagef("the model and the data cannot both come from standard input")
	}
	m, err := loadModel(ctx, env, args[0], s.maxBytes)
	if err != nil {
		return err
	}
	t, err := s.readObservations(ctx, env, m, args[1], false)
	if err != nil {
		return err
	}
	if t.X.Rows == 0 {
		return fmt.Errorf("%s has no rows to score", sourceName(args[1]))
	}
	m.noteApproximation(env)
	env.progress.setf("predicting")
	var result scores
	if err := m.eachObservation(ctx, t.Rows, func(row int, d gp.Distribution) { result.add(d, t.Y[row]) }); err != nil {
		return atLine(err, sourceName(args[1]), t.Lines)
	}
	if result.finish(); s.json {
		return writeJSON(env.stdout, result)
	}
	return result.writeText(env.stdout)
}

// eachObservation calls visit with what m expects of each row, in memory that
// does not grow with the rows.
func (m *model) eachObservation(ctx context.Context, rows table.Rows, visit func(row int, d gp.Distribution)) error {
	for from, to := range blocks(rows.X.Rows, m.blockSize()) {
		var bars []float64
		if rows.YErr != nil {
			bars = rows.YErr[from:to]
		}
		predictions, err := m.Predictions(ctx, list(rows.X).slice(from, to), bars)
		if err != nil {
			return shiftRow(err, from)
		}
		for i, p := range predictions {
			visit(from+i, p.Observation)
		}
	}
	return nil
}

// scores say how well some rows were predicted. They are totals until finish
// turns them into means.
type scores struct {
	N          int   `json:"n"`
	RMSE       score `json:"rmse"`
	MAE        score `json:"mae"`
	CRPS       score `json:"crps"`
	LogDensity score `json:"log_density"`
	Covered    score `json:"covered"`
}

// A score may be infinite, as for a row that the model holds impossible.
type score float64

// MarshalJSON writes null where JSON has no such number.
func (s score) MarshalJSON() ([]byte, error) {
	if v := float64(s); !math.IsInf(v, 0) && !math.IsNaN(v) {
		return json.Marshal(v)
	}
	return []byte("null"), nil
}

// add counts an outcome y of the prediction d.
func (s *scores) add(d gp.Distribution, y float64) {
	miss := math.Abs(y - d.Mean())
	s.N++
	s.RMSE = score(math.Hypot(float64(s.RMSE), miss))
	s.MAE += score(miss)
	s.CRPS += score(d.CRPS(y))
	s.LogDensity += score(d.LogDensity(y))
	if covers(d, y) {
		s.Covered++
	}
}

func (s *scores) finish() {
	n := score(s.N)
	*s = scores{s.N, s.RMSE / score(math.Sqrt(float64(n))), s.MAE / n, s.CRPS / n, s.LogDensity / n, s.Covered / n}
}

func (s *scores) writeText(w io.Writer) error {
	_, err := fmt.Fprintf(w, "n            %d\nrmse         %.6g\nmae          %.6g\ncrps         %.6g\nlog_density  %.6g\ncovered      %.6g\n",
		s.N, s.RMSE, s.MAE, s.CRPS, s.LogDensity, s.Covered)
	return err
}

// covers reports whether y lies in the 95% band of d.
func covers(d gp.Distribution, y float64) bool {
	// The distribution function is cheaper than a quantile, but jumps past a certain value.
	p := d.CDF(y)
	return p >= tail && (p <= 1-tail || y <= d.Quantile(1-tail))
}
