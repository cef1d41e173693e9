package main

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/krige/krige/cmd/krige/internal/phrase"
	"github.com/krige/krige/cmd/krige/internal/table"
)

// Up to cheapRows, one more pass of cubic cost is too short to notice.
const cheapRows = 3000

// A summary is a fit as a person reads it: labelled lines.
type summary struct {
	strings.Builder
	model *model
	width int // at which lines are wrapped; 0 for never
}

func (s *summary) addf(label, format string, args ...any) {
	const indent = 16
	for _, line := range wrap(printable(fmt.Sprintf(format, args...)), s.width-indent) {
		fmt.Fprintf(s, "%-*s %s\n", indent-1, label, line)
		label = ""
	}
}

// writeSummary prints the plot first, so that the numbers stay on the screen.
func writeSummary(env *env, source string, t *table.Table, m *model, style plotStyle, g grid) error {
	rows, inputs := m.Dims()
	cheap := rows <= cheapRows || m.Solver() != "dense"
	s := summary{model: m, width: env.terminalWidth}
	if cheap || inputs == 1 {
		if err := style.writeText(env, m, g); isClosedPipe(err) {
			return err
		} else if err != nil {
			env.notef("no plot: %s", explain(err))
		}
		s.WriteString("\n")
	}
	s.addTable(source, t)
	if err := s.addKernel(); err != nil {
		return err
	}
	if err := s.addMean(t.X); err != nil {
		return err
	}
	s.addNoise()
	s.addf("Log likelihood", "%s (%s solver)", rounded(m.LogLikelihood(), 8), m.Solver())
	switch {
	case !cheap:
		s.addf("Leave-one-out", "slow at this size; see krige predict --loo")
	case rows > 1:
		env.progress.setf("leaving out each row")
		s.addLeaveOneOut(t.Y)
	}
	// The plot has pushed those on standard error off the screen.
	for _, w := range slices.Concat(t.Warnings, m.Warnings()) {
		s.addf("Warning", "%s", w)
	}
	_, err := io.WriteString(env.stdout, s.String())
	return err
}

func (s *summary) addTable(source string, t *table.Table) {
	used := plural(t.X.Rows, "row") + " of " + source
	if t.FirstLine > 0 {
		used += fmt.Sprintf(", from line %d", t.FirstLine)
	}
	if t.Skipped > 0 {
		used += fmt.Sprintf(" (%d more skipped)", t.Skipped)
	}
	s.addf("Data", "%s", used)
	names := make([]string, len(t.Inputs))
	for i, c := range t.Inputs {
		if names[i] = c.String(); i > 0 && c.Name == "" && t.Inputs[i-1].Name == "" {
			names[i] = strconv.Itoa(c.Position)
		}
	}
	roles := fmt.Sprintf("x: %s; y: %v", strings.Join(names, ", "), t.Target)
	if t.YErr != nil {
		roles += fmt.Sprintf("; error bars: %v", t.Error)
	}
	s.addf("Columns", "%s", roles)
}

func (s *summary) addNoise() {
	noise := s.inTarget(math.Sqrt(s.model.NoiseVar()))
	if s.model.hasErrorBars() {
		noise += ", on top of the error bars"
	}
	s.addf("Noise sd", "%s", noise)
}

func (s *summary) addLeaveOneOut(y []float64) {
	mean, sd, err := s.model.leaveOneOut()
	if err != nil {
		s.addf("Leave-one-out", "none: %s", explain(err))
		return
	}
	const z95 = 1.959963984540054
	var norm, inside float64
	for i := range y {
		miss := math.Abs(y[i] - mean[i])
		norm = math.Hypot(norm, miss)
		if miss <= z95*sd[i] {
			inside++
		}
	}
	n := float64(len(y))
	s.addf("Leave-one-out", "rms error %s", s.inTarget(norm/math.Sqrt(n)))
	s.addf("", "%.1f%% of rows fall in their 95%% band", 100*inside/n)
}

// inTarget gives a value that has the units of y.
func (s *summary) inTarget(v float64) string { return rounded(v, 4) + " in " + shortName(s.model.y) }

// shortName names a column after a value. The line of columns has the name in full.
func shortName(c table.Column) string { return phrase.Abridge(c.String(), 24) }
