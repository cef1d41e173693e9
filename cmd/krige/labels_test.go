package main

import (
	"strings"
	"testing"
)

func TestDoubtfulLabels(t *testing.T) {
	inFolder(t, map[string]string{
		"d.csv":    "x,rock,y\n0,Shale,1\n1,shale.,2\n2,NA,3\n3,.5,1\n4,5,2\n5,red clay,2\n",
		"more.csv": "x,rock,y\n6,Red  clay,2\n7,NA,1\n",
	})
	r := krige(t, unit("fit", "d.csv", "--x", "x", "--y", "y", "--category", "rock", "--save", "m")...)
	wantText(t, r.stderr, `separate levels: "Shale" and "shale."`+"\n", `"NA" is taken as a level`)
	wantText(t, r.stdout, "'* category' lets them differ", `"NA" is taken`)
	r = krige(t, "add", "m", "more.csv")
	wantText(t, r.stderr, `separate levels: "red clay" and "Red  clay"`+"\n")
	if strings.Contains(r.stderr, `"NA"`) {
		t.Errorf("a known level is doubted again: %s", r.stderr)
	}
}

func TestRefusalsShowTheWayOut(t *testing.T) {
	inFolder(t, map[string]string{"d.csv": "x,rock,y,z,gone\n0,a,1,2,NA\n1,b,2,3,NA\n2,a,3,1,NA\n"})
	for want, flags := range map[string][]string{
		"choose it with --category":   {"--y", "y", "--drift", "rock"},
		"labels with --category":      {"--y", "y", "--kernel", "se * category"},
		"their names with --category": {"--y", "y,z"},
		"here it is called length":    {"--y", "y", "--kernel", "spherical(range=3)"},
		"there is nothing to fit":     unit("--y", "gone"),
	} {
		if r := krige(t, append([]string{"fit", "d.csv", "--x", "x"}, flags...)...); r.status == 0 || !strings.Contains(r.stderr, want) {
			t.Errorf("%q: status %d, %s", flags, r.status, r.stderr)
		}
	}
}

func TestOneHarmonicShowsNoDecay(t *testing.T) {
	inFolder(t, map[string]string{"d.csv": "0,1\n1,2\n2,1\n"})
	for harmonics, want := range map[string]bool{"1": false, "2": true} {
		text := mustRun(t, "fit", "d.csv", "--noise-var", "1", "--kernel", "cycle(variance=1, period=3, decay=2, harmonics="+harmonics+")")
		if strings.Contains(text, "decay") != want {
			t.Errorf("with %s harmonics:\n%s", harmonics, text)
		}
	}
}
