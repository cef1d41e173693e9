// Package plot draws a fitted model, as SVG or as text for a terminal.
//
// The count of inputs decides what is drawn:
//
//   - One: the observations with their error bars, the mean, and the band that
//     holds the function with 95% probability. New observations scatter more
//     widely, by the noise.
//   - Two: maps of the mean and of its standard deviation.
//   - More: each observation against its prediction from all the others.
//
// The size of the output does not grow with the data. Points that would overlap
// are merged, and none is sampled away, so outliers stay in view.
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
	Label string
	Date  bool // values are days since 1970-01-01, UTC

	// Lo and Hi bound what is shown. If both are 0 it is the range of the
	// data; where that is empty or one value, a few of the kernel's lengths.
	Lo, Hi float64

	// Points is the count of even steps at which the model is evaluated, ends
	// included; 0 picks one. Counts finer than a picture can show are lowered.
	Points int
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
	// counted from x = 0. What the terms without a period explain is taken out
	// of the observations. The curves are those of the cycle that holds the
	// median x, whatever Lo and Hi say.
	Fold bool

	// Draws is the count of functions drawn at random from a model of one
	// input, at most 100. One Seed gives the same draws.
	Draws int
	Seed  uint64

	// Reference is a curve to compare a model of one input with. It has gaps
	// where it is not finite.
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
	width := size(o.Width, 900, 200, 4000)
	return write(w, m, o, width, func(c chart.Chart) []byte {
		return c.SVG(width, size(o.Height, 460, 200, 4000))
	})
}

// Text writes a picture of m as lines of UTF-8 text, with no control codes
// unless o.Color is set.
func Text(w io.Writer, m *gp.Model, o Options) error {
	const dotsPerCell = 2
	width := size(o.Width, 80, 20, 1000)
	return write(w, m, o, dotsPerCell*width, func(c chart.Chart) []byte {
		return c.Text(width, size(o.Height, 24, 10, 1000), o.Color)
	})
}

func size(given, usual, least, most int) int {
	return min(max(cmp.Or(given, usual), least), most)
}

func write(w io.Writer, m *gp.Model, o Options, detail int, render func(chart.Chart) []byte) error {
	if w == nil {
		return errors.New("plot: the writer is nil")
	}
	panels, err := describe(m, o, detail)
	if err == nil {
		_, err = w.Write(render(chart.Chart{Title: o.Title, Panels: panels}))
	}
	if err != nil {
		return fmt.Errorf("plot: %w", err)
	}
	return nil
}

// describe returns the panels of a picture that can show detail dots across.
func describe(m *gp.Model, o Options, detail int) ([]chart.Panel, error) {
	if m == nil {
		return nil, errors.New("the model is nil")
	}
	_, inputs := m.Dims()
	if err := o.check(inputs); err != nil {
		return nil, err
	}
	s := subject{m, m.Data(), detail, o}
	s.YLabel = cmp.Or(o.YLabel, "y")
	switch {
	case o.Fold:
		return s.folded()
	case inputs == 1:
		return s.curve()
	case inputs == 2:
		return s.maps()
	}
	return s.leaveOneOut()
}

func (o Options) check(inputs int) error {
	switch {
	case len(o.X) > inputs:
		return fmt.Errorf("more axes (%d) than the model has inputs (%d)", len(o.X), inputs)
	case o.Draws < 0 || o.Draws > maxDraws:
		return fmt.Errorf("the count of draws must be from 0 to %d, not %d", maxDraws, o.Draws)
	case inputs != 1 && (o.Fold || o.Draws > 0 || o.Reference != nil):
		return fmt.Errorf("folding, draws and a reference curve need a model of one input, not %d", inputs)
	}
	for i, a := range o.X {
		if math.IsNaN(a.Hi-a.Lo) || math.IsInf(a.Lo, 0) || math.IsInf(a.Hi, 0) {
			return fmt.Errorf("the range of input %d, %g to %g, is not finite", i+1, a.Lo, a.Hi)
		}
		if a.Points < 0 || a.Points == 1 {
			return fmt.Errorf("input %d needs at least 2 points, not %d", i+1, a.Points)
		}
	}
	return nil
}
