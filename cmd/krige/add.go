package main

import (
	"cmp"
	"context"
	"encoding/binary"
	"flag"
	"fmt"
	"math"
	"slices"

	"github.com/krige/krige/cmd/krige/internal/table"
	"github.com/krige/krige/gp"
	"github.com/krige/krige/linalg"
	"github.com/krige/krige/linalg/phrase"
)

func addCommand() command {
	return command{
		name:    "add",
		usage:   "MODEL DATA [flags]",
		summary: "add rows to a saved model, keeping what it has learned",
		details: `DATA is a table with the columns that the model was fitted to, or - for standard
input. MODEL is rewritten whole or not at all; two adds at once take turns.
Warnings give the lines of outliers, and of rows far from their prediction.`,
		example: "krige add star.model tonight.csv",
		minArgs: 2,
		maxArgs: 2,
		setup: func(flags *flag.FlagSet) action {
			var a addFlags
			a.declare(flags)
			a.declareOutput(flags)
			return a.run
		},
	}
}

type addFlags struct{ readFlags }

func (a *addFlags) run(ctx context.Context, env *env, args []string) error {
	modelPath, dataPath := args[0], args[1]
	if modelPath == standardStream {
		return usagef("add rewrites MODEL, so it must be a file")
	}
	var added, rows int
	err := rewriteModel(ctx, env, modelPath, a.maxBytes, func(m *model) (err error) {
		added, err = a.addRows(ctx, env, m, dataPath)
		rows, _ = m.Dims()
		return err
	})
	if err != nil {
		return err
	}
	env.notef("added %s; %s now holds %d", phrase.Plural(added, "row"), modelPath, rows)
	return nil
}

// addRows adds the rows of a table to m, and returns their number.
func (a *addFlags) addRows(ctx context.Context, env *env, m *model, dataPath string) (int, error) {
	source := sourceName(dataPath)
	t, err := a.readObservations(ctx, env, m, dataPath, true)
	if err != nil {
		return 0, err
	}
	env.warn(labelWarnings(t.Inputs, m.x))
	env.progress.setf("adding %s", phrase.Plural(t.X.Rows, "row"))
	known := m.rowsOfKnownLevels(t.Rows)
	surprises, err := m.surprises(ctx, known)
	if err != nil {
		return 0, atLine(err, source, known.Lines)
	}
	held, _ := m.Dims()
	transform, repeated := m.Form().Transform, repeats(m.Data(), dataOf(t.Rows))
	if err := m.Add(dataOf(t.Rows)); err != nil {
		return 0, atLine(err, source, t.Lines)
	}

	if repeated {
		env.notef("warning: %s: it repeats rows that the model held already, which now count twice", source)
	}
	for j, input := range t.Inputs {
		if added := input.Levels[len(m.x[j].Levels):]; len(added) > 0 {
			env.notef("%s has %s (%s), so the model has learned again", shortName(input), phrase.Plural(len(added), "new level"), listLabels(added))
		}
		m.x[j].Levels = input.Levels
	}
	if transform == gp.Log && m.Form().Transform != gp.Log {
		env.notef("the model no longer takes the logarithm of %s", shortName(m.y))
	}
	var outliers []finding
	for _, row := range m.Outliers() {
		if row >= held {
			outliers = append(outliers, finding{line: t.Lines[row-held], y: t.Y[row-held]})
		}
	}
	surprises = slices.DeleteFunc(surprises, func(s finding) bool {
		_, found := slices.BinarySearchFunc(outliers, s, func(a, b finding) int { return cmp.Compare(a.line, b.line) })
		return found
	})
	m.warnOfRows(env, source, outliers, func(finding) string { return "an outlier, which the model gives a noise of its own" }, "outliers")
	m.warnOfRows(env, source, surprises, func(s finding) string {
		return fmt.Sprintf("far outside the model's prediction of %s ± %s", rounded(s.mean, 7), rounded(s.sd, 2))
	}, "far outside the prediction")
	env.warn(m.Warnings())
	return t.X.Rows, nil
}

// repeats reports whether most of the added rows, or most of those held, have their x and y
// in both. Counts and ratings repeat by chance, but seldom so much of a table.
func repeats(held, added gp.Data) bool {
	const sampled = 4096 // of the added rows, which bounds the memory
	var key []byte
	keyOf := func(d *gp.Data, row int) []byte {
		key = binary.LittleEndian.AppendUint64(key[:0], math.Float64bits(d.Y[row]))
		for _, v := range d.X.Row(row) {
			key = binary.LittleEndian.AppendUint64(key, math.Float64bits(v))
		}
		return key
	}
	unmatched, step, copies := map[string]int{}, 1+len(added.Y)/sampled, 0
	for row := 0; row < len(added.Y); row += step {
		unmatched[string(keyOf(&added, row))] += step
	}
	for row := range held.Y {
		if n := unmatched[string(keyOf(&held, row))]; n > 0 {
			copies += n
			delete(unmatched, string(key))
		}
	}
	return 2*copies > min(len(held.Y), len(added.Y))
}

// rowsOfKnownLevels returns the rows that m can predict, since they bring no new level.
func (m *model) rowsOfKnownLevels(rows table.Rows) table.Rows {
	if !slices.ContainsFunc(m.x, func(c table.Column) bool { return c.Category }) {
		return rows
	}
	known := table.Rows{X: linalg.NewMatrix(0, rows.X.Cols)}
	for i := range rows.X.Rows {
		isKnown := true
		for j, level := range rows.X.Row(i) {
			isKnown = isKnown && (!m.x[j].Category || int(level) < len(m.x[j].Levels))
		}
		if !isKnown {
			continue
		}
		known.X.Rows, known.X.Data = known.X.Rows+1, append(known.X.Data, rows.X.Row(i)...)
		known.Y, known.Lines = append(known.Y, rows.Y[i]), append(known.Lines, rows.Lines[i])
		if rows.YErr != nil {
			known.YErr = append(known.YErr, rows.YErr[i])
		}
	}
	return known
}

// A finding is a new row that deserves a warning.
type finding struct {
	line     int32
	y        float64
	mean, sd float64 // of its prediction
}

// surprises returns the rows that lie far outside the model's prediction.
func (m *model) surprises(ctx context.Context, rows table.Rows) (found []finding, err error) {
	const (
		farTail  = 2.87e-7 // of a normal distribution beyond 5 sd
		rounding = 1e-9    // of y, for a model that claims to be certain
	)
	err = m.eachObservation(ctx, rows, func(row int, d gp.Distribution) {
		y := rows.Y[row]
		if p := d.CDF(y); min(p, 1-p) < farTail && math.Abs(y-d.Mean()) > rounding*math.Abs(y) {
			found = append(found, finding{rows.Lines[row], y, d.Mean(), sd(d)})
		}
	})
	return found, err
}

// warnOfRows gives a warning for each of the first few rows, which describe
// completes, and then one with the lines of all the rest.
func (m *model) warnOfRows(env *env, source string, rows []finding, describe func(finding) string, rest string) {
	var lines []int32
	for i, row := range rows {
		if i < mostListed {
			env.notef("warning: %s: line %d: %s is %s, %s", source, row.line, shortName(m.y), rounded(row.y, 7), describe(row))
		} else {
			lines = append(lines, row.line)
		}
	}
	if lines != nil {
		env.notef("warning: %s: also %s: %s", source, rest, listLines(lines, len(lines)))
	}
}
