package main

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/krige/krige/cmd/krige/internal/table"
	"github.com/krige/krige/kernels"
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

// wrap breaks text at spaces into lines of at most so many characters, where
// its words allow. With too little room it leaves the text whole.
func wrap(text string, room int) (lines []string) {
	const leastRoom = 16
	line := ""
	for word := range strings.SplitAfterSeq(text, " ") {
		if room >= leastRoom && line != "" && utf8.RuneCountInString(line+strings.TrimSpace(word)) > room {
			lines, line = append(lines, strings.TrimSpace(line)), ""
		}
		line += word
	}
	return append(lines, line)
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

func (s *summary) addKernel() error {
	e, err := kernels.Compile(s.model.Kernel(), len(s.model.x))
	if err != nil {
		return err
	}
	s.addf("Kernel", "%s", outline(e.Root()))
	all := leaves(e.Root())
	for _, leaf := range all {
		heading := ""
		if len(all) > 1 {
			heading = "  " + leaf.Name
		}
		for _, p := range leaf.Params {
			if p.Role == kernels.RoleVariance && p.Value == 1 && len(all) > 1 && len(leaf.Params) > 1 {
				continue // a factor that only shapes a product
			}
			s.addf(heading, "%-8v  %s", p.Role, s.describe(leaf, p))
			heading = ""
		}
	}
	return nil
}

// describe gives a value with the column whose units it has.
func (s *summary) describe(leaf *kernels.Node, p kernels.Parameter) string {
	value := rounded(p.Value, 4)
	names := make([]string, len(p.Inputs))
	days := " days"
	for i, input := range p.Inputs {
		if names[i] = shortName(s.model.x[input]); !s.model.x[input].Date {
			days = ""
		}
	}
	inputs := strings.Join(names, ", ")
	switch {
	case p.Role == kernels.RoleVariance && leaf.Name != "linear" && leaf.Name != "polynomial":
		return fmt.Sprintf("%s (sd %s)", value, s.inTarget(math.Sqrt(p.Value)))
	case p.Role == kernels.RoleLength && leaf.Name == "periodic":
		return value + " for " + inputs + " (no unit)"
	case p.Role == kernels.RoleLength:
		return value + days + " in " + inputs
	case p.Role == kernels.RolePeriod: // an error adds up over many cycles
		return rounded(p.Value, 8) + days + " in " + inputs
	}
	return value
}

func (s *summary) addNoise() {
	noise := s.inTarget(math.Sqrt(s.model.NoiseVar()))
	if s.model.yErr != (table.Column{}) {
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
func shortName(c table.Column) string { return abridge(c.String(), 24) }

// rounded gives v to so many digits, without an exponent where that is short.
func rounded(v float64, digits int) string {
	text := strconv.FormatFloat(v, 'g', digits, 64)
	if size := math.Abs(v); 1 <= size && size < 1e7 {
		v, _ = strconv.ParseFloat(text, 64)
		return strconv.FormatFloat(v, 'f', -1, 64)
	}
	return text
}
