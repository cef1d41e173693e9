package main

import (
	"math"
	"strings"
	"testing"

	"github.com/krige/krige/cmd/krige/internal/table"
	"github.com/krige/krige/gp"
	"github.com/krige/krige/linalg"
)

func TestSummarySaysWhatWasChosen(t *testing.T) {
	inFolder(t, map[string]string{"d.csv": synthetic(50, func(t, _, noise float64) float64 { return math.Exp(t/4 + noise/5) })})
	text := fitSynthetic(t)
	wantText(t, text, "Chosen ", " of ln y, with a linear mean", "' --mean linear --transform log\n", "in ln y at mid-range")
	if _, scores, _ := strings.Cut(text, "Leave-one-out"); strings.Contains(scores, "ln y") {
		t.Errorf("the errors are not in the units of y: %s", scores)
	}
	if text := fitSynthetic(t, "--estimate", "ml"); strings.Contains(text, "Chosen") || strings.Contains(text, "[95%") {
		t.Errorf("maximum likelihood gave:\n%s", text)
	}
}

func TestSummaryListsAlternatives(t *testing.T) {
	// So few rows cannot tell one roughness from another.
	inFolder(t, map[string]string{"d.csv": synthetic(8, wave)})
	best := reportOf(t).Alternatives[0]
	wantText(t, fitSynthetic(t), "Also possible   "+rounded(100*best.Weight, 2)+"%: ")
}

func TestSummaryOfNoise(t *testing.T) {
	inFolder(t, map[string]string{"d.csv": synthetic(40, wave)})
	wantText(t, fitSynthetic(t, "--kernel", "se*category", "--category", "band"), " where band is g [", " for level r of band [")
	wantText(t, fitSynthetic(t, "--kernel", "se", "--noise-var", "varying"), "it varies along the inputs")
	wantText(t, fitSynthetic(t, unit("--yerr", "err", "--yerr-scale", "3")...), "Error bars      times 3\n")
	wantText(t, fitSynthetic(t, unit("--neighbours", "5")...), "approximate, from 5 neighbours")
}

func TestSummaryPresentsNoFalsePeriod(t *testing.T) {
	inFolder(t, map[string]string{"d.csv": synthetic(40, wave)})
	wantText(t, fitSynthetic(t, "--kernel", "sho(quality=0.1)"), "period    none, since the term does not oscillate")
	wantText(t, fitSynthetic(t, "--kernel", "periodic(period=200:300)"), "period    none found")
}

func TestInterval(t *testing.T) {
	for in, want := range map[gp.Interval]string{
		{Lower: 3.6123, Upper: 6.9456}:                         " [95%: 3.61 to 6.95]",
		{Lower: 0.55212341, Upper: 0.55214567}:                 " [95%: 0.5521234 to 0.5521457]",
		{Lower: 2, Upper: 9, OpenAbove: true}:                  " [95%: 2 to 9, open above]",
		{Lower: 2, Upper: 9, OpenBelow: true}:                  " [95%: 2 to 9, open below]",
		{Lower: 2, Upper: 9, OpenBelow: true, OpenAbove: true}: " [95%: 2 to 9, open at both ends]",
	} {
		if got := interval(&in); got != want {
			t.Errorf("%+v reads %q, want %q", in, got, want)
		}
	}
}

func TestListLines(t *testing.T) {
	if got, want := listLines([]int32{3, 7, 8, 9, 12, 13}, 2), "lines 3, 7-9 and 2 more"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestOnlyALongDenseFitIsOfferedNeighbours(t *testing.T) {
	for _, c := range []struct {
		rows, inputs, neighbours int
		kernel                   string
		want                     bool
	}{
		{20_000, 2, 0, "", true},
		{20_000, 1, 0, "se", true},
		{20_000, 1, 0, "matern32", false},
		{20_000, 2, 30, "", false},
		{1000, 2, 0, "", false},
	} {
		j := fitJob{fitFlags: new(fitFlags), table: new(table.Table), columns: columns{x: make([]table.Column, c.inputs)}}
		j.table.X, j.kernelText, j.config.Neighbours = linalg.Matrix{Rows: c.rows}, c.kernel, c.neighbours
		var err error
		if j.kernel, err = j.bind(j.columns); err != nil || j.takesMinutes(4) != c.want {
			t.Errorf("%+v: got %v, %v", c, !c.want, err)
		}
	}
}
