package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"io"
	"iter"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/krige/krige/cmd/krige/internal/table"
	"github.com/krige/krige/gp"
	"github.com/krige/krige/linalg"
)

// blockPoints is how many points are predicted and written at a time.
const blockPoints = 1 << 14

// extras are the columns of a prediction that follow mean, sd and sd_obs.
type extras struct{ bands, gradient, terms bool }

func (e *extras) declare(flags *flag.FlagSet) {
	const usage = "more columns for the curve, a `LIST` of:\n" +
		"  bands     95% bands of the function and of a reading\n" +
		"  gradient  slopes of the mean and the variance\n" +
		"  terms     the share of each term of the kernel's sum"
	flags.Var(repeatable(func(text string) error {
		for name := range strings.SplitSeq(text, ",") {
			switch name {
			case "bands":
				e.bands = true
			case "gradient":
				e.gradient = true
			case "terms":
				e.terms = true
			default:
				return errors.New("choose from bands, gradient, terms")
			}
		}
		return nil
	}), "with", usage)
}

// names returns those of a curve's results, for a kernel of so many terms.
func (e extras) names(c columns, terms int) []string {
	names := []string{"mean", "sd", "sd_obs"}
	if e.bands {
		names = append(names, "lower", "upper", "lower_obs", "upper_obs")
	}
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

// writeRows writes the predictions at p.
func (e extras) writeRows(ctx context.Context, s sheet, m *model, p points, progress *progress) error {
	return e.predictAll(ctx, m, p, progress, func(x linalg.Matrix, results []linalg.Matrix) error {
		return s.write(ctx, x, results...)
	})
}

// predictAll hands use the results at p a block at a time, so that memory does not grow with p.
func (e extras) predictAll(ctx context.Context, m *model, p points, progress *progress, use func(x linalg.Matrix, results []linalg.Matrix) error) error {
	size, predict := m.blockSize(), e.predict
	if e == (extras{}) && m.isNormal() {
		// Moments take little memory, so one pass over the model's rows serves as many points.
		rows, _ := m.Dims()
		size, predict = max(size, rows), predictNormal
	}
	for from, to := range blocks(p.size(), size) {
		progress.setf("predicting: %d of %d points", from, p.size())
		x := p.slice(from, to)
		results, err := predict(ctx, m, complete(x), errorBarsAt(p, from, to))
		if err != nil {
			return atPoint(err, p, from, to)
		}
		if err := use(x, results); err != nil {
			return err
		}
	}
	return nil
}

// blockSize returns for how many points at a time to ask for whole distributions.
func (m *model) blockSize() int {
	// A block may cost a pass over the model's rows, so it grows with them.
	rows, _ := m.Dims()
	return max(blockPoints, rows/8)
}

// blocks yields the bounds of the blocks of a given size that hold so many points.
func blocks(points, size int) iter.Seq2[int, int] {
	return func(yield func(from, to int) bool) {
		for from := 0; from < points; from += size {
			if !yield(from, min(from+size, points)) {
				return
			}
		}
	}
}

// isNormal reports whether each prediction of m is one normal distribution, to
// which a new observation adds the same noise everywhere.
func (m *model) isNormal() bool {
	isAveraged := len(m.Alternatives()) > 0 || slices.ContainsFunc(m.Values(), func(v gp.Value) bool { return v.Interval != nil })
	hasLevels := slices.ContainsFunc(m.x, func(c table.Column) bool { return c.Category })
	form := m.Form()
	return !isAveraged && !hasLevels && !m.hasErrorBars() && !form.VaryingNoise && form.Transform != gp.Log
}

// predictNormal returns mean, sd and sd_obs for a model that isNormal.
func predictNormal(ctx context.Context, m *model, x linalg.Matrix, _ []float64) ([]linalg.Matrix, error) {
	mean, sd, sdObs := make([]float64, x.Rows), make([]float64, x.Rows), make([]float64, x.Rows)
	if err := cmp.Or(ctx.Err(), m.Predict(mean, sd, x)); err != nil {
		return nil, err
	}
	noiseVar := m.NoiseVar()
	for i, variance := range sd {
		sd[i], sdObs[i] = math.Sqrt(variance), math.Sqrt(variance+noiseVar)
	}
	return []linalg.Matrix{linalg.Column(mean), linalg.Column(sd), linalg.Column(sdObs)}, nil
}

// predict returns the results that names lists, with a row for each point.
func (e extras) predict(ctx context.Context, m *model, x linalg.Matrix, bars []float64) ([]linalg.Matrix, error) {
	predictions, err := m.Predictions(ctx, x, bars)
	if err != nil {
		return nil, err
	}
	moments := linalg.NewMatrix(x.Rows, 3)
	for i, p := range predictions {
		row := moments.Row(i)
		row[0], row[1], row[2] = p.Function.Mean(), sd(p.Function), sd(p.Observation)
	}
	results := []linalg.Matrix{moments}
	if e.bands {
		ends := linalg.NewMatrix(x.Rows, 4)
		for i, p := range predictions {
			row := ends.Row(i)
			row[0], row[1] = band(p.Function)
			row[2], row[3] = band(p.Observation)
		}
		results = append(results, ends)
	}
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

func sd(d gp.Distribution) float64 { return math.Sqrt(d.Variance()) }

// tail is the probability on each side of the 95% band.
const tail = 0.025

func band(d gp.Distribution) (lower, upper float64) { return d.Quantile(tail), d.Quantile(1 - tail) }
