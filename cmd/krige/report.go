package main

import (
	"encoding/json"
	"io"
	"strings"
)

// A report is a fit as --json prints it.
type report struct {
	Group         *string  `json:"group,omitempty"`
	N             int      `json:"n"`
	Skipped       int      `json:"skipped"`
	Kernel        string   `json:"kernel"`
	NoiseVar      float64  `json:"noise_var"`
	Jitter        float64  `json:"jitter"`
	LogLikelihood float64  `json:"log_likelihood"`
	Solver        string   `json:"solver"`
	Warnings      []string `json:"warnings"`
}

// A failure stands in place of the report of a group that could not be fitted.
type failure struct {
	Group   string `json:"group"`
	N       int    `json:"n"`
	Skipped int    `json:"skipped"`
	Error   string `json:"error"`
}

func newReport(m *model, skipped int, tableWarnings []string) report {
	rows, _ := m.Dims()
	warnings := append([]string{}, tableWarnings...) // a list even if empty
	return report{
		N:             rows,
		Skipped:       skipped,
		Kernel:        m.Kernel().String(),
		NoiseVar:      m.NoiseVar(),
		Jitter:        m.Jitter(),
		LogLikelihood: m.LogLikelihood(),
		Solver:        m.Solver(),
		Warnings:      append(warnings, m.warnings()...),
	}
}

// writeJSON writes v as one line.
func writeJSON(w io.Writer, v any) error {
	var b strings.Builder
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(v); err != nil {
		return err
	}
	// JSON itself lets DEL and the C1 controls through.
	_, err := io.WriteString(w, printable(strings.TrimSpace(b.String()))+"\n")
	return err
}
