package main

import (
	"context"
	"errors"
	"flag"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/krige/krige/linalg"
)

// blockPoints is how many points are predicted and written at a time.
const blockPoints = 1 << 14

// extras are the columns of a prediction that follow mean, sd and sd_obs.
type extras struct{ gradient, terms bool }

func (e *extras) declare(flags *flag.FlagSet) {
	const usage = "more columns for the curve, a `LIST` of:\n" +
		"  gradient  slopes of the mean and the variance\n" +
		"  terms     the share of each term of the kernel's sum"
	flags.Var(repeatable(func(text string) error {
		for name := range strings.SplitSeq(text, ",") {
			switch name {
			case "gradient":
				e.gradient = true
			case "terms":
				e.terms = true
			default:
				return errors.New("choose from gradient, terms")
			}
		}
		return nil
	}), "with", usage)
}

// names returns those of a curve's results, for a kernel of so many terms.
func (e extras) names(c columns, terms int) []string {
	names := []string{"mean", "sd", "sd_obs"}
	if e.gradient {
		for _, of := range []string{"dmean_d", "dvar_d"} {
			for i := range c.x {
				names = append(names, of+c.inputName(i))
			}
		}
	}
	if e.terms {
		for i := range terms {
			names = append(names, "term"+strconv.Itoa(i+1))
		}
	}
	return names
}

// writeCurve writes a header and the predictions at p.
func (e extras) writeCurve(ctx context.Context, w io.Writer, m *model, p points, progress *progress) error {
	if _, err := io.WriteString(w, m.header(nil, e.names(m.columns, len(m.Terms())))); err != nil {
		return err
	}
	return e.writeRows(ctx, newSheet(w, m.columns, p), m, p, progress)
}

// writeRows writes the predictions at p, in memory that does not grow with p.
func (e extras) writeRows(ctx context.Context, s sheet, m *model, p points, progress *progress) error {
	// A block may cost a pass over the model's rows, so it is never shorter.
	rows, _ := m.Dims()
	block := max(blockPoints, rows)
	for from, n := 0, p.size(); from < n; from += block {
		progress.setf("predicting: %d of %d points", from, n)
		to := min(from+block, n)
		x := p.slice(from, to)
		results, err := e.predict(ctx, m, complete(x), errorBarsAt(p, from, to))
		if err != nil {
			return err
		}
		if err := s.write(ctx, x, results...); err != nil {
			return err
		}
	}
	return nil
}

// predict returns the results that names lists, with a row for each point.
func (e extras) predict(ctx context.Context, m *model, x linalg.Matrix, bars []float64) ([]linalg.Matrix, error) {
	mean, sd, sdObs, err := m.moments(x, bars)
	if err != nil {
		return nil, err
	}
	results := []linalg.Matrix{linalg.Column(mean), linalg.Column(sd), linalg.Column(sdObs)}
	if e.gradient {
		slopes := linalg.NewMatrix(x.Rows, 2*x.Cols)
		for i := range x.Rows {
			row := slopes.Row(i)
			if err := errors.Join(ctx.Err(), m.Gradient(row[:x.Cols], row[x.Cols:], x.Row(i)...)); err != nil {
				return nil, err
			}
		}
		results = append(results, slopes)
	}
	if e.terms {
		shares := linalg.NewMatrix(x.Rows, len(m.Terms()))
		if err := m.PredictTerms(shares, x); err != nil {
			return nil, err
		}
		results = append(results, shares)
	}
	return results, nil
}

// moments returns the mean and sd of the function at each point, and the sd of a
// new observation with the given error bar. Where bars is nil or NaN, the median
// of the fitted bars serves.
func (m *model) moments(x linalg.Matrix, bars []float64) (mean, sd, sdObs []float64, err error) {
	mean, sd, sdObs = make([]float64, x.Rows), make([]float64, x.Rows), make([]float64, x.Rows)
	if err := m.Predict(mean, sd, x); err != nil {
		return nil, nil, nil, err
	}
	noiseVar, usualBar := m.NoiseVar(), 0.0
	if m.hasErrorBars() && (bars == nil || isIncomplete(bars)) {
		usualBar = median(m.Data().YErr)
	}
	for i, variance := range sd {
		bar := usualBar
		if bars != nil && !math.IsNaN(bars[i]) {
			bar = bars[i]
		}
		sd[i], sdObs[i] = math.Sqrt(variance), math.Sqrt(variance+noiseVar+bar*bar)
	}
	return mean, sd, sdObs, nil
}

// median returns the median of the values, or 0 if there are none.
func median(values []float64) float64 {
	sorted, n := slices.Sorted(slices.Values(values)), len(values)
	if n == 0 {
		return 0
	}
	return (sorted[(n-1)/2] + sorted[n/2]) / 2
}
