package main

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"io"
	"time"

	"github.com/krige/krige/cmd/krige/internal/table"
	"github.com/krige/krige/gp"
	"github.com/krige/krige/gp/plot"
	"github.com/krige/krige/linalg/simd"
)

// A demo is a worked example that needs no files.
type demo struct {
	name    string
	summary string
	run     func(context.Context, *show) error
}

// demos lists them, the default first.
func demos() []demo {
	return []demo{
		{"lightcurve", "a synthetic flare star, with every value given (the default)", lightCurveDemo},
		{"periodic", "a synthetic periodic function: prior, posterior, then learning", periodicDemo},
		{"co2", "carbon dioxide at Mauna Loa: nothing given, and a 20-year forecast", co2Demo},
	}
}

func demoCommand() command {
	details := "Demos:"
	for _, d := range demos() {
		details += fmt.Sprintf("\n  %-11s %s", d.name, d.summary)
	}
	return command{
		name:    "demo",
		usage:   "[NAME] [--plot FILE.svg]",
		summary: "fit and draw an example that needs no files",
		details: details,
		example: "krige demo co2 --plot co2.svg",
		maxArgs: 1,
		setup: func(flags *flag.FlagSet) action {
			var path string
			textVar(flags, &path, "plot", "also draw it in `FILE.svg`")
			return func(ctx context.Context, env *env, args []string) error {
				d, err := findDemo(args)
				if err != nil {
					return err
				}
				return d.perform(ctx, env, path)
			}
		},
	}
}

func findDemo(args []string) (demo, error) {
	var names []string
	for _, d := range demos() {
		if len(args) == 0 || d.name == args[0] {
			return d, nil
		}
		names = append(names, d.name)
	}
	return demo{}, unknown("demo", args[0], names)
}

func (d demo) perform(ctx context.Context, env *env, plotPath string) error {
	outputs := newOutputs(env)
	file, err := outputs.addPlot("--plot", plotPath)
	if err != nil {
		return err
	}
	s := show{env: env, wantSVG: file != nil}
	if err := d.run(ctx, &s); err != nil {
		return err
	}
	if outputs.stdoutOwner == "" {
		if _, err := s.text.WriteTo(env.stdout); err != nil {
			return err
		}
	}
	return file.write(ctx, s.writeSVG)
}

// A show gathers what a demo says and draws.
type show struct {
	env      *env
	wantSVG  bool
	text     bytes.Buffer
	pictures [][]byte
}

// The size of a demo's picture, in pixels.
const demoWidth, demoHeight = 800, 400

func (s *show) sayf(format string, args ...any) { fmt.Fprintf(&s.text, format+"\n", args...) }

// fit fits a model, and says how long that took and on which back end.
func (s *show) fit(ctx context.Context, data gp.Data, cfg gp.Config) (*gp.Model, error) {
	start := time.Now()
	m, err := gp.Fit(ctx, data, cfg)
	if err == nil {
		s.sayf("Fitted %d points in %s ms on the %s back end; log likelihood %.1f.",
			len(data.Y), rounded(1000*time.Since(start).Seconds(), 3), simd.Name(), m.LogLikelihood())
	}
	return m, err
}

// sayLearned lists the values of a model, and its form if that was chosen, as the
// summary of a fit does.
func (s *show) sayLearned(m *gp.Model, x, y string, chosen bool) error {
	names := columns{x: []table.Column{{Name: x}}, y: table.Column{Name: y}}
	sum := newSummary(&model{m, names}, 0)
	if chosen {
		if err := sum.addChoice(); err != nil {
			return err
		}
	}
	if err := sum.addKernel(); err != nil {
		return err
	}
	sum.addNoise()
	s.text.WriteString(sum.String())
	return nil
}

// draw adds a plot of the given count of lines to the text, and its twin to the pictures.
func (s *show) draw(m *gp.Model, o plot.Options, lines int) error {
	if s.wantSVG {
		var picture bytes.Buffer
		o.Width, o.Height = demoWidth, demoHeight
		if err := plot.SVG(&picture, m, o); err != nil {
			return err
		}
		s.pictures = append(s.pictures, picture.Bytes())
	}
	s.sayf("")
	defer s.sayf("")
	o.Width, o.Height, o.Color = s.env.width, lines, s.env.color
	return plot.Text(&s.text, m, o)
}

// writeSVG writes the pictures one under another.
func (s *show) writeSVG(w io.Writer) error {
	out := fmt.Appendf(nil, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d">`+"\n",
		demoWidth, demoHeight*len(s.pictures))
	for i, picture := range s.pictures {
		out = fmt.Appendf(out, "<g transform=\"translate(0 %d)\">\n%s</g>\n", demoHeight*i, picture)
	}
	_, err := w.Write(append(out, "</svg>\n"...))
	return err
}
