// Package chart describes a figure in the units of its data, and draws that
// one description as SVG or as terminal text. It knows nothing of models.
package chart

import (
	"iter"
	"math"
	"slices"
	"strings"
	"unicode"
)

// A Chart is some panels under one title and one legend.
type Chart struct {
	Title  string
	Series []string // the names of at most MaxSeries groups of layers
	Notes  []string // these end the legend
	Panels []Panel
}

// MaxSeries is how many series can be told apart by their colours and marks.
const MaxSeries = 10

// A Panel is a pair of axes and what is drawn between them.
type Panel struct {
	X, Y   Axis
	Aspect float64 // its height over its width, or 0 to fill the room
	Field  *Field  // lies under the layers; may be nil
	Layers []Layer
}

// A Kind says how a layer is drawn. Later kinds are painted over earlier ones.
type Kind int

// The kinds of layer. The X of a band or a curve must ascend.
const (
	OuterBand Kind = iota // a fainter band, around another
	Band                  // the area from Lower to Upper
	Draw                  // a faint curve
	Points                // dots, with bars from Lower to Upper unless those are nil
	Reference             // a broken curve
	Mean                  // a strong curve
	Sites                 // dots on a field, in its colours for Values unless that is nil
	Outliers              // crosses, or arrowheads at the edge for those beyond it
)

// A Layer is a list of points. What lies beyond the panel's axes is drawn at
// their ends. Values that are not finite leave a gap.
type Layer struct {
	Kind   Kind
	Name   string // in the legend
	Series int    // which of the chart's it belongs to, counted from 1, or 0, or Neutral

	X, Y, Lower, Upper, Values []float64
}

// Neutral is the Series of a layer that is grey, so as not to be taken for part of one.
const Neutral = -1

// span returns Lower and Upper, or Y twice if there are none.
func (l Layer) span() (lower, upper []float64) {
	if l.Lower == nil {
		return l.Y, l.Y
	}
	return l.Lower, l.Upper
}

// drawable reports whether all the numbers of point i are finite.
func (l *Layer) drawable(i int) bool {
	return finite(l.X[i]) && finite(l.Y[i]) && (l.Lower == nil || finite(l.Lower[i]) && finite(l.Upper[i]))
}

// stretches yields the parts of l between its gaps.
func (l Layer) stretches() iter.Seq[Layer] {
	return func(yield func(Layer) bool) {
		for from := 0; from < len(l.X); from++ {
			to := from
			for to < len(l.X) && l.drawable(to) {
				to++
			}
			part := Layer{Kind: l.Kind, X: l.X[from:to], Y: l.Y[from:to]}
			if l.Lower != nil {
				part.Lower, part.Upper = l.Lower[from:to], l.Upper[from:to]
			}
			if to > from && !yield(part) {
				return
			}
			from = to
		}
	}
}

// Extent returns the range of y that shows the layers. So that nothing flattens
// the rest, error bars widen it by a quarter at most on each side, and it takes
// in only the outliers that are as near.
func Extent(layers []Layer) (lo, hi float64) {
	var solid, bars bounds
	var outliers []float64
	for _, l := range layers {
		if l.Kind == Outliers {
			outliers = append(outliers, l.Y...)
			continue
		}
		ends := &solid
		if l.Kind == Points {
			ends = &bars
		}
		lower, upper := l.span()
		for i, y := range l.Y {
			if l.drawable(i) {
				solid.add(y)
				ends.add(lower[i])
				ends.add(upper[i])
			}
		}
	}
	slack := solid.hi/4 - solid.lo/4
	floor, ceiling := solid.lo-slack, solid.hi+slack
	if bars.found {
		solid.add(max(bars.lo, floor))
		solid.add(min(bars.hi, ceiling))
	}
	for _, y := range outliers {
		if floor <= y && y <= ceiling {
			solid.add(y)
		}
	}
	return solid.lo, solid.hi
}

// Range returns the least and the greatest finite value, or zeros if there is none.
func Range(values []float64) (lo, hi float64) {
	var b bounds
	for _, v := range values {
		b.add(v)
	}
	return b.lo, b.hi
}

// bounds encloses the finite values added to it.
type bounds struct {
	lo, hi float64
	found  bool // any value was added
}

func (b *bounds) add(v float64) {
	switch {
	case !finite(v):
	case !b.found:
		*b = bounds{v, v, true}
	case v < b.lo:
		b.lo = v
	case v > b.hi:
		b.hi = v
	}
}

func finite(v float64) bool { return math.Abs(v) <= math.MaxFloat64 }

// paintOrder returns the panel's layers from the bottom up. Points go over the
// curves if there are at most fewPoints, too few to bury them.
func (p Panel) paintOrder(fewPoints int) []Layer {
	few := p.count(Points) <= fewPoints
	height := func(l Layer) int {
		if l.Kind == Points && few {
			return int(Sites)
		}
		return int(l.Kind)
	}
	return slices.SortedStableFunc(slices.Values(p.Layers), func(a, b Layer) int { return height(a) - height(b) })
}

// count returns the number of points in the layers of one kind.
func (p Panel) count(kind Kind) (n int) {
	for _, l := range p.Layers {
		if l.Kind == kind {
			n += len(l.X)
		}
	}
	return n
}

// legend returns an entry for each series, then the first layer of each kind
// that has something to show. Their names are printable.
func (c Chart) legend() []Layer {
	const longestName = 60
	var series, kinds []Layer
	for i, name := range c.Series {
		series = append(series, Layer{Kind: Points, Name: Printable(name, longestName), Series: i + 1})
	}
	for _, p := range c.Panels {
		for _, l := range p.Layers {
			if len(l.X) == 0 || l.Name == "" || slices.ContainsFunc(kinds, func(e Layer) bool { return e.Kind == l.Kind }) {
				continue
			}
			if l.Name = Printable(l.Name, longestName); l.Series > 0 {
				l.Series = Neutral
			}
			if l.Kind == Sites && len(l.X) > crowd {
				l.Name += " where shaded"
			}
			kinds = append(kinds, l)
		}
	}
	return append(series, kinds...)
}

// Printable returns at most limit characters of a user's text, with nothing
// left in it that XML forbids or a terminal would obey.
func Printable(text string, limit int) string {
	runes := []rune(strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return ' '
		case unicode.IsGraphic(r):
			return r
		case unicode.Is(unicode.Cf, r): // invisible, but may reorder the line
			return -1
		}
		return unicode.ReplacementChar
	}, text))
	if len(runes) > limit {
		return string(runes[:max(limit-1, 0)]) + "…"
	}
	return string(runes)
}
