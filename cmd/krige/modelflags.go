package main

import (
	"errors"
	"flag"
	"fmt"
	"strconv"
	"strings"

	"github.com/krige/krige/gp"
	"github.com/krige/krige/kernels"
	"github.com/krige/krige/kernels/eval"
	"github.com/krige/krige/linalg/phrase"
)

const (
	maxEffort     = 1e6
	maxNeighbours = 1_000_000
)

// modelFlags are the flags that say what model to fit.
type modelFlags struct {
	config     gp.Config
	kernelText string // as typed, since it may name columns of a table that is still to be read
}

func (f *modelFlags) declare(flags *flag.FlagSet) {
	c := &f.config
	flags.Func("kernel", "the kernel `EXPR`, as below (default: chosen)", func(text string) (err error) {
		if f.kernelText = text; !strings.Contains(text, "inputs") {
			_, err = kernels.Parse(text)
		}
		return err
	})
	flags.Func("mean", "`M` is constant (ordinary kriging; the default), linear\n(universal kriging), average, median, zero or a number", func(text string) (err error) {
		c.Mean, err = gp.ParseMean(text)
		return err
	})
	flags.Func("noise-var", "the noise variance `V`, a range LO:HI, a start ~V, or\nvarying (default: learned); 0 interpolates", func(text string) error {
		if c.VaryingNoise = text == "varying"; !c.VaryingNoise && !setScale(&c.NoiseVar, text) {
			return errors.New("want a variance of 0 or more, a range LO:HI, a start ~V, or varying")
		}
		return nil
	})
	flags.Func("yerr-scale", "multiply the error bars by `S`, a range LO:HI or a\nstart ~S (default: learned where the noise is)", func(text string) error {
		if !setScale(&c.YErrScale, text) {
			return errors.New("want a factor of 0 or more, a range LO:HI or a start ~S")
		}
		return nil
	})
	flags.Func("estimate", "`HOW` is bayes (default), which averages over the values\nthat the data allow, or ml for maximum likelihood", func(text string) error {
		estimate, ok := map[string]gp.Estimate{"bayes": gp.Bayes, "ml": gp.MaxLikelihood}[text]
		if c.Estimate = estimate; !ok {
			return errors.New("choose from bayes, ml")
		}
		return nil
	})
	choiceVar(flags, &c.Transform, "transform", "`T` is log to model ln y, or none (default: chosen\nalong with the kernel)", gp.Log, gp.NoTransform)
	choiceVar(flags, &c.Outliers, "outliers", "`WHAT` is find or none (default: find, where the noise\nis learned)", gp.FindOutliers, gp.NoOutliers)
	intVar(flags, &c.Neighbours, "neighbours", 1, maxNeighbours, "approximate a large table: condition each row on `M`\nothers; 30 is usual")
	flags.Func("effort", "scale the work of learning by `E` (default 1); 0 is one\ndescent, and chooses no kernel", f.setEffort)
}

// setScale reads whatever a kernel's variance may be, and reports whether it could.
func setScale(p *kernels.Param, text string) bool {
	k, _ := kernels.Parse("white(variance=" + text + ")")
	white, ok := k.(kernels.White)
	*p = white.Variance
	return ok
}

func (f *modelFlags) setEffort(text string) error {
	switch effort, err := strconv.ParseFloat(text, 64); {
	case err == nil && effort == 0:
		f.config.Effort = gp.SingleStart
	case err == nil && effort > 0 && effort <= maxEffort:
		f.config.Effort = effort
	default:
		return fmt.Errorf("want a number from 0 to %.0f", maxEffort)
	}
	return nil
}

// bind completes the config for the columns of a table. It returns the kernel
// compiled for them, or nil if that was left out.
func (f *modelFlags) bind(c columns) (*eval.Evaluator, error) {
	if f.config.Inputs = c.inputs(); f.kernelText == "" {
		return nil, nil
	}
	names := make([]string, len(c.x))
	for i, input := range c.x {
		names[i] = input.Name
	}
	var err error
	if f.config.Kernel, err = kernels.ParseNamed(f.kernelText, names); err != nil {
		return nil, usagef("--kernel %s: %w", phrase.Quote(f.kernelText), err)
	}
	k, err := c.compile(f.config.Kernel)
	if err != nil && strings.HasSuffix(err.Error(), "no input is a category") {
		return nil, usagef("--kernel: %w; choose a column of labels with --category", err)
	} else if err != nil {
		return nil, usagef("--kernel: %w", err)
	}
	return k, nil
}

// choosesForm reports whether a fit chooses its kernel from the data.
func choosesForm(c *gp.Config) bool {
	return c.Kernel == nil && c.Estimate == gp.Bayes && c.Effort != gp.SingleStart
}
