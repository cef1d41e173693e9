package plot

import (
	"cmp"
	"encoding/binary"
	"slices"
	"strconv"
	"strings"

	"github.com/krige/krige/gp"
	"github.com/krige/krige/gp/plot/internal/chart"
	"github.com/krige/krige/linalg"
)

// A series is the rows that share a level of each category. A model without
// categories has one series.
type series struct {
	number int       // as chart.Layer counts it: from 1, or 0 if it is alone
	at     []float64 // a row of x with its levels, and the held values
	rows   []int     // those that are shown
	remark string    // follows its name in the legend
}

// splitSeries sorts the given rows into series, in the order of their levels.
// If there are more than limit, it keeps those with the most rows.
func (s *subject) splitSeries(rows []int, limit int) {
	categories := s.inputsOfKind(gp.Category)
	all := s.groupByLevels(rows, categories)
	slices.SortStableFunc(all, func(a, b series) int { return cmp.Compare(len(b.rows), len(a.rows)) })
	s.series = all[:min(len(all), limit)]
	slices.SortFunc(s.series, func(a, b series) int { return slices.Compare(a.at, b.at) })

	if len(s.series) > 1 {
		for i := range s.series {
			s.series[i].number = i + 1
		}
	} else {
		for _, j := range categories {
			s.notef("%s = %s", s.X[j].Label, s.levelName(j, s.series[0]))
		}
	}
	if len(all) > limit {
		s.notef("%d of %d levels, by most rows", limit, len(all))
	}
}

// groupByLevels returns a series for each combination of levels that the rows
// have and the user wants, and for each level that the user names. There is at least one.
func (s *subject) groupByLevels(rows, categories []int) (all []series) {
	index := map[string]int{}
	var key []byte
	seriesAt := func(x []float64) *series {
		key = key[:0]
		for _, j := range categories {
			key = binary.AppendUvarint(key, uint64(x[j]))
		}
		i, known := index[string(key)]
		if !known {
			i, index[string(key)] = len(all), len(all)
			all = append(all, series{at: slices.Clone(s.held)})
			for _, j := range categories {
				all[i].at[j] = x[j]
			}
		}
		return &all[i]
	}
	for _, row := range rows {
		x := s.data.X.Row(row)
		unwanted := func(j int) bool { return len(s.X[j].Levels) > 0 && !slices.Contains(s.X[j].Levels, int(x[j])) }
		if !slices.ContainsFunc(categories, unwanted) {
			found := seriesAt(x)
			found.rows = append(found.rows, row)
		}
	}
	for _, j := range categories {
		for _, level := range s.X[j].Levels {
			if !slices.ContainsFunc(all, func(one series) bool { return int(one.at[j]) == level }) {
				x := slices.Clone(s.held)
				x[j] = float64(level)
				seriesAt(x)
			}
		}
	}
	if len(all) == 0 {
		seriesAt(s.held)
	}
	return all
}

// levelName returns the name of the level that a series has in one category.
func (s *subject) levelName(input int, one series) string {
	level := int(one.at[input])
	if names := s.X[input].LevelNames; level < len(names) {
		return names[level]
	}
	return strconv.Itoa(level)
}

// seriesNames returns what the legend calls the series, or nil if there is only one.
func (s *subject) seriesNames() (names []string) {
	const longest = 24
	if len(s.series) == 1 {
		return nil
	}
	for _, one := range s.series {
		var parts []string
		for _, j := range s.inputsOfKind(gp.Category) {
			name := s.levelName(j, one)
			if _, err := strconv.ParseFloat(name, 64); err == nil { // a bare number explains nothing
				name = s.X[j].Label + " " + name
			}
			parts = append(parts, name)
		}
		names = append(names, chart.Printable(strings.Join(parts, ", "), longest)+one.remark)
	}
	return names
}

// nameIfAlone returns the name for the points of a lone series. Among several the
// points need none, since the legend shows them under their level's.
func (one series) nameIfAlone(name string) string {
	if one.number > 0 {
		return ""
	}
	return name
}

// along returns rows of x for the series, in which one input takes the given values.
func (one series) along(input int, values []float64) linalg.Matrix {
	x := linalg.NewMatrix(len(values), len(one.at))
	for i, v := range values {
		copy(x.Row(i), one.at)
		x.Row(i)[input] = v
	}
	return x
}

// splitOutliers returns the given rows in two lists.
func (s *subject) splitOutliers(rows []int) (ordinary, outliers []int) {
	for _, row := range rows {
		if s.outlier[row] {
			outliers = append(outliers, row)
		} else {
			ordinary = append(ordinary, row)
		}
	}
	return ordinary, outliers
}
