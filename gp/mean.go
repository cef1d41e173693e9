package gp

import (
	"strconv"
	"strings"
)

// A Mean is the mean function m(x) of the model: [Average], [Median], [Zero],
// [Constant], [Linear], a [Level] or a [MeanFunc].
type Mean interface {
	// String returns the text that [ParseMean] reads, except for a MeanFunc.
	String() string
	check() error
}

// Average and Median are those of all y that the model holds, and 0 if it holds
// none.
//
// Constant and Linear, which has an intercept, estimate their coefficients by
// generalised least squares, and add the uncertainty of these to predictions.
// They are ordinary and universal kriging.
const (
	Average  namedMean = "average"
	Median   namedMean = "median"
	Zero     namedMean = "zero"
	Constant namedMean = "constant"
	Linear   namedMean = "linear"
)

type namedMean string

func (m namedMean) String() string { return string(m) }

const meanChoices = "use average, median, zero, constant, linear or a number"

func (m namedMean) check() error {
	switch m {
	case Average, Median, Zero, Constant, Linear:
		return nil
	}
	return configError("unknown mean: " + meanChoices)
}

// A Level is a mean that is a given number.
type Level float64

func (l Level) String() string { return formatFloat(float64(l)) }

func (l Level) check() error {
	if !finite(float64(l)) {
		return configError("the mean is " + l.String() + ", but must be finite")
	}
	return nil
}

// A MeanFunc is a mean that is a given function of the inputs. It must not keep
// x, and is called concurrently if the model's methods are.
type MeanFunc func(x []float64) float64

func (MeanFunc) String() string { return "MeanFunc" }

func (f MeanFunc) check() error {
	if f == nil {
		return configError("the MeanFunc is nil")
	}
	return nil
}

// ParseMean reads average, median, zero, constant, linear or a number.
func ParseMean(text string) (Mean, error) {
	text = strings.TrimSpace(text)
	if level, err := strconv.ParseFloat(text, 64); err == nil {
		if err := Level(level).check(); err != nil {
			return nil, err
		}
		return Level(level), nil
	}
	if mean := namedMean(strings.ToLower(text)); mean.check() == nil {
		return mean, nil
	}
	const most = 40 // bytes worth repeating
	if len(text) > most {
		text = text[:most] + "..."
	}
	return nil, configError("unknown mean " + strconv.Quote(text) + ": " + meanChoices)
}

// coefficients returns how many coefficients of a mean are estimated.
func coefficients(mean Mean, inputs int) int {
	switch mean {
	case Constant:
		return 1
	case Linear:
		return 1 + inputs
	}
	return 0
}
