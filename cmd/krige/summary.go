package main

import (
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/krige/krige/cmd/krige/internal/table"
	"github.com/krige/krige/kernels"
)

// Up to cheapRows, one more pass of cubic cost is too short to notice.
const cheapRows = 3000

// A summary is a fit as a person reads it: labelled lines.
type summary struct {
	strings.Builder
	model *model
}

func (s *summary) addf(label, format string, args ...any) {
	fmt.Fprintf(s, "%-15s %s\n", label, printable(fmt.Sprintf(format, args...)))
}

// writeSummary prints the plot first, so that the numbers stay on the screen.
func writeSummary(env *env, source string, t *table.Table, m *model, style plotStyle, g grid) error {
	rows, inputs := m.Dims()
	cheap := rows <= cheapRows || m.Solver() != "dense"
	s := summary{model: m}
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
	y := m.targetName()
	s.addf("Mean", "%v", m.Mean())
	if t.YErr != nil {
		s.addf("Noise sd", "%.4g in %s, on top of the error bars", math.Sqrt(m.NoiseVar()), y)
	} else {
		s.addf("Noise sd", "%.4g in %s", math.Sqrt(m.NoiseVar()), y)
	}
	s.addf("Log likelihood", "%.8g (%s solver)", m.LogLikelihood(), m.Solver())
	switch {
	case !cheap:
		s.addf("Leave-one-out", "slow at this size; see krige predict --loo")
	case rows > 1:
		env.progress.setf("leaving out each row")
		s.addLeaveOneOut(t.Y)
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
		names[i] = c.String()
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
	value := fmt.Sprintf("%.4g", p.Value)
	names := make([]string, len(p.Inputs))
	days := " days"
	for i, input := range p.Inputs {
		if names[i] = s.model.inputName(input); !s.model.x[input].Date {
			days = ""
		}
	}
	inputs := strings.Join(names, ", ")
	switch {
	case p.Role == kernels.RoleVariance && leaf.Name != "linear" && leaf.Name != "polynomial":
		return fmt.Sprintf("%s (sd %.4g in %s)", value, math.Sqrt(p.Value), s.model.targetName())
	case p.Role == kernels.RoleLength && leaf.Name == "periodic":
		return value + " for " + inputs + " (no unit)"
	case p.Role == kernels.RoleLength:
		return value + days + " in " + inputs
	case p.Role == kernels.RolePeriod: // an error adds up over many cycles
		return fmt.Sprintf("%.8g%s in %s", p.Value, days, inputs)
	}
	return value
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
	s.addf("Leave-one-out", "rms error %.4g in %s; the 95%% band holds %.1f%% of rows",
		norm/math.Sqrt(n), s.model.targetName(), 100*inside/n)
}
