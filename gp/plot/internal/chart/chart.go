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

// A Chart is a row of panels under one title and one legend.
type Chart struct {
	Title  string
	Panels []Panel
}

// A Panel is a pair of axes and what is drawn between them.
type Panel struct {
	X, Y   Axis
	Field  *Field // lies under the layers; may be nil
	Layers []Layer
}

// A Kind says how a layer is drawn. Later kinds are painted over earlier ones.
type Kind int

// The kinds of layer. The X of a band or a curve must ascend.
const (
	Band      Kind = iota // the area within Y ± Err
	Draw                  // a faint curve
	Points                // dots, with bars of ± Err unless that is nil
	Reference             // a broken curve
	Mean                  // a strong curve
	Sites                 // dots that stand out on a field
)

// A Layer is a series of points, which must lie within the panel's axes. Only
// error bars may reach beyond. Values that are not finite leave a gap.
type Layer struct {
	Kind      Kind
	Name      string // in the legend
	X, Y, Err []float64
}

// at returns point i and its error, and whether they can be drawn.
func (l Layer) at(i int) (x, y, err float64, ok bool) {
	if l.Err != nil {
		err = l.Err[i]
	}
	x, y = l.X[i], l.Y[i]
	return x, y, err, finite(x) && finite(y) && finite(err)
}

// stretches yields the parts of l between its gaps.
func (l Layer) stretches() iter.Seq[Layer] {
	return func(yield func(Layer) bool) {
		for from := 0; from < len(l.X); from++ {
			to := from
			for ; to < len(l.X); to++ {
				if _, _, _, ok := l.at(to); !ok {
					break
				}
			}
			part := Layer{Kind: l.Kind, X: l.X[from:to], Y: l.Y[from:to]}
			if l.Err != nil {
				part.Err = l.Err[from:to]
			}
			if to > from && !yield(part) {
				return
			}
			from = to
		}
	}
}

// Extent returns the range of y that shows the layers. Error bars widen it by
// a quarter at most on each side, so that one huge bar cannot flatten the rest.
func Extent(layers []Layer) (lo, hi float64) {
	var solid, bars bounds
	for _, l := range layers {
		for i := range l.X {
			_, y, err, ok := l.at(i)
			if !ok {
				continue
			}
			if l.Kind == Points {
				bars.add(y - err)
				bars.add(y + err)
				err = 0
			}
			solid.add(y - err)
			solid.add(y + err)
		}
	}
	if bars.some {
		slack := solid.hi/4 - solid.lo/4
		solid.add(max(bars.lo, solid.lo-slack))
		solid.add(min(bars.hi, solid.hi+slack))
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
	some   bool
}

func (b *bounds) add(v float64) {
	switch {
	case !finite(v):
	case !b.some:
		*b = bounds{v, v, true}
	case v < b.lo:
		b.lo = v
	case v > b.hi:
		b.hi = v
	}
}

func finite(v float64) bool { return math.Abs(v) <= math.MaxFloat64 }

// painted returns the panel's layers from the bottom up. Points go over the
// curves if they are too few to bury them.
func (p Panel) painted(few func(Layer) bool) []Layer {
	height := func(l Layer) int {
		if l.Kind == Points && few(l) {
			return int(Sites)
		}
		return int(l.Kind)
	}
	return slices.SortedStableFunc(slices.Values(p.Layers), func(a, b Layer) int { return height(a) - height(b) })
}

// legend returns the first layer of each kind that has something to show.
func (c Chart) legend() []Layer {
	var entries []Layer
	for _, p := range c.Panels {
		for _, l := range p.Layers {
			if len(l.X) > 0 && !slices.ContainsFunc(entries, func(e Layer) bool { return e.Kind == l.Kind }) {
				entries = append(entries, l)
			}
		}
	}
	return entries
}

// printable returns at most limit characters of a user's text, with nothing
// left in it that XML forbids or a terminal would obey.
func printable(text string, limit int) string {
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
