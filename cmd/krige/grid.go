package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/krige/krige/cmd/krige/internal/table"
	"github.com/krige/krige/linalg"
	"github.com/krige/krige/linalg/phrase"
)

const (
	maxGridPoints = 100_000_000

	// A grid that the user has not sized has about this many points.
	defaultCurvePoints = 500
	defaultMapPoints   = 10_000
	// Plain dates that span so many days get a point for each, and stay plain.
	minDailySpan, maxDailySpan = 100, 10_000
	// With two points to an input, it passes a million beyond this many inputs.
	maxDefaultGridInputs = 20
)

// An axis is n evenly spaced values from lo to hi, or n levels of a category.
type axis struct {
	lo, hi float64
	n      int
	levels []float64
}

func heldAt(v float64) axis { return axis{lo: v, hi: v, n: 1} }

func overLevels(levels []float64) axis {
	return axis{slices.Min(levels), slices.Max(levels), len(levels), levels}
}

// within reports whether no value of the axis is farther from 0 than limit.
func (a axis) within(limit float64) bool { return max(math.Abs(a.lo), math.Abs(a.hi)) <= limit }

func (a axis) at(i int) float64 {
	switch {
	case a.levels != nil:
		return a.levels[i]
	case i == a.n-1:
		return a.hi
	}
	return a.lo + (a.hi-a.lo)*float64(i)/float64(a.n-1)
}

// check refuses an axis on which at would overflow.
func (a axis) check() error {
	if math.IsInf((a.hi-a.lo)*float64(a.n-1), 0) {
		return errors.New("the range is too wide to compute with")
	}
	return nil
}

// A grid is every combination of its axes' values, the last varying fastest.
type grid []axis

// gridFlag holds each --grid as typed, since its meaning depends on the table.
type gridFlag []string

func (g *gridFlag) declare(flags *flag.FlagSet) {
	flags.Var(repeatable(func(text string) error {
		*g = append(*g, text)
		return nil
	}), "grid", "N even points, as `LO:HI:N`; the ends may be dates.\nRepeat it for each input. One value holds an input there,\nand a category takes labels, such as g,r (default: all)")
}

// parse returns the axes that were given for the inputs c, or nil if there are
// none. Drift and categories at the end may be left out. order is that of dates.
func (g gridFlag) parse(order string, c columns) (grid, error) {
	isNumber := func(c table.Column) bool { return !c.Drift && !c.Category }
	if g != nil && (len(g) > len(c.x) || slices.ContainsFunc(c.x[len(g):], isNumber)) {
		names := make([]string, len(c.x))
		for i := range names {
			names[i] = c.inputName(i)
		}
		return nil, usagef("give --grid once for each input (%s), not %s", strings.Join(names, ", "), phrase.Plural(len(g), "time"))
	}
	var axes grid
	for j, text := range g {
		a, err := parseAxis(text, order, c.x[j])
		if err != nil {
			return nil, usagef("--grid %s: %w", phrase.Quote(text), err)
		}
		axes = append(axes, a)
	}
	return axes, axes.checkSize()
}

func parseAxis(text, order string, input table.Column) (axis, error) {
	if input.Category {
		return parseLevels(text, input)
	}
	parts := strings.Split(text, ":")
	if _, _, err := table.ParseValue(text, order); err == nil || len(parts) == 1 && input.Date {
		parts = []string{text, text, "1"}
	}
	if len(parts) != 3 {
		return axis{}, errors.New("want LO:HI:N, as in 0:10:101 or 2020-01-01:2020-12-31:366, or one value")
	}
	lo, loDate, loErr := table.ParseValue(parts[0], order)
	hi, hiDate, hiErr := table.ParseValue(parts[1], order)
	n, err := strconv.ParseFloat(parts[2], 64) // takes 1e6
	switch {
	case loErr != nil || hiErr != nil:
		return axis{}, cmp.Or(loErr, hiErr)
	case err != nil || n < 1 || n == 1 && lo != hi || n > maxGridPoints || n != math.Trunc(n):
		return axis{}, fmt.Errorf("want a whole N from 2 to the limit of %d", maxGridPoints)
	case loDate != hiDate:
		return axis{}, errors.New("one end is a date and the other a number")
	case loDate && !input.Date:
		return axis{}, fmt.Errorf("it gives dates, but %v holds numbers", input)
	}
	if input.Date && !loDate && order != table.Number && passesForDate(parts[0]) && passesForDate(parts[1]) {
		return axis{}, fmt.Errorf("%v holds dates, and a number would count days since 1970; write dates such as 2019-11-25, "+
			"or give --dates ymd for 20191125, or --dates number", input)
	}
	a := axis{lo: lo, hi: hi, n: int(n)}
	return a, a.check()
}

// passesForDate reports whether a number looks like a year, or like a date without marks.
func passesForDate(number string) bool {
	const firstYear, lastYear = 1800, 2200
	v, packed, _ := table.ParseValue(number, table.YMD)
	return packed || v == math.Trunc(v) && firstYear <= v && v <= lastYear
}

// parseLevels reads one label, or several with commas between them.
func parseLevels(text string, input table.Column) (axis, error) {
	labels := strings.Split(text, ",")
	if slices.Contains(input.Levels, text) {
		labels = []string{text}
	}
	levels := make([]float64, len(labels))
	for i, label := range labels {
		if levels[i] = float64(slices.Index(input.Levels, strings.TrimSpace(label))); levels[i] < 0 {
			return axis{}, fmt.Errorf("%v has no level %s; choose from %s", input, phrase.Quote(label), listLabels(input.Levels))
		}
	}
	return overLevels(levels), nil
}

func (g grid) checkSize() error {
	size := 1
	for _, a := range g {
		if a.n > maxGridPoints/size {
			return usagef("--grid: the limit is %d points in all", maxGridPoints)
		}
		size *= a.n
	}
	return nil
}

// completed returns g with an axis for each input that it leaves out. A number
// then spans the rows x, a drift is held at their average, and a category has their levels.
func (g grid) completed(x linalg.Matrix, c columns) (grid, error) {
	numbers := c.countNumbers()
	switch {
	case len(g) == len(c.x):
		return g, nil
	case x.Rows == 0:
		return nil, errors.New("without rows there is no range for the curve; give --grid for each input")
	case g == nil && numbers > maxDefaultGridInputs:
		return nil, usagef("%d inputs are too many for a grid; use --save, then krige predict with a table of points", numbers)
	}
	g = slices.Clone(g)
	for j := len(g); j < len(c.x); j++ {
		a := defaultAxis(x, j, c.x[j], numbers)
		if err := a.check(); err != nil {
			return nil, fmt.Errorf("%s: %w; give --grid", c.inputName(j), err)
		}
		g = append(g, a)
	}
	return g, g.checkSize()
}

// noteHeldDrift tells the user of each drift that g leaves out.
func (g grid) noteHeldDrift(env *env, c columns) {
	for _, input := range c.x[len(g):] {
		if input.Drift {
			env.notef("%v is held at its average; for other values, give a --grid or predict at a table of points", input)
		}
	}
}

// defaultAxis returns that of input j of the rows x, which have so many inputs that are numbers.
func defaultAxis(x linalg.Matrix, j int, input table.Column, numbers int) axis {
	switch {
	case input.Category:
		return overLevels(slices.Compact(slices.Sorted(slices.Values(x.Col(j)))))
	case input.Drift:
		average := 0.0
		for _, v := range x.Col(j) {
			average += v / float64(x.Rows)
		}
		return heldAt(average)
	}
	a := axis{n: defaultAxisPoints(numbers)}
	a.lo, a.hi = columnRange(x, j)
	switch span := a.hi - a.lo; {
	case span == 0:
		a.n = 1
	case numbers == 1 && input.Date && span >= minDailySpan && span <= maxDailySpan && !list(x).needsTime(j):
		a.n = int(span) + 1
	}
	return a
}

// columnRange returns the least and the greatest value in column j.
func columnRange(x linalg.Matrix, j int) (lo, hi float64) {
	lo, hi = math.Inf(1), math.Inf(-1)
	for i := range x.Rows {
		v := x.Data[i*x.Stride+j]
		lo, hi = min(lo, v), max(hi, v)
	}
	return lo, hi
}

func defaultAxisPoints(inputs int) int {
	if inputs == 1 {
		return defaultCurvePoints
	}
	return max(2, int(math.Round(math.Pow(defaultMapPoints, 1/float64(inputs)))))
}

func (g grid) size() int {
	size := 1
	for _, a := range g {
		size *= a.n
	}
	return size
}

func (g grid) slice(from, to int) linalg.Matrix {
	x := linalg.NewMatrix(to-from, len(g))
	for i := range x.Rows {
		row, rest := x.Row(i), from+i
		for j := len(g) - 1; j >= 0; j-- {
			row[j] = g[j].at(rest % g[j].n)
			rest /= g[j].n
		}
	}
	return x
}

func (g grid) needsTime(input int) bool {
	for i := range g[input].n {
		if hasTimeOfDay(g[input].at(i)) {
			return true
		}
	}
	return false
}
