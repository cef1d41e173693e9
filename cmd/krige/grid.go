package main

import (
	"errors"
	"flag"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/krige/krige/cmd/krige/internal/table"
	"github.com/krige/krige/linalg"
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

// An axis is n evenly spaced values from lo to hi.
type axis struct {
	lo, hi float64
	n      int
	date   bool // the user wrote the ends as dates
}

func (a axis) at(i int) float64 {
	if i == a.n-1 {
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

// gridFlag holds each --grid as typed, since --dates may follow it.
type gridFlag []string

func (g *gridFlag) declare(flags *flag.FlagSet) {
	flags.Var(repeatable(func(text string) error {
		*g = append(*g, text)
		return nil
	}), "grid", "N even points, as `LO:HI:N`; the ends may be dates;\nrepeat it for each input")
}

// parse returns nil if the flag was not given.
func (g gridFlag) parse(order string) (grid, error) {
	var axes grid
	size := 1
	for _, text := range g {
		a, err := parseAxis(text, order)
		if err != nil {
			return nil, usagef("--grid %q: %w", shorten(text), err)
		}
		if a.n > maxGridPoints/size {
			return nil, usagef("--grid: the limit is %d points in all", maxGridPoints)
		}
		size *= a.n
		axes = append(axes, a)
	}
	return axes, nil
}

func parseAxis(text string, order string) (axis, error) {
	parts := strings.Split(text, ":")
	if len(parts) != 3 {
		return axis{}, errors.New("want LO:HI:N, as in 0:10:101 or 2020-01-01:2020-12-31:366")
	}
	lo, loDate, err := table.ParseValue(parts[0], order)
	if err != nil {
		return axis{}, err
	}
	hi, hiDate, err := table.ParseValue(parts[1], order)
	if err != nil {
		return axis{}, err
	}
	n, err := strconv.ParseFloat(parts[2], 64) // takes 1e6
	switch {
	case err != nil || n < 2 || n > maxGridPoints || n != math.Trunc(n):
		return axis{}, fmt.Errorf("want a whole N from 2 to the limit of %d", maxGridPoints)
	case loDate != hiDate:
		return axis{}, errors.New("one end is a date and the other a number")
	}
	a := axis{lo, hi, int(n), loDate}
	return a, a.check()
}

// check returns an error unless the grid is absent or suits the inputs.
func (g grid) check(c columns) error {
	if g != nil && len(g) != len(c.x) {
		names := make([]string, len(c.x))
		for i := range names {
			names[i] = c.inputName(i)
		}
		return usagef("give --grid once for each input (%s), not %s", strings.Join(names, ", "), plural(len(g), "time"))
	}
	for i, a := range g {
		if a.date && !c.x[i].Date {
			return usagef("--grid gives dates, but %s holds numbers", c.inputName(i))
		}
	}
	return nil
}

// orSpanning returns g, or if that is absent a grid over the range of x.
func (g grid) orSpanning(x linalg.Matrix, c columns) (grid, error) {
	switch {
	case g != nil:
		return g, nil
	case x.Rows == 0:
		return nil, errors.New("without rows there is no range for the curve; give --grid")
	case x.Cols > maxDefaultGridInputs:
		return nil, usagef("%d inputs are too many for a grid; use --save, then krige predict with a table of points", x.Cols)
	}
	g = make(grid, x.Cols)
	for j := range g {
		a := axis{n: defaultAxisPoints(x.Cols)}
		a.lo, a.hi = columnRange(x, j)
		switch span := a.hi - a.lo; {
		case span == 0:
			a.n = 1
		case x.Cols == 1 && c.x[0].Date && span >= minDailySpan && span <= maxDailySpan && !list(x).needsTime(0):
			a.n = int(span) + 1
		}
		if err := a.check(); err != nil {
			return nil, fmt.Errorf("%s: %w; give --grid", c.inputName(j), err)
		}
		g[j] = a
	}
	return g, nil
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
