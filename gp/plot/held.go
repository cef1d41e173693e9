package plot

import (
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/krige/krige/gp"
	"github.com/krige/krige/gp/plot/internal/chart"
)

// holdInputs settles which inputs vary in the picture, and the values of the rest.
func (s *subject) holdInputs() {
	onlyDrifts := len(s.inputsOfKind(gp.Number)) == 0
	s.held = make([]float64, len(s.inputs))
	for j, input := range s.inputs {
		switch a := s.X[j]; {
		case input.Kind == gp.Category:
			if len(a.Levels) > 0 {
				s.held[j] = float64(a.Levels[0])
			}
		case a.Points == 1:
			s.held[j] = a.Lo
		case input.Kind == gp.Drift && !a.hasRange() && !onlyDrifts:
			s.held[j] = average(s.data.X.Col(j))
		default:
			s.varying = append(s.varying, j)
		}
	}
}

func (s *subject) allRows() []int {
	rows := make([]int, s.data.X.Rows)
	for i := range rows {
		rows[i] = i
	}
	return rows
}

// rowsWithin returns those of the rows whose input lies from lo to hi, in the same storage.
func (s *subject) rowsWithin(rows []int, input int, lo, hi float64) []int {
	return slices.DeleteFunc(rows, func(row int) bool {
		v := s.data.X.Row(row)[input]
		return v < lo || v > hi
	})
}

// rowsAtHeldValues returns the rows that can be compared with predictions at the
// held values, and notes those values. It moves each y along the slope of any held drift.
func (s *subject) rowsAtHeldValues() []int {
	const nearby = 0.05 // of an input's range
	rows := s.allRows()
	for j, input := range s.inputs {
		if input.Kind == gp.Category || slices.Contains(s.varying, j) {
			continue
		}
		label, at, values := s.X[j].Label, s.held[j], s.data.X.Col(j)
		switch {
		case input.Kind == gp.Drift:
			s.moveAlongDrift(j)
			s.notef("%s = %s, with the observations moved there", label, s.X[j].format(at, 4))
		case len(values) == 0 || slices.Contains(values, at):
			rows = s.rowsWithin(rows, j, at, at)
			s.notef("%s = %s", label, s.X[j].format(at, -1))
		default:
			lo, hi := chart.Range(values)
			reach := nearby*hi - nearby*lo
			rows = s.rowsWithin(rows, j, at-reach, at+reach)
			s.notef("%s = %s, observed within ±%.3g", label, s.X[j].format(at, -1), reach)
		}
	}
	return rows
}

// moveAlongDrift makes each row what it would have been at the held value of a drift.
func (s *subject) moveAlongDrift(input int) {
	for _, c := range s.model.Coefficients() {
		for row := 0; c.Input == input && row < s.data.X.Rows; row++ {
			x := s.data.X.Row(row)
			s.moveRow(row, c.Value*(s.held[input]-x[input]))
			x[input] = s.held[input]
		}
	}
}

// moveRow shifts an observation in the units that the process models.
func (s *subject) moveRow(row int, shift float64) {
	s.data.Y[row] = s.shifted(s.data.Y[row], shift)
	if s.logarithmic() && s.data.YErr != nil {
		s.data.YErr[row] *= math.Exp(shift)
	}
}

// shifted returns y after a shift in the units that the process models.
func (s *subject) shifted(y, shift float64) float64 {
	if s.logarithmic() {
		return y * math.Exp(shift)
	}
	return y + shift
}

// modelled returns y in the units that the process models.
func (s *subject) modelled(y float64) float64 {
	if s.logarithmic() {
		return math.Log(y)
	}
	return y
}

// format writes a value of the input with so many digits, or all for −1.
func (a Axis) format(v float64, digits int) string {
	const secondsPerDay, mostDays = 86400, 3e6
	switch {
	case !a.Date || math.Abs(v) > mostDays:
		return strconv.FormatFloat(v, 'g', digits, 64)
	case v == math.Trunc(v):
		return time.Unix(int64(v)*secondsPerDay, 0).UTC().Format(time.DateOnly)
	}
	return time.Unix(int64(math.Round(v*secondsPerDay)), 0).UTC().Format(time.DateTime)
}
