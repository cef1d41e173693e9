package main

import (
	"encoding/xml"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/krige/krige/bench"
	"github.com/krige/krige/bench/peers/internal/wire"
)

var once = bench.Schedule{Rounds: 1, Budget: time.Second}

func wantText(t *testing.T, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("%q is missing from:\n%s", part, got)
		}
	}
}

// madeUp returns a record of all rows, in which krige takes 1 ms and the faster of two peers 4 ms.
func madeUp() *record {
	rec, _ := loadRecord("") // which reads nothing
	for _, s := range suites() {
		for _, r := range s.rows {
			rec.add(s, result{row: r, measurement: measurement{
				Krige:       timing{Seconds: 1e-3, Memory: 1e6},
				Peers:       []timing{{Name: "slow", Seconds: 9e-3}, {Name: "a <b>", Seconds: 4e-3, Memory: 1e5}},
				FlopSeconds: 0.5e-3,
			}})
		}
	}
	return rec
}

func TestRowsHaveNamesOfTheirOwn(t *testing.T) {
	rec := madeUp()
	for _, s := range suites() {
		if len(rec.Suites[s.name]) != len(s.rows) {
			t.Errorf("%s has %d rows under %d names", s.name, len(s.rows), len(rec.Suites[s.name]))
		}
		for _, r := range s.rows {
			if r.title() == "" || strings.Contains(r.title(), "{") {
				t.Errorf("%s has the title %q", r.name(), r.title())
			}
		}
	}
}

func TestChoose(t *testing.T) {
	for _, c := range []struct {
		options
		want []string
	}{
		{options{run: "fit se d=. n=(32|5000 short)$"}, []string{"fit"}},
		{options{suite: "all", run: "fit se d=. n=(32|5000 short)$"}, []string{"fit", "sweep-large"}},
		{options{suite: "sweep|se"}, []string{"sweep"}},
		{options{suite: "fit", run: "factorize"}, nil},
		{options{run: "("}, nil},
	} {
		chosen, err := c.choose()
		var got []string
		for _, s := range chosen {
			got = append(got, s.name)
		}
		if !slices.Equal(got, c.want) || (err != nil) != (c.want == nil) {
			t.Errorf("-suite %q -run %q: got %q, %v", c.suite, c.run, got, err)
		}
	}
}

func TestTables(t *testing.T) {
	results := []result{{against(algebra(bench.Solve, 1500, 1))[0], measurement{
		Krige:       timing{Seconds: 1e-3},
		Peers:       []timing{{Name: "OpenBLAS", Seconds: 2e-3}, {Name: "gonum", Seconds: 9e-3}},
		FlopSeconds: 0.5e-3,
	}}}
	want := "| Work | krige | OpenBLAS | gonum | Share of the limit |\n|---|---|---|---|---|\n" +
		"| `Solve`, 1,500 rows, 1 column | 1.00 ms | 2.00 ms (2.00×) | 9.00 ms (9.00×) | 50% |\n"
	if got := algebraTable(results); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
	wantText(t, shareTable(results), "| 1.00 ms | OpenBLAS, 2.00 ms | 2.00× | 50% |")
}

func TestLosses(t *testing.T) {
	took := func(r row, seconds float64) result {
		return result{r, measurement{Krige: timing{Seconds: 1}, Peers: []timing{{Name: "p", Seconds: seconds}}}}
	}
	rows := fitRows(10, 20, 30)
	got := lossTable([]result{took(rows[0], 60), took(rows[1], 0.9), took(rows[2], 0.5), took(threadRows()[0], 0.1)})
	wantText(t, got, "Over 3 rows", "geometric mean 3.00×", "wins 2 of", "Fit 30 rows (`se`, 4 inputs) | 1.00 s | p, 500 ms | 0.500× |\n| Fit 20 rows")
	if strings.Contains(got, "Fit 10 rows") {
		t.Errorf("a win is listed:\n%s", got)
	}
}

func TestAgree(t *testing.T) {
	own := []float64{0, 1000}
	if err := agree(own, []float64{9e-7, 1000.0009}, 1e-6); err != nil {
		t.Error(err)
	}
	for _, other := range [][]float64{{2e-6, 1000}, {0, 1000.002}, {0, math.NaN()}, {0}} {
		if agree(own, other, 1e-6) == nil {
			t.Errorf("%v agrees with %v", other, own)
		}
	}
}

func TestEnvironment(t *testing.T) {
	t.Setenv("GODEBUG", "")
	t.Setenv("OPENBLAS_CORETYPE", "Nehalem")
	t.Setenv("OPENBLAS_L2_SIZE", "64")
	for on, want := range map[platform][]string{native: nil, avx2: {"OPENBLAS_CORETYPE=Haswell", "OPENBLAS_L2_SIZE=512"}} {
		got := slices.DeleteFunc(environment(on), func(v string) bool { return !strings.HasPrefix(v, "OPENBLAS_") })
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", on, got, want)
		}
	}
}

// The real page must have a place for every suite.
func TestPublish(t *testing.T) {
	docs := t.TempDir()
	if err := os.CopyFS(docs, os.DirFS("../../docs")); err != nil {
		t.Fatal(err)
	}
	rec := madeUp()
	read := func(name string) string {
		if err := publish(docs, rec); err != nil {
			t.Fatal(err)
		}
		text, err := os.ReadFile(filepath.Join(docs, name))
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
	page := read("performance.md")
	wantText(t, page, "# Performance", "| Fit 32 rows (`se`, 4 inputs) | 1.00 ms |", "| Fit, 256 rows | 1.00 ms | a <b>, 4.00 ms | 4.00× |")
	if read("performance.md") != page {
		t.Error("a second run changes the page")
	}
	var svg struct {
		Bars  []struct{} `xml:"rect"`
		Texts []string   `xml:"text"`
	}
	err := xml.Unmarshal([]byte(read("img/speed.svg")), &svg)
	if err != nil || len(svg.Bars) != len(headlines) || !slices.Contains(svg.Texts, " a <b>") {
		t.Errorf("the chart has %d bars and the texts %q: %v", len(svg.Bars), svg.Texts, err)
	}

	rec.Suites = map[string]map[string]measurement{"fit": rec.Suites["fit"]}
	if read("performance.md") != page {
		t.Error("a run of one suite changes the others")
	}
	rec.CPU = "another"
	if got := read("performance.md"); strings.Contains(got, "Cholesky, 64 rows") || !strings.Contains(got, "Fit 32 rows") {
		t.Errorf("the page mixes two CPUs:\n%s", got)
	}
	if _, err := replaceSection("<!-- end --> <!-- fit -->", section{name: "fit"}); err == nil {
		t.Error("a page without a place for the table is accepted")
	}
}

func TestCompareWithGonumAndResume(t *testing.T) {
	o := options{suite: "cholesky", run: "n=64$", json: filepath.Join(t.TempDir(), "r.json"), resume: true, schedule: once}
	var first, second, progress strings.Builder
	if err := compare(t.Context(), o, &first, io.Discard); err != nil {
		t.Fatal(err)
	}
	wantText(t, first.String(), "FMA limit", "| Cholesky, 64 rows |", "| gonum |")
	if err := compare(t.Context(), o, &second, &progress); err != nil || second.String() != first.String() || strings.Contains(progress.String(), "factorize") {
		t.Errorf("resuming gives %v\n%s%s", err, &progress, &second)
	}
}

func TestMeasure(t *testing.T) {
	workers, err := newLauncher("")
	if err != nil {
		t.Fatal(err)
	}
	defer workers.close()
	m := meter{launcher: workers, schedule: once, data: t.TempDir()}

	command := peer{name: "again", library: wire.Command}
	for _, c := range []bench.Case{
		series(wire.Read, "matern12", 50_000, 5), series(wire.ReadFit, "matern12", 20, 5), dense(wire.Survey, "se", 1, 20, 5), dense(wire.Curve, "se", 1, 20, 5),
	} {
		got, err := m.measure(native, row{Case: c, peers: []peer{command, scikitLearn}})
		if err != nil || len(got.Peers) != 1 || got.Krige.Seconds <= 0 {
			t.Errorf("%s: got %+v, %v", c.Op, got, err)
		}
	}
	table := "x,y,zinc\n0,0,100\n300,0,200\n0,400,150\n"
	for name, text := range map[string]string{"meuse.csv": table, "meuse-grid.csv": table, "bare.csv": "1,2\n2,3\n4,1\n"} {
		if err := os.WriteFile(filepath.Join(m.data, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for _, c := range []bench.Case{meuse, {Op: wire.Choose, Kernel: "se", Inputs: 1, N: 3, File: "bare.csv"}} {
		if got, err := m.measure(native, row{Case: c}); err != nil || got.Krige.Seconds <= 0 {
			t.Errorf("%s: got %+v, %v", c.Op, got, err)
		}
	}
	for _, op := range bench.Algebra() {
		if got, err := m.measure(native, against(algebra(op, 21, 5))[0]); err != nil || len(got.Peers) != 1 {
			t.Errorf("%s beside gonum: got %+v, %v", op, got, err)
		}
	}
	for want, r := range map[string]row{
		"gonum has no job": {Case: dense(bench.Fit, "se", 1, 20, 0), peers: []peer{gonum}},
		"energy-train.csv": {Case: bench.RealData()[0]},
	} {
		if _, err := m.measure(native, r); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
