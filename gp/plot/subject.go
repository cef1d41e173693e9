package plot

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/krige/krige/gp"
	"github.com/krige/krige/gp/plot/internal/chart"
	"github.com/krige/krige/kernels"
	"github.com/krige/krige/kernels/eval"
	"github.com/krige/krige/linalg"
	"github.com/krige/krige/linalg/phrase"
)

// The quantiles between which a 95% band runs.
const lowerTail, upperTail = 0.025, 0.975

// A subject is a model, and the part of it that a picture shows.
type subject struct {
	Options     // with a labelled Axis for each input
	detail  int // dots across the picture

	model   *gp.Model
	inputs  []gp.Input
	kernel  *eval.Evaluator // the most probable
	form    gp.Form
	data    gp.Data // a copy, free to change
	outlier []bool  // for each row

	varying []int     // the inputs along which the picture runs
	held    []float64 // a row of x, with the values of the other inputs
	series  []series
	notes   []string
}

func newSubject(m *gp.Model, o Options, detail int) (*subject, error) {
	if m == nil {
		return nil, errors.New("the model is nil")
	}
	s := &subject{Options: o, detail: detail, model: m, inputs: m.Inputs(), form: m.Form(), data: m.Data()}
	if len(s.inputs) == 0 {
		return nil, errors.New("the model is not the result of a fit")
	}
	err := o.check(s.inputs)
	if err != nil {
		return nil, err
	}
	if s.kernel, err = s.compile(m.Kernel()); err != nil {
		return nil, err
	}
	s.outlier = make([]bool, s.data.X.Rows)
	for _, row := range m.Outliers() {
		s.outlier[row] = true
	}
	s.fillInLabels()
	s.holdInputs()
	return s, nil
}

func (s *subject) fillInLabels() {
	s.YLabel = cmp.Or(s.YLabel, "y")
	s.X = slices.Concat(s.X, make([]Axis, len(s.inputs)-len(s.X)))
	for j, input := range s.inputs {
		unnamed := "x"
		if len(s.inputs) > 1 {
			unnamed += strconv.Itoa(j + 1)
		}
		s.X[j].Label = cmp.Or(s.X[j].Label, input.Name, unnamed)
	}
}

// compile returns the evaluator of k on the model's inputs.
func (s *subject) compile(k kernels.Kernel) (*eval.Evaluator, error) {
	columns := make([]eval.Column, len(s.inputs))
	for j, input := range s.inputs {
		columns[j] = eval.Column{Kind: eval.ColumnKind(input.Kind), Levels: input.Levels}
	}
	return eval.Compile(k, columns)
}

// inputsOfKind returns the numbers of such inputs.
func (s *subject) inputsOfKind(kind gp.InputKind) (found []int) {
	for j, input := range s.inputs {
		if input.Kind == kind {
			found = append(found, j)
		}
	}
	return found
}

func (s *subject) logarithmic() bool { return s.form.Transform == gp.Log }
func (s *subject) approximate() bool { return s.model.Solver() == "vecchia" }

// notef adds a remark to the legend.
func (s *subject) notef(format string, args ...any) {
	s.notes = append(s.notes, fmt.Sprintf(format, args...))
}

// predictionBudget returns how many predictions a picture may ask for. With the
// dense solver each costs rows² flops, and together they should not dwarf the fit.
func (s *subject) predictionBudget() int {
	const (
		flops  = 1e10 // a fraction of a second
		plenty = 1 << 20
	)
	rows := float64(s.data.X.Rows)
	if s.model.Solver() != "dense" {
		return plenty
	}
	return int(min(flops/(rows*rows)+rows/6, plenty))
}

func (s *subject) predict(x linalg.Matrix, yErr []float64) ([]gp.Prediction, error) {
	return s.model.Predictions(context.Background(), x, yErr)
}

func (a Axis) hasRange() bool { return a.Lo != 0 || a.Hi != 0 }

// axis returns the range that is shown of an input. Unless the user chose it, it
// is that of the data, widened by a share of it at each end.
func (s *subject) axis(input int, margin float64) chart.Axis {
	given := s.X[input]
	a := chart.Axis{Label: given.Label, Date: given.Date, Lo: min(given.Lo, given.Hi), Hi: max(given.Lo, given.Hi)}
	if given.hasRange() {
		return a.Padded(0)
	}
	a.Lo, a.Hi = chart.Range(s.data.X.Col(input))
	if a.Lo < a.Hi {
		return a.Padded(margin)
	}
	reach := typicalDistance(s.kernel.Root(), input)
	a.Lo, a.Hi = a.Lo-reach, a.Hi+reach
	return a.Padded(0)
}

// yAxis returns an axis that shows all the layers, and notes any outliers beyond it.
func (s *subject) yAxis(label string, layers []chart.Layer) chart.Axis {
	lo, hi := chart.Extent(layers)
	if s.logarithmic() {
		// Far from the data a log-normal band can reach so high that all else looks flat.
		isBand := func(l chart.Layer) bool { return l.Kind == chart.Band || l.Kind == chart.OuterBand }
		_, top := chart.Extent(slices.DeleteFunc(slices.Clone(layers), isBand))
		if top > lo && s.data.X.Rows > 1 {
			hi = min(hi, top+2*(top-lo))
		}
	}
	a := chart.Axis{Label: label, Lo: lo, Hi: hi, Reversed: s.ReverseY}.Padded(0.03)
	beyond := 0
	for _, l := range layers {
		for _, y := range l.Y {
			if l.Kind == chart.Outliers && (y < a.Lo || y > a.Hi) {
				beyond++
			}
		}
	}
	if beyond > 0 {
		s.notef("arrows: %s off the scale", phrase.Plural(beyond, "outlier"))
	}
	return a
}

// steps returns count even steps along a.
func steps(a chart.Axis, count int) []float64 {
	values := make([]float64, count)
	for i := range values {
		values[i] = a.At(float64(i) / float64(count-1))
	}
	return values
}

// pick returns the values at the given rows.
func pick(values []float64, rows []int) []float64 {
	picked := make([]float64, len(rows))
	for i, row := range rows {
		picked[i] = values[row]
	}
	return picked
}

// pickRows returns a matrix of the given rows of x.
func pickRows(x linalg.Matrix, rows []int) linalg.Matrix {
	picked := linalg.NewMatrix(len(rows), x.Cols)
	for i, row := range rows {
		copy(picked.Row(i), x.Row(row))
	}
	return picked
}

func average(values []float64) (mean float64) {
	for _, v := range values {
		mean += v / float64(len(values))
	}
	return mean
}
