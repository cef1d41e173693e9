package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"strings"
)

func helpCommand() command {
	return command{
		name:    "help",
		usage:   "[COMMAND]",
		summary: "show a command's flags and an example",
		example: "krige help fit",
		maxArgs: 1,
		setup:   func(*flag.FlagSet) action { return runHelp },
	}
}

func runHelp(_ context.Context, env *env, args []string) error {
	if len(args) == 0 {
		return writeOverview(env.stdout)
	}
	c, err := findCommand(args[0])
	if err != nil {
		return err
	}
	return writeHelp(env.stdout, c)
}

func writeOverview(w io.Writer) error {
	var b strings.Builder
	b.WriteString("krige fits a Gaussian process to a table: a smooth curve with its uncertainty.\n\nCommands:\n")
	for _, c := range commands() {
		fmt.Fprintf(&b, "  %-9s %s\n", c.name, c.summary)
	}
	b.WriteString("\n" + overview + "\n\n" + kernelHelp + "\n")
	_, err := io.WriteString(w, b.String())
	return err
}

func writeHelp(w io.Writer, c command) error {
	var b strings.Builder
	fmt.Fprintf(&b, "Usage: %s\n\n%s%s.\n", c.synopsis(), strings.ToUpper(c.summary[:1]), c.summary[1:])
	if c.details != "" {
		b.WriteString("\n" + c.details + "\n")
	}
	var flags flag.FlagSet
	c.setup(&flags)
	heading := "\nFlags:\n"
	flags.VisitAll(func(f *flag.Flag) {
		value, usage := flag.UnquoteUsage(f)
		const indent = 22
		usage = strings.ReplaceAll(usage, "\n", "\n"+strings.Repeat(" ", indent))
		fmt.Fprintf(&b, "%s%-*s %s\n", heading, indent-1, "  --"+f.Name+" "+value, usage)
		heading = ""
	})
	if flags.Lookup("kernel") != nil {
		b.WriteString("\n" + kernelHelp + "\n")
	}
	if c.example != "" {
		b.WriteString("\nExample:\n  " + strings.ReplaceAll(c.example, "\n", "\n  ") + "\n")
	}
	_, err := io.WriteString(w, b.String())
	return err
}

const overview = `Example:
  krige fit star.csv --x mjd --y mag --yerr magerr --save star.model
  krige predict star.model --grid 55000:56000:201

The main flags of fit are --x, --y, --yerr, --kernel, --noise-var, --mean, --by,
--category, --drift, --neighbours, --save, --curve, --plot, --grid and --json.
'krige help fit' explains them all.`

const kernelHelp = `Kernels (--kernel). What you give is kept, what you leave out is learned, and
that includes the kernel itself.
  se, matern12, matern32, matern52, spherical   variance, length
  rq                                            variance, length, alpha
  periodic                                      variance, length, period
  cycle                                         variance, period, decay,
                                                harmonics
  sho                                           variance, period, quality
  polynomial                                    variance, offset, degree
  category                                      variance, scale, correlation
  linear, constant, nugget, white               variance

  'se(variance=0.27, length=140)'    given values
  'matern32(length=[1, 20])'         one per input
  'matern52(isotropic)'              one learned length for all inputs
  'matern32(rotated)'                an ellipse in two inputs, or angle=30
  'matern32(sphere)'                 longitude and latitude; the length is in km
  'periodic(period=0.05:2)'          learned within a range
  'se(length=~140)'                  learned from this start
  'se + periodic(period=1) * se'     sums, products and parentheses
  'se(inputs=[1, 2])'                some inputs only, by name or counted from 1`
