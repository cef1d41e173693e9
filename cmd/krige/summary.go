package main

import (
	"context"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/krige/krige/cmd/krige/internal/table"
	"github.com/krige/krige/gp"
	"github.com/krige/krige/linalg/phrase"
)

// A summary is a fit as a person reads it: labelled lines.
type summary struct {
	strings.Builder
	model  *model
	values map[string]gp.Value // those that were learned, by name
	width  int                 // at which lines are wrapped; 0 for never
}

func newSummary(m *model, width int) *summary {
	s := &summary{model: m, values: map[string]gp.Value{}, width: width}
	for _, v := range m.Values() {
		s.values[v.Name] = v
	}
	return s
}

// labelWidth is the room at the start of each line.
const labelWidth = 16

func (s *summary) addLine(label, text string) { fmt.Fprintf(s, "%-*s %s\n", labelWidth-1, label, text) }

func (s *summary) addf(label, format string, args ...any) {
	for _, line := range wrap(phrase.Printable(fmt.Sprintf(format, args...)), s.width-labelWidth) {
		s.addLine(label, line)
		label = ""
	}
}

func (s *summary) addValue(label, name, text string) { s.addf(label, "%-8s  %s", name, text) }

// writeSummary prints the plot first, so that the numbers stay on the screen.
func (j *fitJob) writeSummary(ctx context.Context, m *model) error {
	env, t := j.env, j.table
	s := newSummary(m, env.terminalWidth)
	if m.isCheapToCheck() || m.countNumbers() == 1 {
		if err := j.style.writeText(env, m, j.givenGrid); isClosedPipe(err) {
			return err
		} else if err != nil {
			env.notef("no plot: %s", explain(err))
		}
		s.WriteString("\n")
	}
	s.addTable(j.source, t)
	if choosesForm(&j.config) {
		if err := s.addChoice(); err != nil {
			return err
		}
	}
	if err := s.addKernel(); err != nil {
		return err
	}
	s.addMean(t.X)
	s.addNoise()
	s.addOutliers(t.Lines)
	if err := s.addAlternatives(); err != nil {
		return err
	}
	solver := m.Solver() + " solver"
	if m.isApproximate() {
		solver += ": approximate, from " + phrase.Plural(j.config.Neighbours, "neighbour")
	}
	s.addf("Log likelihood", "%s (%s)", rounded(m.LogLikelihood(), 8), solver)
	switch {
	case !m.isCheapToCheck():
		s.addf("Leave-one-out", "slow at this size; see krige predict --loo")
	case t.X.Rows > 1:
		env.progress.setf("leaving out each row")
		s.addLeaveOneOut(ctx, j.source, t.Rows)
	}
	// The plot has pushed those on standard error off the screen.
	for _, w := range slices.Concat(t.Warnings, m.Warnings()) {
		s.addf("Warning", "%s", w)
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	_, err := io.WriteString(env.stdout, s.String())
	return err
}

func (s *summary) addTable(source string, t *table.Table) {
	used := phrase.Plural(t.X.Rows, "row") + " of " + source
	if t.FirstLine > 0 {
		used += fmt.Sprintf(", from line %d", t.FirstLine)
	}
	if t.Skipped > 0 {
		used += fmt.Sprintf(" (%d more skipped)", t.Skipped)
	}
	s.addf("Data", "%s", used)
	var numbers, drift, categories []table.Column
	for _, c := range t.Inputs {
		switch {
		case c.Drift:
			drift = append(drift, c)
		case c.Category:
			categories = append(categories, c)
		default:
			numbers = append(numbers, c)
		}
	}
	roles := "x: " + listColumns(numbers)
	if drift != nil {
		roles += "; drift: " + listColumns(drift)
	}
	for _, c := range categories {
		roles += fmt.Sprintf("; category: %v (%s)", c, listLabels(c.Levels))
	}
	roles += fmt.Sprintf("; y: %v", t.Target)
	if t.YErr != nil {
		roles += fmt.Sprintf("; error bars: %v", t.Error)
	}
	s.addf("Columns", "%s", roles)
}

func listColumns(columns []table.Column) string {
	names := make([]string, len(columns))
	for i, c := range columns {
		if names[i] = c.String(); i > 0 && c.Name == "" && columns[i-1].Name == "" {
			names[i] = strconv.Itoa(c.Position)
		}
	}
	return strings.Join(names, ", ")
}

func (s *summary) addLeaveOneOut(ctx context.Context, source string, rows table.Rows) {
	heldOut, err := s.model.HeldOut(ctx)
	if err != nil {
		s.addf("Leave-one-out", "none: %s", explain(atLine(err, source, rows.Lines)))
		return
	}
	var n, norm, inside float64
	for i, d := range heldOut {
		if !isPrediction(d) {
			continue
		}
		n++
		if norm = math.Hypot(norm, rows.Y[i]-d.Mean()); covers(d, rows.Y[i]) {
			inside++
		}
	}
	if n == 0 {
		s.addf("Leave-one-out", "none: the mean needs every row")
		return
	}
	s.addf("Leave-one-out", "rms error %s in %s", rounded(norm/math.Sqrt(n), 4), shortName(s.model.y))
	s.addf("", "%.1f%% of rows fall in their 95%% band", 100*inside/n)
	if needed := len(heldOut) - int(n); needed > 0 {
		s.addf("", "not counting %s", neededRows(needed))
	}
}

// unit names what the kernel, the mean and the noise are measured in.
func (s *summary) unit() string {
	if s.model.Form().Transform == gp.Log {
		return "ln " + shortName(s.model.y)
	}
	return shortName(s.model.y)
}

func (s *summary) inUnits(v float64) string { return rounded(v, 4) + " in " + s.unit() }

// interval words the 95% interval of a value, to follow it. It is empty for nil.
func interval(in *gp.Interval) string {
	if in == nil {
		return ""
	}
	// The ends get enough digits to give the distance between them to two.
	digits := 3
	if width := in.Upper - in.Lower; width > 0 {
		digits = int(min(max(3, 2+math.Ceil(math.Log10(max(in.Upper, -in.Lower)/width))), 17))
	}
	text := " [95%: " + rounded(in.Lower, digits) + " to " + rounded(in.Upper, digits)
	switch {
	case in.OpenBelow && in.OpenAbove:
		text += ", open at both ends"
	case in.OpenBelow:
		text += ", open below"
	case in.OpenAbove:
		text += ", open above"
	}
	return text + "]"
}
