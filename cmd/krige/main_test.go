package main

import (
	"context"
	"encoding/csv"
	"flag"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode"
)

// asCommand, in the environment, makes the test binary act as krige.
const asCommand = "KRIGE_TEST_AS_COMMAND"

func TestMain(m *testing.M) {
	if os.Getenv(asCommand) != "" {
		main()
	}
	os.Exit(m.Run())
}

type result struct {
	status         int
	stdout, stderr string
}

// krige runs a command line in this process.
func krige(t *testing.T, args ...string) result { return krigeWith(t.Context(), "", args...) }

func krigeWith(ctx context.Context, stdin string, args ...string) result {
	var stdout, stderr strings.Builder
	status := run(ctx, &env{stdin: strings.NewReader(stdin), stdout: &stdout, stderr: &stderr, width: 80, catchSignals: func() {}}, args)
	return result{status, stdout.String(), stderr.String()}
}

// mustRun returns the output of a command line that has to succeed.
func mustRun(t *testing.T, args ...string) string {
	t.Helper()
	r := krige(t, args...)
	if r.status != 0 {
		t.Fatalf("krige %q: status %d: %s", args, r.status, r.stderr)
	}
	return r.stdout
}

// inFolder moves the test to a new folder with files of the given contents.
func inFolder(t *testing.T, files map[string]string) {
	t.Chdir(t.TempDir())
	for name, text := range files {
		if err := os.WriteFile(name, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
}

func readFile(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func wantFiles(t *testing.T, want ...string) {
	t.Helper()
	entries, err := os.ReadDir(".")
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, e := range entries {
		got = append(got, e.Name())
	}
	if slices.Sort(want); !slices.Equal(got, want) {
		t.Errorf("the folder holds %q, want %q", got, want)
	}
}

func wantText(t *testing.T, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("%q is missing from:\n%s", part, got)
		}
	}
}

func wantNoControls(t *testing.T, text string) {
	t.Helper()
	if strings.ContainsFunc(text, func(r rune) bool { return r != '\n' && unicode.IsControl(r) }) {
		t.Errorf("control characters in %q", text)
	}
}

// cells returns the named column of a CSV text.
func cells(t *testing.T, text, name string) []string {
	t.Helper()
	rows, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	if err != nil || len(rows) == 0 || !slices.Contains(rows[0], name) {
		t.Fatalf("no column %q (%v) in:\n%s", name, err, text)
	}
	var column []string
	for _, row := range rows[1:] {
		column = append(column, row[slices.Index(rows[0], name)])
	}
	return column
}

func wantCells(t *testing.T, text, name string, want ...string) {
	t.Helper()
	if got := cells(t, text, name); !slices.Equal(got, want) {
		t.Errorf("column %s is %q, want %q", name, got, want)
	}
}

// wantNumbers allows for rounding in a few well-conditioned rows of size 1.
func wantNumbers(t *testing.T, text, name string, want ...float64) {
	t.Helper()
	got := cells(t, text, name)
	if !slices.EqualFunc(got, want, func(cell string, want float64) bool {
		v, err := strconv.ParseFloat(cell, 64)
		return err == nil && math.Abs(v-want) <= 1e-13
	}) {
		t.Errorf("column %s is %v, want %v", name, got, want)
	}
}

// unit completes a fit's command line with a model that is easy by hand: after
// one row (0, y), the mean is y·k/2 and the variance 1 − k²/2, k = exp(−x²/2).
func unit(args ...string) []string {
	return append(args, "--kernel", "se(variance=1, length=1)", "--noise-var", "1", "--mean", "zero")
}

func TestHelp(t *testing.T) {
	for _, args := range [][]string{nil, {"-h"}, {"--help"}, {"help"}} {
		text := mustRun(t, args...)
		wantText(t, text, "Example:", "matern52")
		for _, c := range commands() {
			wantText(t, text, c.name, c.summary)
		}
	}
	for _, c := range commands() {
		text := mustRun(t, "help", c.name)
		if mustRun(t, c.name, "-h") != text {
			t.Errorf("%s -h differs from help %[1]s", c.name)
		}
		wantText(t, text, "Usage: krige "+c.name, "Example:")
		var flags flag.FlagSet
		c.setup(&flags)
		flags.VisitAll(func(f *flag.Flag) { wantText(t, text, "\n  --"+f.Name+" ") })
		for line := range strings.Lines(text) {
			if len([]rune(line)) > 81 {
				t.Errorf("help %s has a line over 80 cells: %q", c.name, line)
			}
		}
	}
}

func TestVersion(t *testing.T) {
	words := strings.FieldsFunc(mustRun(t, "version"), func(r rune) bool { return r == ' ' || r == ',' })
	if !slices.ContainsFunc([]string{"avx512", "avx2", "neon", "portable"}, func(s string) bool { return slices.Contains(words, s) }) {
		t.Errorf("no back end in %q", words)
	}
}

func TestRefusals(t *testing.T) {
	const data = "t,flux\n0,1\n1,2\n2,4\n"
	inFolder(t, map[string]string{
		"d.csv": data, "wide.csv": "a,b,c\n1,2,3\n4,5,7\n", "empty.csv": "t,flux\n",
		"vast.csv": "t,v\n0,1\n1e307,2\n", "plot": "t,v\n0,1\n1,a: gp: b\n",
	})
	mustRun(t, unit("fit", "d.csv", "--save", "m", "--json")...)
	saved := readFile(t, "m")
	for _, c := range []struct {
		line    string
		status  int
		message string
	}{
		{"fti d.csv", 2, "fit, predict"},
		{"help fti", 2, "fit, predict"},
		{"fit", 2, "usage: krige fit"},
		{"fit d.csv d.csv", 2, "unexpected"},
		{"fit d.csv --kernal se", 2, "--kernel"},
		{"fit d.csv --kernel rbf", 2, "matern52"},
		{"fit d.csv --kernel se(length=[1,2])", 2, "length"},
		{"fit d.csv --kernel se+white --noise-var 1", 2, "white"},
		{"fit d.csv --x time --y flux", 2, "flux"},
		{"fit wide.csv", 2, "--x"},
		{"fit d.csv --x t --x flux", 2, "twice"},
		{"fit d.csv --save", 2, "needs a value"},
		{"fit d.csv --save --json", 2, "needs a value"},
		{"fit d.csv --save --mean=zero", 2, "needs a value"},
		{"fit d.csv --save=", 2, "empty"},
		{"fit d.csv --noise-var -1", 2, "--noise-var"},
		{"fit d.csv --noise-var 1)+se(length=1", 2, "--noise-var"},
		{"fit d.csv --mean middle", 2, "median"},
		{"fit d.csv --effort NaN", 2, "--effort"},
		{"fit d.csv --max-memory lots", 2, "500MB"},
		{"fit d.csv --dates ydm", 2, "dmy"},
		{"fit d.csv --kernel se --fold", 2, "period"},
		{"fit wide.csv --x a,b --y c --draws 1", 2, "one input"},
		{"fit d.csv --with terms", 2, "--curve"},
		{"fit wide.csv --by a --save n", 2, "--by"},
		{"fit d.csv --save ./d.csv", 2, "replace the input"},
		{"fit d.csv --save n --curve ./n", 2, "both name"},
		{"fit d.csv --json --curve -", 2, "standard output"},
		{"fit d.csv --plot p.png", 2, "SVG"},
		{"fit absent.csv --save absent/m", 1, "cannot write absent/m"},
		{"fit d.csv --save .", 1, "folder"},
		{"fit absent.csv", 1, "absent.csv"},
		{"fit empty.csv --curve c.csv", 1, "--grid"},
		{"fit vast.csv --curve c.csv", 1, "t: the range is too wide"},
		{"fit plot", 1, `plot: line 3, column 2 (v): "a: gp: b"`},
		{"fit d.csv --max-memory 10B", 1, "--max-memory"},
		{"predict m --grid 0:1:2 --max-memory 10B", 1, "--max-memory"},
		{"predict d.csv --grid 0:1:2", 1, "model"},
		{"predict m", 2, "--grid"},
		{"predict m d.csv --grid 0:1:2", 2, "either"},
		{"predict - -", 2, "standard input"},
		{"predict m --loo --grid 0:1:2", 2, "--loo"},
		{"predict m --grid 0:1", 2, "LO:HI:N"},
		{"predict m --grid 0:1:1", 2, "from 2"},
		{"predict m --grid 0:inf:5", 2, "inf"},
		{"predict m --grid -1e308:1e308:5", 2, "too wide"},
		{"predict m --grid 0:1:99999999999999999999", 2, "limit"},
		{"fit wide.csv --x a,b --y c --grid 0:1:20000 --grid 0:1:20000", 2, "limit"},
		{"predict m --grid 0:1:2 --grid 0:1:2", 2, "each input"},
		{"predict m --grid 2020-01-01:2020-02-01:2", 2, "holds numbers"},
		{"predict m --grid 0:1:2 --with slope", 2, "gradient"},
		{"sample m --grid 0:1:2 --count 0", 2, "--count"},
		{"sample m --grid 0:1:1000 --count 1000000", 2, "limit"},
		{"sample m --grid 0:1:2 --seed x", 2, "--seed"},
		{"add - d.csv", 2, "must be a file"},
		{"add absent d.csv", 1, "absent"},
		{"plot m m", 2, "replace the input"},
		{"plot m --variogram --draws 1", 2, "excludes"},
		{"plot m d.csv", 2, "SVG"},
	} {
		r := krige(t, strings.Fields(c.line)...)
		if r.status != c.status || r.stdout != "" || !strings.Contains(r.stderr, c.message) {
			t.Errorf("krige %s: got %+v, want status %d and %q", c.line, r, c.status, c.message)
		}
	}
	wantFiles(t, "d.csv", "empty.csv", "m", "plot", "vast.csv", "wide.csv")
	if readFile(t, "d.csv") != data || readFile(t, "m") != saved {
		t.Error("a refused command changed an input")
	}
}

func TestFlagsStandAnywhere(t *testing.T) {
	inFolder(t, map[string]string{"-d.csv": "0,2\n1,-9\n"})
	want := mustRun(t, unit("fit", "./-d.csv", "--json", "--missing", "-9")...)
	wantText(t, want, `"n":1,"skipped":1`)
	if got := mustRun(t, append(unit("fit", "-json", "--missing=-9"), "--", "-d.csv")...); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestParseSize(t *testing.T) {
	for text, want := range map[string]int64{
		"500MB": 500e6, "8GiB": 8 << 30, "1.5 kib": 1536, "2g": 2e9, "100": 100, "1e30TB": 1 << 62,
		"": 0, "GB": 0, "0": 0, "-1MB": 0, "5 parsecs": 0, "NaN": 0, "inf": 0,
	} {
		if got, err := parseSize(text); got != want || (err != nil) != (want == 0) {
			t.Errorf("parseSize(%q) = %d, %v; want %d", text, got, err, want)
		}
	}
}
