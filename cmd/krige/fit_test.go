package main

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"runtime"
	"strings"
	"testing"
)

func decodeLines(t *testing.T, text string) (lines []map[string]any) {
	t.Helper()
	for line := range strings.Lines(text) {
		var fields map[string]any
		if err := json.Unmarshal([]byte(line), &fields); err != nil {
			t.Fatalf("%v in %q", err, line)
		}
		lines = append(lines, fields)
	}
	return lines
}

func TestFitJSON(t *testing.T) {
	r := krigeWith(t.Context(), "t,v\n0,2\n1,NA\n", unit("fit", "-", "--json")...)
	wantText(t, r.stderr, "skipped 1 row")
	wantText(t, r.stdout, `"n":1,"skipped":1,"kernel":"se(variance=1, length=1)","noise_var":1,"jitter":0`, `"solver":"dense"`, `"warnings":[`)
	want := -1 - math.Log(4*math.Pi)/2 // log N(2; 0, 2)
	if got := decodeLines(t, r.stdout)[0]["log_likelihood"].(float64); math.Abs(got-want) > 1e-14 {
		t.Errorf("log likelihood %v, want %v", got, want)
	}
}

func TestWarningsReachBothOutputs(t *testing.T) {
	var data strings.Builder
	for i := range 40 {
		fmt.Fprintf(&data, "%d,%.2f\n", i, 3+math.Sin(float64(i)))
	}
	data.WriteString("0,1\n41,-5000\n")
	r := krigeWith(t.Context(), data.String(), "fit", "-", "--json", "--kernel", "se(variance=1, length=1)", "--noise-var", "0")
	wantText(t, r.stdout, "--missing -5000", "jitter of")
	wantText(t, r.stderr, "--missing -5000", "jitter of")
	r = krigeWith(t.Context(), data.String(), "fit", "-", "--kernel", "se(variance=1, length=1)", "--noise-var", "0")
	wantText(t, r.stdout, "--missing -5000", "jitter of")
}

func TestAllNoiseAllowsForTheMean(t *testing.T) {
	data := "t,v\n"
	for i := range 40 {
		data += fmt.Sprintf("%d,%d\n", i, 10*i+i%2)
	}
	inFolder(t, map[string]string{"d.csv": data})
	wantText(t, krige(t, strings.Fields("fit d.csv --kernel se(length=5) --mean linear")...).stderr, "but for the mean, the data look like all noise")
}

func TestAnEmptyColumnIsNamed(t *testing.T) {
	inFolder(t, map[string]string{"d.csv": "t,depth,v\n1,,2\n2,,3\n"})
	if r := krige(t, strings.Fields("fit d.csv --x t --drift depth --y v")...); r.status != 1 || !strings.Contains(r.stderr, "depth has no values") {
		t.Errorf("got %+v", r)
	}
}

func TestWarningsNameTheColumn(t *testing.T) {
	// y follows depth alone, so the length for the other input runs to its bound.
	var rows strings.Builder
	for i := range 30 {
		fmt.Fprintf(&rows, "a,%d,%d,%.3f\n", i%5, i/5, math.Sin(float64(i/5)))
	}
	for _, output := range []string{"--json", "--by=id"} {
		r := krigeWith(t.Context(), "id,idle,depth,y\n"+rows.String(), "fit", "-", "--x", "3,2", "--y", "4", output,
			"--kernel", "se(variance=1, length=0.5:5)", "--noise-var", "0.01", "--effort", "0")
		wantText(t, r.stdout, "input 2 (idle) is at")
		wantText(t, r.stderr, "input 2 (idle) is at")
	}
}

func TestSummaryHidesOnlyTheVarianceOfAFactor(t *testing.T) {
	r := krigeWith(t.Context(), "0,2\n", "fit", "-", "--noise-var", "1",
		"--kernel", "se(variance=1, length=1) + rq(variance=2, length=1, alpha=1) * matern12(length=3)")
	wantText(t, strings.Join(strings.Fields(r.stdout), " "), "se variance 1 ", "rq variance 2 ", "matern12 length 3 ")
}

func TestLearnsWithinTheRangesGiven(t *testing.T) {
	// The likelihood of one y = 2 under N(0, 1 + v) rises until v = 3.
	r := krigeWith(t.Context(), "0,2\n", "fit", "-", "--json", "--mean", "zero", "--effort", "0",
		"--estimate", "ml", "--kernel", "constant(variance=1)", "--noise-var", "0.1:2")
	if got := decodeLines(t, r.stdout)[0]["noise_var"].(float64); math.Abs(got-2) > 1e-9 {
		t.Errorf("noise_var %v, want the bound 2", got)
	}
}

func TestSummary(t *testing.T) {
	// The rows are too far apart to inform each other, so each is predicted as
	// N(0, 4 + 0.25): errors of 3 and 5, of which only 3 is within 1.96 sd.
	r := krigeWith(t.Context(), "# title\nday,flux\n2020-01-01,3\n2020-01-02,\n2021-01-01,5\n",
		"fit", "-", "--kernel", "se(variance=4, length=1.5)", "--noise-var", "0.25", "--mean", "zero")
	wantText(t, r.stdout, "2 rows of standard input, from line 3 (1 more skipped)", "x: day; y: flux",
		"sd 2 in flux", "1.5 days in day", "0.5 in flux", "-7.284796", "rms error 4.123 in flux", "50.0%")
	wantNoControls(t, r.stdout)
}

func TestSummaryGivesTheMean(t *testing.T) {
	// The rows lie on y = 10 + 2a − 3b, so the linear mean is that plane.
	const data = "a,b,y\n0,0,10\n4,0,18\n0,2,4\n1,1,9\n"
	for mean, want := range map[string][]string{
		"average": {"average, 10.25 in y"},
		"median":  {"median, 9.5 in y"},
		"17.5":    {" 17.5\n"},
		"linear":  {"linear, 11 in y at mid-range", " 2 per unit of a", " -3 per unit of b"},
	} {
		r := krigeWith(t.Context(), data, "fit", "-", "--x", "a,b", "--y", "y",
			"--kernel", "se(variance=1, length=1)", "--noise-var", "1", "--mean", mean)
		wantText(t, r.stdout, want...)
	}
}

func TestWrap(t *testing.T) {
	const text = "rms error 19.45 in Höhe über-dem-Meeresspiegel"
	for room, want := range map[int]string{-16: text, 46: text, 23: "rms error 19.45 in Höhe|über-dem-Meeresspiegel", 16: "rms error 19.45|in Höhe|über-dem-Meeresspiegel"} {
		if got := strings.Join(wrap(text, room), "|"); got != want {
			t.Errorf("in %d cells: got %q, want %q", room, got, want)
		}
	}
}

func TestRounded(t *testing.T) {
	for v, want := range map[float64]string{164876: "164900", -0.0123456: "-0.01235", 27182818284: "2.718e+10", 1e-9: "1e-09", 0: "0"} {
		if got := rounded(v, 4); got != want {
			t.Errorf("rounded(%v, 4) = %s, want %s", v, got, want)
		}
	}
}

func TestFitWritesItsFiles(t *testing.T) {
	inFolder(t, map[string]string{"d.csv": "t,v\n0,2\n1,1\n3,2\n"})
	fit := []string{"fit", "d.csv", "--kernel", "periodic(variance=1, length=1, period=2.5)", "--noise-var", "0.1"}
	style := []string{"--fold", "--reverse-y", "--draws", "2"}
	mustRun(t, append(append(fit, style...), "--save", "m", "--curve", "c.csv", "--plot", "p.svg")...)
	wantFiles(t, "c.csv", "d.csv", "m", "p.svg")
	curve, svg := readFile(t, "c.csv"), readFile(t, "p.svg")
	if curve != mustRun(t, "predict", "m", "--grid", "0:3:500") {
		t.Error("the curve is not the prediction over the data's range")
	}
	if curve != mustRun(t, append(fit, "--curve", "-")...) {
		t.Error("the curve on standard output differs")
	}
	wantText(t, svg, "<svg")
	if svg != mustRun(t, append([]string{"plot", "m", "-"}, style...)...) {
		t.Error("plot and fit --plot differ")
	}
	for _, flags := range [][]string{{"--fold"}, {"--reverse-y"}, {"--draws", "1"}, {"--grid", "0:9:50"}} {
		if mustRun(t, append([]string{"plot", "m"}, flags...)...) == mustRun(t, "plot", "m") {
			t.Errorf("%v changes nothing", flags)
		}
	}
}

func TestUsersTextStaysText(t *testing.T) {
	inFolder(t, map[string]string{"d.csv": "@id,=t,\x1b[2Jv\u009b\n\"=A1,\"\"\a\",0,2\n-5,0,2\n\u009bx,0,2\n"})
	wantNoControls(t, mustRun(t, unit("fit", "d.csv", "--x", "2", "--y", "3")...))
	wantNoControls(t, krige(t, "fit", "d.csv").stderr)
	wantNoControls(t, krige(t, "fit", "\x1b[2J").stderr)
	lines := mustRun(t, unit("fit", "d.csv", "--by", "1", "--x", "2", "--y", "3", "--curve", "c.csv")...)
	wantNoControls(t, lines)
	if got := decodeLines(t, lines)[2]["group"]; got != "\u009bx" {
		t.Errorf("group %q", got)
	}
	curve := readFile(t, "c.csv")
	wantCells(t, curve, "'@id", `'=A1,"\u0007`, "-5", `\u009bx`)
	wantCells(t, curve, "'=t", "0", "0", "0")
}

func TestTextCell(t *testing.T) {
	for text, want := range map[string]string{"-1.5e3": "-1.5e3", "-inf": "'-inf", "+1-2": "'+1-2", "@a": "'@a", "a;=1": `"a;=1"`} {
		if got := textCell(text); got != want {
			t.Errorf("textCell(%q) = %s, want %s", text, got, want)
		}
	}
}

func TestByGoesOnPastAFailedGroup(t *testing.T) {
	inFolder(t, map[string]string{"d.csv": "id,t,v\nb,0,2\nvoid,1,NA\n007,0,4\nb,1,\n"})
	r := krige(t, unit("fit", "d.csv", "--by", "id", "--x", "t", "--y", "v", "--curve", "c.csv", "--grid", "0:99:2")...)
	var got []string
	for _, line := range decodeLines(t, r.stdout) {
		got = append(got, fmt.Sprintf("%v %v %v %v", line["group"], line["n"], line["skipped"], line["error"] != nil))
	}
	if want := "b 1 1 false; void 0 1 true; 007 1 0 false"; strings.Join(got, "; ") != want || r.status != 1 {
		t.Errorf("status %d and groups %q, want 1 and %q", r.status, got, want)
	}
	wantText(t, r.stderr, "1 of 3 groups failed")
	curve := readFile(t, "c.csv")
	wantCells(t, curve, "id", "b", "b", "007", "007")
	wantNumbers(t, curve, "mean", 1, 0, 2, 0)
}

func TestByIsTheSameOnAnyWorkers(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	var data strings.Builder
	for group := range 70 {
		for i := range 1 + group%5 {
			fmt.Fprintf(&data, "%d,%d,%d\n", group, i, group*i)
		}
	}
	for i := range 200 {
		fmt.Fprintf(&data, "%d,%d,1\n", 3, 10+i)
	}
	inFolder(t, map[string]string{"d.csv": data.String()})
	fit := func(workers int, memory string) result {
		runtime.GOMAXPROCS(workers)
		r := krige(t, unit("fit", "d.csv", "--by", "1", "--x", "2", "--y", "3", "--curve", "c.csv", "--grid", "0:1:3", "--max-memory", memory)...)
		r.stdout += readFile(t, "c.csv")
		return r
	}
	// The large group's triangle of 170 kB is more than a worker's part of 4 MB.
	want := fit(1, "1GB")
	if want.status != 0 || fit(4, "1GB") != want || fit(32, "4MB") != want {
		t.Errorf("the results depend on the workers, or the status %d is not 0", want.status)
	}
	if r := fit(4, "150kB"); r.status != 1 || !strings.Contains(r.stdout, "--max-memory") {
		t.Errorf("a group past the limit gave %+v", r)
	}
}

func TestByStreamsLongCurves(t *testing.T) {
	const n = blockPoints + 1
	r := krigeWith(t.Context(), "a,0,2\nb,0,4\n", unit("fit", "-", "--by", "1", "--x", "2", "--y", "3", "--curve", "-", "--grid", fmt.Sprint("0:1e9:", n))...)
	groups := cells(t, r.stdout, "group")
	if strings.Join(groups, "") != strings.Repeat("a", n)+strings.Repeat("b", n) {
		t.Errorf("%d rows, not %d of each group in order", len(groups), n)
	}
}

func TestCancelledFitWritesNothing(t *testing.T) {
	inFolder(t, nil)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if r := krigeWith(ctx, "0,1\n1,2\n", "fit", "-", "--save", "m"); r != (result{status: statusInterrupted}) {
		t.Errorf("got %+v", r)
	}
	wantFiles(t)
}
