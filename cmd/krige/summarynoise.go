package main

import (
	"math"
	"slices"

	"github.com/krige/krige/cmd/krige/internal/table"
	"github.com/krige/krige/gp"
	"github.com/krige/krige/linalg/phrase"
)

// addNoise gives the scatter of the rows, then the factor of any error bars.
func (s *summary) addNoise() {
	m := s.model
	varying := m.Form().VaryingNoise
	noise := s.inUnits(math.Sqrt(m.NoiseVar()))
	_, byLevel := s.values[levelNoiseName(0)]
	switch {
	case varying:
		noise += " in the median; it varies along the inputs"
	case byLevel:
		noise += " in the median"
	default:
		noise += intervalOfSD(s.values["noise_var"].Interval)
	}
	if m.hasErrorBars() {
		noise += ", on top of the error bars"
	}
	s.addf("Noise sd", "%s", noise)
	if byLevel {
		input := m.x[slices.IndexFunc(m.x, func(c table.Column) bool { return c.Category })]
		for level, label := range input.Levels {
			v := s.values[levelNoiseName(level)]
			s.addf("", "%s where %s is %s%s", rounded(math.Sqrt(v.Value), 4), shortName(input), shortLabel(label), intervalOfSD(v.Interval))
		}
	}
	if scale, learned := s.values["yerr_scale"]; learned || m.YErrScale() != 1 {
		s.addf("Error bars", "times %s%s", rounded(m.YErrScale(), 4), interval(scale.Interval))
	}
}

// intervalOfSD words the interval of a variance as that of its square root.
func intervalOfSD(in *gp.Interval) string {
	if in == nil {
		return ""
	}
	root := *in
	root.Lower, root.Upper = math.Sqrt(in.Lower), math.Sqrt(in.Upper)
	return interval(&root)
}

// addOutliers lists them by the lines on which the rows start.
func (s *summary) addOutliers(rowLines []int32) {
	var lines []int32
	for _, row := range s.model.Outliers() {
		lines = append(lines, rowLines[row])
	}
	if lines != nil {
		s.addf("Outliers", "%s, on %s", phrase.Plural(len(lines), "row"), listLines(lines, mostListed))
	}
}
