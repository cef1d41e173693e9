package modelfile

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/krige/krige/gp"
	"github.com/krige/krige/kernels"
	"github.com/krige/krige/linalg"
)

// What a form is in the file for.
const (
	roleMember      = "member"
	roleReserve     = "reserve"
	roleAlternative = "alternative"
)

// maxMembers bounds the members of a file, and its forms.
const maxMembers = 1000

// addMembers writes the members, and all else that learning found.
func (s *sections) addMembers(snapshot *gp.Snapshot) {
	var last *gp.Member
	for i := range snapshot.Members {
		m := &snapshot.Members[i]
		if last == nil || m.Form != last.Form || !slices.Equal(m.Outliers, last.Outliers) || !slices.Equal(m.Spans, last.Spans) {
			s.addForm(roleMember, m)
		}
		s.addMember(m)
		last = m
	}
	if snapshot.Reserve != nil {
		s.addForm(roleReserve, snapshot.Reserve)
		s.addMember(snapshot.Reserve)
	}
	for _, a := range snapshot.Alternatives {
		m := &gp.Member{Form: a.Form, Weight: a.Weight}
		s.addForm(roleAlternative, m)
		s.addMember(m)
	}
	if snapshot.Intervals != nil {
		var numbers []float64
		for _, in := range snapshot.Intervals {
			numbers = append(numbers, in.Lower, in.Upper, bit(in.OpenBelow), bit(in.OpenAbove))
		}
		s.addNumbers(tagIntervals, numbers...)
	}
	if snapshot.ValueDraws.Rows > 0 {
		s.addNumbers(tagDraws, snapshot.ValueDraws.Data...)
	}
}

func bit(b bool) float64 {
	if b {
		return 1
	}
	return 0
}

// addForm writes what the members that follow have in common.
func (s *sections) addForm(role string, m *gp.Member) {
	s.addTexts(tagForm, []string{role, m.Kernel.String(), m.Mean.String(), string(m.Transform), fmt.Sprint(m.VaryingNoise)})
	var outliers, spans []float64
	for _, o := range m.Outliers {
		outliers = append(outliers, float64(o.Row), o.Variance)
	}
	for _, span := range m.Spans {
		spans = append(spans, float64(span.Input), span.Lo, span.Hi)
	}
	if outliers != nil {
		s.addNumbers(tagOutliers, outliers...)
	}
	if spans != nil {
		s.addNumbers(tagSpans, spans...)
	}
}

func (s *sections) addMember(m *gp.Member) {
	s.addNumbers(tagMember, append([]float64{m.Weight, m.Jitter}, m.Values...)...)
}

// memberSection reads one of the sections that addMembers writes.
func (d *decoder) memberSection(tag string, content []byte) error {
	if tag == tagForm {
		return d.readForm(content)
	}
	numbers, err := decodeNumbers(content)
	group := map[string]int{tagOutliers: 2, tagSpans: 3, tagIntervals: 4}[tag]
	switch {
	case err != nil, group > 0 && len(numbers)%group != 0:
		return errLength
	case d.role == "":
		return errors.New("it follows no form")
	}
	switch tag {
	case tagOutliers:
		d.form.Outliers = nil
		for n := range slices.Chunk(numbers, group) {
			d.form.Outliers = append(d.form.Outliers, gp.Outlier{Row: index(n[0]), Variance: n[1]})
		}
	case tagSpans:
		d.form.Spans = nil
		for n := range slices.Chunk(numbers, group) {
			d.form.Spans = append(d.form.Spans, gp.NoiseSpan{Input: index(n[0]), Lo: n[1], Hi: n[2]})
		}
	case tagIntervals:
		for n := range slices.Chunk(numbers, group) {
			d.snapshot.Intervals = append(d.snapshot.Intervals, gp.Interval{Lower: n[0], Upper: n[1], OpenBelow: n[2] != 0, OpenAbove: n[3] != 0})
		}
	case tagDraws:
		values := len(d.snapshot.Intervals)
		if values == 0 || len(numbers)%values != 0 {
			return errLength
		}
		d.snapshot.ValueDraws = linalg.Matrix{Rows: len(numbers) / values, Cols: values, Stride: values, Data: numbers}
	case tagMember:
		return d.readMember(numbers)
	}
	return nil
}

// index returns v if it can be an index, and otherwise −1, which package gp refuses.
func index(v float64) int {
	if v < 0 || v > math.MaxInt32 || v != math.Trunc(v) {
		return -1
	}
	return int(v)
}

func (d *decoder) readForm(content []byte) error {
	texts, err := decodeTexts(content)
	if err != nil || len(texts) != 5 {
		return errLength
	}
	d.role, d.form = texts[0], gp.Member{Form: gp.Form{Transform: gp.Transform(texts[3]), VaryingNoise: texts[4] == "true"}}
	if d.form.Kernel, err = kernels.Parse(texts[1]); err != nil {
		return err
	}
	d.form.Mean, err = gp.ParseMean(texts[2])
	return err
}

func (d *decoder) readMember(numbers []float64) error {
	s, m := &d.snapshot, d.form
	switch {
	case len(numbers) < 2:
		return errLength
	case len(s.Members)+len(s.Alternatives) == maxMembers:
		return fmt.Errorf("it stands over %d times", maxMembers)
	}
	m.Weight, m.Jitter, m.Values = numbers[0], numbers[1], numbers[2:]
	switch d.role {
	case roleMember:
		s.Members = append(s.Members, m)
	case roleReserve:
		s.Reserve = &m
	case roleAlternative:
		s.Alternatives = append(s.Alternatives, gp.Alternative{Form: m.Form, Weight: m.Weight})
	default:
		return errors.New("its form has an unknown role")
	}
	return nil
}
