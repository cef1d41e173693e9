package main

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"strconv"
	"strings"

	"github.com/krige/krige/gp"
	"github.com/krige/krige/kernels"
	"github.com/krige/krige/linalg/phrase"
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

	Values       map[string]value    `json:"values"`
	Mean         string              `json:"mean"`
	Coefficients []coefficient       `json:"coefficients"`
	Levels       map[string][]string `json:"levels,omitempty"`
	Transform    gp.Transform        `json:"transform"`
	Outliers     []int               `json:"outliers"`
	Alternatives []alternative       `json:"alternatives"`
	Flags        []string            `json:"flags"`
	LeaveOneOut  *scores             `json:"loo,omitempty"`
}

// A value is one that was learned. It has no interval under maximum likelihood.
type value struct {
	Value float64  `json:"value"`
	Lower *float64 `json:"lower,omitempty"`
	Upper *float64 `json:"upper,omitempty"`
	Open  string   `json:"open,omitempty"`
}

// A coefficient is the intercept of the mean, the slope of an input, or the offset of a level.
type coefficient struct {
	Input string  `json:"input,omitempty"`
	Level string  `json:"level,omitempty"`
	Value float64 `json:"value"`
}

type alternative struct {
	Kernel       string       `json:"kernel"`
	Weight       float64      `json:"weight"`
	Mean         string       `json:"mean"`
	Transform    gp.Transform `json:"transform"`
	VaryingNoise bool         `json:"varying_noise,omitempty"`
}

// A failure stands in place of the report of a group that could not be fitted.
type failure struct {
	Group   string `json:"group"`
	N       int    `json:"n"`
	Skipped int    `json:"skipped"`
	Error   string `json:"error"`
}

// newReport describes a fit of the table, or of one group. Its lists are never nil.
func (j *fitJob) newReport(m *model, skipped int, tableWarnings []string) *report {
	rows, _ := m.Dims()
	r := &report{
		N:             rows,
		Skipped:       skipped,
		Kernel:        j.fixedKernel,
		NoiseVar:      m.NoiseVar(),
		Jitter:        m.Jitter(),
		LogLikelihood: m.LogLikelihood(),
		Solver:        m.Solver(),
		Warnings:      append(append([]string{}, tableWarnings...), m.Warnings()...),
		Values:        map[string]value{},
		Mean:          m.Mean().String(),
		Transform:     m.Form().Transform,
		Outliers:      []int{},
		Alternatives:  []alternative{},
	}
	if r.Kernel == "" {
		r.Kernel = m.Kernel().String()
	}
	for _, v := range m.Values() {
		r.Values[v.Name] = newValue(v)
	}
	for _, c := range m.Coefficients() {
		term := coefficient{Value: c.Value}
		if c.Input >= 0 {
			term.Input = phrase.ValidUTF8(m.inputName(c.Input))
		}
		if c.Level >= 0 {
			term.Level = phrase.ValidUTF8(m.x[c.Input].Levels[c.Level])
		}
		r.Coefficients = append(r.Coefficients, term)
	}
	for _, row := range m.Outliers() {
		r.Outliers = append(r.Outliers, row+1)
	}
	for _, a := range m.Alternatives() {
		r.Alternatives = append(r.Alternatives, alternative{a.Kernel.String(), a.Weight, a.Mean.String(), a.Transform, a.VaryingNoise})
	}
	r.addLevels(m.columns)
	r.addFlags(m, &j.config)
	return r
}

func newValue(v gp.Value) value {
	in := v.Interval
	if in == nil {
		return value{Value: v.Value}
	}
	entry := value{Value: v.Value, Lower: &in.Lower, Upper: &in.Upper}
	switch {
	case in.OpenBelow && in.OpenAbove:
		entry.Open = "both"
	case in.OpenBelow:
		entry.Open = "lower"
	case in.OpenAbove:
		entry.Open = "upper"
	}
	return entry
}

// addLevels gives the labels of each category, in the order that its values follow.
func (r *report) addLevels(c columns) {
	for j, input := range c.x {
		for _, label := range input.Levels {
			if r.Levels == nil {
				r.Levels = map[string][]string{}
			}
			name := phrase.ValidUTF8(c.inputName(j))
			r.Levels[name] = append(r.Levels[name], phrase.ValidUTF8(label))
		}
	}
}

// addFlags lists the arguments that give the most probable model. No flag holds a
// noise that differs by row, so that is asked for as it was, and learned again.
func (r *report) addFlags(m *model, config *gp.Config) {
	outliers := gp.NoOutliers
	if len(r.Outliers) > 0 {
		outliers = gp.FindOutliers
	}
	r.Flags = append(make([]string, 0, 16), "--kernel", r.Kernel, "--mean", r.Mean, "--transform", string(r.Transform), "--outliers", string(outliers))
	add := func(flag, value string) { r.Flags = append(r.Flags, flag, value) }
	_, byLevel := r.Values[levelNoiseName(0)]
	switch varying := m.Form().VaryingNoise; {
	case varying:
		add("--noise-var", "varying")
	case !byLevel:
		add("--noise-var", string(appendNumber(nil, r.NoiseVar)))
	case config.NoiseVar != kernels.Param{}:
		add("--noise-var", config.NoiseVar.String())
	}
	if m.hasErrorBars() {
		add("--yerr-scale", string(appendNumber(nil, m.YErrScale())))
	}
	if config.Estimate == gp.MaxLikelihood && (byLevel || m.Form().VaryingNoise) {
		add("--estimate", "ml")
	}
	if config.Neighbours > 0 {
		add("--neighbours", strconv.Itoa(config.Neighbours))
	}
}

// levelNoiseName is what the library calls the noise variance of a level.
func levelNoiseName(level int) string { return "noise_var[" + strconv.Itoa(level+1) + "]" }

// addLeaveOneOut adds the scores of the rows y, if that takes little time beside
// the fit. They pass over any row that cannot be left out.
func (r *report) addLeaveOneOut(ctx context.Context, m *model, y []float64) {
	const fewRows, manyRows = 1000, 100_000
	if learned := len(r.Values) > 0; r.N < 2 || r.N > fewRows && (!learned || r.N > manyRows || !m.isCheapToCheck()) {
		return
	}
	heldOut, err := m.HeldOut(ctx)
	if err != nil {
		return
	}
	var s scores
	for i, d := range heldOut {
		if isPrediction(d) {
			s.add(d, y[i])
		}
	}
	if s.N > 0 {
		s.finish()
		r.LeaveOneOut = &s
	}
}

// writeJSON writes v as one line.
func writeJSON(w io.Writer, v any) error {
	b := buffers.Get().(*[]byte)
	defer buffers.Put(b)
	text := bytes.NewBuffer((*b)[:0])
	encoder := json.NewEncoder(text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(v); err != nil {
		return err
	}
	// JSON itself lets through DEL, and the C1 controls, whose first byte is 0xc2.
	if *b = text.Bytes(); bytes.IndexByte(*b, 0x7f) >= 0 || bytes.IndexByte(*b, 0xc2) >= 0 {
		*b = []byte(phrase.Printable(strings.TrimSpace(text.String())) + "\n")
	}
	_, err := w.Write(*b)
	return err
}
