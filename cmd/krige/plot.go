package main

import (
	"cmp"
	"context"
	"flag"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/krige/krige/gp/plot"
	"github.com/krige/krige/kernels/eval"
)

const maxPlotDraws = 100

func plotCommand() command {
	return command{
		name:    "plot",
		usage:   "MODEL [FILE.svg] [flags]",
		summary: "draw a saved model as SVG, or in the terminal",
		details: `One input gives the points, the mean and its 95% bands, for each level of a
category. Two give maps of the mean and the sd. More give each observation
against its prediction from the others, unless --grid holds the rest at one
value each. Without FILE.svg the plot is drawn as text.`,
		example: "krige plot star.model star.svg --reverse-y --fold",
		minArgs: 1,
		maxArgs: 2,
		setup: func(flags *flag.FlagSet) action {
			var p plotFlags
			p.style.declare(flags)
			flags.BoolVar(&p.style.variogram, "variogram", false, "plot the empirical variogram, and the model's over it")
			p.grid.declare(flags)
			datesVar(flags, &p.dates)
			memoryVar(flags, &p.maxBytes)
			return p.run
		},
	}
}

type plotFlags struct {
	style    plotStyle
	grid     gridFlag
	dates    string
	maxBytes int64
}

func (p *plotFlags) run(ctx context.Context, env *env, args []string) error {
	var svg *output
	var err error
	if len(args) == 2 {
		if svg, err = newOutputs(env, args[0]).addPlot("the plot", args[1]); err != nil {
			return err
		}
	}
	m, err := loadModel(ctx, env, args[0], p.maxBytes)
	if err != nil {
		return err
	}
	g, err := p.grid.parse(cmp.Or(p.dates, m.notation.Dates), m.columns)
	if err != nil {
		return err
	}
	k, err := m.compile(m.Kernel())
	if err != nil {
		return err
	}
	if err := p.style.check(m.columns, k, g); err != nil {
		return err
	}
	if svg == nil {
		return p.style.writeText(env, m, g)
	}
	return p.style.writeSVG(ctx, svg, m, g)
}

// addPlot is add for an SVG. It refuses a name that promises another format,
// which also saves a table that was given in the plot's place.
func (o *outputs) addPlot(flag, path string) (*output, error) {
	others := []string{".png", ".jpg", ".jpeg", ".gif", ".pdf", ".eps", ".csv", ".tsv", ".txt", ".dat", ".tbl"}
	if slices.Contains(others, strings.ToLower(filepath.Ext(path))) {
		return nil, usagef("%s %s: plots are written as SVG; give a name that ends in .svg", flag, path)
	}
	return o.add(flag, path)
}

// plotStyle holds the flags of every command that draws.
type plotStyle struct {
	reverseY, fold bool
	variogram      bool
	draws          int
	seed           uint64
}

func (s *plotStyle) declare(flags *flag.FlagSet) {
	flags.BoolVar(&s.reverseY, "reverse-y", false, "plot small y at the top, as for magnitudes")
	flags.BoolVar(&s.fold, "fold", false, "plot against the phase of the kernel's period")
	intVar(flags, &s.draws, "draws", 0, maxPlotDraws, "add `K` random curves to the plot")
	seedVar(flags, &s.seed)
}

// check returns an error unless a model of these columns and this kernel, which
// may still be to learn, can be drawn so on g. A kernel of nil is still to be chosen.
func (s plotStyle) check(c columns, k *eval.Evaluator, g grid) error {
	varying := 0
	for i, input := range c.x {
		given := i < len(g)
		if !input.Category && (given && g[i].n > 1 || !given && (!input.Drift || c.countNumbers() == 0)) {
			varying++
		}
	}
	switch {
	case s.variogram && (s.fold || s.draws > 0 || s.reverseY):
		return usagef("--variogram excludes --fold, --draws and --reverse-y")
	case (s.fold || s.draws > 0) && varying != 1:
		return usagef("--fold and --draws need a model of one input, not %d; --grid can hold the others at one value", varying)
	case s.fold && k != nil && !hasPeriod(k.Root()):
		return usagef("--fold needs a kernel with a period: cycle, periodic or sho")
	}
	return nil
}

func (s plotStyle) options(c columns, g grid) plot.Options {
	o := plot.Options{
		YLabel: c.targetName(), ReverseY: s.reverseY,
		Fold: s.fold, Variogram: s.variogram, Draws: s.draws, Seed: s.seed,
	}
	for i, input := range c.x {
		a := plot.Axis{Label: c.inputName(i), Date: input.Date, LevelNames: input.Levels}
		switch {
		case i >= len(g):
		case input.Category:
			for _, level := range g[i].levels {
				a.Levels = append(a.Levels, int(level))
			}
		default:
			a.Lo, a.Hi, a.Points = g[i].lo, g[i].hi, g[i].n
		}
		o.X = append(o.X, a)
	}
	return o
}

func (s plotStyle) writeSVG(ctx context.Context, out *output, m *model, g grid) error {
	return out.write(ctx, func(w io.Writer) error {
		out.env.progress.setf("plotting")
		return plot.SVG(w, m.Model, s.options(m.columns, g))
	})
}

func (s plotStyle) writeText(env *env, m *model, g grid) error {
	env.progress.setf("plotting")
	o := s.options(m.columns, g)
	o.Width, o.Height, o.Color = env.width, 20, env.color
	return plot.Text(env.stdout, m.Model, o)
}

func hasPeriod(n *eval.Node) bool {
	isPeriod := func(p eval.Parameter) bool { return p.Role == eval.RolePeriod }
	return slices.ContainsFunc(n.Params, isPeriod) || slices.ContainsFunc(n.Children, hasPeriod)
}
