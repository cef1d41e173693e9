package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"math"
	"slices"
	"strings"

	"github.com/krige/krige/cmd/krige/internal/table"
	"github.com/krige/krige/gp"
	"github.com/krige/krige/gp/optimize"
	"github.com/krige/krige/linalg"
	"github.com/krige/krige/linalg/phrase"
)

func suggestCommand() command {
	return command{
		name:    "suggest",
		usage:   "MODEL --bounds LO:HI ... [flags]",
		summary: "say where to experiment next for the least or greatest y",
		details: `The output is CSV with a row for each experiment: its inputs, then the mean and
sd of the function there. Each has the greatest expected improvement, given
those before it. An outlier on the good side counts as an ordinary row.`,
		example: "krige suggest oven.model --bounds 150:250 --bounds 10:60 --maximize --count 4",
		minArgs: 1,
		maxArgs: 1,
		setup: func(flags *flag.FlagSet) action {
			var s suggestFlags
			listVar(flags, &s.bounds, "bounds", "search from `LO:HI`; the ends may be dates. Repeat it\nfor each input. One value or label holds an input there\n(default for a category: all its labels)")
			flags.BoolVar(&s.Maximize, "maximize", false, "seek the greatest y, not the least")
			intVar(flags, &s.Count, "count", 1, optimize.MaxCount, "suggest `K` experiments to run side by side (default 1)")
			seedVar(flags, &s.Seed)
			datesVar(flags, &s.dates)
			memoryVar(flags, &s.maxBytes)
			return s.run
		},
	}
}

type suggestFlags struct {
	optimize.Request
	bounds   []string // as typed, since their meaning depends on the model
	dates    string
	maxBytes int64
}

func (s *suggestFlags) run(ctx context.Context, env *env, args []string) error {
	m, err := loadModel(ctx, env, args[0], s.maxBytes)
	if err != nil {
		return err
	}
	if s.Space, err = s.space(env, m); err != nil {
		return err
	}
	env.progress.setf("searching")
	suggestions, err := optimize.Suggest(ctx, m.Model, s.Request)
	if err != nil {
		return err
	}
	m.noteApproximation(env)
	x, results := linalg.NewMatrix(len(suggestions), len(m.x)), linalg.NewMatrix(len(suggestions), 2)
	for i, next := range suggestions {
		copy(x.Row(i), next.X)
		copy(results.Row(i), []float64{next.Mean, math.Sqrt(next.Variance)})
	}
	return m.writeTable(ctx, env.stdout, m.header(nil, []string{"mean", "sd"}), x, results)
}

// space returns the values that each input of m may take. Drift and categories at
// the end may be left out, and are then as on a grid.
func (s *suggestFlags) space(env *env, m *model) ([]optimize.Param, error) {
	rows, given := m.Data().X, len(s.bounds)
	needsBounds := func(c table.Column) bool { return !c.Category && (!c.Drift || rows.Rows == 0) }
	if given > len(m.x) || slices.ContainsFunc(m.x[given:], needsBounds) {
		names := make([]string, len(m.x))
		for j := range names {
			names[j] = m.inputName(j)
		}
		return nil, usagef("give --bounds LO:HI once for each input (%s), not %s", strings.Join(names, ", "), phrase.Plural(given, "time"))
	}
	params := make([]optimize.Param, len(m.x))
	for j, input := range m.x {
		p := &params[j]
		switch {
		case j < given:
			var err error
			if *p, err = parseBounds(s.bounds[j], cmp.Or(s.dates, m.notation.Dates), input); err != nil {
				return nil, usagef("--bounds %s: %w", phrase.Quote(s.bounds[j]), err)
			}
			// Plain dates stay plain.
			p.Integer = input.Date && !hasTimeOfDay(p.Lo) && !hasTimeOfDay(p.Hi) && !list(rows).needsTime(j)
		case input.Category:
			p.Choices = len(input.Levels)
		default:
			average := defaultAxis(rows, j, input, 0).lo
			p.Lo, p.Hi = average, average
			env.notef("%v is held at its average; for other values, give it --bounds", input)
		}
	}
	return params, checkCorners(m, params)
}

// checkCorners refuses bounds that reach where m has no inputs, as past a pole.
func checkCorners(m *model, params []optimize.Param) error {
	corners := linalg.NewMatrix(2, len(params))
	for j, p := range params {
		corners.Row(0)[j], corners.Row(1)[j] = p.Lo, p.Hi
	}
	if fault := new(gp.Error); errors.As(m.Predict(make([]float64, 2), nil, corners), &fault) && fault.Row >= 0 {
		return usagef("--bounds: %w", withRow(fault, -1))
	}
	return nil
}

// parseBounds reads LO:HI or one value, or for a category one label or all.
// order is that of dates.
func parseBounds(text, order string, input table.Column) (optimize.Param, error) {
	if _, _, err := table.ParseValue(text, order); err != nil && !input.Category {
		if input.Date && !strings.Contains(text, ":") {
			return optimize.Param{}, err
		}
		if strings.Count(text, ":") != 1 {
			return optimize.Param{}, errors.New("want LO:HI, as in 0:10 or 2020-01-01:2020-12-31, or one value")
		}
		text += ":2" // the bounds are the ends of an axis
	}
	a, err := parseAxis(text, order, input)
	switch {
	case err != nil:
		return optimize.Param{}, err
	case a.lo > a.hi:
		return optimize.Param{}, errors.New("LO is above HI")
	case !input.Category || a.lo == a.hi:
		return optimize.Param{Lo: a.lo, Hi: a.hi}, nil
	case len(slices.Compact(slices.Sorted(slices.Values(a.levels)))) < len(input.Levels):
		return optimize.Param{}, errors.New("want one label, or all of them")
	}
	return optimize.Param{Choices: len(input.Levels)}, nil
}
