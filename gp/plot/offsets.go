package plot

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/krige/krige/gp/plot/internal/chart"
)

// alignSeries shifts the series onto each other if they lie so far apart that
// each would look flat, as do the readings of instruments with their own zero
// points. The one nearest to 0 stays, and the legend gives the shifts of the others.
func (s *subject) alignSeries(layers []chart.Layer) {
	const flat = 5 // the whole range, in ranges of the tallest series
	if len(s.series) == 1 {
		return
	}
	centres, tallest := make([]float64, len(s.series)), 0.0
	for i, one := range s.series {
		own := slices.DeleteFunc(slices.Clone(layers), func(l chart.Layer) bool { return l.Series != one.number })
		lo, hi := chart.Extent(own)
		tallest = max(tallest, hi-lo)
		centres[i] = average(own[slices.IndexFunc(own, func(l chart.Layer) bool { return l.Kind == chart.Mean })].Y)
	}
	if lo, hi := chart.Extent(layers); tallest == 0 || !(hi-lo > flat*tallest) {
		return
	}
	base := slices.MinFunc(centres, func(a, b float64) int { return cmp.Compare(math.Abs(a), math.Abs(b)) })
	exponent := math.Floor(math.Log10(tallest)) - 1 // shifts are round numbers, fine enough to align
	step := math.Pow(10, exponent)
	for i := range s.series {
		shift := step * math.Round((base-centres[i])/step)
		if shift != 0 {
			s.series[i].remark = fmt.Sprintf(" %+.*f", max(int(-exponent), 0), shift)
		}
		for _, l := range layers {
			if l.Series == s.series[i].number {
				moveLayer(l, func(_ int, y float64) float64 { return y + shift })
			}
		}
	}
	s.notef("shifted to overlap")
}

// moveLayer replaces each height of l, that of a bar or a band too, by its move at point i.
func moveLayer(l chart.Layer, move func(i int, y float64) float64) {
	for _, heights := range [][]float64{l.Y, l.Lower, l.Upper} {
		for i, y := range heights {
			heights[i] = move(i, y)
		}
	}
}
