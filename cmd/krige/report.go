package main

import (
	"encoding/json"
	"io"
	"strings"

	"github.com/krige/krige/gp"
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

	Values       map[string]value `json:"values"`
	Mean         string           `json:"mean"`
	Coefficients []float64        `json:"coefficients"`
	Transform    gp.Transform     `json:"transform"`
	Outliers     []int            `json:"outliers"`
	Alternatives []alternative    `json:"alternatives"`
	Flags        []string         `json:"flags"`
}

// A value is one that was learned. It has no interval under maximum likelihood.
type value struct {
	Value float64  `json:"value"`
	Lower *float64 `json:"lower,omitempty"`
	Upper *float64 `json:"upper,omitempty"`
	Open  string   `json:"open,omitempty"`
}

type alternative struct {
	Kernel    string       `json:"kernel"`
	Weight    float64      `json:"weight"`
	Mean      string       `json:"mean"`
	Transform gp.Transform `json:"transform"`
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
	r := report{
		N:             rows,
		Skipped:       skipped,
		Kernel:        m.Kernel().String(),
		NoiseVar:      m.NoiseVar(),
		Jitter:        m.Jitter(),
		LogLikelihood: m.LogLikelihood(),
		Solver:        m.Solver(),
		Warnings:      append(warnings, m.Warnings()...),
		Values:        map[string]value{},
		Mean:          m.Mean().String(),
		Transform:     m.Form().Transform,
		Outliers:      []int{},
		Alternatives:  []alternative{},
	}
	for _, v := range m.Values() {
		entry := value{Value: v.Value}
		if in := v.Interval; in != nil {
			entry.Lower, entry.Upper = &in.Lower, &in.Upper
			switch {
			case in.OpenBelow && in.OpenAbove:
				entry.Open = "both"
			case in.OpenBelow:
				entry.Open = "lower"
			case in.OpenAbove:
				entry.Open = "upper"
			}
		}
		r.Values[v.Name] = entry
	}
	for _, c := range m.Coefficients() {
		r.Coefficients = append(r.Coefficients, c.Value)
	}
	for _, row := range m.Outliers() {
		r.Outliers = append(r.Outliers, row+1)
	}
	for _, a := range m.Alternatives() {
		r.Alternatives = append(r.Alternatives, alternative{a.Kernel.String(), a.Weight, a.Mean.String(), a.Transform})
	}
	noise, outliers := string(appendNumber(nil, r.NoiseVar)), gp.NoOutliers
	if m.Form().VaryingNoise {
		noise = "varying"
	}
	if len(r.Outliers) > 0 {
		outliers = gp.FindOutliers
	}
	r.Flags = []string{"--kernel", r.Kernel, "--noise-var", noise, "--mean", r.Mean, "--transform", string(r.Transform), "--outliers", string(outliers)}
	if m.hasErrorBars() {
		r.Flags = append(r.Flags, "--yerr-scale", string(appendNumber(nil, m.YErrScale())))
	}
	return r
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
