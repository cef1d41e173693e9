package gp

import "fmt"

// A Warning is a reason to doubt a fit.
type Warning struct {
	Kind WarningKind
	Text string // a sentence for a person, which calls inputs by their names
}

// A WarningKind is the cause of a [Warning].
type WarningKind string

// The kinds of warning. That of a warning from an old model file is empty.
const (
	FewRows       WarningKind = "few-rows"       // under two rows for each learned value
	ConstantY     WarningKind = "constant-y"     // y does not vary
	AllNoise      WarningKind = "all-noise"      // the kernel explains nothing
	NoConvergence WarningKind = "no-convergence" // the best descent ran out of steps
	AtBound       WarningKind = "at-bound"       // a learned value is at a bound
	ShortScan     WarningKind = "short-scan"     // the shortest periods were not tried
	NoPeriod      WarningKind = "no-period"      // a kernel's period stands for no cycle
	ManyValues    WarningKind = "many-values"    // too many to average over
	CopiedRows    WarningKind = "copied-rows"    // copies counted once in learning
	Jittered      WarningKind = "jitter"         // the covariance matrix is nearly singular
)

// Diagnostics returns the reasons to doubt the fit as it now stands.
func (m *Model) Diagnostics() []Warning {
	if !m.fitted() {
		return nil
	}
	var warnings []Warning
	for _, w := range m.warnings {
		if m.stillHolds(w.Kind) {
			warnings = append(warnings, w)
		}
	}
	if jitter := m.Jitter(); jitter > 0 {
		warnings = append(warnings, Warning{Jittered,
			fmt.Sprintf("the covariance matrix is nearly singular, so jitter of %.3g was added to the noise variance", jitter)})
	}
	return warnings
}

// Warnings returns the texts of [Model.Diagnostics].
func (m *Model) Warnings() []string {
	var texts []string
	for _, w := range m.Diagnostics() {
		texts = append(texts, w.Text)
	}
	return texts
}

// stillHolds reports whether the cause of a warning from learning has outlasted
// the rows that were added or removed since.
func (m *Model) stillHolds(kind WarningKind) bool {
	switch changed := m.data.X.Rows - m.learnedRows; {
	case changed == 0:
		return true
	case kind == FewRows:
		return changed < 0 || m.data.X.Rows < 2*len(m.best().values)
	case kind == ConstantY:
		return !varies(m.data.Y)
	case kind == AllNoise:
		return changed < m.learnedRows // it speaks of the rows that learning saw
	case kind == CopiedRows:
		return changed > 0
	}
	return true
}
