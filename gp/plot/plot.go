// Package plot draws a fitted model, as SVG or as text for a terminal.
//
// What is drawn depends on how many inputs vary. Categories, drifts and inputs
// that an [Axis] holds at one value do not count.
//
//   - One: the observations with their error bars, the mean, the band that holds
//     the function with 95% probability, and the wider one for new observations.
//     Each level of a category has a curve and a colour of its own. Levels
//     that lie far apart are shifted to overlap, by amounts that the legend gives.
//   - Two: maps of the mean and of its standard deviation, for one level. They
//     keep their true shape where the kernel or the names of the inputs show
//     that these share a unit.
//   - None, or more: each observation against its prediction from all the others.
//
// Bands run between quantiles, and average over the members of the model.
// Outliers are marked, and one that would flatten the rest is put at the edge.
//
// The size of the output does not grow with the data. Points that would overlap
// are merged, and none is left out.
package plot

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/krige/krige/gp"
	"github.com/krige/krige/gp/plot/internal/chart"
)

// An Axis describes one input of the model.
type Axis struct {
	Label string // if empty, the input's name in the model
	Date  bool   // values are days since 1970-01-01, UTC

	// Lo and Hi bound what is shown. If both are 0 it is the range of the
	// data; where that is empty or one value, a few of the kernel's lengths.
	//
	// A drift without a range is held at its average, and the observations are
	// moved there along its slope.
	Lo, Hi float64

	// Points is the count of even steps at which the model is evaluated, ends
	// included; 0 picks one. Counts finer than a picture can show are lowered.
	//
	// 1 holds the input at Lo, which Hi must equal. The observations shown are
	// then those at that value or, if there are none, those near it.
	Points int

	// LevelNames are what the legend calls the levels of a category.
	LevelNames []string
	// Levels are those to draw, or nil for all that have rows. Of more than ten,
	// or more than one on a map, those with the most rows are drawn.
	Levels []int
}

// Options say how a model is drawn. The zero value is ready to use. Any text
// is safe: markup stays text, and control characters are replaced.
type Options struct {
	Title  string
	X      []Axis // one for each input, or fewer
	YLabel string

	// ReverseY puts small values of y at the top, as magnitudes need. Maps have
	// no such axis.
	ReverseY bool

	// Fold draws a model of one input against the phase of its kernel's period,
	// counted from x = 0. Of several that is the first or, in a kernel that was
	// chosen, the strongest. What the mean and the terms that do not repeat with
	// it explain is taken out of the observations. The curves are those of the
	// cycle that holds the median x, whatever Lo and Hi say.
	Fold bool

	// Variogram draws the empirical variogram of what the mean leaves of y, or of
	// ln y under a logarithm, and the model's over it. Both average the same
	// pairs of rows: all of them, or a fixed sample if there are over 500,000.
	// Distance is that of the kernel, a pair is always of one level, and
	// outliers are left out.
	Variogram bool

	// Draws is the count of functions drawn at random from a model of one
	// input, at most 100. One Seed gives the same draws.
	Draws int
	Seed  uint64

	// Reference is a curve to compare a model of one input with, or its first
	// level. It has gaps where it is not finite.
	Reference func(x float64) float64

	// Width and Height are in pixels for SVG, from 200 to 4000. For Text they
	// are the most columns and lines, from 20 × 10 to 1000 × 1000. A size outside
	// these limits is moved to the nearest, and 0 picks one.
	Width, Height int

	// Color lets Text use ANSI colours.
	Color bool
}

const maxDraws = 100

// SVG writes a picture of m as an svg element, which is also a whole file. It
// has no background, and its colours suit both white and dark pages.
func SVG(w io.Writer, m *gp.Model, o Options) error {
	width := sizeWithin(o.Width, 900, 200, 4000)
	return write(w, m, o, width, func(c chart.Chart) []byte {
		if o.Height == 0 {
			return c.SVG(width, 0)
		}
		return c.SVG(width, min(max(o.Height, 200), 4000))
	})
}

// Text writes a picture of m as lines of UTF-8 text, with no control codes
// unless o.Color is set.
func Text(w io.Writer, m *gp.Model, o Options) error {
	const dotsPerCell = 2
	width := sizeWithin(o.Width, 80, 20, 1000)
	return write(w, m, o, dotsPerCell*width, func(c chart.Chart) []byte {
		return c.Text(width, sizeWithin(o.Height, 24, 10, 1000), o.Color)
	})
}

// sizeWithin returns the given size, or the usual one for 0, moved within limits.
func sizeWithin(given, usual, least, most int) int {
	return min(max(cmp.Or(given, usual), least), most)
}

func write(w io.Writer, m *gp.Model, o Options, detail int, render func(chart.Chart) []byte) error {
	if w == nil {
		return errors.New("plot: the writer is nil")
	}
	c, err := describe(m, o, detail)
	if err == nil {
		_, err = w.Write(render(c))
	}
	if err != nil {
		return fmt.Errorf("plot: %w", err)
	}
	return nil
}

// describe returns a chart of m for a picture that can show detail dots across.
func describe(m *gp.Model, o Options, detail int) (chart.Chart, error) {
	s, err := newSubject(m, o, detail)
	if err != nil {
		return chart.Chart{}, err
	}
	var panels []chart.Panel
	switch varying := len(s.varying); {
	case varying != 1 && o.needsCurve():
		err = fmt.Errorf("folding, draws and a reference curve need a model of one input, not %d", varying)
	case o.Variogram:
		panels, err = s.variogram()
	case o.Fold:
		panels, err = s.folded()
	case varying == 1:
		panels, err = s.curve()
	case varying == 2:
		panels, err = s.maps()
	default:
		panels, err = s.leaveOneOut()
	}
	if s.approximate() {
		s.notef("approximate, from nearest neighbours")
	}
	return chart.Chart{Title: o.Title, Series: s.seriesNames(), Notes: s.notes, Panels: panels}, err
}

func (o Options) needsCurve() bool { return o.Fold || o.Draws > 0 || o.Reference != nil }

func (o Options) check(inputs []gp.Input) error {
	switch {
	case len(o.X) > len(inputs):
		return fmt.Errorf("more axes (%d) than the model has inputs (%d)", len(o.X), len(inputs))
	case o.Draws < 0 || o.Draws > maxDraws:
		return fmt.Errorf("the count of draws must be from 0 to %d, not %d", maxDraws, o.Draws)
	case o.Variogram && o.needsCurve():
		return errors.New("a variogram has no folding, draws or reference curve")
	}
	for i, a := range o.X {
		if math.IsNaN(a.Hi-a.Lo) || math.IsInf(a.Lo, 0) || math.IsInf(a.Hi, 0) {
			return fmt.Errorf("the range of input %d, %g to %g, is not finite", i+1, a.Lo, a.Hi)
		}
		if a.Points < 0 || a.Points == 1 && a.Lo != a.Hi {
			return fmt.Errorf("the range of input %d needs at least 2 points, not %d", i+1, a.Points)
		}
		for _, level := range a.Levels {
			if level < 0 || level >= inputs[i].Levels {
				return fmt.Errorf("input %d has no level %d", i+1, level)
			}
		}
	}
	return nil
}
