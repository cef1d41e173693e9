package main

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// synthetic returns a table of n rows with the columns t, band, err and y. The
// function gives y from t, the band (0 or 1) and standard normal noise.
func synthetic(n int, y func(t, band, noise float64) float64) string {
	rng := rand.New(rand.NewPCG(1, 2))
	table := "t,band,err,y\n"
	for i := range n {
		t := float64(i) + rng.Float64()/2
		table += fmt.Sprintf("%.3f,%c,0.05,%.5f\n", t, "gr"[i%2], y(t, float64(i%2), rng.NormFloat64()))
	}
	return table
}

func wave(t, _, noise float64) float64 { return math.Sin(t/5) + noise/10 }

// fitSynthetic fits y along t in d.csv, and returns what is printed.
func fitSynthetic(t *testing.T, flags ...string) string {
	t.Helper()
	return mustRun(t, append([]string{"fit", "d.csv", "--x", "t", "--y", "y"}, flags...)...)
}

func reportOf(t *testing.T, flags ...string) (r report) {
	t.Helper()
	if err := json.Unmarshal([]byte(fitSynthetic(t, append(flags, "--json")...)), &r); err != nil {
		t.Fatal(err)
	}
	return r
}

func TestFlagsRepeatTheMostProbableModel(t *testing.T) {
	const (
		exact = 1e-9 // every value is given, so only rounding differs
		// Noise that is learned again reaches the mode as closely as two descents agree.
		relearned = 0.05
	)
	for name, c := range map[string]struct {
		y              func(t, band, noise float64) float64
		columns, asked string
		tolerance      float64
	}{
		"nothing given": {wave, "", "", exact},
		"logarithm":     {func(t, b, e float64) float64 { return math.Exp(t/8 + wave(t, b, e)) }, "", "", exact},
		"error bars":    {wave, "--yerr err", "--kernel matern32", exact},
		"neighbours":    {wave, "", "--kernel se --neighbours 3 --mean linear", exact},
		"given noise":   {wave, "--category band", "--kernel se*category --noise-var 0.02", exact},
		"levels":        {wave, "--category band", "--kernel se*category", relearned},
		"levels by ml":  {wave, "--category band", "--estimate ml --noise-var 0.05:1", relearned},
		"varying noise": {func(t, b, e float64) float64 { return wave(t, b, e*t/10) }, "", "--kernel se --noise-var varying", relearned},
	} {
		t.Run(name, func(t *testing.T) {
			inFolder(t, map[string]string{"d.csv": synthetic(50, c.y)})
			first := reportOf(t, strings.Fields(c.columns+" "+c.asked)...)
			again := reportOf(t, append(strings.Fields(c.columns), first.Flags...)...)
			if again.Kernel != first.Kernel || again.Solver != first.Solver || math.Abs(again.LogLikelihood-first.LogLikelihood) > c.tolerance {
				t.Errorf("%q gave %s (%s) and %v, not %s (%s) and %v", first.Flags,
					again.Kernel, again.Solver, again.LogLikelihood, first.Kernel, first.Solver, first.LogLikelihood)
			}
		})
	}
}

func TestValuesHaveIntervalsOnlyUnderBayes(t *testing.T) {
	inFolder(t, map[string]string{"d.csv": synthetic(50, wave)})
	noise := reportOf(t, "--kernel", "se").Values["noise_var"]
	if noise.Lower == nil || *noise.Lower > 0.01 || *noise.Upper < 0.01 || noise.Open != "" {
		t.Errorf("got %+v, want a closed interval about the true 0.01", noise)
	}
	wantText(t, fitSynthetic(t, "--kernel", "se"), " in t [95%: ")
	if v, ok := reportOf(t, "--estimate", "ml").Values["matern52.length"]; !ok || v.Lower != nil {
		t.Errorf("got %+v under maximum likelihood", v)
	}
}

func TestJSONOfLevelsAndSlopes(t *testing.T) {
	// The rows lie on y = 1 + 2d, and 5 higher at the second level.
	inFolder(t, map[string]string{"d.csv": "t,d,k,y\n0,0,a,1\n1,1,a,3\n2,0,b,6\n3,2,b,10\n"})
	flags := []string{"--drift", "d", "--category", "k", "--kernel", "se(variance=1, length=1, inputs=t)", "--noise-var", "1"}
	r := reportOf(t, flags...)
	want := []coefficient{{"", "", 1}, {"d", "", 2}, {"k", "b", 5}}
	if !slices.EqualFunc(r.Coefficients, want, func(a, b coefficient) bool {
		return a.Input == b.Input && a.Level == b.Level && math.Abs(a.Value-b.Value) < 1e-13
	}) || !slices.Equal(r.Levels["k"], []string{"a", "b"}) {
		t.Errorf("got %v and the levels %v, want %v", r.Coefficients, r.Levels, want)
	}
	wantText(t, fitSynthetic(t, flags...), "x: t; drift: d; category: k (a, b)", "3 in y at mid-range", " 2 per unit of d", " 5 where k is b")
}

func TestLeaveOneOutInJSON(t *testing.T) {
	// Each row is predicted as half the other, so the errors are 0 and 3.
	inFolder(t, map[string]string{"d.csv": "t,y,id\n0,2,a\n0,4,a\n"})
	if got := reportOf(t, unit()...).LeaveOneOut; got == nil || math.Abs(float64(got.MAE)-1.5) > 1e-14 || got.Covered != 0.5 {
		t.Errorf("got %+v", got)
	}
	if got := reportOf(t, unit("--by", "id")...).LeaveOneOut; got != nil {
		t.Errorf("a survey at given values spent time on %+v", got)
	}
}
