package main

import (
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/krige/krige/bench"
	"github.com/krige/krige/bench/peers/internal/wire"
	"github.com/krige/krige/linalg/phrase"
)

// phrases put each kind of work into words. {n} and {m} stand for the case's
// sizes, and {n row} for "1 row" or "2 rows".
var phrases = map[bench.Op]string{
	bench.Factorize: "Cholesky, {n row}",
	bench.Solve:     "`Solve`, {n row}, {m column}",
	bench.MulL:      "`MulL`, {n row}, {m column}",
	bench.Inverse:   "`Inverse`, {n row}",
	bench.Cond:      "`Cond`, {n row}",
	bench.Update:    "`Update`, {n row}",
	bench.Downdate:  "`Downdate`, {n row}",
	bench.Append:    "`Append`, {n row}",
	bench.Mul:       "`Mul`, {n} × {n} by {n} × {m}",
	bench.Batch:     "{n factorisation} of order {m}",
	bench.Gram:      "`Gram` of {n} × {m}",

	bench.Cov:         "Kernel matrix, {n} × {m}",
	bench.Fit:         "Fit {n row}",
	bench.Likelihood:  "Likelihood and gradient, {n row}",
	bench.Learn:       "Learn from {n row}",
	bench.Bayes:       "Average over values, {n row}",
	bench.Period:      "Search {m period} in {n row}",
	bench.Predict:     "Predict {m point} from {n row}",
	bench.Mean:        "The mean at {m point} from {n row}",
	bench.At:          "Predict one point from {n row}",
	bench.Gradient:    "Slopes at one point from {n row}",
	bench.Covariance:  "Covariance of {m point} from {n row}",
	bench.Sample:      "Draw at {m point} from {n row}",
	bench.LeaveOneOut: "Leave one out, {n row}",
	bench.Add:         "Add a row to {n}",
	bench.Remove:      "Remove a row from {n}",
	bench.Save:        "Save {n row}",
	bench.Load:        "Load {n row}",
	bench.SVG:         "Plot {n row} as SVG",
	bench.Text:        "Plot {n row} as text",

	wire.Read:    "Read {n row} of {m digit}",
	wire.ReadFit: "Read and fit {n row} of {m digit}",
	wire.Survey:  "Fit {m curve} of {n row} from a table",
	wire.Curve:   "Print {m point} from a table of {n row}",
	wire.Choose:  "Choose a form for {n row}",
	wire.Meuse:   "Krige {m point} from {n row}",
}

// title says what the row does, and at what size.
func (r row) title() string {
	marks := regexp.MustCompile(`\{([nm]) ?(\w*)\}`)
	return marks.ReplaceAllStringFunc(phrases[r.Op], func(mark string) string {
		parts := marks.FindStringSubmatch(mark)
		return count(map[string]int{"n": r.N, "m": r.M}[parts[1]], parts[2])
	})
}

// label is the title, with all else that sets the row apart.
func (r row) label() string {
	var details []string
	if !slices.Contains(append(bench.Algebra(), bench.Batch, wire.Read, wire.Choose), r.Op) {
		details = append(details, "`"+r.shortKernel()+"`", count(r.Inputs, "input"))
	}
	for _, trait := range []struct {
		holds bool
		words string
	}{
		{r.Short, "a very short length"}, {r.Strided, "strided"}, {r.Single, "one start"},
		{r.Neighbours > 0, count(r.Neighbours, "neighbour")},
		{r.File != "", strings.TrimSuffix(strings.TrimSuffix(filepath.Base(r.File), ".csv"), "-train")},
	} {
		if trait.holds {
			details = append(details, trait.words)
		}
	}
	if len(details) == 0 {
		return r.title()
	}
	return r.title() + " (" + strings.Join(details, ", ") + ")"
}

// count writes n with commas between its thousands, then any noun to suit it.
func count(n int, noun string) string {
	text := strconv.Itoa(n)
	for at := len(text) - 3; at > 0; at -= 3 {
		text = text[:at] + "," + text[at:]
	}
	if noun == "" {
		return text
	}
	return strings.Replace(phrase.Plural(n, noun), strconv.Itoa(n), text, 1)
}
